"""The checks of ROBOT's `report` that a kpdesk release can fail. Findings inform and never block."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from graphlib import CycleError, TopologicalSorter

from kpdesk_owl.text import one_line
from kpdesk_owl.values import Finding, Header, OwlClass, Release

_XREF = r"(?:PMID:[0-9]+|DOI:10\.[0-9.]+/\S+|(?!PMID:|DOI:)[A-Za-z_][\w.-]*:\S+)"
_ONE_XREF = re.compile(_XREF)
# `|(?!)` never matches. Without it, Python before 3.11.5 (Debian 12) keeps part of a failed repeat.
_XREF_LINES = re.compile(rf"(?:{_XREF}\n|(?!))*+")


def check(release: Release) -> list[Finding]:
    """Errors first, then warnings."""
    everything = release.classes + release.borrowed
    by_iri = {each.iri: each for each in everything}
    live = [each for each in release.classes if not each.retired]
    live_borrowed = [each for each in release.borrowed if not each.retired]
    findings = [
        *_header(release.header),
        *(finding for each in release.classes for finding in _label(each)),
        *_duplicates(live, live_borrowed, "label", lambda each: each.label),
        *_duplicates(live, [], "definition", lambda each: each.definition),
        *(finding for each in release.classes for finding in _references(each, by_iri)),
        *_cycle(live),
        *_synonyms(live + live_borrowed),
        *(finding for each in everything for finding in _sources(each)),
        *(_warning(each, "has no definition.") for each in live if not one_line(each.definition)),
    ]
    return sorted(findings, key=lambda finding: not finding.is_error)


def _name(owl_class: OwlClass) -> str:
    return f"“{one_line(owl_class.label) or owl_class.iri}”"


def _error(owl_class: OwlClass, predicate: str) -> Finding:
    return Finding(True, owl_class.iri, f"{_name(owl_class)} {predicate}")


def _warning(owl_class: OwlClass, predicate: str) -> Finding:
    return Finding(False, owl_class.iri, f"{_name(owl_class)} {predicate}")


def _key(text: str) -> str:
    return one_line(text).casefold()


def _header(header: Header) -> Iterator[Finding]:
    if not one_line(header.title):
        yield Finding(True, None, "The ontology has no title.")
    if not one_line(header.description):
        yield Finding(True, None, "The ontology has no description.")
    if not one_line(header.licence):
        yield Finding(True, None, "No licence has been chosen, so others cannot tell how they may use it.")


def _label(each: OwlClass) -> Iterator[Finding]:
    label = one_line(each.label)
    if not label:
        yield _error(each, "has no label.")
    elif label != each.label:
        yield _error(each, "has stray spaces, line breaks or control characters, which the file leaves out.")
    if not each.retired and label.casefold().startswith("obsolete"):
        yield _error(each, "starts with “obsolete”, which marks retired concepts. Rename or retire it.")


def _duplicates(
    own: list[OwlClass], borrowed: list[OwlClass], what: str, text: Callable[[OwlClass], str]
) -> Iterator[Finding]:
    holders = _grouped((_key(text(each)), each) for each in own + borrowed)
    for each in own:
        key = _key(text(each))
        if key and (other := _another(holders[key], each)):
            yield _error(each, f"has the same {what} as {_name(other)}. Merge them, or change one {what}.")


def _references(each: OwlClass, by_iri: dict[str, OwlClass]) -> Iterator[Finding]:
    if not each.retired:
        for parent in filter(None, map(by_iri.get, each.parents)):
            if parent.retired:
                yield _error(each, f"has the retired parent {_name(parent)}. Choose another parent.")
        if each.replaced_by:
            yield _error(each, "has a replacement but is not retired.")
    elif each.replaced_by == each.iri:
        yield _error(each, "is its own replacement. Choose another.")
    elif (replacement := by_iri.get(each.replaced_by or "")) and replacement.retired:
        yield _error(each, f"is replaced by {_name(replacement)}, which is itself retired.")


def _cycle(live: list[OwlClass]) -> Iterator[Finding]:
    try:
        TopologicalSorter({each.iri: each.parents for each in live}).prepare()
    except CycleError as error:
        members = set(error.args[1])
        for each in live:
            if each.iri in members:
                yield _error(each, "is among its own ancestors. Remove one of the parents in that circle.")


def _synonyms(live: list[OwlClass]) -> Iterator[Finding]:
    labelled = _grouped((_key(each.label), each) for each in live)
    texts = [{_key(synonym.text): one_line(synonym.text) for synonym in each.synonyms} for each in live]
    holders = _grouped((key, each) for each, keys in zip(live, texts, strict=True) for key in keys)
    for each, synonyms in zip(live, texts, strict=True):
        synonyms.pop("", None)
        label = _key(each.label)
        for key, text in synonyms.items():
            if key == label:
                yield _warning(each, f"has the synonym “{text}”, which repeats its label.")
            elif key in labelled:
                yield _warning(each, f"has the synonym “{text}”, which is the label of another concept.")
            elif other := _another(holders[key], each):
                yield _warning(each, f"shares the synonym “{text}” with {_name(other)}.")


def _sources(each: OwlClass) -> Iterator[Finding]:
    sources = [*each.sources, *(source for synonym in each.synonyms for source in synonym.sources)]
    # Sources are most of a release and nearly always valid, so they are tested together first.
    lines = "\n".join([*sources, ""])
    if lines.count("\n") == len(sources) and _XREF_LINES.fullmatch(lines):
        return
    for source in dict.fromkeys(sources):
        if not _ONE_XREF.fullmatch(source):
            yield _warning(each, f"has the source “{one_line(source)}”, which is no identifier like PMID:1.")


def _grouped(pairs: Iterable[tuple[str, OwlClass]]) -> dict[str, list[OwlClass]]:
    groups = defaultdict(list)
    for key, owl_class in pairs:
        groups[key].append(owl_class)
    return groups


def _another(group: list[OwlClass], owl_class: OwlClass) -> OwlClass | None:
    return next((other for other in group if other.iri != owl_class.iri), None)
