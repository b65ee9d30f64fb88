"""Functional syntax, parsed by py-horned-owl."""

import re

import pyhornedowl
import pyhornedowl.model as model

from kpdesk_owl import vocabulary as v
from kpdesk_owl.reading.statements import NAMING, WANTED, Statements

# OWL 2 lets a file use these without declaring them, and the parser does not.
_STANDARD_PREFIXES = "".join(
    f"Prefix({name}:=<{v.PREFIXES[name]}>) " for name in ("owl", "rdf", "rdfs", "xsd")
)
_LINE = re.compile(r"line_col: \w+\(\((\d+)")
_REASON = re.compile(r'ValidityError\("([^"]+)')


def read_functional(data: bytes) -> Statements:
    ontology = _parse(data.decode())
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


def _parse(text: str) -> pyhornedowl.PyIndexedOntology:
    try:
        return pyhornedowl.open_ontology_from_string(_STANDARD_PREFIXES + text, "ofn")
    except ValueError as error:  # Its message is a dump of Rust values.
        line, reason = _LINE.search(str(error)), _REASON.search(str(error))
        raise ValueError(f"at line {line[1]}" if line else reason[1] if reason else "invalid OWL") from error
    except BaseException as error:
        # A Rust panic arrives as a class that cannot be imported and is no Exception.
        if type(error).__name__ == "PanicException":
            raise ValueError("invalid OWL") from error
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
        statements.annotate((subject, property_, text), notes)


def _text(value: object) -> str:
    if isinstance(value, model.SimpleLiteral | model.LanguageLiteral | model.DatatypeLiteral):
        return value.literal
    return str(value)
