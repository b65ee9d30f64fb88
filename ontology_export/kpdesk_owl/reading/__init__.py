"""Read an existing ontology, offline and in whichever syntax its content shows.

owlready2 is not used here: its loader follows imports over the network and runs modules that a file names.
"""

import codecs
import re
from pathlib import Path
from xml.parsers.expat import ExpatError

from pyoxigraph import RdfFormat

from kpdesk_owl.errors import OntologyError
from kpdesk_owl.reading import limits
from kpdesk_owl.reading.functional import read_functional
from kpdesk_owl.reading.limits import Unreadable
from kpdesk_owl.reading.obo import read_obo
from kpdesk_owl.reading.owl_xml import read_owl_xml
from kpdesk_owl.reading.rdf import read_rdf
from kpdesk_owl.reading.statements import Statements
from kpdesk_owl.values import Ontology

# `|(?!)` never matches. Without it, Python before 3.11.5 (Debian 12) keeps part of a failed repeat.
_COMMENTS = rb"(?:\s++|[#!][^\r\n]*+)*+"
_DTD = rb"<!DOCTYPE[^\[>]*+(?:\[.*?\]\s*+)?>"
_XML_ROOT = re.compile(
    rb"(?:\s++|<\?.*?\?>|<!--.*?-->|" + _DTD + rb"|(?!))*+<(?:[\w.-]++:)?([\w.-]++)[\s>]", re.DOTALL
)
_FUNCTIONAL = re.compile(_COMMENTS + rb"(?:Prefix|Ontology)\s*+\(")
_MANCHESTER = re.compile(_COMMENTS + rb"(?:Prefix|Ontology):")
_TURTLE = re.compile(_COMMENTS + rb"(?:@prefix|@base|(?i:prefix|base)\s|<(?:\w+://|urn:)|_:)")
_OBO = re.compile(
    _COMMENTS + rb"(?:[\w-]++:[^\r\n]*+" + _COMMENTS + rb")*?(?:format-version:|\[(?:Term|Typedef)\])"
)
_SNIFFED_BYTES = 1_000_000

_REMEDY = "Attach an ontology saved as RDF/XML, OWL/XML, functional syntax, Turtle or OBO."


def read_ontology(path: Path) -> Ontology:
    """The named classes of the file itself. Its imports are listed and not followed."""
    try:
        statements = _parse(_content(path), base_iri=path.absolute().as_uri())
        if not statements.classes and not statements.ontologies:
            raise Unreadable("holds neither an ontology nor any class")
    except OSError as error:
        raise OntologyError(f"{path.name} could not be read: {error.strerror or error}.") from error
    except Unreadable as error:
        raise OntologyError(f"{path.name} {error}. {_REMEDY}") from error
    except UnicodeError as error:
        raise OntologyError(f"{path.name} is cut short or is not UTF-8. Save it again as UTF-8.") from error
    except (SyntaxError, ValueError, LookupError, ExpatError) as error:  # LookupError: an unknown encoding.
        detail = " ".join(str(error).split())[:200]
        raise OntologyError(
            f"{path.name} is damaged or cut short ({detail}). Download it again, or save it from Protégé."
        ) from error
    return statements.ontology(default_title=path.stem)


def _content(path: Path) -> bytes:
    if path.stat().st_size > limits.MAX_BYTES:
        raise OntologyError(
            f"{path.name} is larger than {limits.MAX_BYTES // 1_000_000:,} MB. "
            "Attach the part that you need, as ROBOT's extract command makes it."
        )
    if not path.is_file():
        raise Unreadable("is not a file")
    return path.read_bytes().removeprefix(codecs.BOM_UTF8)


def _parse(data: bytes, base_iri: str) -> Statements:
    head = data[:_SNIFFED_BYTES]
    if head.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        raise UnicodeError
    if root := _XML_ROOT.match(head):
        if root[1] == b"RDF":
            return read_rdf(limits.checked_xml(data.lstrip()), RdfFormat.RDF_XML, base_iri)
        if root[1] == b"Ontology":
            return read_owl_xml(limits.checked_xml(data.lstrip()))
        if root[1].lower() == b"html":
            raise Unreadable("is a web page, perhaps saved in place of the file that it showed")
    if _FUNCTIONAL.match(head):
        limits.check_functional(data)
        return read_functional(data)
    if _MANCHESTER.match(head):
        raise Unreadable("is in Manchester syntax, which kpdesk does not read")
    if _TURTLE.match(head):
        limits.check_turtle(data)
        return read_rdf(data, RdfFormat.TURTLE, base_iri)
    if _OBO.match(head):
        return read_obo(data)
    raise Unreadable("is not an ontology in a syntax that kpdesk reads")
