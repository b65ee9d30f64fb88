"""PubMed's MEDLINE format (`.txt`, `.nbib`): `TAG - value`, wrapped onto indented lines."""

import re
from collections.abc import Iterator

from kpdesk.formats.errors import Damaged
from kpdesk.formats.fields import NO_TITLE, Entry, descriptor, make_record, unless_placeholder
from kpdesk.formats.source import Source

# A record may start at a PMID, or at any tag after a blank line.
_BOUNDARY = re.compile(r"\n(?=PMID-|[ \t]*\n[A-Z][A-Z ]{3}-)")
# A value runs up to the next tag, so it survives blank lines and lost indentation.
_FIELD = re.compile(
    r"\n(PMID|TI  |AB  |MH  |DP  |JT  |TA  |AID |LID |BTI |TT  |OAB |SO  )-"
    r"(.*(?:\n(?![A-Z][A-Z ]{3}-).*)*+)"
)
_ONCE = frozenset({"PMID", "TI  ", "AB  ", "BTI "})

Fields = dict[str, list[str]]


def read(source: Source) -> Iterator[Entry]:
    fields: Fields = {}
    start = line = 0
    block = ""
    cites_sources = False
    for block in _blocks(source):
        found: Fields = {}
        for tag, value in _FIELD.findall(block):
            found.setdefault(tag, []).append(value)
        # A blank line alone proves nothing: abstracts contain them.
        if "PMID" in found or not fields or not _ONCE.isdisjoint(found.keys() & fields.keys()):
            if fields:
                cites_sources = "SO  " in fields
                yield _entry(source.name, start, fields)
            fields, start = found, line + len(block) - len(block.lstrip("\n"))
        else:
            for tag, values in found.items():
                fields.setdefault(tag, []).extend(values)
            source.check_size((line - start) * 80)
        line += block.count("\n")
    # PubMed closes every journal article with its SO line.
    if cites_sources and not block.endswith("\n") and "SO  " not in fields and "BTI " not in fields:
        raise Damaged(f"{source.name} is cut short in the record at line {start:,}. Save it again.")
    if fields:
        yield _entry(source.name, start, fields)


def _blocks(source: Source) -> Iterator[str]:
    """The text, cut where a record may start. Each line has its line break in front."""
    pending = "\n"
    for chunk in source.chunks:
        text = pending + chunk
        start = 0
        for boundary in _BOUNDARY.finditer(text, 1):
            yield text[start : boundary.start()]
            start = boundary.start()
        pending = text[start:]
        source.check_size(len(pending))
    yield pending


def _entry(file: str, line: int, fields: Fields) -> Entry:
    def first(*tags: str) -> str:
        for tag in tags:
            if tag in fields and (value := fields[tag][0].strip()):
                return value
        return ""

    title = first("TI  ")
    book = first("BTI ")
    if title in NO_TITLE:
        title = first("TT  ") or book or title
    abstract = first("AB  ") or unless_placeholder(first("OAB "))
    identifiers = fields.get("AID ", []) + fields.get("LID ", [])
    return make_record(
        file,
        line,
        title,
        abstract,
        pmid=first("PMID").partition("\n")[0],
        doi=next(("".join(i.partition("[doi]")[0].split()) for i in identifiers if "[doi]" in i), ""),
        year=first("DP  "),
        journal=first("JT  ", "TA  ") or (book if book != title else ""),
        mesh=map(descriptor, fields.get("MH  ", ())),
    )
