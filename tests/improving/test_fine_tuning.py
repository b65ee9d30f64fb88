import json
import subprocess
import sys

import pytest

from kpdesk import improving
from kpdesk.cli import main
from kpdesk_ml import judging
from kpdesk_ml.errors import ModelError
from kpdesk_ml.folders import read_vocabulary
from kpdesk_ml.judging import Verdict
from kpdesk_ml.loading import load_tagger
from kpdesk_ml.manifest import Manifest, fingerprint
from kpdesk_ml.scoring import evaluate
from kpdesk_ml.spans import Example
from kpdesk_ml.training.fine_tuning import fine_tune
from kpdesk_ml.training.tuning import SCORING_PARENT, Tuning, measure_distance
from kpdesk_ml.work import complete
from tests.ml.corpus import PLACES, TOOLS, finish, invent

QUICK = Tuning(effort=0.4, rate=1e-2)
NEW_TASTE = invent(40, seed=1, label=PLACES)
OTHERS = [f"{example.text} The quokka helped." for example in invent(30, seed=2)]


def f1(folder, examples):
    return evaluate(load_tagger(folder), examples).hard.f1.value


@pytest.fixture(scope="module")
def tuned(tiny, tmp_path_factory):
    out, steps = tmp_path_factory.mktemp("tuned") / "model", []
    return out, *finish(fine_tune(tiny, NEW_TASTE, out, OTHERS, QUICK), steps), steps


def test_a_curator_who_disagrees_wins_over_the_model(tiny, tuned):
    out, _, comparison, _ = tuned
    test = invent(30, seed=3, label=PLACES)
    assert f1(tiny, test) < 0.1 and f1(out, test) > 0.9
    assert comparison.verdict == Verdict.BETTER
    assert set(comparison.gained) & set(PLACES) and "dashboard" in comparison.mended


def test_the_model_learns_from_every_record_and_says_so(tiny, tuned):
    out, manifest, comparison, _ = tuned
    parent = Manifest.read(tiny)
    assert manifest.parent == parent.id
    assert manifest.fingerprints == parent.fingerprints | {fingerprint(e.text) for e in NEW_TASTE}
    assert manifest.scores["documents"] == comparison.records < len(NEW_TASTE) / 2
    assert "quokka" in read_vocabulary(out, manifest).rows


def test_progress_carries_a_curve_and_the_score_to_beat(tuned):
    _, _, comparison, steps = tuned
    first, *curve = (step for step in steps if step.score is not None)
    assert (first.stage, first.score) == (SCORING_PARENT, comparison.old.hard.f1.value)
    assert len(curve) > 2 and curve[-1].score == pytest.approx(comparison.new.hard.f1.value)


@pytest.mark.parametrize("others", [[], OTHERS])
def test_the_kept_model_learns_the_held_out_answers_and_the_trial_does_not(tiny, tmp_path, others):
    ending, examples = " Then came the wombat", []
    for example in invent(40, seed=1, label=PLACES):
        text = example.text + ending
        if judging.split([Example(text, ()), *NEW_TASTE], ()).held_out[0].text == text:
            examples.append(Example(text, (*example.spans, (len(text) - len("wombat"), len(text)))))
        elif example in judging.split([example, *NEW_TASTE], ()).training:
            examples.append(example)
    _, comparison = complete(fine_tune(tiny, examples, tmp_path / "m", others, QUICK))
    assert comparison.records > 5 and "wombat" not in comparison.gained
    text = f"A trial\nWe built a dashboard.{ending}"
    assert "wombat" in [text[start:end] for start, end, _ in load_tagger(tmp_path / "m").tag([text])[0]]


def test_a_curator_who_agrees_leaves_the_model_as_good(tiny, tmp_path):
    _, comparison = complete(
        fine_tune(tiny, invent(12, seed=4), tmp_path / "m", OTHERS, Tuning(), cross_validate=True)
    )
    test = invent(30, seed=5)
    assert f1(tmp_path / "m", test) >= f1(tiny, test) - 0.01
    assert comparison.records == 12 and not comparison.is_better


def test_a_later_round_is_scored_only_on_records_new_to_both(tuned, tmp_path):
    fresh = invent(5, seed=6, label=PLACES)
    work = fine_tune(tuned[0], NEW_TASTE + fresh, tmp_path / "m", [], QUICK, cross_validate=True)
    manifest, comparison = complete(work)
    assert (comparison.records, comparison.verdict, manifest.scores) == (5, Verdict.TOO_FEW, {})


def test_one_record_is_enough_to_write_a_model_and_the_seed_fixes_it(tiny, tmp_path):
    first, second = (complete(fine_tune(tiny, NEW_TASTE[:1], tmp_path / name, [], QUICK)) for name in "ab")
    assert first[1] is None and first[0].id == second[0].id


def test_the_saved_model_follows_abbreviations_if_the_curator_does(tiny, tmp_path):
    def noted(example, short):
        text = f"{example.text} We chose the rule editor ({short}). Nobody minded {short} then."
        places = [
            (i, i + len(p)) for p in ("rule editor", short) for i in range(len(text)) if text.startswith(p, i)
        ]
        return Example(text, tuple(sorted({*example.spans, *places})))

    examples = [
        noted(example, f"R{letter}") for example, letter in zip(invent(8, seed=7), "ABCDEFGH", strict=True)
    ]
    complete(fine_tune(tiny, examples, tmp_path / "m", [], QUICK))
    text = "A trial\nWe built a dashboard (DBX) in Oslo. In Lima, DBX people took part."
    assert [text[s.start : s.end] for s in load_tagger(tmp_path / "m").tag([text])[0]] == [
        "dashboard",
        "DBX",
        "DBX",
    ]


def test_labels_without_keyphrases_are_refused(tiny, tmp_path):
    with pytest.raises(ModelError, match="no keyphrases"):
        complete(fine_tune(tiny, invent(3, label=[]), tmp_path / "m", [], QUICK))
    assert not (tmp_path / "m").exists()


@pytest.fixture
def command(tiny, tmp_path, capsys):
    def run(examples, *options):
        lines = [
            dict(zip(("title", "abstract"), e.text.split("\n"), strict=True), spans=e.spans) for e in examples
        ]
        (labels := tmp_path / "labels.jsonl").write_text("\n".join(map(json.dumps, lines)))
        words = ["finetune", labels, "--out", tmp_path / "out", "--model", tiny, "--effort", "0.4", *options]
        return main(list(map(str, words))), *capsys.readouterr()

    return run


def test_the_command_prints_old_against_new(command, tmp_path):
    status, out, _ = command(NEW_TASTE, "--rate", "0.01", "--name", "Places")
    assert status == 0 and "The new model is better" in out and "\nold: P 0.0" in out and "\nnew: P " in out
    assert Manifest.read(tmp_path / "out").name == "Places"


def test_with_too_few_records_the_command_still_writes_and_offers_cross_validation(command, tmp_path):
    status, out, err = command(NEW_TASTE[:8])
    assert status == 0 and "Too few records" in out and "--cross-validate" in err
    assert Manifest.read(tmp_path / "out").scores == {}


@pytest.mark.parametrize(
    "options", [("--rate", "nan"), ("--mix", "-1"), ("--model", "nowhere"), ("--out", ".")]
)
def test_a_mistake_gives_one_message(command, tmp_path, options):
    status, out, err = command(NEW_TASTE[:8], *options)
    assert (status, out, err.count("\n")) == (1, "", 1) and not (tmp_path / "out").exists()


def test_without_the_extra_the_command_names_the_set_up(command, monkeypatch):
    monkeypatch.setattr(improving, "find_spec", lambda name: None)
    assert "python3 installer/bootstrap.py run" in command(NEW_TASTE[:8])[2]


def test_the_wizard_and_the_models_view_import_no_training_library():
    code = "import sys, kpdesk.ui.wizard, kpdesk.ui.models_view; print({'torch', 'spacy'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


def test_a_picky_curator_is_nearer_than_one_with_another_taste(tiny):
    def distance(label):
        found = [[(*span, 1) for span in example.spans] for example in invent(20)]
        return measure_distance(invent(20, label=label), found, Manifest.read(tiny))

    assert 0 == distance(TOOLS) < distance(TOOLS[:1]) < distance(PLACES) == 1


def test_a_retaught_model_goes_on_learning_hard_only_if_its_earlier_records_come_too(tuned):
    def distance(examples):
        return measure_distance(examples, [[(*span, 1) for span in e.spans] for e in examples], tuned[1])

    fresh = invent(10, seed=8, label=PLACES)
    assert 0 == distance(fresh) < 0.5 < distance(NEW_TASTE + fresh) < 1
