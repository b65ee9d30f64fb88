"""`extract`, `evaluate` and `train`, as a user runs them."""

import json
import re
import subprocess
import sys
from dataclasses import replace

import pytest

from kpdesk.cli import main, tagging
from kpdesk_ml.manifest import Manifest
from kpdesk_ml.training.methods.catalogue import METHODS
from kpdesk_resources import SAMPLE
from tests.ml.corpus import TINY, invent


@pytest.fixture
def kpdesk(capsys):
    def run(*arguments):
        status = main([str(argument) for argument in arguments])
        return status, *capsys.readouterr()

    return run


def write_labels(path, examples):
    fields = ("title", "abstract", "spans")
    rows = (dict(zip(fields, (*e.text.split("\n"), e.spans), strict=True)) for e in examples)
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return path


def test_extract_prints_each_record_in_order_across_files_and_chunks(
    kpdesk, bundled, abstracts, tmp_path, monkeypatch
):
    monkeypatch.setattr(tagging, "_CHARACTERS_A_CHUNK", 2500)
    bare = tmp_path / "bare.txt"
    bare.write_text("PMID- 7\nTI  - 😀 A clinical decision support system\n", encoding="utf-8")
    status, out, _ = kpdesk("extract", SAMPLE, bare)
    lines = [json.loads(line) for line in out.splitlines()]
    texts = [*abstracts, "😀 A clinical decision support system\n"]
    assert (status, [line["text"] for line in lines]) == (0, texts)
    assert (lines[0]["pmid"], lines[-1]["pmid"]) == (None, "7")
    assert lines[-1]["keyphrases"][0]["text"] == "clinical decision support system"
    printed = [[(k["start"], k["end"], k["confidence"]) for k in line["keyphrases"]] for line in lines]
    assert printed == bundled.tag(texts)


def test_extract_prints_nothing_if_a_file_or_the_model_is_missing(kpdesk, tmp_path):
    for mistake in ([tmp_path / "gone"], ["--model", tmp_path / "gone"]):
        status, out, err = kpdesk("extract", SAMPLE, *mistake)
        assert (status, out) == (1, "")
        assert "gone" in err


def test_a_trained_model_is_scored_only_on_what_it_has_not_seen(kpdesk, tmp_path, monkeypatch):
    monkeypatch.setitem(METHODS, TINY.name, replace(METHODS[TINY.name], recipe=TINY))
    examples, model = invent(80), tmp_path / "model"
    labels = write_labels(tmp_path / "labels.jsonl", examples)
    few = write_labels(tmp_path / "few.jsonl", examples[:3])
    status, out, err = kpdesk("train", few, "--out", model, "--teacher", labels, "--name", "Tools")
    assert (status, Manifest.read(model).name) == (0, "Tools")
    assert "77 labelled by labels.jsonl" in out
    assert "perplexity" in err

    status, out, err = kpdesk("evaluate", labels, "--model", model)
    assert (status, out) == (1, "")
    assert "trained on 80 of these 80" in err
    assert "Records: 80." in kpdesk("evaluate", labels, "--model", model, "--include-trained")[1]
    mixed = write_labels(tmp_path / "mixed.jsonl", examples[:5] + invent(20, seed=1))
    _, out, err = kpdesk("evaluate", mixed, "--model", model)
    assert "Records: 20." in out
    assert "trained on 5 of these 25" in err
    assert float(re.search(r"F1 (\S+)", out)[1]) > 0.85

    status, _, err = kpdesk("train", labels, "--out", model)
    assert status == 1
    assert "exists already" in err


def test_a_teacher_needs_something_to_label(kpdesk, tmp_path):
    labels = write_labels(tmp_path / "labels.jsonl", invent(3))
    status, _, err = kpdesk("train", labels, "--out", tmp_path / "model", "--teacher", "bundled")
    assert status == 1
    assert "--unlabelled" in err


def test_evaluate_agrees_with_the_reference_scorer(kpdesk, reference, tmp_path):
    def scorer(*arguments):
        command = [sys.executable, reference / "score.py", *arguments]
        return subprocess.run(command, capture_output=True, check=True).stdout

    labels, texts, found = reference / "data/cdss/expert.jsonl", tmp_path / "a.txt", tmp_path / "found.jsonl"
    texts.write_bytes(scorer("medline", labels))
    found.write_text(kpdesk("extract", texts)[1])
    figures = re.compile(r"(?:P|R|F1) (\d\.\d+)")
    ours = figures.findall(kpdesk("evaluate", labels, "--include-trained")[1])
    assert len(ours) == 6
    assert ours == figures.findall(scorer("score", labels, found).decode())
