"""What goes into a model and what comes out. Offsets count code points, end exclusive."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Protocol


class Span(NamedTuple):
    start: int
    end: int
    confidence: float


class Tagger(Protocol):
    @property
    def threshold(self) -> float:
        """The confidence from which spans are shown by default."""

    def tag(self, texts: Sequence[str], floor: float | None = None) -> list[list[Span]]:
        """Each text's spans of at least `floor` (by default `threshold`), sorted and never overlapping.

        A lower floor only adds spans, so one call serves every higher threshold.
        """


@dataclass(frozen=True, slots=True)
class Example:
    """A text with all of its keyphrases."""

    text: str
    spans: tuple[tuple[int, int], ...]


@dataclass(frozen=True, slots=True)
class Step:
    """Progress of long work."""

    stage: str
    done: int
    total: int  # 0 where it is not known.
    note: str = ""
    loss: float | None = None
    score: float | None = None
