"""How far two curators agree on the same records."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from kpdesk.decisions import Offsets, overlap
from kpdesk.terms.words import TOKEN
from kpdesk.wording import counted

# The usual words for kappa, after Landis and Koch.
_STRENGTHS = ((0.8, "almost perfect"), (0.6, "substantial"), (0.4, "moderate"), (0.2, "fair"))


class Pair(NamedTuple):
    """A record that both have labelled."""

    record_id: int
    text: str
    mine: Sequence[Offsets]
    theirs: Sequence[Offsets]


class Disagreement(NamedTuple):
    """A stretch of text in which the two marked different spans."""

    record_id: int
    text: str
    mine: tuple[Offsets, ...]
    theirs: tuple[Offsets, ...]

    @property
    def span(self) -> Offsets:
        spans = self.mine + self.theirs
        return min(start for start, _ in spans), max(end for _, end in spans)


@dataclass(frozen=True, slots=True)
class Agreement:
    records: int
    kappa: float | None  # Cohen's, over words: inside a keyphrase or not. None where it is undefined.
    f1: float | None  # Over spans with the same offsets.

    def __str__(self) -> str:
        if self.kappa is None or self.f1 is None:
            return "There is nothing to measure until you have both marked phrases in the same records."
        strength = next((words for least, words in _STRENGTHS if self.kappa > least), "slight")
        return (
            f"On {counted(self.records, 'record')} that you both finished, Cohen's kappa is {self.kappa:.2f} "
            f"over words ({strength}), and F1 is {self.f1:.2f} over whole phrases."
        )


def measure(pairs: Sequence[Pair]) -> Agreement:
    words = alike = in_mine = in_theirs = shared = marked = 0
    for _, text, mine, theirs in pairs:
        for word in (token.span() for token in TOKEN.finditer(text) if token[0][0].isalnum()):
            ours, yours = (any(overlap(word, span) for span in spans) for spans in (mine, theirs))
            words, alike = words + 1, alike + (ours == yours)
            in_mine, in_theirs = in_mine + ours, in_theirs + yours
        shared += len(set(mine) & set(theirs))
        marked += len(set(mine)) + len(set(theirs))
    by_chance = in_mine * in_theirs + (words - in_mine) * (words - in_theirs)
    kappa = (alike * words - by_chance) / (words**2 - by_chance) if words**2 != by_chance else None
    return Agreement(len(pairs), kappa, 2 * shared / marked if marked else None)


def disagreements(pairs: Iterable[Pair]) -> Iterator[Disagreement]:
    for record_id, text, mine, theirs in pairs:
        stretches: list[list[Offsets]] = []
        for span in sorted(set(mine) ^ set(theirs)):
            if stretches and any(overlap(span, other) for other in stretches[-1]):
                stretches[-1].append(span)
            else:
                stretches.append([span])
        for spans in stretches:
            ours, yours = (tuple(span for span in spans if span in side) for side in (mine, theirs))
            yield Disagreement(record_id, text, ours, yours)
