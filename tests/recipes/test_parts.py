from dataclasses import replace

import numpy as np
import pytest
import torch

from kpdesk_ml.passages import lay_out, split_passages
from kpdesk_ml.preprocessing import Preprocessing
from kpdesk_ml.tokens import tokenize
from kpdesk_ml.training.methods.catalogue import METHODS
from kpdesk_ml.training.methods.features import Rarity, enriched_features, text_features
from kpdesk_ml.training.network import Network
from kpdesk_ml.training.parts import Batch, Spelling
from kpdesk_ml.vocabulary import Vocabulary

VOCABULARY = Vocabulary(["", "the", "dashboard", "slow", "reminder"], np.eye(5))


def emissions(network, text, extras=None):
    passages = [replace(passage, extras=extras) for passage in split_passages(text)]
    return network.eval()(Batch.of(lay_out(passages, VOCABULARY), "cpu"))[0]


def network_of(name, **changes):
    torch.manual_seed(0)
    return Network(replace(METHODS[name].recipe.network, **changes), 5)


def test_no_two_recipes_are_the_same_network():
    networks = [method.recipe.network for method in METHODS.values() if method.family == "network"]
    assert len(set(networks)) == len(networks)


def test_spelling_is_the_last_state_of_a_plain_lstm_over_the_letters():
    part, codes = Spelling(6), [ord(letter) for letter in "alert"]
    letters = part.letters(torch.tensor([codes]))
    _, (last, _) = part.lstm.lstm(torch.cat([letters, torch.zeros(1, 5, 1)], dim=2))
    for padding in (0, 1, 9):
        assert torch.allclose(part(torch.tensor([codes + [0] * padding]))[0], last.flatten(), atol=1e-6)


@pytest.mark.parametrize("name", ["bilstm", "bilstm-char"])
def test_only_letters_tell_unknown_words_apart(name):
    network = network_of(name)
    assert torch.allclose(emissions(network, "the kiosk"), emissions(network, "the pager")) == (
        name == "bilstm"
    )


def test_self_attention_stays_within_the_sentence():
    network = network_of("attn-bilstm")
    one, other = (emissions(network, f"The dashboard. The {word}.")[1:4] for word in ("slow", "reminder"))
    assert torch.allclose(one, other, atol=1e-6)
    network.attention = None
    assert not torch.allclose(one, emissions(network, "The dashboard. The slow.")[1:4], atol=1e-3)


@pytest.mark.parametrize("residual", [True, False])
def test_the_residual_link_carries_the_first_layer_past_a_silent_second(residual):
    network = network_of("res-bilstm", residual=residual)
    for weight in network.later.parameters():
        torch.nn.init.zeros_(weight)
    assert torch.allclose(emissions(network, "slow"), emissions(network, "dashboard")) != residual


@pytest.mark.parametrize("name", ["bilstm-char-features-crf", "res-bilstm-contextual"])
def test_extras_reach_the_tags(name):
    network = network_of(name, extras=3)
    one, other = (emissions(network, "the dashboard", np.full((2, 3), n, np.float32)) for n in (0, 1))
    assert not torch.allclose(one, other, atol=1e-4)


def test_preprocessing_keeps_offsets_and_drops_empty_sentences():
    text = "Alerts of EHRs\nIt is. Nurses overrode the warnings."
    (passage,) = Preprocessing(stem=True, content_only=True)(text)
    assert passage.words == ["Alert", "EHR", "Nurs", "overrod", "warn"]
    written = [text[start:end] for start, end in zip(passage.starts, passage.ends, strict=True)]
    assert written == ["Alerts", "EHRs", "Nurses", "overrode", "warnings"]
    assert passage.places.tolist() == [1, 2, 4, 5, 6]


def test_text_features_follow_the_abstract_and_the_corpus(parse):
    rarity = Rarity(["the alert", "the rule", "the dashboard"])
    table = text_features(parse("the reminder liked the rule reminder"), rarity)
    length, rank, tf_idf, first = table[:, :4].T
    assert length[:2].tolist() == pytest.approx([0.3, 0.8])
    assert rank[0] == 0 < rank[1]
    assert tf_idf[0] < tf_idf[4] < tf_idf[1] == 1
    assert first[5] == first[1] == pytest.approx(1 / 6)
    assert (table[1, 4:] != table[2, 4:]).sum() == 2


def test_the_enriched_crf_has_sixteen_features(parse):
    text = "Nurses liked the rule editor"
    described = enriched_features({text: parse(text)}, split_passages(text)[0])
    assert {len(features) for features in described} == {16}
    assert {"tag2=VB", "phrase=VP"} <= set(described[1])
    assert {"role=L-NP", "opening=ru"} <= set(described[4])


def test_the_encoder_gives_every_word_of_a_long_text_a_vector_in_context(encoder):
    from kpdesk_ml.training.methods.encoder import Encoder

    text = "Nurses in Oslo liked the dashboard. " * 12
    vectors = Encoder(encoder)(text).astype(np.float32)
    assert vectors.shape == (len(tokenize(text).words), 16)
    assert (vectors**2).mean(axis=1) == pytest.approx(1, abs=0.01)
    assert not np.allclose(vectors[5], vectors[12], atol=0.01)
