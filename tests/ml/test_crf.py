"""Span probabilities and the loss, against enumeration and against pytorch-crf."""

import re
from collections import Counter
from itertools import pairwise, product

import numpy as np
import pytest
import torch

from kpdesk_ml.lattice import span_probabilities
from kpdesk_ml.spans import Example, Span
from kpdesk_ml.tags import SCHEMES
from kpdesk_ml.training.decoders import Crf, pin_gaps
from kpdesk_ml.training.targets import SoftExample, make_targets, stack_targets

SPELLING = {"BIO": ("OBI", r"BI*"), "BILOU": ("OBILU", r"U|BI*L")}


def enumerate_spans(emissions, gaps, transitions, name):
    letters, span = SPELLING[name]
    weights, total = Counter(), 0.0
    for path in product(*([0] if gap else range(len(letters)) for gap in gaps)):
        spelt = "".join(letters[tag] for tag in path)
        if re.fullmatch(f"(?:O|{span})*", spelt):
            weight = np.exp(
                sum(float(emissions[place, tag]) for place, tag in enumerate(path))
                + sum(float(transitions[move]) for move in pairwise(path))
            )
            total += weight
            for found in re.finditer(span, spelt):
                weights[found.start(), found.end() - 1] += weight
    return {key: weight / total for key, weight in weights.items()}


@pytest.mark.parametrize("floor", [1e-12, 0.05])
@pytest.mark.parametrize("name", SCHEMES)
def test_span_probabilities_match_enumeration(name, floor):
    scheme, random = SCHEMES[name], np.random.default_rng(0)
    gaps = np.array([[1, 0, 0, 0, 0, 0, 1, 1], [1, 0, 0, 1, 0, 0, 0, 1], [1, 0, 1, 1, 1, 1, 1, 1]], bool)
    emissions = random.normal(0, 1.5, (*gaps.shape, scheme.size)).astype(np.float32)
    transitions = random.normal(0, 1, (scheme.size, scheme.size)).astype(np.float32)
    found = span_probabilities(emissions, gaps, transitions + scheme.constraints(), scheme, floor)
    expected = {
        (row, *span): probability
        for row in range(len(gaps))
        for span, probability in enumerate_spans(emissions[row], gaps[row], transitions, name).items()
        if probability >= floor
    }
    assert {tuple(item[:3]): item[3] for item in zip(*found, strict=True)} == pytest.approx(expected)


@pytest.mark.parametrize("name", SCHEMES)
def test_extreme_scores_still_give_probabilities(name):
    scheme = SCHEMES[name]
    emissions = np.random.default_rng(0).normal(0, 500, (4, 300, scheme.size)).astype(np.float32)
    gaps = np.tile(np.arange(300) % 23 == 0, (4, 1))
    probability = span_probabilities(emissions, gaps, scheme.constraints(), scheme, 0.02).probability
    assert len(probability) > 50
    assert probability.max() <= 1 + 1e-9


def losses(crf, emissions, examples, scheme):
    targets = [target for example in examples for target in make_targets(example, scheme, expert=True)]
    tags, moves = map(torch.from_numpy, stack_targets(targets))
    gaps = torch.ones(tags.shape[:2], dtype=torch.bool)
    for row, target in enumerate(targets):
        gaps[row, target.passage.places] = False
    emissions = emissions[: len(targets), : tags.size(1), : scheme.size]
    return crf(emissions, gaps, tags, moves), pin_gaps(emissions, gaps), tags.argmax(dim=2)


@pytest.mark.parametrize("name", SCHEMES)
def test_the_loss_on_certain_labels_is_that_of_pytorch_crf(name):
    torch.manual_seed(0)
    scheme = SCHEMES[name]
    crf = Crf(scheme)
    torch.nn.init.normal_(crf.crf.transitions)
    examples = [Example("a b c d\ne f g", ((0, 5), (6, 7), (10, 13))), Example("a b", ((2, 3),))]
    ours, emissions, path = losses(crf, torch.randn(2, 20, 5), examples, scheme)
    crf.crf.transitions.data = crf.transitions().detach()
    theirs = -crf.crf(emissions, path, torch.ones_like(path, dtype=torch.bool), reduction="none")
    assert ours.tolist() == pytest.approx(theirs.tolist(), abs=1e-4)


@pytest.mark.parametrize("name", SCHEMES)
def test_the_loss_on_a_teachers_doubt_is_the_mean_over_its_readings(name):
    torch.manual_seed(0)
    scheme, text = SCHEMES[name], "a b c d e"
    crf, emissions = Crf(scheme), torch.randn(1, 20, 5)
    torch.nn.init.normal_(crf.crf.transitions)
    readings = {((2, 7),): 0.5, ((4, 7),): 0.3, (): 0.2}
    mean = sum(p * losses(crf, emissions, [Example(text, s)], scheme)[0].item() for s, p in readings.items())
    soft = SoftExample(text, (Span(2, 7, 0.5), Span(4, 7, 0.3)))
    assert losses(crf, emissions, [soft], scheme)[0].item() == pytest.approx(mean, abs=1e-4)


def test_of_nested_labels_the_longest_is_learnt_and_a_part_takes_its_whole_word():
    (target,) = make_targets(Example("big red fox runs", ((0, 11), (4, 7), (13, 15))), SCHEMES["BIO"], True)
    assert target.tags.argmax(axis=1).tolist() == [0, 1, 2, 2, 1, 0]
