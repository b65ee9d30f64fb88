"""Limits on an attached file, tested before a native parser sees it.

Those parsers recurse and expand entities without bound, and a stack overflow would end the whole program.
"""

import io
import re
import xml.sax
from collections import Counter
from xml.parsers import expat
from xml.sax.saxutils import XMLGenerator

MAX_BYTES = 1_000_000_000
MAX_DEPTH = 100
MAX_XML_DEPTH = 2000  # An RDF list nests two elements an item, and the XML parsers do not recurse.
MAX_NAME = 4000  # Characters in an IRI or an entity's text, each of which can be used again and again.
MAX_ENTITY_GROWTH = 10  # Times the size of the file, or of 1 MB.

# `|(?!)` never matches. Without it, Python before 3.11.5 (Debian 12) keeps part of a failed repeat.
_IRI = rb"<[^<>\s]*+>"
_COMMENT = rb"#[^\r\n]*+"
_TURTLE_TOKEN = re.compile(
    rb"|".join(
        [
            rb'"""(?:[^"\\]++|\\.|"(?!"")|(?!))*+(?:""")?',
            rb"'''(?:[^'\\]++|\\.|'(?!'')|(?!))*+(?:''')?",
            rb'"(?:[^"\\]++|\\.)*+"?',
            rb"'(?:[^'\\]++|\\.)*+'?",
            rb"(?P<open>[(\[]|<<|\{\|)|(?P<close>[)\]]|>>|\|\})",
            rb"(?P<iri>" + _IRI + rb")",
            _COMMENT,
            rb"\\.",
        ]
    ),
    re.DOTALL,
)
_FUNCTIONAL_TOKEN = re.compile(
    rb'"(?:[^"\\]++|\\.)*+"?|(?P<open>\()|(?P<close>\))|(?P<iri>' + _IRI + rb")|" + _COMMENT + rb"|\\.",
    re.DOTALL,
)
_ENTITY_REFERENCE = re.compile(r"&([^\s&;#]++);")


class Unreadable(Exception):
    """Says why, as the end of a sentence that starts with the file's name."""


def check_turtle(data: bytes) -> None:
    _check_tokens(_TURTLE_TOKEN, data)


def check_functional(data: bytes) -> None:
    _check_tokens(_FUNCTIONAL_TOKEN, data)


def _check_tokens(tokens: re.Pattern[bytes], data: bytes) -> None:
    depth = 0
    for token in tokens.finditer(data):
        kind = token.lastgroup
        if kind == "open":
            depth += 1
            if depth > MAX_DEPTH:
                raise _too_deep(MAX_DEPTH)
        elif kind == "close":
            depth = max(0, depth - 1)
        elif kind == "iri" and token.end() - token.start() > MAX_NAME:
            raise _too_long("an IRI")


def checked_xml(data: bytes) -> bytes:
    """The same document, known to be whole and within the limits, in UTF-8 and without a DTD."""
    scan = _XmlScan(data)
    if scan.is_plain:
        return data
    plain = io.BytesIO()
    # xml.sax loads no external DTD unless it is asked to.
    xml.sax.parseString(data, XMLGenerator(plain, "utf-8"))
    return plain.getvalue()


class _XmlScan:
    def __init__(self, data: bytes) -> None:
        self.is_plain = True
        self._data = data
        self._depth = 0
        self._entity_sizes: dict[str, int] = dict.fromkeys(["amp", "lt", "gt", "quot", "apos"], 1)
        parser = expat.ParserCreate()
        parser.XmlDeclHandler = self._declaration
        parser.EntityDeclHandler = self._entity
        parser.AttlistDeclHandler = self._attribute_default
        parser.EndDoctypeDeclHandler = self._end_of_dtd
        parser.StartElementHandler = self._start
        parser.EndElementHandler = self._end
        parser.Parse(data, True)

    def _declaration(self, _version: str, encoding: str | None, _standalone: int) -> None:
        self.is_plain &= (encoding or "utf-8").lower() == "utf-8"

    def _entity(self, name: str, _is_parameter: bool, text: str | None, *_rest: str | None) -> None:
        if text is None:
            raise Unreadable("takes part of its text from another file, and kpdesk opens no other file")
        # An entity that is declared later could be of any size.
        inner = (self._entity_sizes.get(each, MAX_NAME) for each in _ENTITY_REFERENCE.findall(text))
        if (size := len(text) + sum(inner)) > MAX_NAME:
            raise _too_long("an XML entity")
        self._entity_sizes.setdefault(name, size)

    def _attribute_default(self, _element: str, _name: str, _type: str, default: str | None, _: int) -> None:
        if default:  # It would be copied into every element.
            raise Unreadable("gives its attributes default values in a DTD, which kpdesk does not read")

    def _end_of_dtd(self) -> None:
        self.is_plain = False
        uses = Counter(_ENTITY_REFERENCE.findall(self._data.decode("utf-8", "replace")))
        expanded = sum(self._entity_sizes.get(name, MAX_NAME) * count for name, count in uses.items())
        if expanded > min(MAX_BYTES, MAX_ENTITY_GROWTH * max(len(self._data), 1_000_000)):
            raise Unreadable(f"has XML entities that would make it over {MAX_ENTITY_GROWTH} times as large")

    def _start(self, _name: str, attributes: dict[str, str]) -> None:
        self._depth += 1
        if self._depth > MAX_XML_DEPTH:
            raise _too_deep(MAX_XML_DEPTH)
        for name, value in attributes.items():
            if len(value) > MAX_NAME and name.startswith(("xml", "IRI", "ontologyIRI")):
                raise _too_long("an IRI")

    def _end(self, _name: str) -> None:
        self._depth -= 1


def _too_deep(limit: int) -> Unreadable:
    return Unreadable(f"is nested more than {limit:,} levels deep")


def _too_long(what: str) -> Unreadable:
    return Unreadable(f"has {what} of more than {MAX_NAME:,} characters")
