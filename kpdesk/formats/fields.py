"""Normalising what a file says about an article. Every format ends in `make_record`."""

import re
from collections.abc import Iterable
from urllib.parse import unquote

from kpdesk.formats.limits import MAX_TEXT
from kpdesk.records import Record, Skipped

Entry = Record | Skipped

# Text that has been through Word or a web page has other dashes after its tags, and no-break spaces.
DASH = "[-–—]"
# PubMed's title for an article that has no English one.
NO_TITLE = ("", "[Not Available].")

# Controls that are not white space, lone surrogates, stray byte order marks and what XML forbids.
UNWANTED = re.compile("[\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\ud800-\udfff\ufeff\ufffe\uffff]")
_INVISIBLE = re.compile(rf"\s|{UNWANTED.pattern}")
_PLAIN = bytes(range(0x20, 0x7F))
_DOI = re.compile(r"(?<![\d.])10\.\d{4,9}(?:\.\d+)*/\S+")
# Spreadsheets and pandas write whole numbers as 123.0.
_PMID = re.compile(
    r"(?:pmid:?\s*|medline:|https?://(?:pubmed\.ncbi\.nlm\.nih\.gov|www\.ncbi\.nlm\.nih\.gov/pubmed)/)?"
    r"0*([1-9][0-9]{0,8})(?:\.0+|/)?",
    re.IGNORECASE,
)
_PLACEHOLDER = re.compile(
    r"\[?(?:#?n/?a|nan|null|none|no abstract(?: is)?(?: available)?"
    r"|(?:publisher:\s+)?abstract\s+available\s+from\s+the\s+publisher)\.?\]?",
    re.IGNORECASE,
)
_YEAR = re.compile(r"(?<![0-9])(?:1[6-9]|20)[0-9]{2}(?![0-9])")


def clean(text: str) -> str:
    """One line with single spaces. Visible characters stay as the publisher wrote them."""
    # Splitting every abstract into words would take a third of the time to read a file.
    if "\n" in text:
        text = " ".join(map(str.strip, text.split("\n")))
    if unusual := text.encode("utf-8", "surrogatepass").translate(None, _PLAIN):
        for character in set(_INVISIBLE.findall(unusual.decode("utf-8", "surrogatepass"))):
            # A control usually stands where a hyphen or a symbol was lost, so it parts words.
            text = text.replace(character, "" if character == "\ufeff" else " ")
    return " ".join(text.split()) if "  " in text else text.strip()


def find_doi(text: str) -> str | None:
    match = _DOI.search(clean(unquote(text) if "://" in text else text))
    return match[0].rstrip(".,;").lower() if match else None


def parse_pmid(text: str) -> str | None:
    """Only for a field that is known to hold a PMID: other databases' numbers look the same."""
    match = _PMID.fullmatch(text.strip())
    return match[1] if match else None


def find_year(text: str) -> int | None:
    match = _YEAR.search(text)
    return int(match[0]) if match else None


def unless_placeholder(abstract: str) -> str:
    """Databases and statistics programs write these where there is no abstract."""
    return "" if _PLACEHOLDER.fullmatch(abstract.strip()) else abstract


def _descriptors(headings: Iterable[str]) -> tuple[str, ...]:
    """MeSH headings without their qualifiers and stars, each once."""
    # Cleaned together, because a call for each would cost more than the abstract does.
    names = clean("/".join([heading.partition("/")[0] for heading in headings])).split("/")
    return tuple(dict.fromkeys(filter(None, [name.strip("* ") for name in names])))


def make_record(
    file: str,
    line: int,
    title: str,
    abstract: str,
    *,
    pmid: str = "",
    doi: str = "",
    year: str = "",
    journal: str = "",
    mesh: Iterable[str] = (),
) -> Entry:
    title, abstract = clean(title), clean(abstract)
    if not title and not abstract:
        return Skipped(file, line, "It has neither a title nor an abstract.")
    if len(title) + len(abstract) > MAX_TEXT:
        return Skipped(file, line, f"Its title and abstract are longer than {MAX_TEXT:,} characters.")
    headings = _descriptors(mesh)
    return Record(title, abstract, parse_pmid(pmid), find_doi(doi), find_year(year), clean(journal), headings)
