"""What can be set about fine-tuning. Plain values, so reading them needs no torch."""

from dataclasses import dataclass

from kpdesk_ml.errors import ModelError

SCORING_PARENT = "Scoring the current model"  # The stage whose score is the one to beat.


@dataclass(frozen=True, slots=True)
class Tuning:
    effort: float = 1.0  # Multiplies the number of passes.
    rate: float = 3e-3  # AdamW's highest step size.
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
