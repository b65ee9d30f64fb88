"""PubMed's “Abstract (text)”: citation, title, authors, notes, abstract and identifiers as paragraphs."""

import re
from collections.abc import Iterator

from kpdesk.formats.errors import Damaged
from kpdesk.formats.fields import Entry, clean, make_record
from kpdesk.formats.source import Source
from kpdesk.records import Skipped

PMID_LINE = re.compile(r"^PMID: ([0-9]+)(?: +\[[^\]\n]*\])?[ \t]*$", re.MULTILINE)
_DOI_LINE = re.compile(r"^DOI:\s*(\S+)", re.MULTILINE)
_NUMBER = re.compile(r"([0-9]{1,7})\. ")
_CITATION = re.compile(r"(.{1,200}?)\. ((?:18|19|20)[0-9]{2})(?:[;:.]| [A-Z0-9]|-)")
_IMPRINT = re.compile(r"; ((?:19|20)[0-9]{2})(?:[.-]| [A-Z][a-z]{2}\b)")
_NOTE = re.compile(
    r"\[Article in |Author information:|Collaborators:|Contributors:|Publisher:|DOI:|PMCID:|PMID:"
    r"|Conflict of interest statement:|Plain Language Summary:"
    # A link to another article has its heading on a line of its own.
    r"|[A-Z][A-Za-z ]{2,40} (?:in|on|of|for|from) *\n {2,}\S"
)
_RIGHTS = re.compile(r"©|\(c\) |copyright|rights reserved|creative commons|published by|thieme", re.I)
_SECTION = re.compile(r"[A-Z][A-Z ,/&-]+: ")
_SHORT = 400


def is_this_format(head: str) -> bool:
    """Someone's notes on an abstract may end in a PMID too, but do not start like this."""
    first = clean(head[:300].partition("\n\n")[0])
    return bool((_NUMBER.match(first) or _CITATION.match(first)) and PMID_LINE.search(head))


def read(source: Source) -> Iterator[Entry]:
    paragraphs: list[str] = []
    headless: list[Skipped] = []
    start = size = number = 0
    closed = False
    for line, paragraph in _paragraphs(source):
        numbered = _NUMBER.match(paragraph)
        is_next = numbered is not None and int(numbered[1]) == number + 1
        is_citation = not _NOTE.match(paragraph) and _CITATION.match(clean(paragraph[:300]))
        # Abstracts and statements of interest have numbered lists too, so one sign is not enough.
        if (closed and (is_next or is_citation)) or (is_next and is_citation):
            if closed or number:
                yield from (_entry(source.name, start, paragraphs), *headless)
            paragraphs, headless, size, closed = [], [], 0, False
        if not paragraphs:
            start = line
            if numbered:
                number, paragraph = int(numbered[1]), paragraph[numbered.end() :]
        source.check_size(size := size + len(paragraph))
        if not closed:
            paragraphs.append(paragraph)
            closed = PMID_LINE.search(paragraph) is not None
        elif PMID_LINE.search(paragraph):
            headless.append(Skipped(source.name, line, "The record that ends here has no first line."))
    if not closed:
        raise Damaged(
            f"{source.name} is cut short: the record at line {start:,} has no closing PMID. Save it again."
        )
    yield from (_entry(source.name, start, paragraphs), *headless)


def _paragraphs(source: Source) -> Iterator[tuple[int, str]]:
    lines: list[str] = []
    start = size = 0
    for line, text in enumerate(source.lines(), start=1):
        if text.strip():
            start = start if lines else line
            lines.append(text)
            source.check_size(size := size + len(text))
        if lines and (not text.strip() or PMID_LINE.match(text)):
            yield start, "\n".join(lines).strip()
            lines, size = [], 0
    if lines:
        yield start, "\n".join(lines).strip()


def _entry(file: str, line: int, paragraphs: list[str]) -> Entry:
    pmid, doi = PMID_LINE.search(paragraphs[-1]), _DOI_LINE.search(paragraphs[-1])
    body = [clean(p) for p in paragraphs if not _NOTE.match(p) and p != "RETRACTED ARTICLE"] + [""] * 3
    if citation := _CITATION.match(body[0]):
        journal, year, title, rest = citation[1], citation[2], body[1], body[3:]
    elif imprint := _IMPRINT.search(body[1]):  # A book: its title, then its authors with its publisher.
        journal, year, title, rest = "", imprint[1], body[0], body[2:]
    else:
        journal, year, title, rest = "", "", body[0], body[1:]
    return make_record(
        file,
        line,
        title,
        " ".join(p for i, p in enumerate(rest) if _is_abstract(p, is_first=i == 0)),
        pmid=pmid[1] if pmid else "",
        doi=doi[1] if doi else "",
        year=year,
        journal=journal,
    )


def _is_abstract(paragraph: str, is_first: bool) -> bool:
    """The publisher's notice follows the abstract without a heading."""
    if _SECTION.match(paragraph):
        return True
    if is_first:
        return len(paragraph) > _SHORT or not _RIGHTS.search(paragraph)
    return len(paragraph) > _SHORT and not _RIGHTS.search(paragraph)
