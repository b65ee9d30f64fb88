"""CSV and TSV with a header that names an abstract column."""

import csv
import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

from kpdesk.formats.errors import HOW_TO_SAVE, Damaged, NoAbstracts
from kpdesk.formats.fields import Entry, make_record, unless_placeholder
from kpdesk.formats.limits import MAX_ENTRY
from kpdesk.formats.source import Source
from kpdesk.records import Skipped

HEADER_LINES = 30
# Headings in lower case without spaces or punctuation, the likeliest first. Two letters: Web of Science.
_HEADINGS = {
    "title": ("title", "articletitle", "documenttitle", "primarytitle", "papertitle", "titles", "ti"),
    "abstract": ("abstract", "abstractnote", "abstracttext", "notesabstract", "abstracts", "ab"),
    "pmid": ("pmid", "pubmedid", "medlinepmid", "pm"),
    "doi": ("doi", "di"),
    "year": ("year", "publicationyear", "pubyear", "publishedyear", "py", "publicationdate"),
    "journal": ("journal", "journalbook", "journaltitle", "sourcetitle", "publicationtitle", "so"),
    "mesh": ("mesh", "meshterms", "meshheadings"),
}


@dataclass(frozen=True, slots=True)
class Header:
    line: int
    delimiter: str
    headings: list[str]
    columns: dict[str, int]


def is_named_as_table(name: str) -> bool:
    return name.lower().removesuffix(".gz").endswith((".csv", ".tsv", ".tab"))


def find_header(source: Source) -> Header | None:
    """The row near the top that names the most columns, under whichever separator."""
    candidates = []
    for line, text in enumerate(source.head.split("\n", HEADER_LINES)[:HEADER_LINES], start=1):
        for delimiter in ",\t;|":
            cells = next(csv.reader([text[:20_000]], delimiter=delimiter, skipinitialspace=True), [])
            headings = _headings(cells)
            columns = {
                field: headings.index(name)
                for field, names in _HEADINGS.items()
                for name in reversed(names)
                if name in headings
            }
            if ("title" in columns or "abstract" in columns) and (
                is_named_as_table(source.name) or not _is_prose(cells, columns, f"{delimiter} " in text)
            ):
                candidates.append(Header(line, delimiter, headings, columns))
    return max(candidates, key=lambda header: (len(header.columns), len(header.headings) > 1), default=None)


def _is_prose(cells: list[str], columns: dict[str, int], is_spaced: bool) -> bool:
    """Prose also says “by author, title, abstract, and keywords”, or has “Abstract” on a line."""
    return len(cells) < 2 or (is_spaced and (len(columns) < 2 or any(cell.count(" ") > 2 for cell in cells)))


def _headings(cells: list[str]) -> list[str]:
    return [re.sub(r"[\W_]+", "", cell).lower() for cell in cells]


def read(source: Source, header: Header) -> Iterator[Entry]:
    if "abstract" not in header.columns:
        if {"entrezuid", "nihmsid"} & set(header.headings):
            raise NoAbstracts(f"{source.name} is PubMed's CSV, which has no abstracts. {HOW_TO_SAVE}")
        raise NoAbstracts(
            f"{source.name} is a table with titles but no column headed “Abstract”. "
            f"Export it again with abstracts, or give their column that heading. {HOW_TO_SAVE}"
        )
    for line, cells in _rows(source, header):
        if cells is None:
            yield Skipped(source.name, line, "Its quotation marks do not pair up.")
        elif source.ends_mid_line and len(cells) < len(header.headings) and "".join(cells).strip():
            raise Damaged(f"{source.name} is cut short in the row at line {line:,}. Export it again.")
        elif "".join(cells[len(header.headings) :]).strip():
            reason = "It has more cells than the header: a separator in its text needs quotation marks."
            yield Skipped(source.name, line, reason)
        elif "".join(cells).strip() and not _repeats(header, cells):
            yield _entry(source.name, line, header, cells)


def _repeats(header: Header, cells: list[str]) -> bool:
    """Tables joined end to end have their header in the middle too."""
    column = header.columns["abstract"]
    return column < len(cells) and len(cells[column]) < 30 and _headings(cells) == header.headings


def _rows(source: Source, header: Header) -> Iterator[tuple[int, list[str] | None]]:
    """Each row with its first line, or None for a line that cannot be split."""
    size = 0
    latest = ""

    def lines() -> Iterator[str]:
        nonlocal size, latest
        for latest in islice(source.lines(), header.line, None):
            source.check_size(size := size + len(latest) + 1)
            yield latest.rstrip(" ") + "\n"

    csv.field_size_limit(MAX_ENTRY)
    # Not being strict would let one unclosed quotation mark swallow the following rows unnoticed.
    reader = csv.reader(lines(), delimiter=header.delimiter, skipinitialspace=True, strict=True)
    while True:
        size, before = 0, reader.line_num
        line = header.line + before + 1
        try:
            yield line, next(reader)
        except StopIteration:
            return
        except csv.Error as error:
            if reader.line_num > before + 1 or "end of data" in str(error):
                raise Damaged(
                    f"{source.name} is cut short, or a quotation mark in the row at line {line:,} "
                    "is never closed. Correct that row, or export the table again."
                ) from error
            # Many programs write TSV without quoting, so a cell may just begin with a quotation.
            yield line, latest.split("\t") if header.delimiter == "\t" else None


def _entry(file: str, line: int, header: Header, cells: list[str]) -> Entry:
    row = {field: cells[column] for field, column in header.columns.items() if column < len(cells)}
    text = {field: unless_placeholder(row.get(field, "")) for field in _HEADINGS}
    return make_record(
        file,
        line,
        text["title"],
        text["abstract"],
        pmid=text["pmid"],
        doi=text["doi"],
        year=text["year"],
        journal=text["journal"],
        mesh=text["mesh"].split(";"),
    )
