"""From a text's overlapping candidates to the spans that are shown."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from kpdesk_ml.spans import Span

LEAST_PROBABILITY = 0.02  # Of a candidate. It is fixed, so that no confidence depends on the floor asked for.


@dataclass(frozen=True, slots=True)
class Calibration:
    """Platt scaling: a line through the log-odds, which keeps the order of the spans."""

    slope: float = 1.0
    intercept: float = 0.0

    def __call__(self, probability: float) -> float:
        odds = max(probability, 1e-6) / max(1 - probability, 1e-6)
        return 0.5 + 0.5 * math.tanh((self.slope * math.log(odds) + self.intercept) / 2)


def choose(text: str, candidates: Sequence[Span], calibration: Calibration, floor: float) -> list[Span]:
    """The likeliest spans that do not overlap, in text order. A lower floor only adds to them."""
    taken = bytearray(len(text))
    chosen = []
    for start, end, probability in sorted(candidates, key=lambda span: (-span[2], span[0], span[1])):
        if taken.find(1, start, end) < 0:
            confidence = round(calibration(probability), 3)
            if confidence < floor:
                break
            taken[start:end] = b"\1" * (end - start)
            chosen.append(Span(start, end, confidence))
    return sorted(chosen)
