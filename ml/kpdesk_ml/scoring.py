"""Precision, recall and F1 against labelled texts, with intervals from resampling the texts."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from kpdesk_ml.spans import Example, Span, Tagger

_RESAMPLES = 2000

Found = Iterable[Span | tuple[int, int]]


class Counts(NamedTuple):
    """Of one text."""

    correct: int
    predicted: int
    gold: int


class Estimate(NamedTuple):
    """A figure with its 95% interval."""

    value: float
    low: float
    high: float

    def __str__(self) -> str:
        return f"{self.value:.3f} ({self.low:.3f}-{self.high:.3f})"


@dataclass(frozen=True, slots=True)
class Measures:
    precision: Estimate
    recall: Estimate
    f1: Estimate


@dataclass(frozen=True, slots=True)
class Scores:
    hard: Measures  # A mention counts if its offsets are right.
    soft: Measures  # A phrase counts, once a text, if its string is right, whatever its case.
    documents: int

    def summary(self) -> dict[str, float]:
        """For a manifest."""
        hard = self.hard
        figures = {
            "precision": hard.precision.value,
            "recall": hard.recall.value,
            "f1": hard.f1.value,
            "f1_low": hard.f1.low,
            "f1_high": hard.f1.high,
            "soft_f1": self.soft.f1.value,
            "documents": self.documents,
        }
        return {name: round(figure, 4) for name, figure in figures.items()}


def hard_counts(example: Example, found: Found) -> Counts:
    gold, predicted = set(example.spans), {(span[0], span[1]) for span in found}
    return Counts(len(gold & predicted), len(predicted), len(gold))


def soft_counts(example: Example, found: Found) -> Counts:
    gold = {example.text[start:end].lower() for start, end in example.spans}
    predicted = {example.text[span[0] : span[1]].lower() for span in found}
    return Counts(len(gold & predicted), len(predicted), len(gold))


def hard_f1(examples: Sequence[Example], found: Sequence[Found]) -> float:
    """The figure alone, where an interval would only cost time."""
    counts = [hard_counts(*pair) for pair in zip(examples, found, strict=True)]
    return float(_figures(_table(counts).sum(axis=0))[2])


def measure(counts: Sequence[Counts]) -> Measures:
    table = _table(counts)
    low, high = np.quantile(_figures(_resample(table)), [0.025, 0.975], axis=1).tolist()
    return Measures(*map(Estimate, _figures(table.sum(axis=0)).tolist(), low, high))


def f1_gain(old: Sequence[Counts], new: Sequence[Counts]) -> Estimate:
    """New less old, on the same texts. Resampling them in pairs gives a far tighter interval than two."""
    before, after = _table(old), _table(new)
    gains = _figures(_resample(after))[2] - _figures(_resample(before))[2]
    gain = _figures(after.sum(axis=0))[2] - _figures(before.sum(axis=0))[2]
    return Estimate(float(gain), *np.quantile(gains, [0.025, 0.975]).tolist())


def score(examples: Sequence[Example], found: Sequence[Sequence[Span | tuple[int, int]]]) -> Scores:
    pairs = list(zip(examples, found, strict=True))
    hard, soft = ([count(*pair) for pair in pairs] for count in (hard_counts, soft_counts))
    return Scores(measure(hard), measure(soft), len(pairs))


def evaluate(tagger: Tagger, examples: Sequence[Example]) -> Scores:
    """At the tagger's own threshold. Leaving out what it was trained on is up to the caller."""
    return score(examples, tagger.tag([example.text for example in examples]))


def _table(counts: Sequence[Counts]) -> NDArray[np.int64]:
    return np.array(counts, np.int64).reshape(-1, 3)


def _resample(table: NDArray[np.int64]) -> NDArray[np.int64]:
    """(3, resamples): totals. The seed is fixed, so tables of one length are drawn alike."""
    random, size = np.random.default_rng(0), len(table)
    return np.array([table[random.integers(size or 1, size=size)].sum(axis=0) for _ in range(_RESAMPLES)]).T


def _figures(totals: NDArray[np.int64]) -> NDArray[np.float64]:
    correct, predicted, gold = totals
    return np.asarray(
        np.array([correct, correct, 2 * correct]) / np.maximum([predicted, gold, predicted + gold], 1)
    )
