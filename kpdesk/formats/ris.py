"""RIS, as reference managers and databases write it, and Web of Science's own tagged text."""

import re
from collections.abc import Iterator

from kpdesk.formats.errors import Damaged
from kpdesk.formats.fields import (
    DASH,
    Entry,
    find_doi,
    find_year,
    make_record,
    parse_pmid,
    unless_placeholder,
)
from kpdesk.formats.source import Source
from kpdesk.records import Skipped

_RIS_LINE = re.compile(rf" *([A-Z][A-Z0-9])(?:  | ?\t){DASH}(?: |\t|$)(.*)")
# Only for files that are written so throughout: elsewhere “CI - 0.9” continues an abstract.
_NARROW_RIS_LINE = re.compile(rf" *([A-Z][A-Z0-9])[ \t]{{1,2}}{DASH}(?: |\t|$)(.*)")
_WOS_LINE = re.compile(r"([A-Z][A-Z0-9])(?: |$)(.*)")
# What Ovid and others print between records.
_FURNITURE = re.compile(r"<?\d+\.? ?>?$|Record #|Link to |Provider:|Database:|Content:|Tagformat:")
_TITLES = ("TI", "T1", "CT", "TT", "BT")
_ABSTRACTS = ("AB", "N2")

Fields = dict[str, list[list[str]]]  # The lines of each value of each tag.


def read(source: Source) -> Iterator[Entry]:
    is_narrow = re.search(f"^TY {DASH}", source.head, re.MULTILINE)
    return _read(source, _NARROW_RIS_LINE if is_narrow else _RIS_LINE, "TY")


def read_web_of_science(source: Source) -> Iterator[Entry]:
    return _read(source, _WOS_LINE, "PT")


def _read(source: Source, tagged: re.Pattern[str], opening: str) -> Iterator[Entry]:
    fields: Fields = {}
    value: list[str] = []
    start = size = 0
    list_stray = False  # A heading above the first record is no stray, and a run of them counts once.
    for line, text in enumerate(source.lines(), start=1):
        source.check_size(size := size + len(text) + 1)
        if match := tagged.match(text.replace("\xa0", " ")):
            tag = match[1]
            if tag in (opening, "ER"):
                if _is_record(fields, opening) or (tag == "ER" and len(fields) > 1):
                    yield _entry(source.name, start, fields)
                fields, size, list_stray = {}, 0, True
            if tag != "ER":
                start = start if fields else line
                fields.setdefault(tag, []).append(value := [match[2]])
        elif _is_record(fields, opening):
            value.append(text)
        elif list_stray and text.strip() and not _FURNITURE.match(text.strip()):
            yield Skipped(source.name, line, "It is a stray line that belongs to no record.")
            list_stray = False
    if _is_record(fields, opening):
        raise Damaged(
            f"{source.name} is cut short: the record at line {start:,} has no closing ER line. "
            "Export it again."
        )


def _is_record(fields: Fields, opening: str) -> bool:
    """Tags also occur outside records, and a record may have lost its opening line."""
    return opening in fields or any(tag in fields for tag in _TITLES + _ABSTRACTS)


def _values(fields: Fields, *tags: str) -> list[str]:
    values = ("\n".join(lines).strip() for tag in tags for lines in fields.get(tag, ()))
    return [value for value in values if value]


def _entry(file: str, line: int, fields: Fields) -> Entry:
    def first(*tags: str) -> str:
        return next(iter(_values(fields, *tags)), "")

    links = [link for link in _values(fields, "UR", "L2", "L3") if "doi.org/" in link]
    return make_record(
        file,
        line,
        first(*_TITLES),
        unless_placeholder(" ".join(dict.fromkeys(_values(fields, "AB") or _values(fields, "N2")))),
        pmid=_pmid(fields),
        doi=next(filter(find_doi, _values(fields, "DO", "DI") + links), ""),
        year=next(filter(find_year, _values(fields, "PY", "Y1", "DA")), ""),
        journal=first("JF", "T2", "JO", "SO", "JA", "J2"),
    )


def _pmid(fields: Fields) -> str:
    """RIS has no tag for a PMID: each database uses another, and puts its own numbers in the rest."""
    database = " ".join(_values(fields, "DB", "DP")).lower()
    links = [link for value in _values(fields, "UR", "L2") for link in value.split()]
    notes = [line for value in _values(fields, "AN", "N1") for line in value.split("\n")]
    candidates = _values(fields, "PM") + [link for link in links if link.startswith("http")]
    candidates += [note for note in notes if note.upper().startswith(("PMID", "MEDLINE:"))]
    if "embase" in database or any("embase.com" in link for link in links):
        candidates += _values(fields, "C5")
    elif "scopus" in database:
        candidates += _values(fields, "C2")
    elif re.search("pubmed|medline|nlm", database):
        candidates += _values(fields, "AN", "ID") if "ovid medline" in database else _values(fields, "AN")
    elif not database and not any(re.search("ovid|ebsco|proquest|scopus", link) for link in links):
        # Embase's and ProQuest's numbers are longer than any PMID.
        candidates += [number for number in _values(fields, "AN") if len(number) <= 8]
    return next(filter(parse_pmid, candidates), "")
