"""Imported articles."""

from dataclasses import dataclass
from typing import Literal

Progress = Literal["all", "to review", "started", "finished"]


@dataclass(frozen=True, slots=True)
class Record:
    title: str
    abstract: str = ""
    pmid: str | None = None
    doi: str | None = None  # Lower case, without a resolver in front.
    year: int | None = None
    journal: str = ""
    mesh: tuple[str, ...] = ()

    @property
    def text(self) -> str:
        """What the curator sees, and what every offset refers to."""
        return f"{self.title}\n{self.abstract}"


@dataclass(frozen=True, slots=True)
class Skipped:
    """An entry of a file that could not be read as a record."""

    file: str
    line: int
    reason: str


@dataclass(frozen=True, slots=True)
class LabelledRecord:
    record: Record
    spans: tuple[tuple[int, int], ...]  # Sorted offsets into `record.text`; some corpora nest them.
    curator: str = ""
    unmatched: tuple[str, ...] = ()  # Labels of the file that were not found in the text.
