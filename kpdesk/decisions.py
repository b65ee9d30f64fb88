"""A curator's verdicts on spans, and the training labels that follow from them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import StrEnum

Offsets = tuple[int, int]


class Verdict(StrEnum):
    ACCEPT = "accept"
    SYNONYM = "synonym"
    KEEP = "keep"
    REJECT = "reject"
    NEVER = "never"

    @property
    def is_keyphrase(self) -> bool:
        return self not in (Verdict.REJECT, Verdict.NEVER)


@dataclass(frozen=True, slots=True)
class Decision:
    record_id: int
    start: int
    end: int
    phrase: str
    verdict: Verdict
    curator: str
    at: str  # An ISO time.


def overlap(one: Offsets, other: Offsets) -> bool:
    return one[0] < other[1] and other[0] < one[1]


def keyphrases(vouched: Iterable[Offsets], decisions: Sequence[Decision]) -> list[Offsets]:
    """A finished record's labels: what Finish vouched for, amended by any decision made since."""
    decided = [(decision.start, decision.end) for decision in decisions]
    standing = [span for span in vouched if not any(overlap(span, other) for other in decided)]
    return sorted(standing + [(d.start, d.end) for d in decisions if d.verdict.is_keyphrase])
