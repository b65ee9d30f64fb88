import json
import os
import zipfile
from pathlib import Path

import pytest

from kpdesk import models
from kpdesk_ml import archive
from kpdesk_ml.errors import ModelError
from kpdesk_ml.loading import load_tagger
from kpdesk_ml.manifest import MANIFEST, Manifest
from kpdesk_ml.work import complete

PROJECT = Path("unused.kpdesk")
TEXT = ["A trial\nWe built a rule editor in Oslo."]


def take(source):
    return complete(models.import_model(PROJECT, source))


@pytest.fixture
def packed(tiny, tmp_path):
    archive.pack(tiny, tmp_path / "tools.kpmodel")
    return tmp_path / "tools.kpmodel"


def rewritten(packed, change, method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(packed) as old:
        entries = {name: old.read(name) for name in old.namelist()}
    change(entries)
    with zipfile.ZipFile(packed, "w", method) as new:
        for name, content in entries.items():
            new.writestr(name, content)
    return packed


def in_manifest(**changes):
    return lambda entries: entries.update(
        {MANIFEST: json.dumps({**json.loads(entries[MANIFEST]), **changes})}
    )


def test_a_colleague_gets_the_very_same_model(tiny, tmp_path, monkeypatch):
    model_id, _ = take(tiny / MANIFEST)
    sent = complete(models.export_model(PROJECT, model_id, tmp_path / "sent.kpmodel"))
    monkeypatch.setenv("KPDESK_HOME", str(tmp_path / "colleague"))
    assert take(sent) == (model_id, True)
    assert take(sent) == (model_id, False)
    assert Manifest.read(models.folder_of(model_id)) == Manifest.read(tiny)
    assert load_tagger(models.folder_of(model_id)).tag(TEXT) == load_tagger(tiny).tag(TEXT) != [[]]
    assert [model.id for model in models.library()] == [model_id, None]


def test_the_bundled_model_is_not_stored_twice(tmp_path):
    assert take(complete(models.export_model(PROJECT, None, tmp_path / "b.kpmodel"))) == (None, False)


def test_a_file_cannot_choose_which_model_it_replaces(tiny, packed):
    assert take(rewritten(packed, in_manifest(id="0123456789abcdef")))[0] == Manifest.read(tiny).id


def test_importing_again_mends_a_damaged_copy(packed):
    model_id, _ = take(packed)
    (models.folder_of(model_id) / "network.onnx").write_bytes(b"cut")
    take(packed)
    assert load_tagger(models.folder_of(model_id)).tag(TEXT) != [[]]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda entries: entries.update({"../outside.txt": b"x"}), "not a kpdesk model file"),
        (in_manifest(files={"../outside.txt": "0"}), "damaged"),
        (lambda entries: entries.update({"model.pkl": b"x"}), "not a kpdesk model file"),
        (lambda entries: entries.pop(MANIFEST), "not a kpdesk model file"),
        (lambda entries: entries.pop("words.npz"), "not a kpdesk model file"),
        (lambda entries: entries.update({"weights.npz": b"other"}), "has changed"),
        (lambda entries: entries.update({f"{n}.txt": b"" for n in range(3000)}), "not a kpdesk model file"),
        (lambda entries: entries.update({MANIFEST: b" " * 2**25}), "larger than a model can be"),
        (in_manifest(format=99), "later kpdesk"),
        (in_manifest(settings={}), "do not fit together"),
    ],
)
def test_a_bad_file_is_refused_by_name_and_leaves_nothing(packed, home, change, message):
    with pytest.raises(ModelError, match=message) as refusal:
        take(rewritten(packed, change))
    assert "tools.kpmodel" in str(refusal.value) and str(home) not in str(refusal.value)
    assert [path.name for path in home.rglob("*")] == ["models"]


def test_a_file_that_unpacks_to_too_much_is_refused_unread(packed, monkeypatch):
    rewritten(packed, lambda entries: entries.update({"weights.npz": bytes(2**24)}))
    monkeypatch.setattr(archive, "MAX_BYTES", 2**23)
    with pytest.raises(ModelError, match="larger than"):
        take(packed)


@pytest.mark.parametrize("keep", [0, 10, 5000, -1])
def test_a_cut_file_is_refused(packed, keep):
    packed.write_bytes(packed.read_bytes()[:keep])
    with pytest.raises(ModelError, match="cut short"):
        take(packed)


def test_an_export_never_replaces_another_kind_of_file(tiny, empty):
    with pytest.raises(ModelError, match="not a model file"):
        archive.pack(tiny, empty.path)


def test_a_deleted_model_is_missing_and_an_unreadable_one_is_still_listed(packed, home):
    model_id, _ = take(packed)
    (home / "models" / "broken").mkdir()
    models.delete(model_id)
    assert [(model.id, bool(model.problem)) for model in models.library()] == [
        ("broken", True),
        (None, False),
    ]
    with pytest.raises(models.MissingModel):
        models.folder_of(model_id)


def test_what_a_killed_process_left_is_unlisted_and_later_swept_up(home):
    old, fresh = (home / "models" / name for name in (".draft-old", ".draft-fresh"))
    for draft in (old, fresh):
        draft.mkdir(parents=True)
    os.utime(old, (0, 0))
    assert len(models.library()) == 1
    with models.drafting():
        assert (old.exists(), fresh.exists()) == (False, True)
