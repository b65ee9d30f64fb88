"""OWL/XML.

py-horned-owl 2.0 is not used for it: on some well-formed files that reader allocates until the process dies.
"""

import io
import re
from collections.abc import Iterator
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from kpdesk_owl import vocabulary as v
from kpdesk_owl.reading.statements import NAMING, WANTED, Statements

_OWL = f"{{{v.OWL}}}"
_XML = "{http://www.w3.org/XML/1998/namespace}"
_ABSOLUTE = re.compile(r"[A-Za-z][\w+.-]*+:")


def read_owl_xml(data: bytes) -> Statements:
    elements = _root_then_children(data)
    reader = _Reader(next(elements))
    for element in elements:
        reader.read(element)
    return reader.statements


def _root_then_children(data: bytes) -> Iterator[Element]:
    events = ElementTree.iterparse(io.BytesIO(data), ("start", "end"))
    _, root = next(events)
    yield root
    depth = 0
    for event, element in events:
        depth += 1 if event == "start" else -1
        if depth == 0:
            yield element
            root.clear()


class _Reader:
    def __init__(self, root: Element) -> None:
        if root.tag != _OWL + "Ontology":
            raise ValueError("its Ontology element is not in OWL's namespace")
        self.statements = Statements()
        self._ontology = root.get("ontologyIRI", "")
        self._base = root.get(_XML + "base", self._ontology)
        self._prefixes = dict(v.PREFIXES)
        self.statements.ontologies.append(self._ontology)

    def read(self, element: Element) -> None:
        parts = [part for part in element if part.tag != _OWL + "Annotation"]
        is_class = [part.tag == _OWL + "Class" for part in parts]
        match element.tag.removeprefix(_OWL), parts:
            case "Prefix", _:
                self._prefixes[element.get("name", "")] = element.get("IRI", "")
            case "Import", _:
                self.statements.imports.append((element.text or "").strip())
            case "Declaration", [entity] if is_class[0]:
                self.statements.classes.add(self._value(entity))
            case "SubClassOf", [child, parent] if is_class[0]:
                self.statements.classes.add(self._value(child))
                if is_class[1]:
                    self.statements.add(self._value(child), v.SUBCLASS_OF, self._value(parent))
            case "Annotation", [property_, value]:
                self._note(element, self._ontology, self._value(property_), value)
            case "AnnotationAssertion", [property_, subject, value]:
                self._note(element, self._value(subject), self._value(property_), value)

    def _note(self, axiom: Element, subject: str, property_: str, value: Element) -> None:
        if property_ not in WANTED:
            return
        text = self._value(value)
        self.statements.add(subject, property_, text, value.get(_XML + "lang"))
        if property_ in NAMING:
            notes = [each for each in axiom.iterfind(_OWL + "Annotation") if len(each) > 1]
            pairs = [(self._value(each[-2]), self._value(each[-1])) for each in notes]
            self.statements.annotate((subject, property_, text), pairs)

    def _value(self, element: Element) -> str:
        """A literal's text, or the full IRI of anything else."""
        kind, text = element.tag.removeprefix(_OWL), element.text or ""
        if kind in ("Literal", "AnonymousIndividual"):
            return text
        if short := text.strip() if kind == "AbbreviatedIRI" else element.get("abbreviatedIRI"):
            prefix, _, local = short.partition(":") if ":" in short else ("", "", short)
            if prefix not in self._prefixes:
                raise ValueError(f"the prefix of {short} is not declared")
            return self._prefixes[prefix] + local
        iri = element.get("IRI", text.strip())
        prefix, colon, local = iri.partition(":")
        if colon and prefix in self._prefixes and not local.startswith("//"):  # As horned-owl writes them.
            return self._prefixes[prefix] + local
        # Protégé shortens an IRI by cutting the base off its front, which is not how URLs are resolved.
        return iri if _ABSOLUTE.match(iri) else self._base + iri
