"""Tells whether two records are the same article: by PMID, else DOI, else title and year."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import replace

from kpdesk.records import Record

_WORD = re.compile(r"[^\W_]+")
_DISTINCTIVE_TITLE = 4  # words; a journal prints many an "Editorial" in a year
_RIVALS = 20  # Bounds the work where thousands of records share a title or DOI.


def _words(text: str) -> list[str]:
    if not text.isascii():
        text = "".join(c for c in unicodedata.normalize("NFKD", text) if not unicodedata.combining(c))
    return _WORD.findall(text.casefold())


def _alike(one: str, other: str) -> bool:
    """Sources add headings and copyright lines to a text, and cut it short."""
    ours, theirs = set(_words(one)), set(_words(other))
    return len(ours & theirs) >= 0.8 * min(len(ours), len(theirs)) > 0


def _same(one: Record, other: Record) -> bool:
    if one.pmid and other.pmid:  # Some exports put a number of their own where the PMID belongs.
        if one.pmid != other.pmid or one.title == other.title or not (one.abstract and other.abstract):
            return one.pmid == other.pmid
        return _alike(one.title, other.title) or _alike(one.abstract, other.abstract)
    if one.doi and other.doi:  # All the abstracts of a congress supplement can share one DOI.
        unnamed = not (one.title and other.title)
        alike = unnamed or _alike(one.title, other.title) or _alike(one.abstract, other.abstract)
        return one.doi == other.doi and alike
    years_apart = abs(one.year - other.year) if one.year and other.year else None
    if one.abstract and other.abstract:  # Online first and print can be a year apart.
        return (years_apart or 0) <= 1 and (one.text == other.text or _alike(one.abstract, other.abstract))
    is_copy = (one.text, one.year, one.journal) == (other.text, other.year, other.journal)
    return is_copy or (years_apart == 0 and len(_words(one.title)) >= _DISTINCTIVE_TITLE)


def filled(record: Record, copy: Record) -> Record:
    """The record with whatever it lacks taken from another copy."""
    missing = {name: getattr(copy, name) for name in Record.__slots__ if not getattr(record, name)}
    return replace(record, **missing)


def _marks(record: Record) -> Iterator[str]:
    return filter(None, (record.doi, "".join(_words(record.title) or _words(record.abstract)[:30])))


class Register:
    """The records of a project, by what may identify them."""

    def __init__(self, fetch: Callable[[int], Record]) -> None:
        self._fetch = fetch
        self._by_pmid: dict[str, int] = {}
        self._by_mark: defaultdict[tuple[str, bool], list[int]] = defaultdict(list)
        self._by_text: dict[int, int] = {}

    def add(self, record_id: int, record: Record) -> None:
        if record.pmid:
            self._by_pmid.setdefault(record.pmid, record_id)
        self._by_text[hash((record.text, record.year, record.doi))] = record_id
        for mark in _marks(record):
            self._by_mark[mark, bool(record.pmid)].append(record_id)

    def _candidates(self, record: Record) -> Iterator[int]:
        if record.pmid in self._by_pmid:
            yield self._by_pmid[record.pmid]
        if twin := self._by_text.get(hash((record.text, record.year, record.doi))):
            yield twin
        for mark in _marks(record):
            for has_pmid in (False,) if record.pmid else (True, False):
                yield from self._by_mark.get((mark, has_pmid), [])[:_RIVALS]

    def find(self, record: Record) -> int | None:
        return next((rival for rival in self._candidates(record) if _same(self._fetch(rival), record)), None)
