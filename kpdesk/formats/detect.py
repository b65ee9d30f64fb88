"""Telling a file's format from its content."""

import re
from collections.abc import Iterator

from kpdesk.formats import abstract_text, jsonl, medline, plain, pubmed_xml, pubtator, ris, table
from kpdesk.formats.errors import HOW_TO_SAVE, NoAbstracts, UnknownFormat
from kpdesk.formats.fields import DASH, UNWANTED, Entry
from kpdesk.formats.source import Source

PASTED = "The pasted text"

_TOP = 20_000
_WEB_PAGE = re.compile(r"<(?:!doctype html|html)", re.IGNORECASE)
_XML = re.compile(r"<[?!A-Za-z]")
_RIS = re.compile(rf"^ *TY[ \t]+{DASH}|^ER  {DASH}", re.MULTILINE)
_MEDLINE = re.compile(rf"^(?:PMID|PMC |TI  |AB  ){DASH}", re.MULTILINE)
_WEB_OF_SCIENCE = re.compile(r"(?:FN .*\nVR .*\n\s*)?PT [A-Z] *\n")
_PMID_LIST = re.compile(r"(?:PMIDs?:?)?[0-9\s,;]+", re.IGNORECASE)
_SUMMARY = re.compile(
    r"\.\s+(?:PubMed\s+)?PMID:\s+[0-9]+(?:\.|;\s+(?:PubMed\s+Central\s+)?PMCID:\s+\w+\.)\s*?(?:\n\n|\Z)"
)
_NOT_OURS = {
    r"format-version:|\[Term\]|@prefix |@base |PREFIX |Prefix[(:]|Ontology[(:]": "an ontology",
    r"@[A-Za-z]+\{": "BibTeX",
    r"%0 ": "EndNote's tagged format",
    r"\[\s*[{\[\"]": "one JSON document, where kpdesk reads JSON lines (one record a line)",
    r"#!|import [\w.]+$|from [\w.]+ import |def \w+\(|#include|function \w+\(": "program code",
}
_OTHER_SOURCES = "From other databases and reference managers, export RIS with abstracts."


def read(source: Source) -> Iterator[Entry]:
    """The entries of a source in any of our formats. It raises rather than yield nothing."""
    entries = _reader(source)
    first = next(entries, None)
    if first is None:
        raise NoAbstracts(f"{source.name} holds no records. {HOW_TO_SAVE}")
    yield first
    yield from entries


def _reader(source: Source) -> Iterator[Entry]:
    head = source.head.lstrip()
    top = head[:_TOP].replace("\xa0", " ")
    if not top:
        raise UnknownFormat(f"{source.name} is empty. {HOW_TO_SAVE}")
    if len(UNWANTED.findall(top)) > 0.1 * len(top):
        raise UnknownFormat(
            f"{source.name} is binary, or text in an encoding that it does not declare. "
            f"Save it again as UTF-8. {HOW_TO_SAVE}"
        )
    if _WEB_PAGE.match(top):
        raise UnknownFormat(f"{source.name} is a web page, not an export of abstracts. {HOW_TO_SAVE}")
    if _XML.match(top):
        return pubmed_xml.read(source)
    if jsonl.START.match(top):
        return jsonl.read(source)
    if pubtator.TEXT_LINE.match(top):
        return pubtator.read(source)
    if _WEB_OF_SCIENCE.match(top):
        return ris.read_web_of_science(source)

    # A table's cell may hold a whole tagged record, and a tagged record a line like a header.
    header = table.find_header(source)
    tags = [match.start() for pattern in (_RIS, _MEDLINE) if (match := pattern.search(top))]
    blank_lines = source.head.count("\n", 0, len(source.head) - len(head))
    if tags and not (header and header.line <= blank_lines + top.count("\n", 0, min(tags))):
        is_ris = _RIS.search(top) and not top.startswith("PMID")
        return ris.read(source) if is_ris else medline.read(source)
    if abstract_text.is_this_format(head):
        return abstract_text.read(source)
    if header:
        _refuse_other_formats(source.name, "\n".join(source.head.split("\n", header.line)[: header.line]))
        return table.read(source, header)
    _refuse_unless_plain(source.name, top)
    return plain.read(source)


def _refuse_other_formats(name: str, top: str) -> None:
    for pattern, kind in _NOT_OURS.items():
        if re.search(f"^(?:{pattern})", top, re.MULTILINE):
            raise UnknownFormat(
                f"{name} is {kind}, not an export of abstracts. {HOW_TO_SAVE} {_OTHER_SOURCES}"
            )


def _refuse_unless_plain(name: str, top: str) -> None:
    if _PMID_LIST.fullmatch(top):
        raise NoAbstracts(f"{name} is a list of PMIDs or other numbers, without abstracts. {HOW_TO_SAVE}")
    if _SUMMARY.search(top):
        raise NoAbstracts(f"{name} is PubMed's Summary, which has no abstracts. {HOW_TO_SAVE}")
    _refuse_other_formats(name, top)
    if table.is_named_as_table(name):
        raise UnknownFormat(
            f"{name} has no column headed “Title” or “Abstract” in its first {table.HEADER_LINES} lines. "
            "Add those headings, and save it as CSV UTF-8."
        )
    # Pasting is deliberate, while any file may be dropped by mistake.
    if not plain.is_prose(top, min_words=3 if name == PASTED else 15):
        raise UnknownFormat(
            f"{name} is not a PubMed export, RIS, a table of abstracts or the text of an abstract. "
            f"{HOW_TO_SAVE} {_OTHER_SOURCES}"
        )
    if name != PASTED and not name.lower().removesuffix(".gz").endswith((".txt", ".text")):
        raise UnknownFormat(
            f"{name} is text, but not an export of abstracts. {HOW_TO_SAVE} "
            "If it is one abstract as plain text, give it a name that ends in .txt."
        )
