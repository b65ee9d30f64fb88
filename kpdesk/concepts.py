"""Accepted terms, and the classes of an attached ontology."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Self

from kpdesk.errors import UserError
from kpdesk_owl.values import Scope

ConceptId = int | str  # A number for the project's own concepts, an IRI for a class of the attached ontology.

LONGEST_LABEL = 300

_INVISIBLE = re.compile(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")


def one_line(text: str) -> str:
    return " ".join(_INVISIBLE.sub(" ", text).split())


def checked_label(text: str) -> str:
    label = one_line(text)
    if not any(map(str.isalnum, label)):
        raise UserError("A term needs at least one letter or digit.")
    if len(label) > LONGEST_LABEL:
        raise UserError(f"A term can have at most {LONGEST_LABEL} characters. Choose a shorter phrase.")
    return label


def checked_orcid(text: str) -> str:
    """The bare form of an ORCID iD, however it was pasted. It may be empty."""
    digits = re.sub(r"^.*ORCID\.ORG/|[\s\-/]", "", text.upper())
    if not digits:
        return ""
    if re.fullmatch(r"[0-9]{15}[0-9X]", digits):
        total = sum(int(digit) << (15 - place) for place, digit in enumerate(digits[:15]))
        if "0123456789X"[(12 - total) % 11] == digits[15]:  # ISO 7064, MOD 11-2
            return "-".join(digits[start : start + 4] for start in range(0, 16, 4))
    raise UserError("That is not an ORCID iD. Copy it from your ORCID record, or leave it empty.")


@dataclass(frozen=True, slots=True)
class Synonym:
    text: str
    scope: Scope = Scope.EXACT
    abbreviation: bool = False
    defined_in_text: bool = False  # Came along with its long form, rather than being chosen by the curator.


@dataclass(frozen=True, slots=True)
class Concept:
    id: ConceptId  # Part of the exported IRI, so a rename must not change it.
    label: str
    definition: str = ""
    note: str = ""
    example: str = ""
    synonyms: tuple[Synonym, ...] = ()
    parents: tuple[ConceptId, ...] = ()
    former_labels: tuple[str, ...] = ()  # Their mentions remain the evidence after a rename.
    retired: bool = False
    merged: bool = False
    replaced_by: ConceptId | None = None
    contributor: str = ""
    created: str = ""  # An ISO date.

    def with_synonyms(self, synonyms: Iterable[Synonym]) -> Self:
        """Adds those that neither the label nor another synonym already spells."""
        kept = {synonym.text.casefold(): synonym for synonym in self.synonyms}
        for synonym in synonyms:
            old = kept.get(synonym.text.casefold())
            if old is None or (old.defined_in_text and not synonym.defined_in_text):
                kept[synonym.text.casefold()] = synonym
        kept.pop(self.label.casefold(), None)
        return replace(self, synonyms=tuple(kept.values()))

    def to_json(self) -> dict[str, Any]:
        """The fields that differ from their defaults."""
        fields = {name: value for name in self.__slots__ if (value := getattr(self, name))}
        if self.synonyms:
            fields["synonyms"] = [[s.text, s.scope, s.abbreviation, s.defined_in_text] for s in self.synonyms]
        return fields

    @classmethod
    def from_json(cls, fields: dict[str, Any]) -> Self:
        synonyms = (Synonym(text, Scope(scope), *flags) for text, scope, *flags in fields.get("synonyms", ()))
        sequences = {name: tuple(fields.get(name, ())) for name in ("parents", "former_labels")}
        return cls(**{"label": "", **fields, **sequences, "synonyms": tuple(synonyms)})


@dataclass(frozen=True, slots=True)
class NewConcept:
    """A proposed parent that is not in the ontology yet."""

    label: str


@dataclass(frozen=True, slots=True)
class Base:
    """The attached ontology, as it was when last read."""

    path: str
    title: str
    classes: dict[ConceptId, Concept]
    unfollowed_imports: tuple[str, ...]
    # The project's own concepts that came back inside it, with whatever was added to them there.
    returned: dict[ConceptId, Concept] = field(default_factory=dict)

    @classmethod
    def from_json(cls, stored: dict[str, Any], own: Mapping[Any, int]) -> Self:
        """`own` leads from each IRI that the project has exported to its concept."""
        base = cls(stored["path"], stored["title"], {}, tuple(stored["imports"]))
        for concept in map(Concept.from_json, stored["classes"]):
            if any(parent in own for parent in concept.parents):
                concept = replace(concept, parents=tuple(own.get(p, p) for p in concept.parents))
            if number := own.get(concept.id):
                base.returned[number] = replace(concept, id=number)
            else:
                base.classes[concept.id] = concept
        return base


@dataclass(frozen=True, slots=True)
class OntologySettings:
    title: str
    base_iri: str
    description: str = "Concepts curated from the literature with kpdesk."
    prefix: str = "CDSS"
    first_id: int = 1
    last_id: int = 999_999
    licence: str = ""
    confirmed: bool = False  # The curator has seen these, so that the window need not ask again.

    def short_id(self, number: int) -> str:
        return f"{self.prefix}_{number:07}"

    def iri(self, concept: ConceptId) -> str:
        return concept if isinstance(concept, str) else self.base_iri + self.short_id(concept)

    @property
    def ontology_iri(self) -> str:
        stem = self.base_iri.rstrip("#")
        return f"{stem}{self.prefix.lower()}.owl" if stem.endswith("/") else stem
