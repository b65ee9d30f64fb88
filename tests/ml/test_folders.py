"""Model folders that are missing, damaged, foreign or too new, and writing new ones."""

import io
import json
from pathlib import Path

import numpy as np
import onnx
import pytest

from kpdesk_ml.errors import ModelError
from kpdesk_ml.folders import GRAPH, WORDS, write_folder
from kpdesk_ml.loading import load_tagger
from kpdesk_ml.manifest import MANIFEST, Manifest, fingerprint
from kpdesk_resources import MODEL

PLAIN = Manifest(name="n", recipe="r", data="d", fingerprints=frozenset({"ab"}))


def edit(folder, **changes):
    path = folder / MANIFEST
    path.write_text(json.dumps({**json.loads(path.read_text()), **changes}))


def rewritten(tmp_path, name, content):
    """The bundled model with one file replaced, and with digests that match."""
    manifest = Manifest.read(MODEL)
    files = {each: (MODEL / each).read_bytes() for each in manifest.files}
    write_folder(tmp_path / "changed", manifest, {**files, name: content})
    return tmp_path / "changed"


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda folder: folder.rename(folder.with_name("gone")), "no model folder"),
        (lambda folder: (folder / MANIFEST).unlink(), "not a kpdesk model"),
        (lambda folder: (folder / MANIFEST).write_text('{"name": "a web app"}'), "not a kpdesk model"),
        (lambda folder: (folder / MANIFEST).write_text('{"format": 1, "na'), "damaged"),
        (lambda folder: (folder / GRAPH).unlink(), "network.onnx is missing"),
        (lambda folder: (folder / WORDS).write_bytes(b"cut short"), "words.npz has changed"),
        (lambda folder: edit(folder, format=2), "later kpdesk"),
        (lambda folder: edit(folder, kind="quantum"), "Update kpdesk"),
        (lambda folder: edit(folder, threshold="high"), "damaged"),
        (lambda folder: edit(folder, settings={}), "damaged"),
        (lambda folder: edit(folder, id="../elsewhere"), "damaged"),
        (lambda folder: edit(folder, files={"../notes.txt": "0"}), "damaged"),
    ],
)
def test_a_bad_folder_is_refused_with_its_cause(model_copy, spoil, message):
    spoil(model_copy)
    with pytest.raises(ModelError, match=message):
        load_tagger(model_copy)


def test_a_graph_that_keeps_its_weights_in_another_file_is_refused(tmp_path):
    onnx.save(onnx.load(MODEL / GRAPH), tmp_path / GRAPH, save_as_external_data=True, location="weights.bin")
    with pytest.raises(ModelError, match="refers to other files"):
        load_tagger(rewritten(tmp_path, GRAPH, (tmp_path / GRAPH).read_bytes()))


def test_pickled_arrays_are_refused(tmp_path):
    content = io.BytesIO()
    words, extra = np.frombuffer(b"\na", np.uint8), np.array([{}], object)
    np.savez(content, words=words, vectors=np.zeros((2, 128)), extra=extra)
    with pytest.raises(ModelError, match="damaged") as refusal:
        load_tagger(rewritten(tmp_path, WORDS, content.getvalue()))
    assert "allow_pickle" in str(refusal.value.__cause__)


def test_a_manifest_reads_back_and_its_id_follows_the_content(tmp_path):
    (tmp_path / "a").mkdir()
    first = write_folder(tmp_path / "a", PLAIN, {"w.bin": b"1"})
    assert Manifest.read(tmp_path / "a") == first
    assert write_folder(tmp_path / "new" / "b", PLAIN, {"w.bin": b"1"}).id == first.id
    assert write_folder(tmp_path / "c", PLAIN, {"w.bin": b"2"}).id != first.id


def test_a_model_replaces_nothing(tmp_path):
    (tmp_path / "notes.txt").write_text("mine")
    for target in (tmp_path, tmp_path / "notes.txt", tmp_path / "notes.txt" / "model"):
        with pytest.raises(ModelError, match=r"Name (a new|another) folder"):
            write_folder(target, PLAIN, {})
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]


def test_a_failed_write_leaves_nothing(tmp_path, monkeypatch):
    def full(*_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(Path, "write_bytes", full)
    with pytest.raises(ModelError, match="No space"):
        write_folder(tmp_path / "model", PLAIN, {"w.bin": b"1"})
    assert not list(tmp_path.iterdir())


def test_fingerprints_ignore_spacing_case_and_typography():
    assert fingerprint("Café ﬁndings\nA rule-based tool.") == fingerprint(
        "CAFE\u0301  findings. A rule–based tool"
    )
    assert fingerprint("Trial 1\nText") != fingerprint("Trial 2\nText")
