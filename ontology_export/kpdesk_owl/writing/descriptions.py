"""What a tidy release says in RDF, whatever the syntax."""

import datetime
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from kpdesk_owl import vocabulary as v
from kpdesk_owl.iris import is_iri
from kpdesk_owl.values import Header, OwlClass, Release, Scope

IRI = "IRI"
TEXT = ""
BOOLEAN = v.XSD + "boolean"
DATE_TIME = v.XSD + "dateTime"  # xsd:date is not among OWL 2's datatypes.

# With these labels Protégé shows "definition" where it would show IAO_0000115.
_PROPERTY_LABELS = {
    v.TITLE: "title",
    v.DESCRIPTION: "description",
    v.LICENCE: "license",
    v.CONTRIBUTOR: "contributor",
    v.CREATED: "created",
    v.DEFINITION: "definition",
    v.EXAMPLE: "example of usage",
    v.XREF: "has cross-reference",
    **{v.SYNONYM[scope]: f"has {scope} synonym" for scope in Scope},
    v.SYNONYM_TYPE: "has synonym type",
    v.SYNONYM_TYPE_PROPERTY: "synonym type property",
    v.ABBREVIATION: "abbreviation",
    v.REPLACED_BY: "term replaced by",
    v.RETIREMENT_REASON: "has obsolescence reason",
}


class Fact(NamedTuple):
    property: str
    values: Sequence[str]
    kind: str = TEXT  # IRI, TEXT or a datatype.


class Description(NamedTuple):
    subject: str | None  # None for an owl:Axiom, which has no IRI.
    type: str
    facts: list[Fact]


def describe(release: Release) -> Iterator[Description]:
    yield _header(release.header)
    for iri, label in _PROPERTY_LABELS.items():
        facts = [Fact(v.LABEL, [label])]
        if iri == v.ABBREVIATION:
            facts.append(Fact(v.RDFS + "subPropertyOf", [v.SYNONYM_TYPE_PROPERTY], IRI))
        yield Description(iri, v.OWL + "AnnotationProperty", facts)
    for owl_class in release.borrowed + release.classes:
        yield from _class(owl_class)


def midnight(day: datetime.date) -> str:
    return f"{day.isoformat()}T00:00:00Z"


def is_link(text: str) -> bool:
    """Whether a licence or contributor is an IRI. "CC:BY" would pass for one without the scheme test."""
    return text.startswith(("http://", "https://")) and is_iri(text)


def _header(header: Header) -> Description:
    day = header.date.isoformat()
    stem = header.iri.partition("#")[0].rstrip("/").removesuffix(".owl")
    facts = [
        Fact(v.OWL + "versionIRI", [f"{stem}/releases/{day}"], IRI),
        Fact(v.OWL + "versionInfo", [day]),
        *_optional(v.TITLE, header.title),
        *_optional(v.DESCRIPTION, header.description),
        *_optional(v.LICENCE, header.licence, IRI if is_link(header.licence) else TEXT),
    ]
    return Description(header.iri, v.ONTOLOGY, facts)


def _class(each: OwlClass) -> Iterator[Description]:
    facts = [
        *_optional(v.LABEL, each.label),
        Fact(v.SUBCLASS_OF, each.parents, IRI),
        *_optional(v.DEFINITION, each.definition),
        *(Fact(v.SYNONYM[synonym.scope], [synonym.text]) for synonym in each.synonyms),
        *_optional(v.EXAMPLE, each.example),
        *_optional(v.NOTE, each.note),
        *_optional(v.CONTRIBUTOR, each.contributor, IRI if is_link(each.contributor) else TEXT),
    ]
    if each.created:
        facts.append(Fact(v.CREATED, [midnight(each.created)], DATE_TIME))
    if each.retired:
        facts.append(Fact(v.DEPRECATED, ["true"], BOOLEAN))
    if each.replaced_by:
        facts.append(Fact(v.REPLACED_BY, [each.replaced_by], IRI))
    if each.merged:
        facts.append(Fact(v.RETIREMENT_REASON, [v.TERMS_MERGED], IRI))
    yield Description(each.iri, v.CLASS, facts)

    if each.label and each.sources:
        yield _axiom(each.iri, v.LABEL, each.label, each.sources)
    for synonym in each.synonyms:
        if synonym.sources or synonym.abbreviation:
            axiom = _axiom(each.iri, v.SYNONYM[synonym.scope], synonym.text, synonym.sources)
            if synonym.abbreviation:
                axiom.facts.append(Fact(v.SYNONYM_TYPE, [v.ABBREVIATION], IRI))
            yield axiom


def _axiom(iri: str, property_: str, text: str, sources: Sequence[str]) -> Description:
    facts = [
        Fact(v.ANNOTATED_SOURCE, [iri], IRI),
        Fact(v.ANNOTATED_PROPERTY, [property_], IRI),
        Fact(v.ANNOTATED_TARGET, [text]),
        Fact(v.XREF, sources),
    ]
    return Description(None, v.OWL + "Axiom", facts)


def _optional(property_: str, value: str, kind: str = TEXT) -> list[Fact]:
    return [Fact(property_, [value], kind)] if value else []
