"""RDF/XML and Turtle, parsed by pyoxigraph."""

from collections import defaultdict

import pyoxigraph
from pyoxigraph import BlankNode, Literal, NamedNode, RdfFormat

from kpdesk_owl import vocabulary as v
from kpdesk_owl.reading.statements import CLASS_TYPES, NAMING, WANTED, Statements

_AXIOM = (v.ANNOTATED_SOURCE, v.ANNOTATED_PROPERTY, v.ANNOTATED_TARGET)
_OF_AXIOMS = {*_AXIOM, v.XREF, v.SYNONYM_TYPE}
_READ = WANTED | _OF_AXIOMS | {v.TYPE, v.IMPORTS}


def read_rdf(data: bytes, syntax: RdfFormat, base_iri: str) -> Statements:
    statements = Statements()
    axioms: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    # Lenient, because Protégé saves IRIs and language tags that break their RFCs.
    for quad in pyoxigraph.parse(data, syntax, base_iri=base_iri, lenient=True):
        property_ = quad.predicate.value
        if property_ not in _READ:
            continue
        subject, target = quad.subject, quad.object
        if not isinstance(target, NamedNode | Literal):
            continue
        if isinstance(subject, BlankNode):
            if property_ in _OF_AXIOMS:
                axioms[subject.value][property_].append(target.value)
            elif property_ == v.IMPORTS:
                statements.imports.append(target.value)
            elif property_ == v.TYPE and target.value == v.ONTOLOGY:
                statements.ontologies.append("")
        elif isinstance(subject, NamedNode):
            _note(statements, subject.value, property_, target)
    for axiom in axioms.values():
        source, property_, text = (next(iter(axiom[part]), "") for part in _AXIOM)
        if property_ in NAMING:
            notes = ((kind, note) for kind in (v.XREF, v.SYNONYM_TYPE) for note in axiom[kind])
            statements.annotate((source, property_, text), notes)
    return statements


def _note(statements: Statements, subject: str, property_: str, target: NamedNode | Literal) -> None:
    text = target.value
    if property_ in WANTED:
        statements.add(subject, property_, text, target.language if isinstance(target, Literal) else None)
        if property_ == v.SUBCLASS_OF:  # Only a class has a superclass, declared or not.
            statements.classes.add(subject)
    elif property_ == v.IMPORTS:
        statements.imports.append(text)
    elif property_ == v.TYPE and text == v.ONTOLOGY:
        statements.ontologies.append(subject)
    elif property_ == v.TYPE and text in CLASS_TYPES:
        statements.classes.add(subject)
        if text == v.OWL + "DeprecatedClass":
            statements.add(subject, v.DEPRECATED, "true")
