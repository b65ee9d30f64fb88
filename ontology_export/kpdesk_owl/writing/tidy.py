"""A release in the one form that every syntax writes: sorted, without repeats, its text writable."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace

from kpdesk_owl.errors import OntologyError
from kpdesk_owl.iris import is_iri
from kpdesk_owl.text import one_line, paragraphs
from kpdesk_owl.values import Header, OwlClass, Release, Scope, Synonym
from kpdesk_owl.vocabulary import OBSOLETE_PREFIX, THING

_ORCID = re.compile(r"(?:(?:https?://)?(?:www\.)?orcid\.org/)?(\d{4}-\d{4}-\d{4}-\d{3}[\dX])/?", re.I)


def tidy(release: Release) -> Release:
    classes = sorted((_own(each) for each in release.classes), key=lambda each: each.iri)
    gained: dict[str, list[Synonym]] = {parent: [] for each in classes for parent in each.parents}
    for each in release.borrowed:
        _check_iris(each.label, [each.iri])
        gained.setdefault(each.iri, []).extend(each.synonyms)
    # OWL 2 DL wants every parent declared. Labels stay with the ontology that owns the class.
    foreign = gained.keys() - {each.iri for each in classes} - {THING}
    borrowed = (OwlClass(iri, "", synonyms=_synonyms(gained[iri])) for iri in sorted(foreign))
    return Release(_header(release.header), tuple(classes), tuple(borrowed))


def _header(header: Header) -> Header:
    if not is_iri(header.iri):
        raise OntologyError(f"“{header.iri}” is not a valid IRI. Change the ontology's base IRI.")
    return replace(
        header,
        title=one_line(header.title),
        description=paragraphs(header.description),
        licence=one_line(header.licence),
    )


def _own(owl_class: OwlClass) -> OwlClass:
    retired = owl_class.retired
    label = one_line(owl_class.label)
    parents = () if retired else tuple(sorted(set(owl_class.parents)))
    replaced_by = owl_class.replaced_by if retired else None
    _check_iris(label, [owl_class.iri, *parents, *([replaced_by] if replaced_by else [])])
    return replace(
        owl_class,
        label=(OBSOLETE_PREFIX + label).strip() if retired else label,
        sources=_sources(owl_class.sources),
        definition=paragraphs(owl_class.definition),
        note=paragraphs(owl_class.note),
        example=paragraphs(owl_class.example),
        synonyms=_synonyms(owl_class.synonyms),
        parents=parents,
        contributor=_contributor(owl_class.contributor),
        replaced_by=replaced_by,
        merged=retired and owl_class.merged,
    )


def _check_iris(label: str, iris: Iterable[str]) -> None:
    for iri in iris:
        if not is_iri(iri):
            raise OntologyError(
                f"“{label}” uses “{iri}”, which is not a valid IRI. "
                "Correct it in the attached ontology, or stop using that class."
            )


def _contributor(text: str) -> str:
    name = one_line(text)
    orcid = _ORCID.fullmatch(name)
    return f"https://orcid.org/{orcid[1].upper()}" if orcid else name


def _synonyms(synonyms: Iterable[Synonym]) -> tuple[Synonym, ...]:
    alike: dict[tuple[Scope, str], list[Synonym]] = defaultdict(list)
    for synonym in synonyms:
        if text := one_line(synonym.text):
            alike[synonym.scope, text].append(synonym)
    return tuple(
        Synonym(
            text,
            scope,
            any(each.abbreviation for each in group),
            _sources([source for each in group for source in each.sources]),
        )
        for (scope, text), group in sorted(alike.items())
    )


def _sources(sources: Sequence[str]) -> tuple[str, ...]:
    # Sources are most of a release and nearly always clean, so they are tested together.
    together = "".join(sources)
    clean = together.isprintable() and " " not in together
    return tuple(sorted(set(sources if clean else map(one_line, sources)) - {""}))
