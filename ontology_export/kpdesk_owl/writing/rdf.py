"""RDF/XML and Turtle. Each writer returns the number of statements, for the check that follows."""

import hashlib
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

import pyoxigraph
from owlready2.base import rdf_type
from owlready2.driver import BaseMainGraph
from pyoxigraph import BlankNode, Literal, NamedNode, RdfFormat, Triple

from kpdesk_owl.values import Release
from kpdesk_owl.vocabulary import PREFIXES, TYPE
from kpdesk_owl.writing.descriptions import IRI, TEXT, Description, describe


class _OrderedGraph(BaseMainGraph):  # type: ignore[misc]
    """Feeds a release to owlready2's serialiser through its interface for stores.

    owlready2's own store would index every statement in SQLite, which takes longer than the rest of the
    export, and its output would have an order and a base IRI of the store's choosing.
    """

    c = None

    def __init__(self, release: Release) -> None:
        self._release = release
        self._numbers: dict[str, int] = {TYPE: rdf_type}
        self._iris: dict[int, str] = {rdf_type: TYPE}
        self.statements = 0

    def _abbreviate(self, iri: str) -> int:
        if (number := self._numbers.get(iri)) is None:
            number = self._numbers[iri] = 1000 + len(self._numbers)  # owlready2 reserves the low numbers.
            self._iris[number] = iri
        return number

    def _unabbreviate(self, number: int) -> str:
        return self._iris[number]

    def _iter_ontology_iri(self, _context: None) -> None:
        """No base, so every IRI is written in full."""

    def _get_data_triples_d_o(self, _datatype: int) -> None:
        """No RDF 1.2 triple terms."""

    def _iter_triples(self, *_options: bool) -> Iterator[tuple[int, int, int | str, int | None]]:
        number = self._abbreviate
        for position, (iri, type_, facts) in enumerate(describe(self._release), 1):
            subject = number(iri) if iri else -position
            self.statements += 1
            yield subject, rdf_type, number(type_), None
            for property_, values, kind in facts:
                self.statements += len(values)
                predicate = number(property_)
                if kind == IRI:
                    for value in values:
                        yield subject, predicate, number(value), None
                else:
                    datatype = 0 if kind == TEXT else number(kind)
                    for value in values:
                        yield subject, predicate, value, datatype


def write_rdf_xml(release: Release, file: BinaryIO) -> int:
    graph = _OrderedGraph(release)
    graph.save(file, "rdfxml")
    return graph.statements


def write_turtle(release: Release, file: BinaryIO) -> int:
    statements = 0

    def triples() -> Iterator[Triple]:
        nonlocal statements
        for description in describe(release):
            described = _triples(description)
            statements += len(described)
            yield from described

    pyoxigraph.serialize(triples(), file, RdfFormat.TURTLE, prefixes=PREFIXES)
    return statements


def _triples(description: Description) -> list[Triple]:
    iri, type_, facts = description
    subject = NamedNode(iri) if iri else _axiom_node(description)
    triples = [Triple(subject, NamedNode(TYPE), NamedNode(type_))]
    for property_, values, kind in facts:
        predicate = NamedNode(property_)
        if kind == IRI:
            triples += [Triple(subject, predicate, NamedNode(value)) for value in values]
        else:
            datatype = None if kind == TEXT else NamedNode(kind)
            triples += [Triple(subject, predicate, Literal(value, datatype=datatype)) for value in values]
    return triples


def _axiom_node(axiom: Description) -> BlankNode:
    # Named after what it annotates. With a counter, one new class would change every later line of a diff.
    annotated = "\n".join(fact.values[0] for fact in axiom.facts[:3])
    return BlankNode("x" + hashlib.blake2b(annotated.encode(), digest_size=10).hexdigest())


def count_rdf_xml(path: Path) -> int:
    return sum(1 for _ in pyoxigraph.parse(path=path, format=RdfFormat.RDF_XML))


def count_turtle(path: Path) -> int:
    return sum(1 for _ in pyoxigraph.parse(path=path, format=RdfFormat.TURTLE))
