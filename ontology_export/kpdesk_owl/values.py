"""The plain values that this package takes and gives."""

import datetime
from dataclasses import dataclass
from enum import StrEnum


class Scope(StrEnum):
    EXACT = "exact"
    BROAD = "broad"
    NARROW = "narrow"
    RELATED = "related"


@dataclass(frozen=True, slots=True)
class Synonym:
    text: str
    scope: Scope = Scope.EXACT
    abbreviation: bool = False
    sources: tuple[str, ...] = ()  # Such as "PMID:123" or "DOI:10.1/x".


@dataclass(frozen=True, slots=True)
class OwlClass:
    iri: str
    label: str  # Without the "obsolete " that a retired class gets when it is written.
    sources: tuple[str, ...] = ()
    definition: str = ""
    note: str = ""
    example: str = ""
    synonyms: tuple[Synonym, ...] = ()
    parents: tuple[str, ...] = ()
    contributor: str = ""  # A name or an ORCID IRI.
    created: datetime.date | None = None
    retired: bool = False
    replaced_by: str | None = None
    merged: bool = False


@dataclass(frozen=True, slots=True)
class Header:
    iri: str
    title: str
    description: str
    licence: str  # An IRI or a name; empty until the owner has chosen.
    date: datetime.date


@dataclass(frozen=True, slots=True)
class Release:
    header: Header
    classes: tuple[OwlClass, ...]
    # Classes of the attached ontology that are used as parents or gain synonyms. Each holds only its
    # IRI, its label, whether it is retired, and the synonyms that it gains.
    borrowed: tuple[OwlClass, ...] = ()


@dataclass(frozen=True, slots=True)
class Ontology:
    """An existing ontology, as read from a file."""

    iri: str
    title: str
    classes: tuple[OwlClass, ...]
    unfollowed_imports: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Finding:
    is_error: bool  # Otherwise a warning.
    iri: str | None  # None where it concerns the header.
    message: str
