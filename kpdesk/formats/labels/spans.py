"""Finding a file's labels in a record's normalised text."""

import re
from bisect import bisect_left
from collections.abc import Iterable
from typing import NamedTuple

from kpdesk.formats.errors import Damaged
from kpdesk.formats.fields import UNWANTED, Entry, clean
from kpdesk.records import LabelledRecord, Record, Skipped

Span = tuple[int, int]

_JOINS_A_WORD = re.compile(r"[\w-]")
_NOT_A_LETTER = re.compile(r"[\W_]+")


class Mention(NamedTuple):
    """A label by its offsets into the file's own text, with the phrase if the file repeats it."""

    start: int
    end: int
    phrase: str | None = None


def mark(text: str, phrases: Iterable[str]) -> list[Span]:
    """Every whole-word occurrence of each phrase, ignoring case. Longer phrases win overlaps."""
    taken = bytearray(len(text))
    spans = []
    folded = _fold(text)
    for phrase in sorted({phrase.strip().lower() for phrase in phrases}, key=lambda p: (-len(p), p)):
        for start, end in _occurrences(folded, phrase):
            if taken.find(1, start, end) < 0:
                taken[start:end] = b"\1" * (end - start)
                spans.append((start, end))
    return sorted(spans)


def _fold(text: str) -> str:
    """Lower case with every offset kept, which `lower` alone does not do for İ."""
    return text.replace("İ", "i").lower().translate(_SAME_LETTER) if not text.isascii() else text.lower()


# Letters with two lower-case forms, which a search that ignores case takes as one.
_SAME_LETTER = str.maketrans("ıſµςϐϵϑϰϖϱϕ", "isμσβεθκπρφ")


def _occurrences(folded: str, phrase: str) -> list[Span]:
    # Compiling a pattern for each phrase would take ten times as long as this search.
    words = _fold(phrase).split()
    spans = []
    start = folded.find(words[0]) if words else -1
    while start >= 0:
        end = _end_of(words, folded, start)
        if end and not _JOINS_A_WORD.search(folded[max(start - 1, 0) : start] + folded[end : end + 1]):
            spans.append((start, end))
        else:
            end = start + 1
        start = folded.find(words[0], end)
    return spans


def _end_of(words: list[str], text: str, start: int) -> int:
    """Where the words end if they stand at `start` with any white space between them, else 0."""
    end = start + len(words[0])
    for word in words[1:]:
        gap = end
        while text[end : end + 1].isspace():
            end += 1
        if end == gap or not text.startswith(word, end):
            return 0
        end += len(word)
    return end


def require_record(entry: Entry) -> Record:
    """Leaving a labelled record out would change a score unnoticed, so it is an error."""
    if isinstance(entry, Skipped):
        raise Damaged(f"{entry.file}, line {entry.line:,}: {entry.reason} Correct or remove that entry.")
    return entry


def from_phrases(record: Record, phrases: list[str], curator: str = "") -> LabelledRecord:
    phrases = list(dict.fromkeys(filter(None, map(clean, phrases))))
    folded = _fold(record.text)
    unmatched = tuple(phrase for phrase in phrases if not _occurrences(folded, phrase))
    return LabelledRecord(record, tuple(mark(record.text, phrases)), curator, unmatched)


def from_mentions(record: Record, raw: str, mentions: Iterable[Mention], curator: str = "") -> LabelledRecord:
    """`raw` is the title and abstract as the file has them, before normalisation."""
    # Normalising keeps the visible characters in order, so the nth here is the nth there.
    before, after = _visible(raw), _visible(record.text)
    spans = set()
    unmatched = []
    for mention in mentions:
        start, end = _locate(raw, mention)
        first, last = bisect_left(before, start), bisect_left(before, end) - 1
        if first <= last:
            spans.add((after[first], after[last] + 1))
        else:
            unmatched.append(clean(mention.phrase or f"offsets {mention.start}-{mention.end}"))
    return LabelledRecord(record, tuple(sorted(spans)), curator, tuple(unmatched))


def _visible(text: str) -> list[int]:
    return [i for i, character in enumerate(UNWANTED.sub(" ", text)) if not character.isspace()]


def _locate(raw: str, mention: Mention) -> Span:
    """The mention's offsets; where they miss its phrase, the nearest place that has it; else (0, 0)."""
    start, end, phrase = mention
    inside = 0 <= start < end <= len(raw)
    if not phrase or not phrase.strip():
        return (start, end) if inside else (0, 0)
    if inside and raw[start:end].split() == phrase.split():
        return start, end
    pattern = re.compile(r"\s+".join(map(re.escape, phrase.split())))
    nearest = min((m.span() for m in pattern.finditer(raw)), key=lambda s: abs(s[0] - start), default=None)
    # Corpora re-spell the punctuation of a phrase whose offsets are right.
    same_letters = inside and _NOT_A_LETTER.sub("", raw[start:end]) == _NOT_A_LETTER.sub("", phrase)
    if same_letters and not (nearest and nearest[0] < end and start < nearest[1]):
        return start, end
    return nearest or (0, 0)
