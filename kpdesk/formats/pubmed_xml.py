"""PubMed XML, from E-utilities or the annual baseline.

expat opens no file and no connection by itself. With inline DTDs refused as well, no entity can be
declared, so none can be fetched or multiplied.
"""

import html.entities
from collections.abc import Iterator
from xml.parsers import expat

from kpdesk.formats.errors import HOW_TO_SAVE, Damaged, TooLarge, UnknownFormat
from kpdesk.formats.fields import NO_TITLE, Entry, make_record, unless_placeholder
from kpdesk.formats.limits import MAX_XML_DEPTH
from kpdesk.formats.source import Source
from kpdesk.records import Skipped

_RECORDS = {"PubmedArticle", "PubmedBookArticle", "MedlineCitation"}
_ROOTS = _RECORDS | {"PubmedArticleSet", "PubmedBookArticleSet", "MedlineCitationSet"}
_OTHER_ROOTS = {
    "rdf:rdf": "an ontology",
    "ontology": "an ontology",
    "html": "a web page",
    "article": "a full-text article in XML",
    "pmc-articleset": "full text from PubMed Central",
}
# Element, then parent: a PMID or a title means something else under another parent.
_FIELDS = {
    "PMID": {"MedlineCitation": "pmid", "BookDocument": "pmid", "DeleteCitation": "deleted"},
    "ArticleTitle": {"Article": "title", "BookDocument": "title"},
    "VernacularTitle": {"Article": "vernacular", "BookDocument": "vernacular"},
    "BookTitle": {"Book": "book"},
    "AbstractText": {"Abstract": "abstract", "OtherAbstract": "other abstract"},
    "Title": {"Journal": "journal"},
    "MedlineTA": {"MedlineJournalInfo": "journal"},
    "Year": {"PubDate": "year"},
    "MedlineDate": {"PubDate": "year"},
    "DescriptorName": {"MeshHeading": "mesh"},
    "ELocationID": {"Article": "doi"},
    "ArticleId": {"ArticleIdList": "doi"},
}


def read(source: Source) -> Iterator[Entry]:
    reader = _Reader(source)
    try:
        for number, chunk in enumerate(source.chunks):
            # XML forbids the blank lines that editors leave before its declaration.
            yield from reader.feed(chunk if number else chunk.lstrip())
        yield from reader.feed("", last=True)
    except expat.ExpatError as error:
        raise Damaged(
            f"{source.name} is cut short or is not valid XML at line {reader.line:,} "
            f"({expat.ErrorString(error.code)}). Download it again."
        ) from error


class _Reader:
    """Keeps only the wanted fields of the record being read: no tree is built."""

    def __init__(self, source: Source) -> None:
        self._source = source
        self._blank_lines = source.head.removesuffix(source.head.lstrip()).count("\n")
        self._entries: list[Entry] = []
        self._size = 0
        self._path: list[str] = []
        self._record_depth = self._record_line = 0
        self._fields: dict[str, list[str]] = {}
        self._field = ""
        self._field_depth = 0
        self._text: list[str] = []
        self._parser = expat.ParserCreate()
        self._parser.buffer_text = True
        self._parser.StartDoctypeDeclHandler = self._on_doctype
        self._parser.StartElementHandler = self._on_root
        self._parser.EndElementHandler = self._on_end
        self._parser.SkippedEntityHandler = self._on_unknown_entity

    @property
    def line(self) -> int:
        return self._parser.CurrentLineNumber + self._blank_lines

    def feed(self, text: str, last: bool = False) -> list[Entry]:
        self._parser.Parse(text, last)
        entries, self._entries = self._entries, []
        self._size = 0 if entries else self._size + len(text)
        self._source.check_size(self._size)
        return entries

    def _check_root(self, name: str) -> None:
        if name not in _ROOTS:
            kind = _OTHER_ROOTS.get(name.lower(), "XML of another kind")
            raise UnknownFormat(f"{self._source.name} is {kind}, not PubMed XML. {HOW_TO_SAVE}")

    def _on_doctype(self, name: str, system: str | None, public: str | None, is_inline: bool) -> None:
        self._check_root(name)
        if is_inline:
            raise UnknownFormat(
                f"{self._source.name} declares its own XML entities or rules, which is unsafe "
                f"and which PubMed XML never does. {HOW_TO_SAVE}"
            )

    def _on_unknown_entity(self, name: str, is_parameter: bool) -> None:
        if f"{name};" not in html.entities.html5:
            raise Damaged(
                f"{self._source.name} has an unknown XML entity at line {self.line:,}. Download it again."
            )
        self._text.append(html.entities.html5[f"{name};"])

    def _on_root(self, name: str, attributes: dict[str, str]) -> None:
        self._check_root(name)
        self._parser.StartElementHandler = self._on_start
        self._on_start(name, attributes)

    def _on_start(self, name: str, attributes: dict[str, str]) -> None:
        path = self._path
        path.append(name)
        if len(path) > MAX_XML_DEPTH:
            raise TooLarge(
                f"{self._source.name} nests XML more than {MAX_XML_DEPTH} deep, which PubMed "
                f"never does. {HOW_TO_SAVE}"
            )
        if name in _FIELDS:
            if not self._field and (field := _FIELDS[name].get(path[-2])):
                self._start_field(field, attributes)
        elif name in _RECORDS and not self._record_depth:
            self._record_depth, self._record_line, self._fields = len(path), self.line, {}

    def _start_field(self, field: str, attributes: dict[str, str]) -> None:
        if field == "doi":
            kind = attributes.get("IdType") or attributes.get("EIdType")
            if kind != "doi" or attributes.get("ValidYN") == "N" or "Reference" in self._path:
                return
        label = attributes.get("Label", "UNLABELLED")
        self._field, self._field_depth = field, len(self._path)
        self._text = [] if label in ("UNLABELLED", "") else [f"{label}: "]
        self._parser.CharacterDataHandler = self._text.append

    def _on_end(self, name: str) -> None:
        depth = len(self._path)
        self._path.pop()
        if depth == self._field_depth:
            self._end_field("".join(self._text).strip())
        elif depth == self._record_depth:
            self._entries.append(self._entry())
            self._record_depth = 0

    def _end_field(self, text: str) -> None:
        if self._field == "deleted":
            reason = f"It is a notice that PubMed has deleted record {text[:10]}."
            self._entries.append(Skipped(self._source.name, self.line, reason))
        elif text:
            self._fields.setdefault(self._field, []).append(text)
        self._field, self._field_depth = "", 0
        self._parser.CharacterDataHandler = None

    def _entry(self) -> Entry:
        def first(field: str) -> str:
            return self._fields.get(field, [""])[0]

        title, book = first("title"), first("book")
        if title in NO_TITLE:
            title = first("vernacular") or book or title
        sections = self._fields.get("abstract") or self._fields.get("other abstract", [])
        return make_record(
            self._source.name,
            self._record_line,
            title,
            unless_placeholder(" ".join(sections)),
            pmid=first("pmid"),
            doi=first("doi"),
            year=first("year"),
            journal=first("journal") or (book if book != title else ""),
            mesh=self._fields.get("mesh", ()),
        )
