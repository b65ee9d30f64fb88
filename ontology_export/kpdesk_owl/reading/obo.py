"""The OBO flat file format, versions 1.2 and 1.4.

Only the few tags that kpdesk uses are parsed. py-horned-owl's translation of the whole file into OWL
takes longer than all of this package's reading.
"""

import io
import re

from kpdesk_owl import vocabulary as v
from kpdesk_owl.reading.statements import Statements, expand_id
from kpdesk_owl.values import Scope

_QUOTED = r'"((?:[^"\\]++|\\.)*+)"'
_QUOTED_VALUE = re.compile(_QUOTED + r'([^\[{!]*+)(?:\[((?:[^\]"\\]++|\\.|"(?:[^"\\]++|\\.)*+")*+)\])?')
# A value ends at a comment, or at trailing {name="value"} qualifiers.
# `|(?!)` never matches. Without it, Python before 3.11.5 (Debian 12) keeps part of a failed repeat.
_PLAIN_VALUE = re.compile(r"(?:[^\\!{]++|\\.|(?<=\S)!|\{(?![\w:/#.-]++\s*+=)|(?!))*+")
_XREF = re.compile(r'((?:[^\s,"{\\]++|\\.)++)(?:[^,"]++|"(?:[^"\\]++|\\.)*+")*+')
_PROPERTY_VALUE = re.compile(rf"(\S++)\s++(?:{_QUOTED}|(\S++))")
_ESCAPE = re.compile(r"\\(.)")
_ESCAPED = {"n": "\n", "t": "\t", "W": " "}

_TEXT_TAGS = {"name": v.LABEL, "comment": v.NOTE, "is_obsolete": v.DEPRECATED}
_ID_TAGS = {"is_a": v.SUBCLASS_OF, "replaced_by": v.REPLACED_BY}
_SYNONYM_TAGS = {"synonym": Scope.RELATED, **{f"{scope}_synonym": scope for scope in Scope}}
_SCOPES = {scope.upper(): scope for scope in Scope}
_USUAL_PREFIXES = {**v.PREFIXES, "dc": v.DC, "dce": v.DC, "terms": v.DCTERMS, "skos": v.SKOS}

_Clause = tuple[int, str, str]  # Line number, tag, value.


def read_obo(data: bytes) -> Statements:
    lines = enumerate(io.TextIOWrapper(io.BytesIO(data), encoding="utf-8"), 1)
    reader = _Reader()
    kind = ""
    clauses: list[_Clause] = []
    for number, raw in lines:
        line = raw.strip()
        if not line or line[0] == "!":
            continue
        # The format has no closing mark, so this is the one sign of an interrupted download.
        if raw[-1] != "\n":
            raise ValueError(f"line {number} stops without the line break that ends every OBO line")
        if line[0] == "[":
            reader.stanza(kind, clauses)
            kind, clauses = line.partition("]")[0][1:].lower(), []
            continue
        tag, colon, value = line.partition(":")
        if not colon:
            raise ValueError(f"line {number} is not of the form “tag: value”")
        clauses.append((number, tag, value.lstrip()))
    reader.stanza(kind, clauses)
    return reader.statements


class _Reader:
    def __init__(self) -> None:
        self.statements = Statements()
        self._prefixes = dict(_USUAL_PREFIXES)
        self._name = ""

    def stanza(self, kind: str, clauses: list[_Clause]) -> None:
        if not kind:
            self._header(clauses)
        elif kind == "term" and clauses:
            self._term(clauses)

    def _header(self, clauses: list[_Clause]) -> None:
        for _, tag, value in clauses:
            if tag == "ontology":
                self._name = _plain(value)
            elif tag == "import":
                self.statements.imports.append(_plain(value))
            elif tag == "idspace" and len(parts := value.split()) > 1:
                self._prefixes[parts[0]] = parts[1]
        name = self._name
        iri = name if ":" in name or not name else f"{v.OBO}{name.removesuffix('.owl')}.owl"
        self.statements.ontologies.append(iri)
        for _, tag, value in clauses:
            if tag == "property_value":
                self._property_value(iri, value)

    def _term(self, clauses: list[_Clause]) -> None:
        identifier = next((_plain(value) for _, tag, value in clauses if tag == "id"), "")
        if not identifier:
            raise ValueError(f"the term at line {clauses[0][0]} has no id")
        iri = self._iri(identifier)
        statements = self.statements
        statements.classes.add(iri)
        for number, tag, value in clauses:
            if tag in _TEXT_TAGS:
                statements.add(iri, _TEXT_TAGS[tag], _plain(value))
            elif tag in _ID_TAGS:
                statements.add(iri, _ID_TAGS[tag], self._iri(_plain(value)))
            elif tag == "def":
                statements.add(iri, v.DEFINITION, _quoted(number, value)[0])
            elif tag in _SYNONYM_TAGS:
                text, words, sources = _quoted(number, value)
                scope = _SCOPES.get(words[0] if words else "", _SYNONYM_TAGS[tag])
                statements.add(iri, v.SYNONYM[scope], text)
                notes = [(v.XREF, each) for each in sources] + [(v.SYNONYM_TYPE, each) for each in words]
                statements.annotate((iri, v.SYNONYM[scope], text), notes)
            elif tag == "property_value":
                self._property_value(iri, value)

    def _property_value(self, subject: str, value: str) -> None:
        if match := _PROPERTY_VALUE.match(value):
            name, text, identifier = match.groups()
            target = _unescape(text) if identifier is None else self._iri(identifier)
            self.statements.add(subject, self._iri(name), target)

    def _iri(self, identifier: str) -> str:
        prefix, colon, local = identifier.partition(":")
        if not colon:
            return f"{v.OBO}{self._name}#{identifier}"
        return self._prefixes[prefix] + local if prefix in self._prefixes else expand_id(identifier)


def _plain(value: str) -> str:
    match = _PLAIN_VALUE.match(value)
    return _unescape(match[0].rstrip() if match else value)


def _quoted(number: int, value: str) -> tuple[str, list[str], list[str]]:
    """The parts of `"text" WORDS [sources]`."""
    if not (match := _QUOTED_VALUE.match(value)):
        raise ValueError(f"line {number} lacks the quotes around its text")
    text, words, sources = match.groups("")
    return _unescape(text), words.split(), [_unescape(source) for source in _XREF.findall(sources)]


def _unescape(text: str) -> str:
    return _ESCAPE.sub(lambda match: _ESCAPED.get(match[1], match[1]), text) if "\\" in text else text
