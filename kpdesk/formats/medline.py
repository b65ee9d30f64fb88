"""PubMed's MEDLINE format (`.txt`, `.nbib`): `TAG - value`, wrapped onto indented lines."""

import re
from collections.abc import Iterator

from kpdesk.formats.errors import Damaged
from kpdesk.formats.fields import DASH, NO_TITLE, Entry, make_record, unless_placeholder
from kpdesk.formats.source import Source

_TAG = f"[A-Z][A-Z ]{{3}}{DASH}"
# A record may start at a PMID, or at any tag after a blank line.
_BOUNDARY = re.compile(rf"\n(?=PMID{DASH}|[ \t]*+\n{_TAG})")
# A value runs up to the next tag, so it survives blank lines and lost indentation.
# `|(?!)` never matches. Without it, Python before 3.11.5 (Debian 12) keeps part of a failed repeat.
_FIELD = re.compile(
    rf"\n(A(?:B  |ID )|MH  |T[IAT]  |PMID|DP  |JT  |LID |BTI |OAB |SO  ){DASH}"
    rf"(.*+(?:\n(?!{_TAG}).*+|(?!))*+)"
)
_ONCE = frozenset({"PMID", "TI  ", "AB  ", "BTI "})

Fields = list[tuple[str, str]]


def read(source: Source) -> Iterator[Entry]:
    fields: Fields = []
    first: dict[str, str] = {}  # The first value of each tag.
    start = line = size = 0
    block = ""
    cites_sources = False
    for block in _blocks(source):
        more = _FIELD.findall(block)
        found = dict(reversed(more))
        # A blank line alone proves nothing: abstracts contain them.
        if "PMID" in found or not first or not _ONCE.isdisjoint(found.keys() & first.keys()):
            if first:
                cites_sources = "SO  " in first
                yield _entry(source.name, start, fields, first)
            fields, first, size = more, found, 0
            start = line + block.count("\n", 0, len(block) - len(block.lstrip()))
        else:
            fields += more
            first = found | first
            source.check_size(size := size + len(block))
        line += block.count("\n")
    # PubMed closes every journal article with its SO line.
    if cites_sources and not block.endswith("\n") and "SO  " not in first and "BTI " not in first:
        raise Damaged(f"{source.name} is cut short in the record at line {start:,}. Save it again.")
    if first:
        yield _entry(source.name, start, fields, first)


def _blocks(source: Source) -> Iterator[str]:
    """The text, cut where a record may start. Each line has its line break in front."""
    pending = "\n"
    for chunk in source.chunks:
        text = pending + chunk.replace("\xa0", " ")
        start = 0
        # What was searched before needs no second look, apart from a boundary across the seam.
        for boundary in _BOUNDARY.finditer(text, max(1, len(pending) - 100)):
            yield text[start : (start := boundary.start())]
        pending = text[start:]
        source.check_size(len(pending))
    yield pending


def _entry(file: str, line: int, fields: Fields, first: dict[str, str]) -> Entry:
    title, book = first.get("TI  ", "").strip(), first.get("BTI ", "").strip()
    if title in NO_TITLE:
        title = first.get("TT  ") or book or title
    doi = ""
    mesh = []
    for tag, value in fields:
        if tag == "MH  ":
            mesh.append(value)
        elif tag in ("AID ", "LID ") and not doi and "[doi]" in value:
            doi = "".join(value.partition("[doi]")[0].split())
    return make_record(
        file,
        line,
        title,
        first.get("AB  ", "").strip() or unless_placeholder(first.get("OAB ", "")),
        pmid=first.get("PMID", "").partition("\n")[0],
        doi=doi,
        year=first.get("DP  ", ""),
        journal=first.get("JT  ") or first.get("TA  ") or (book if book != title else ""),
        mesh=mesh,
    )
