"""Makes confidences honest, and sets the default threshold, from texts that the model has not seen."""

from collections.abc import Sequence

import numpy as np

from kpdesk_ml.choice import Calibration, choose
from kpdesk_ml.scoring import hard_f1
from kpdesk_ml.spans import Example, Span

_LOWEST_FITTED = 0.1  # Nobody is shown less likely spans, so they should not bend the line.
_PRIOR = 5.0  # Pulls the line toward the CRF's own figures, which matters only when spans are few.
_THRESHOLDS = (0.25, 0.5)


def calibrate(examples: Sequence[Example], candidates: Sequence[Sequence[Span]]) -> tuple[Calibration, float]:
    """The calibration and the threshold. `candidates` come from `NeuralTagger.candidates`."""
    pairs = list(zip(examples, candidates, strict=True))
    outcomes = [
        (span.confidence, (span.start, span.end) in example.spans)
        for example, spans in pairs
        for span in choose(example.text, spans, Calibration(), _LOWEST_FITTED)
    ]
    calibration = _fit_line(outcomes)

    # With honest probabilities, F1 peaks at a threshold of half that peak. Solving
    # for it is far steadier on a few texts than trying thresholds and keeping the luckiest.
    shown = [choose(example.text, spans, calibration, _THRESHOLDS[0]) for example, spans in pairs]
    threshold = 0.35
    for _ in range(3):
        f1 = hard_f1(examples, [[span for span in spans if span.confidence >= threshold] for spans in shown])
        threshold = float(np.clip(f1 / 2, *_THRESHOLDS))
    return calibration, round(threshold, 2)


def _fit_line(outcomes: Sequence[tuple[float, bool]]) -> Calibration:
    """Logistic regression of being right on the log-odds."""
    probability, right = np.array(outcomes, np.float64).reshape(-1, 2).T
    probability = probability.clip(5e-4, 1 - 5e-4)  # They were rounded to three places.
    inputs = np.stack([np.log(probability / (1 - probability)), np.ones_like(probability)], axis=1)
    # Steps by the greatest curvature that the loss can have are slower than Newton's, but never overshoot.
    step = np.linalg.inv(inputs.T @ inputs / 4 + _PRIOR * np.eye(2))
    line = identity = np.array([1.0, 0.0])
    for _ in range(300):
        errors = 0.5 + 0.5 * np.tanh(inputs @ line / 2) - right
        line = line - step @ (inputs.T @ errors + _PRIOR * (line - identity))
    slope, intercept = line.round(4).tolist()
    return Calibration(max(slope, 0.1), intercept)  # A falling line would turn the order of spans around.
