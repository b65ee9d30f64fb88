"""What can be set about fine-tuning. Plain values, so reading them needs no torch."""

from dataclasses import dataclass

SCORING_PARENT = "Scoring the current model"  # The stage whose score is the one to beat.


@dataclass(frozen=True, slots=True)
class Tuning:
    effort: float = 1.0  # Scales the number of passes.
    rate: float | None = None  # AdamW's highest step size. None: by how far the labels are from the model's.
    unlabelled: int = 400  # The most abstracts that are read beside the curator's.
    seed: int = 0
