"""Gathers what a file states, in any syntax and order, and makes an Ontology of it."""

import datetime
import re
from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from typing import NamedTuple
from urllib.parse import unquote

from kpdesk_owl import vocabulary as v
from kpdesk_owl.text import one_line
from kpdesk_owl.values import Ontology, OwlClass, Scope, Synonym

# Each group is in order of preference.
_LABELS = (v.LABEL, v.SKOS + "prefLabel")
_TITLES = (v.TITLE, v.DC + "title", v.LABEL)
_DEFINITIONS = (v.DEFINITION, v.SKOS + "definition", v.OBO_IN_OWL + "hasDefinition")
_REPLACEMENTS = (v.REPLACED_BY, v.OBO_IN_OWL + "replacedBy", v.DCTERMS + "isReplacedBy")
_SCOPES = {
    **{iri: scope for scope, iri in v.SYNONYM.items()},
    v.OBO + "IAO_0000118": Scope.EXACT,  # "alternative term"
    v.SKOS + "altLabel": Scope.EXACT,
    v.OBO_IN_OWL + "hasSynonym": Scope.RELATED,
}
_RETIRED_KINDS = {v.OWL + "DeprecatedClass", v.OBO_IN_OWL + "ObsoleteClass"}
CLASS_TYPES = {v.CLASS, v.RDFS + "Class", v.OWL + "DeprecatedClass"}
NAMING = {*_LABELS, *_SCOPES}  # The properties whose axioms can carry sources.
WANTED = NAMING | {*_TITLES, *_DEFINITIONS, *_REPLACEMENTS, v.SUBCLASS_OF, v.DEPRECATED, v.RETIREMENT_REASON}
WANTED |= {v.NOTE, v.EXAMPLE, v.CONTRIBUTOR, v.CREATED}

_OBSOLETE = re.compile(r"^obsolete[\s:_-]+", re.IGNORECASE)
_ABBREVIATION = re.compile(r"OMO[_:]0003000|OMO[_:]0003012|abbreviation|acronym", re.IGNORECASE)
_NUMBERED = re.compile(r"[A-Za-z]+_\d+")
_WORD_BREAK = re.compile(r"_+|(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})")


class _Value(NamedTuple):
    text: str
    language: str  # "en" for English and for no language.


class Statements:
    def __init__(self) -> None:
        self.ontologies: list[str] = []
        self.imports: list[str] = []
        self.classes: set[str] = set()
        self._values: dict[str, dict[str, list[_Value]]] = defaultdict(dict)
        self._sources: dict[tuple[str, str, str], list[str]] = {}
        self._abbreviations: set[tuple[str, str, str]] = set()

    def add(self, subject: str, property_: str, text: str, language: str | None = None) -> None:
        value = _Value(text, language.partition("-")[0].lower() if language else "en")
        self._values[subject].setdefault(property_, []).append(value)

    def annotate(self, axiom: tuple[str, str, str], notes: Iterable[tuple[str, str]]) -> None:
        """Give the label or synonym (subject, property, text) its notes (property, text)."""
        for property_, text in notes:
            if property_ == v.XREF:
                self._sources.setdefault(axiom, []).append(text)
            elif property_ == v.SYNONYM_TYPE and _ABBREVIATION.search(text):
                self._abbreviations.add(axiom)

    def ontology(self, default_title: str) -> Ontology:
        # A file may describe the ontologies that it imports as well as its own.
        iri = next((each for each in self.ontologies if each not in self.imports), "")
        title = one_line(_best(self._values[iri], _TITLES).text) or default_title
        classes = tuple(map(self._class, sorted(self.classes - {v.THING, v.OWL + "Nothing"})))
        return Ontology(iri, title, classes, tuple(sorted(set(self.imports))))

    def _class(self, iri: str) -> OwlClass:
        values = self._values[iri]
        parents = _texts(values, v.SUBCLASS_OF)
        flags = {flag.strip().lower() for flag in _texts(values, v.DEPRECATED)}
        retired = bool(flags & {"true", "1"} or parents & _RETIRED_KINDS)
        named = _best(values, _LABELS)
        label = one_line(named.text) or _label_from(iri)
        replacement = _best(values, _REPLACEMENTS).text.strip()
        return OwlClass(
            iri,
            _OBSOLETE.sub("", label) if retired else label,
            sources=_sorted(self._sources.get((iri, v.LABEL, named.text), ())),
            definition=_best(values, _DEFINITIONS).text.strip(),
            note=_best(values, [v.NOTE]).text.strip(),
            example=_best(values, [v.EXAMPLE]).text.strip(),
            synonyms=self._synonyms(iri, named),
            parents=_sorted(parents - _RETIRED_KINDS - {v.THING, iri}),
            contributor=_best(values, [v.CONTRIBUTOR]).text,
            created=_day(_best(values, [v.CREATED]).text),
            retired=retired,
            replaced_by=expand_id(replacement) if retired and replacement else None,
            merged=retired and v.TERMS_MERGED in _texts(values, v.RETIREMENT_REASON),
        )

    def _synonyms(self, iri: str, label: _Value) -> tuple[Synonym, ...]:
        found: dict[tuple[Scope, str], Synonym] = {}
        values = self._values[iri]
        for property_ in sorted(values.keys() & NAMING):
            # A second label is another name for the class, so it counts as an exact synonym.
            scope = _SCOPES.get(property_, Scope.EXACT)
            for raw, language in values[property_]:
                if language not in ("en", label.language) or (property_ in _LABELS and raw == label.text):
                    continue
                if text := one_line(raw):
                    axiom = iri, property_, raw
                    sources = _sorted(self._sources.get(axiom, ()))
                    found.setdefault(
                        (scope, text), Synonym(text, scope, axiom in self._abbreviations, sources)
                    )
        return tuple(found[key] for key in sorted(found))


def expand_id(identifier: str) -> str:
    """The IRI of an OBO identifier such as HP:0000001. An IRI is returned as it is."""
    prefix, colon, local = identifier.partition(":")
    if not colon or local.startswith("//") or prefix == "urn":
        return identifier
    return v.OWL + local if prefix == "owl" else f"{v.OBO}{prefix}_{local}"


def _best(values: dict[str, list[_Value]], properties: Iterable[str]) -> _Value:
    """English first, then the preferred property. Ties go by text, so that every syntax gives the same."""
    ranked = [
        (value.language != "en", rank, value)
        for rank, property_ in enumerate(properties)
        for value in values.get(property_, ())
        if value.text.strip()
    ]
    return min(ranked)[2] if ranked else _Value("", "en")


def _texts(values: dict[str, list[_Value]], property_: str) -> set[str]:
    return {value.text for value in values.get(property_, ())}


def _sorted(texts: Iterable[str]) -> tuple[str, ...]:
    return tuple(sorted(set(texts)))


def _day(text: str) -> datetime.date | None:
    with suppress(ValueError):
        return datetime.date.fromisoformat(text[:10])
    return None


def _label_from(iri: str) -> str:
    name = unquote(re.split(r"[/#:]", iri.rstrip("/#"))[-1])
    return name if _NUMBERED.fullmatch(name) else one_line(_WORD_BREAK.sub(" ", name)) or iri
