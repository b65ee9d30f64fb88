from dataclasses import replace

import numpy as np
import pycrfsuite
import pytest

from kpdesk_ml import folders
from kpdesk_ml.errors import ModelError
from kpdesk_ml.linear import along_row, spelling
from kpdesk_ml.loading import load_tagger
from kpdesk_ml.manifest import Manifest
from kpdesk_ml.passages import split_passages
from kpdesk_ml.spans import Example
from kpdesk_ml.tags import SCHEMES
from kpdesk_ml.training.methods import crfs
from kpdesk_ml.training.targets import make_targets
from tests.ml.corpus import finish, invent

EXAMPLES = invent(10)
MANIFEST = Manifest(name="tiny", recipe="crf", data="Invented.")


def named_features(passage):
    row = along_row(passage, spelling)
    return [[f"{d}{name}" for d in (-1, 0, 1) for name in row[(n + d) % len(row)]] for n in range(len(row))]


def test_the_arrays_score_paths_as_crfsuite_does(tmp_path):
    trainer = pycrfsuite.Trainer("lbfgs", crfs._SETTINGS, verbose=False)
    for example in EXAMPLES:
        (target,) = make_targets(example, SCHEMES["BIO"], expert=True)
        trainer.append(named_features(target.passage), list(map(str, target.tags.argmax(axis=1))))
    trainer.train(str(tmp_path / "crf"))
    theirs, ours = pycrfsuite.Tagger(), finish(crfs.fit_crf(EXAMPLES, "BIO"))
    theirs.open(str(tmp_path / "crf"))
    (passage,) = split_passages("We built a kiosk editor. It was slow.")
    theirs.set(named_features(passage))

    paths = np.random.default_rng(0).integers(3, size=(6, passage.width))
    expected = np.log([theirs.probability(list(map(str, path))) for path in paths])
    emitted = ours.emissions([passage])[0][np.arange(passage.width), paths].sum(axis=1)
    scores = emitted + ours.transitions[paths[:, :-1], paths[:, 1:]].sum(axis=1)
    assert scores - scores[0] == pytest.approx(expected - expected[0], abs=0.01)


def test_words_that_look_like_crfsuites_own_output_are_learnt(tmp_path):
    examples = [Example("a --> b : \0 naïve 警报 (0)", ((18, 20),))] * 8
    finish(crfs.fit_crf(examples, "BIO")).save(tmp_path, MANIFEST)
    assert [span[:2] for span in load_tagger(tmp_path).tag([examples[0].text])[0]] == [(18, 20)]


@pytest.mark.parametrize(
    "damage",
    [
        lambda a: {**a, "weights": a["weights"][:-1]},
        lambda a: {**a, "weights": a["weights"] * np.nan},
        lambda a: {**a, "transitions": a["transitions"] + 1e30},
        lambda a: {**a, "transitions": np.zeros((5, 5))},
        lambda a: {**a, "features": np.array([255], np.uint8)},
        lambda a: {**a, "weights": np.array([print], object)},
        lambda a: {},
    ],
)
def test_a_damaged_crf_is_refused(tmp_path, damage):
    manifest = finish(crfs.fit_crf(EXAMPLES[:2], "BIO")).save(tmp_path / "good", MANIFEST)
    arrays = damage(folders.read_arrays(tmp_path / "good", manifest, folders.WEIGHTS))
    folders.write_folder(tmp_path / "bad", replace(manifest), {folders.WEIGHTS: folders.pack_arrays(arrays)})
    with pytest.raises(ModelError, match="damaged"):
        load_tagger(tmp_path / "bad")
