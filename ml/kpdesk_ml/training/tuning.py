"""How much fine-tuning is done. It needs no torch, so that the time can be told beforehand."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from kpdesk_ml.errors import ModelError
from kpdesk_ml.judging import LEAST_RECORDS
from kpdesk_ml.manifest import Manifest, fingerprint
from kpdesk_ml.scoring import hard_counts
from kpdesk_ml.spans import Example, Span

SCORING_PARENT = "Scoring the current model"  # The stage whose score is the one to beat.
# A manifest's recipe. A model is retaught if it, or one that it comes from, dropped its opinion.
FINE_TUNED, RETAUGHT = "fine-tuned", "retaught"

_NEAR, _FAR = 0.65, 0.35  # The model's F1 on the curator's labels.
_PICKY = 0.4  # The greatest distance of a curator whose keyphrases the model does find.
_REPEATING = 0.9  # Nearly far, but the model keeps its opinion.
_NEAR_PASSES, _FAR_PASSES = 5, 13
_USUAL = 50  # Records, for which those numbers hold. Fewer are read more often.


def measure_distance(examples: Sequence[Example], found: Sequence[Sequence[Span]], model: Manifest) -> float:
    """From 0, where a model's spans are near the curator's taste, to 1, where they are of no use.

    A curator who only wants fewer of the suggestions gives the model a low F1, but still has use for it.
    """
    pairs = list(zip(examples, found, strict=True))
    unseen = [
        (example, spans) for example, spans in pairs if fingerprint(example.text) not in model.fingerprints
    ]
    # Records that the model has learnt would flatter it.
    fair = unseen if sum(bool(example.spans) for example, _ in unseen) >= LEAST_RECORDS else pairs
    correct, predicted, gold = map(sum, zip((0, 0, 0), *(hard_counts(*pair) for pair in fair), strict=True))

    def distance(score: float) -> float:
        return min(max((_NEAR - score) / (_NEAR - _FAR), 0), 1)

    f1, recall = 2 * correct / max(predicted + gold, 1), correct / max(gold, 1)
    # All that a retaught model knows of the task came from a few records. Given those again with some more,
    # a nudge would waste most of the new ones, however well it does already.
    is_repeating = model.recipe == RETAUGHT and len(pairs) - len(unseen) >= LEAST_RECORDS
    return max(min(distance(f1), max(distance(recall), _PICKY)), _REPEATING * is_repeating)


@dataclass(frozen=True, slots=True)
class Tuning:
    effort: float = 1.0  # Multiplies the number of passes.
    rate: float = (
        2e-3  # AdamW's highest step size. It is up to three times this for a taste far from the model's.
    )
    unlabelled: int = 400  # The most abstracts that are read beside the curator's.
    seed: int = 0

    def __post_init__(self) -> None:
        for name, value, least, most in (
            ("effort", self.effort, 0.1, 10),
            ("rate", self.rate, 0.00001, 0.1),
            ("number of abstracts to mix in", self.unlabelled, 0, 10_000),
            ("seed", self.seed, 0, 999_999),
        ):
            if not least <= value <= most:
                raise ModelError(f"The {name} cannot be {value}. Give a number from {least} to {most}.")

    def passes(self, records: int, distance: float) -> float:
        """Near, more of them would only learn the few records by heart."""
        usual = _NEAR_PASSES + distance * (_FAR_PASSES - _NEAR_PASSES)
        return max(self.effort * usual * math.pow(_USUAL / max(records, 1), 0.3 * distance), 1)
