"""OWL/XML and functional syntax, parsed by py-horned-owl."""

from typing import Literal

import pyhornedowl
import pyhornedowl.model as model

from kpdesk_owl import vocabulary as v
from kpdesk_owl.reading.statements import NAMING, WANTED, Statements


def read_owl(data: bytes, syntax: Literal["owx", "ofn"]) -> Statements:
    ontology = _parse(data.decode(), syntax)
    statements = Statements()
    iri = str(ontology.get_iri() or "")
    statements.ontologies.append(iri)
    for annotated in ontology.get_components():
        match annotated.component:
            case model.AnnotationAssertion() as assertion:
                _note(statements, str(assertion.subject), assertion.ann, annotated)
            case model.OntologyAnnotation() as header:
                _note(statements, iri, header.first, annotated)
            case model.DeclareClass() as declaration:
                statements.classes.add(str(declaration.first.first))
            case model.SubClassOf(sub=model.Class() as child, sup=parent):
                statements.classes.add(str(child.first))
                if isinstance(parent, model.Class):
                    statements.add(str(child.first), v.SUBCLASS_OF, str(parent.first))
            case model.Import() as imported:
                statements.imports.append(str(imported.first))
    return statements


def _parse(text: str, syntax: Literal["owx", "ofn"]) -> pyhornedowl.PyIndexedOntology:
    try:
        return pyhornedowl.open_ontology_from_string(text, syntax)
    except BaseException as error:
        # A Rust panic arrives as a class that cannot be imported and is no Exception.
        if type(error).__name__ == "PanicException":
            raise ValueError(str(error)) from error
        raise


def _note(
    statements: Statements, subject: str, annotation: model.Annotation, axiom: model.AnnotatedComponent
) -> None:
    property_ = str(annotation.ap.first)
    if property_ not in WANTED:
        return
    value = annotation.av
    text = _text(value)
    statements.add(subject, property_, text, value.lang if isinstance(value, model.LanguageLiteral) else None)
    if property_ in NAMING:
        notes = [(str(each.ap.first), _text(each.av)) for each in axiom.ann]
        statements.annotate(
            (subject, property_, text),
            sources=[note for kind, note in notes if kind == v.XREF],
            types=[note for kind, note in notes if kind == v.SYNONYM_TYPE],
        )


def _text(value: object) -> str:
    if isinstance(value, model.SimpleLiteral | model.LanguageLiteral | model.DatatypeLiteral):
        return value.literal
    return str(value)
