from dataclasses import replace

import numpy as np
import pytest

from kpdesk_ml.errors import ModelError
from kpdesk_ml.loading import load_tagger
from kpdesk_ml.manifest import Manifest, fingerprint
from kpdesk_ml.scoring import hard_f1
from kpdesk_ml.training.methods.catalogue import DEFAULT, METHODS
from kpdesk_ml.training.methods.crfs import fit_crf
from kpdesk_ml.training.methods.runs import Entry, run
from kpdesk_ml.training.methods.saving import train_method
from kpdesk_ml.training.methods.splits import Split
from kpdesk_ml.training.methods.supplies import Supplies
from kpdesk_ml.training.model import Model
from kpdesk_ml.training.pipeline import train_tagger
from tests.ml.corpus import PLACES, finish, invent

EXAMPLES, UNSEEN = invent(40), invent(20, seed=1)
SPLIT = Split(EXAMPLES, [], [], UNSEEN)
TEXTS = [example.text for example in UNSEEN]
AWKWARD = ["", "...", "of the", "A kiosk by the dashboard 😀 " + "x" * 40, "reminder " * 1100]
SAVABLE = [name for name, method in METHODS.items() if method.savable]
UNSAVABLE = [name for name, method in METHODS.items() if method.trained and not method.savable]


@pytest.fixture(scope="module")
def supplies(pipeline):
    return Supplies([example.text for example in EXAMPLES], pipeline)


@pytest.mark.parametrize("name", SAVABLE)
def test_a_recipe_learns_and_gives_the_same_answers_after_loading(name, supplies, tmp_path):
    if name == "crf":
        model = trained = finish(fit_crf(EXAMPLES, "BIO"))
    else:
        model = finish(supplies.start_model(METHODS[name].recipe))
        finish(train_tagger(model, EXAMPLES, [], METHODS[name].recipe))
        trained = model.tagger()
    model.save(tmp_path, Manifest(name="tiny", recipe=name, data="Invented."))
    loaded = load_tagger(tmp_path)
    assert hard_f1(UNSEEN, loaded.tag(TEXTS)) > 0.9
    for before, after in zip(trained.tag(TEXTS + AWKWARD), loaded.tag(TEXTS + AWKWARD), strict=True):
        assert np.array(after) == pytest.approx(np.array(before), abs=0.002)
    assert np.array(loaded.tag(TEXTS[:1])[0]) == pytest.approx(np.array(loaded.tag(TEXTS)[0]), abs=0.002)


@pytest.mark.parametrize("name", UNSAVABLE)
def test_a_recipe_for_comparison_learns_but_is_not_saved(name, supplies, request, tmp_path):
    if METHODS[name].needs_encoder:
        supplies.encoder = request.getfixturevalue("encoder")
    assert hard_f1(UNSEEN, finish(run(Entry(METHODS[name]), SPLIT, 0, supplies))) > 0.9
    with pytest.raises(ModelError, match="for comparison only"):
        finish(train_method(name, EXAMPLES, tmp_path))


@pytest.mark.parametrize("name", ["crf", "bilstm-crf"])
def test_bilou_and_stemming_mark_the_words_as_they_were_written(name, supplies):
    assert hard_f1(UNSEEN, finish(run(Entry(METHODS[name], "BILOU", stem=True), SPLIT, 0, supplies))) > 0.9


@pytest.mark.parametrize("name", ["crf", "bilstm-crf"])
def test_the_rate_decides_how_much_the_experts_count(name, supplies):
    unseen = invent(20, 3, PLACES)
    split = Split(invent(20, 2, PLACES), EXAMPLES, [], unseen)
    none, many = (finish(run(Entry(METHODS[name], experts_per_100=n), split, 0, supplies)) for n in (0, 300))
    assert hard_f1(unseen, none) < 0.1 < 0.8 < hard_f1(unseen, many)


def test_training_by_name_reads_texts_as_the_recipe_says_also_after_loading(tmp_path):
    manifest = finish(train_method(f"{DEFAULT}-paper", EXAMPLES, tmp_path))
    model = Model.load(tmp_path)
    assert manifest.recipe == f"{DEFAULT}-paper"
    assert "dashboard" in model.vocabulary.rows
    assert "the" not in model.vocabulary.rows
    assert model.read("The dashboard was slow.")[0].words == ["dashboard", "slow"]


def test_a_saved_crf_is_scored_on_records_that_it_did_not_learn(tmp_path):
    examples, recipe = invent(80), METHODS["crf"].recipe
    recipe = replace(recipe, network=replace(recipe.network, scheme="BILOU"))
    manifest = finish(train_method("crf", examples, tmp_path, recipe=recipe))
    unseen = [example for example in examples if fingerprint(example.text) not in manifest.fingerprints]
    assert manifest.scores["documents"] == len(unseen) > 0
    assert (manifest.recipe, manifest.settings["scheme"]) == ("crf", "BILOU")
    assert hard_f1(UNSEEN, load_tagger(tmp_path).tag(TEXTS)) > 0.9
