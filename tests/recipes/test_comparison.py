import csv
import json
import subprocess
import sys

import pytest

from kpdesk.cli import main
from kpdesk_ml.manifest import fingerprint
from kpdesk_ml.spans import Example
from kpdesk_ml.training.methods.catalogue import METHODS, QUICK
from kpdesk_ml.training.methods.comparison import compare
from kpdesk_ml.training.methods.results import make_row
from kpdesk_ml.training.methods.splits import Labels
from tests.ml.corpus import finish, invent

EXAMPLES = invent(40)


def keys(examples):
    return {fingerprint(example.text) for example in examples}


@pytest.fixture
def kpdesk(capsys, tmp_path, monkeypatch):
    """Runs a command in a folder that holds labels.jsonl, few.jsonl and other.jsonl."""
    for name, examples in {"labels": EXAMPLES, "few": EXAMPLES[:3], "other": invent(12, seed=1)}.items():
        parts = [(*example.text.split("\n"), example.spans) for example in examples]
        lines = [json.dumps({"title": a, "abstract": b, "spans": spans}) for a, b, spans in parts]
        (tmp_path / f"{name}.jsonl").write_text("\n".join(lines))
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("kpdesk_ml.training.methods.parses.installed_pipeline", lambda: None)
    return lambda words, *more: (main([*words.split(), *more]), *capsys.readouterr())


def test_the_measures_of_a_worked_example():
    test = [Example("An alert engine beats an Alert engine log", ((3, 15), (9, 15), (25, 37)))]
    row = make_row("x", test, [[[(3, 15), (32, 41)]]])
    assert (row.hard.precision.value, row.hard.recall.value) == pytest.approx((1 / 2, 1 / 3))
    assert (row.soft.precision.value, row.soft.recall.value) == pytest.approx((1 / 2, 1 / 2))
    assert (row.accuracy.value, row.specificity.value) == pytest.approx((6 / 8, 3 / 4))
    pooled = make_row("x", test, [[list(test[0].spans)], [[]]])
    assert (pooled.by_seed, pooled.hard.recall.value) == ((1, 0), 0.5)


@pytest.mark.parametrize("choice", [{}, {"folds": 3}, {"test": EXAMPLES[:9]}])
def test_no_copy_of_a_scored_record_is_trained_on(choice):
    copies = [Example(example.text.upper(), example.spans) for example in EXAMPLES]
    labels = Labels(EXAMPLES + copies, dev=copies[5:12], synthetic=copies, **choice)
    for split in labels.splits(0):
        assert split.training and split.test
        assert not keys(split.test) & keys(split.training + split.synthetic + split.held_out)
        assert not keys(split.held_out) & keys(split.training + split.synthetic)
    assert len(labels.scored) == (80 if labels.folds else 9 if labels.test else 20)
    assert labels.folds or not keys(labels.scored) & set(map(fingerprint, labels.corpus))


def test_each_seed_draws_its_own_records_for_the_same_test():
    one, again, other = (Labels(EXAMPLES, limit=10).splits(seed)[0] for seed in (0, 0, 1))
    assert one == again
    assert len(one.training + one.held_out) == 10
    assert one.test == other.test
    assert one.training != other.training


def test_the_wizards_comparison_says_what_it_is_doing():
    steps = []
    rows = finish(compare(EXAMPLES, QUICK), steps)
    assert [(row.name, row.documents) for row in rows] == [(name, 10) for name in QUICK]
    assert min(row.hard.f1.value for row in rows) > 0.8
    assert "bilstm-crf (2 of 3): Training the tagger" in {step.stage for step in steps}


def test_the_list_needs_no_torch():
    code = "import sys, kpdesk.cli as c; c.main(['compare', '--list']); assert 'torch' not in sys.modules"
    listed = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    assert listed.split() == list(METHODS)


def test_compare_prints_a_table_and_saves_a_csv_and_a_chart(kpdesk, pipeline, tmp_path):
    status, out, _ = kpdesk(
        "compare labels.jsonl --test other.jsonl --recipe spacy crf topicrank --scheme bio bilou --hybrid"
        " --csv out.csv --chart out.svg --pipeline",
        pipeline,
    )
    rows = {row["recipe"]: row for row in csv.DictReader((tmp_path / "out.csv").read_text().splitlines())}
    assert status == 0
    assert set(rows) == {n + h for n in ("spacy", "crf", "crf BILOU", "topicrank") for h in ("", " + hybrid")}
    f1 = {name: float(row["hard_f1"]) for name, row in rows.items()}
    assert float(rows["spacy"]["hard_precision"]) == 1
    assert f1["spacy"] < f1["topicrank"] < 0.9 < min(f1["crf"], f1["spacy + hybrid"])
    assert "12 scored" in out
    assert out.splitlines()[-1].startswith("spacy  ")
    assert "crf BILOU + hybrid" in (tmp_path / "out.svg").read_text()


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("compare", "Name the labels"),
        ("compare labels.jsonl --recipe bilstm-cfr", "Did you mean bilstm-crf?"),
        ("compare few.jsonl --recipe crf", "at least 8"),
        ("compare few.jsonl --test labels.jsonl", "no record has a keyphrase"),
        ("compare labels.jsonl --recipe crf enriched-crf", "spacy download"),
        ("compare labels.jsonl --recipe crf --hybrid --pipeline nowhere", "not a spaCy pipeline"),
        ("compare labels.jsonl --recipe topicrank --pipeline blank:en", "no parts of speech"),
        ("compare labels.jsonl --recipe res-bilstm-contextual", "--encoder"),
        ("compare labels.jsonl --recipe res-bilstm-contextual --encoder .", "encoder"),
        ("compare labels.jsonl --experts-per-100 2", "--synthetic"),
        ("compare labels.jsonl --csv labels.jsonl", "should end in .csv"),
        ("compare labels.jsonl --chart gone/chart.png", "Cannot write"),
        ("train labels.jsonl --out model --recipe enriched-crf", "for comparison only"),
        ("train labels.jsonl --out model --recipe crf --teacher other.jsonl", "given labels alone"),
    ],
)
def test_a_mistake_is_named_before_any_training(kpdesk, words, message):
    status, out, err = kpdesk(words)
    assert (status, out) == (1, "")
    assert message in err


def test_a_crf_is_trained_by_name_and_tags_without_the_training_libraries(kpdesk):
    assert kpdesk("train labels.jsonl --out model --recipe crf")[0] == 0
    code = (
        "import sys; from kpdesk.cli import main; main(['extract', 'other.jsonl', '--model', 'model']);"
        "assert not {'torch', 'pycrfsuite', 'spacy'} & set(sys.modules)"
    )
    out = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    found = [[(k["start"], k["end"]) for k in json.loads(line)["keyphrases"]] for line in out.splitlines()]
    assert found == [list(example.spans) for example in invent(12, seed=1)]
