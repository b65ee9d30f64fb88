from dataclasses import replace

import numpy as np
import pytest
import torch

from kpdesk_ml.loading import load_tagger
from kpdesk_ml.manifest import Manifest
from kpdesk_ml.passages import lay_out, split_passages
from kpdesk_ml.scoring import evaluate
from kpdesk_ml.training.fitting import fit
from kpdesk_ml.training.language_model import LanguageModel, pretrain
from kpdesk_ml.training.model import Model
from kpdesk_ml.training.parts import Batch, GappedLstm
from kpdesk_ml.training.word_vectors import learn_word_vectors
from tests.ml.corpus import PLACES, TINY, TINY_NETWORK, finish, invent

TEXTS = [example.text for example in invent(60)]


@pytest.fixture(scope="module")
def vocabulary():
    return finish(learn_word_vectors(TEXTS, 16, 3, seed=0))


def batch_of(text, model):
    return Batch.of(lay_out(split_passages(text), model.vocabulary), model.network.device)


def test_gaps_give_the_same_states_as_separate_sequences():
    torch.manual_seed(0)
    layer, words = GappedLstm(4, 6), torch.randn(1, 9, 4)
    gaps = torch.tensor([[1, 0, 0, 0, 1, 0, 0, 1, 1]], dtype=torch.bool)
    states = layer(gaps, words)
    for part in (slice(1, 4), slice(5, 7)):
        assert torch.allclose(states[:, part], layer(gaps[:, part], words[:, part]), atol=1e-6)


@pytest.mark.parametrize("hierarchy", [True, False])
def test_other_sentences_reach_a_word_only_through_the_hierarchy(vocabulary, hierarchy):
    model = Model.new(replace(TINY_NETWORK, hierarchy=hierarchy), vocabulary)
    texts = ("We built a dashboard. Nurses liked it.", "We built a dashboard. The reminder was slow.")
    one, other = (model.network.eval()(batch_of(text, model))[0, 1:6] for text in texts)
    assert torch.allclose(one, other, atol=1e-6) != hierarchy


def test_neither_direction_of_the_language_model_sees_the_word_it_predicts(vocabulary):
    model = Model.new(TINY_NETWORK, vocabulary)
    language_model = LanguageModel(model).eval()
    one, other = (language_model.contexts(batch_of(f"We built {x} in Oslo", model)) for x in ("a", "Lima"))
    same = [torch.isclose(a, b, atol=1e-6).all(dim=1).tolist() for a, b in zip(one, other, strict=True)]
    assert same == [[True, True, True, False, False], [False, False, True, True, True]]


def test_the_language_model_learns_into_the_networks_own_first_layer(vocabulary):
    model = Model.new(TINY_NETWORK, vocabulary)
    before = model.copy().network
    perplexity = finish(pretrain(model, TEXTS, TINY.schedule))
    assert 1 < perplexity < len(vocabulary.words) / 3
    assert not torch.equal(model.network.first.lstm.weight_hh_l0, before.first.lstm.weight_hh_l0)
    assert torch.equal(model.network.output.weight, before.output.weight)


@pytest.mark.parametrize(
    "changes",
    [
        {},
        {"scheme": "BILOU", "layers": 3, "bottleneck": 12},
        {"crf": False, "hierarchy": False, "layers": 1, "piece_size": 0},
    ],
    ids=["default", "deep", "plain"],
)
def test_each_setting_learns_and_gives_the_same_answers_after_loading(vocabulary, tmp_path, changes):
    model, unseen = Model.new(replace(TINY_NETWORK, **changes), vocabulary), invent(20, seed=1)
    finish(fit(model, invent(60), [], TINY.schedule))
    model.vocabulary = vocabulary.with_words(["kiosk", "reminder"], np.ones((2, 16)) / 4)
    assert model.vocabulary.words[len(vocabulary.words) :] == ("kiosk",)
    model.save(tmp_path, Manifest(name="tiny", recipe="test", data="Invented."))

    texts = [example.text for example in unseen] + ["We built a kiosk by the dashboard"]
    expected = np.vstack([spans for spans in model.tagger().tag(texts) if spans])
    for tagger in (load_tagger(tmp_path), Model.load(tmp_path).tagger()):
        assert evaluate(tagger, unseen).hard.f1.value > 0.9
        assert np.vstack([spans for spans in tagger.tag(texts) if spans]) == pytest.approx(
            expected, abs=0.002
        )


def test_a_few_experts_outweigh_a_teacher_who_disagrees_only_if_sources_are_told_apart(vocabulary):
    expert, synthetic, unseen = invent(20, 1, PLACES), invent(60, 2), invent(20, 3, PLACES)
    f1 = {}
    for told in (True, False):
        model = Model.new(replace(TINY_NETWORK, label_source=told), vocabulary)
        finish(fit(model, expert, synthetic, replace(TINY.schedule, epochs=14)))
        f1[told] = evaluate(model.tagger(), unseen).hard.f1.value
    assert f1[True] > 0.8 > 0.5 > f1[False]
