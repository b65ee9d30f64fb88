"""The bundled model, as the app uses it."""

import subprocess
import sys
from itertools import pairwise

import numpy as np
import pytest

from kpdesk_ml.loading import load_tagger
from kpdesk_ml.training.model import Model
from kpdesk_ml.vectors import phrase_vectors
from kpdesk_resources import MODEL

TEXT = "😀 𝛼 trial\nWe developed a clinical decision support system for children with asthma."


def test_offsets_count_code_points_and_the_topic_is_left_alone(bundled):
    phrases = [TEXT[span.start : span.end] for span in bundled.tag([TEXT])[0]]
    assert {"developed", "clinical decision support system"} <= set(phrases)
    assert "asthma" not in phrases


def test_texts_without_words_keep_their_place(bundled):
    assert bundled.tag([]) == []
    assert bundled.tag(["", "\n", TEXT, " \t"]) == [[], [], bundled.tag([TEXT])[0], []]


@pytest.mark.parametrize("unit", ["We developed a rule engine. ", "we developed it and ", "\ud800(.\n", "x"])
def test_the_longest_texts_are_tagged_to_their_end(bundled, unit):
    text = (unit * 100_000)[:99_900] + "\nWe developed a clinical decision support system."
    last = bundled.tag([text])[0][-1]
    assert text[last.start : last.end] == "clinical decision support system"


def test_tags_depend_neither_on_neighbours_nor_on_threads(abstracts):
    alone = [load_tagger(MODEL, threads=1).tag([text], 0.1)[0] for text in abstracts[:4]]
    together = load_tagger(MODEL, threads=2).tag([*abstracts, TEXT] * 5, 0.1)
    assert together[:4] == alone
    assert together[-len(abstracts) - 1 :] == together[: len(abstracts) + 1]


def test_a_lower_floor_only_adds_spans(bundled, abstracts):
    low = bundled.tag(abstracts, 0.15)
    assert all(a.end <= b.start for spans in low for a, b in pairwise(spans))
    for floor in (bundled.threshold, 0.8):
        high = bundled.tag(abstracts, floor)
        assert high == [[span for span in spans if span.confidence >= floor] for spans in low]
        assert 0 < sum(map(len, high)) < sum(map(len, low))


def test_torch_and_onnxruntime_agree(bundled, abstracts):
    by_torch = Model.load(MODEL).tagger().tag(abstracts, 0.1)
    for ours, theirs in zip(bundled.tag(abstracts, 0.1), by_torch, strict=True):
        assert np.array(ours) == pytest.approx(np.array(theirs), abs=0.002)


def test_tagging_imports_nothing_of_training():
    script = (
        "import sys; from kpdesk_resources import MODEL; from kpdesk_ml.loading import load_tagger;"
        "assert not {'numpy', 'onnxruntime'} & set(sys.modules); load_tagger(MODEL).tag(['a']);"
        "assert not {'torch', 'onnx', 'gensim', 'spacy'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", script], check=True)


def test_phrases_that_mean_alike_have_close_vectors():
    doctors, clinicians, network, unknown = phrase_vectors(
        MODEL, ["Physicians", "the clinicians", "neural network", "zzqzz-"]
    )
    assert doctors @ clinicians > doctors @ network + 0.2
    assert np.linalg.norm(network) == pytest.approx(1)
    assert not unknown.any()


def test_the_bundled_model_is_small():
    assert sum(path.stat().st_size for path in MODEL.iterdir()) < 25_000_000
