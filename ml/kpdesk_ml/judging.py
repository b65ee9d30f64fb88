"""Whether a new model is better than the old one, on records that neither has learnt from."""

from collections import Counter
from collections.abc import Callable, Collection, Generator, Iterable, Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto
from typing import Any, NamedTuple, TypeVar

from kpdesk_ml.manifest import fingerprint
from kpdesk_ml.scoring import Estimate, Scores, f1_gain, hard_counts, score
from kpdesk_ml.spans import Example, Span, Step
from kpdesk_ml.work import relay

FOLDS = 4
LEAST_RECORDS = 6  # Resampling fewer gives an interval that is far too narrow.

_EXAMPLES = 8

T = TypeVar("T")
Spans = Sequence[Sequence[Span]]


class Split(NamedTuple):
    training: list[Example]
    held_out: list[Example]


class Verdict(Enum):
    TOO_FEW = auto()
    WORSE = auto()
    UNCLEAR = auto()
    PROBABLY_BETTER = auto()
    BETTER = auto()


@dataclass(frozen=True, slots=True)
class Comparison:
    old: Scores
    new: Scores
    gain: Estimate  # In hard F1.
    gained: tuple[str, ...]  # Keyphrases that only the new model finds, the most frequent first.
    lost: tuple[str, ...]
    mended: tuple[str, ...]  # Wrong suggestions that only the old model makes.
    spoilt: tuple[str, ...]

    @property
    def records(self) -> int:
        return self.new.documents

    @property
    def verdict(self) -> Verdict:
        gain, low, high = self.gain
        if self.records < LEAST_RECORDS:
            return Verdict.TOO_FEW
        if low > 0:
            return Verdict.BETTER
        if high < 0:
            return Verdict.WORSE
        # The interval reaches two standard errors each way, so this is a gain of one: odds of five to one.
        return Verdict.PROBABLY_BETTER if gain > (gain - low) / 2 else Verdict.UNCLEAR

    @property
    def is_better(self) -> bool:
        return self.verdict in (Verdict.BETTER, Verdict.PROBABLY_BETTER)


def distinct(examples: Iterable[Example]) -> list[Example]:
    """The first of each text that has any words, so that no record counts twice."""
    firsts: dict[str, Example] = {}
    for example in examples:
        if example.text.strip():
            firsts.setdefault(fingerprint(example.text), example)
    return list(firsts.values())


def count_unseen(examples: Iterable[Example], seen: Collection[str]) -> int:
    """How many records a model with these fingerprints can be scored on."""
    return sum(fingerprint(example.text) not in seen for example in distinct(examples))


def split(examples: Sequence[Example], seen: Collection[str], fold: int = 0) -> Split:
    """A record's fold is fixed by its text. One with a fingerprint in `seen` is never held out."""
    parts = Split([], [])
    for example in examples:
        key = fingerprint(example.text)
        is_held = int(key, 16) * FOLDS // 16 ** len(key) == fold and key not in seen
        (parts.held_out if is_held else parts.training).append(example)
    return parts if any(example.spans for example in parts.training) else Split(list(examples), [])


def cross_validate(
    examples: Sequence[Example],
    seen: Collection[str],
    trial: Callable[[Split], Generator[Step, None, Spans]],
) -> Generator[Step, None, tuple[list[Example], list[Sequence[Span]]]]:
    """Each unseen record, with the spans from a trial that learnt from the other folds."""
    splits = [parts for fold in range(FOLDS) if (parts := split(examples, seen, fold)).held_out]
    found: list[Sequence[Span]] = []
    for number, parts in enumerate(splits, 1):
        stage = f"Cross-validating, part {number} of {len(splits)}"
        # A trial's own scores are on other records than the curve's, so they are kept off it.
        found += yield from restated(trial(parts), stage=stage, score=None, loss=None)
    return [example for parts in splits for example in parts.held_out], found


def restated(work: Generator[Step, None, T], **changes: Any) -> Generator[Step, None, T]:
    """The same work, with some fields of each step changed."""
    return relay(work, lambda step: replace(step, **changes))


def compare(examples: Sequence[Example], old: Spans, new: Spans) -> Comparison:
    changes = [Counter[str]() for _ in range(2)]  # New less old mentions: of right phrases, of wrong ones.
    for example, before, after in zip(examples, old, new, strict=True):
        for spans, sign in ((before, -1), (after, 1)):
            for start, end, _ in spans:
                changes[(start, end) not in example.spans][example.text[start:end]] += sign
    right, wrong = changes
    gain = f1_gain(list(map(hard_counts, examples, old)), list(map(hard_counts, examples, new)))
    return Comparison(
        score(examples, old),
        score(examples, new),
        gain,
        _top(+right),
        _top(-right),
        _top(-wrong),
        _top(+wrong),
    )


def _top(counts: Counter[str]) -> tuple[str, ...]:
    forms: dict[str, str] = {}
    for phrase in sorted(counts, key=lambda phrase: (-counts[phrase], " " not in phrase, phrase)):
        forms.setdefault(phrase.lower(), phrase)
    return tuple(forms.values())[:_EXAMPLES]
