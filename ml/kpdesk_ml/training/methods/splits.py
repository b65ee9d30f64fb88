"""Which records a comparison trains on, and which it scores."""

import random
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from kpdesk_ml.errors import ModelError
from kpdesk_ml.manifest import fingerprint
from kpdesk_ml.spans import Example
from kpdesk_ml.training.pipeline import split

_LEAST_RECORDS = 8
_PARTS = 4  # Wu et al. test on a quarter.


@dataclass(frozen=True, slots=True)
class Split:
    training: list[Example]
    synthetic: list[Example]
    held_out: list[Example]  # For stopping early, and for the threshold.
    test: list[Example]


@dataclass(frozen=True)
class Labels:
    """A record that is scored is never trained on, whichever other lists hold it too."""

    examples: Sequence[Example]
    test: Sequence[Example] | None = None  # None: a part of `examples`.
    dev: Sequence[Example] = ()  # Without it, a tenth of the training records serves.
    synthetic: Sequence[Example] = ()
    unlabelled: Sequence[str] = ()
    limit: int | None = None  # Each seed draws this many of `examples`, and of `synthetic`.
    folds: int | None = None  # Cross-validation: each of this many parts is the test set in turn.

    @cached_property
    def tests(self) -> list[list[Example]]:
        if self.test is not None:
            if not self.test:
                raise ModelError("The test set has no records. Give labelled ones.")
            return [list(self.test)]
        keys = list(map(fingerprint, (example.text for example in self.examples)))
        # By fingerprint, so that neither the file's order nor a record given twice can tilt the parts.
        order = {key: place for place, key in enumerate(sorted(set(keys)))}
        if len(order) < (least := max(_LEAST_RECORDS, self.folds or 0)):
            raise ModelError(
                f"A comparison needs at least {least} labelled records, not {len(order)}. Label more."
            )
        parts = [order[key] % (self.folds or _PARTS) for key in keys]
        pairs = list(zip(self.examples, parts, strict=True))
        return [[example for example, part in pairs if part == fold] for fold in range(self.folds or 1)]

    @property
    def scored(self) -> list[Example]:
        return [example for test in self.tests for example in test]

    @property
    def leaked(self) -> int:
        """How many records of a given test set are in the other lists too."""
        test = self.test or ()
        return len(test) - len(_without(test, [*self.examples, *self.dev, *self.synthetic]))

    @cached_property
    def corpus(self) -> list[str]:
        """The texts to learn word vectors from. Scored ones are left out, unless too little would remain."""
        labelled = (example.text for example in [*self.examples, *self.dev, *self.synthetic])
        texts = {fingerprint(text): text for text in [*labelled, *self.unlabelled] if text.strip()}
        scored = {fingerprint(example.text) for example in self.scored}
        others = [text for key, text in texts.items() if key not in scored]
        return list(texts.values()) if self.folds and len(others) < len(scored) else others

    def splits(self, seed: int) -> list[Split]:
        return [self._split(test, random.Random(seed)) for test in self.tests]

    def _split(self, test: list[Example], draw: random.Random) -> Split:
        def some(examples: list[Example]) -> list[Example]:
            return (
                draw.sample(examples, self.limit) if self.limit and self.limit < len(examples) else examples
            )

        dev = _without(self.dev, test)
        training = some(_without(self.examples, test + dev))
        training, held_out = (training, dev) if dev else split(training)
        if not any(example.spans for example in training):
            raise ModelError("Apart from the test set, no record has a keyphrase to learn from. Label more.")
        return Split(training, some(_without(self.synthetic, test + held_out)), held_out, test)


def _without(examples: Sequence[Example], others: Sequence[Example]) -> list[Example]:
    keys = {fingerprint(example.text) for example in others}
    return [example for example in examples if fingerprint(example.text) not in keys]
