import numpy as np
import pytest

from kpdesk_ml.choice import choose
from kpdesk_ml.scoring import Counts, f1_gain, score
from kpdesk_ml.spans import Example, Span
from kpdesk_ml.training.calibration import calibrate


def test_hard_scores_count_mentions_and_soft_scores_count_strings():
    example = Example("Rules and rules and alerts", ((0, 5), (10, 15), (20, 26)))
    scores = score([example], [[(0, 5), (6, 9)]])
    assert (scores.hard.precision.value, scores.hard.recall.value) == (1 / 2, 1 / 3)
    assert (scores.hard.f1.value, scores.soft.f1.value) == (2 / 5, 1 / 2)


def test_nothing_to_score_gives_zeros():
    assert score([], []).hard.f1 == score([Example("a", ())], [[]]).soft.f1 == (0, 0, 0)


def test_a_small_steady_gain_is_told_from_noise():
    old = [Counts(correct, 30, 30) for correct in range(5, 25)]
    steady = f1_gain(old, [Counts(counts.correct + 1, 30, 30) for counts in old])
    assert steady == pytest.approx((1 / 30,) * 3)
    noise = f1_gain(old, old[::-1])
    assert noise.low < 0 < noise.high


def test_calibration_corrects_an_overconfident_model():
    random = np.random.default_rng(0)
    odds = random.normal(1, 3, (200, 30))
    right = random.random(odds.shape) < 1 / (1 + np.exp(-(0.5 * odds - 0.4)))
    examples = [Example("x" * 30, tuple((i, i + 1) for i in np.flatnonzero(row).tolist())) for row in right]
    candidates = [[Span(i, i + 1, 1 / (1 + np.exp(-value))) for i, value in enumerate(row)] for row in odds]
    calibration, threshold = calibrate(examples, candidates)
    assert (calibration.slope, calibration.intercept) == pytest.approx((0.5, -0.4), abs=0.07)

    def f1(floor):
        return score(examples, [choose("x" * 30, c, calibration, floor) for c in candidates]).hard.f1.value

    assert f1(threshold) > max(f1(0.2), f1(0.6))
