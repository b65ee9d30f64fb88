import os
from dataclasses import replace

import pytest

from kpdesk_ml.errors import ModelError
from kpdesk_ml.loading import load_tagger
from kpdesk_ml.manifest import fingerprint
from kpdesk_ml.scoring import evaluate, hard_f1
from kpdesk_ml.spans import Example
from kpdesk_ml.training.pipeline import split, train
from kpdesk_ml.training.spacy_teacher import spacy_teacher
from kpdesk_ml.training.teachers import file_teacher, model_teacher
from tests.ml.corpus import TINY, finish, invent

EXAMPLES = invent(80)
UNSEEN = invent(20, seed=1)
OTHERS = invent(60, seed=2)


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    folder, steps = tmp_path_factory.mktemp("trained"), []
    return folder, finish(train(EXAMPLES, folder, TINY), steps), steps


def test_the_pipeline_learns_and_reports(trained):
    folder, _, steps = trained
    assert evaluate(load_tagger(folder), UNSEEN).hard.f1.value > 0.9
    assert any("perplexity" in step.note for step in steps)
    curve = [step for step in steps if step.loss is not None]
    assert len(curve) == TINY.schedule.epochs
    assert curve[-1].loss < curve[0].loss
    assert curve[-1].score > curve[0].score


def test_scores_come_from_records_that_were_not_trained_on(trained):
    _, manifest, _ = trained
    unseen = [example for example in EXAMPLES if fingerprint(example.text) not in manifest.fingerprints]
    assert manifest.scores["documents"] == len(unseen) > 0


def test_a_record_stays_on_its_side_as_more_are_labelled():
    _, before = split(EXAMPLES)
    _, after = split(OTHERS + EXAMPLES)
    assert [example for example in after if example in EXAMPLES] == before
    assert before[0] not in split(OTHERS + EXAMPLES, seen={fingerprint(before[0].text)})[1]


def test_a_seed_repeats_a_model(tmp_path):
    def id_with(seed, name):
        recipe = replace(TINY, schedule=replace(TINY.schedule, epochs=1, seed=seed))
        return finish(train(EXAMPLES[:8], tmp_path / name, recipe)).id

    assert id_with(0, "a") == id_with(0, "b") != id_with(1, "c")


@pytest.mark.parametrize("stage", ["Learning word vectors", "Training the tagger", "Saving"])
def test_cancelling_leaves_nothing(tmp_path, stage):
    work = train(EXAMPLES[:8], tmp_path / "model", replace(TINY, schedule=replace(TINY.schedule, epochs=1)))
    assert any(step.stage == stage for step in work)
    work.close()
    assert not list(tmp_path.iterdir())


def test_one_word_is_enough_to_train_but_no_keyphrase_is_not(tmp_path):
    assert not finish(train([Example("alerts", ((0, 6),))], tmp_path / "one", TINY)).scores
    with pytest.raises(ModelError, match="no keyphrases"):
        finish(train([Example("alerts", ())], tmp_path / "none", TINY))


@pytest.mark.parametrize("kind", ["model", "file"])
def test_a_teacher_makes_up_for_missing_labels(trained, tmp_path, kind):
    teacher = model_teacher(trained[0]) if kind == "model" else file_teacher("a file", OTHERS)
    unlabelled = [example.text for example in OTHERS] if kind == "model" else []
    manifest = finish(train(EXAMPLES[:1], tmp_path, TINY, unlabelled, teacher))
    assert evaluate(load_tagger(tmp_path), UNSEEN).hard.f1.value > 0.85
    assert "60 labelled by" in manifest.data
    answers_known = trained[1].fingerprints if kind == "model" else {fingerprint(e.text) for e in OTHERS}
    assert answers_known <= manifest.fingerprints


def test_a_spacy_pipeline_is_adapted_and_teaches(tmp_path):
    import spacy
    from spacy.training import Example as Lesson

    spacy.util.fix_random_seed(0)
    nlp = spacy.blank("en")
    nlp.add_pipe("ner", config={"model": {"tok2vec": {"depth": 1, "embed_size": 200}}})
    lessons = [
        Lesson.from_dict(nlp.make_doc(e.text), {"entities": [(*span, "ENTITY") for span in e.spans]})
        for e in EXAMPLES[:4]
    ]
    optimizer = nlp.initialize(lambda: lessons)
    optimizer.learn_rate = 0.005
    for _ in range(40):
        nlp.update(lessons, sgd=optimizer)
    nlp.to_disk(tmp_path)

    steps = []
    labelled = finish(spacy_teacher(str(tmp_path)).label([example.text for example in EXAMPLES[:4]]), steps)
    assert hard_f1(EXAMPLES[:4], [example.spans for example in labelled]) > 0.5
    assert steps[0].stage == "Adapting the teacher"


@pytest.mark.skipif("KPDESK_SPACY" not in os.environ, reason="KPDESK_SPACY does not name en_core_web_md")
def test_a_published_pipeline_teaches_names_but_not_amounts():
    text = "A trial\nThe World Health Organization tested 42 alerts in 2020."
    (labelled,) = finish(spacy_teacher(os.environ["KPDESK_SPACY"]).label([text]))
    assert [text[start:end] for start, end in labelled.spans] == ["The World Health Organization"]


def test_a_missing_pipeline_says_where_to_get_one():
    with pytest.raises(ModelError, match="Install one"):
        spacy_teacher("en_core_nothing")
