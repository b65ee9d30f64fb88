import shutil
from dataclasses import replace

import pytest
from PySide6.QtWidgets import QMessageBox

import kpdesk_resources
from kpdesk import models
from kpdesk.ui.models_view import ModelsView
from kpdesk_ml.folders import read_checked, write_folder
from kpdesk_ml.manifest import Manifest

PATIENCE = 120_000  # ms


@pytest.fixture
def stricter():
    """The bundled model with a higher threshold, in the library."""
    parent = Manifest.read(kpdesk_resources.MODEL)
    files = {name: read_checked(kpdesk_resources.MODEL, parent, name) for name in parent.files}
    with models.drafting() as draft:
        write_folder(
            draft, replace(parent, name="Stricter", parent=parent.id, threshold=0.9, scores={}), files
        )
        return models.adopt(draft)[0]


@pytest.fixture
def view(qtbot, session, stricter):
    qtbot.addWidget(made := ModelsView(session))
    made.show()
    return made


def rows(view):
    items = map(view.list.topLevelItem, range(view.list.topLevelItemCount()))
    return [(item.text(0), item.text(1)) for item in items]


def test_switching_is_one_undo_step_and_the_model_in_use_cannot_be_deleted(view, stricter):
    bundled = models.look_up(None).name
    assert rows(view) == [("Stricter", ""), (bundled, "In use")] and not view.delete.isVisible()
    view.select(stricter)
    view.use.click()
    assert rows(view) == [("Stricter", "In use"), (bundled, "")] and not view.delete.isEnabled()
    view.workspace.undo()
    assert rows(view)[1] == (bundled, "In use")


def test_deleting_asks_first(view, stricter):
    view.select(stricter)
    view.delete.click()
    assert len(models.library()) == 2
    next(button for button in view.findChild(QMessageBox).buttons() if button.text() == "Delete").click()
    assert len(models.library()) == len(rows(view)) == 1


def test_a_missing_model_is_explained_and_importing_it_mends_the_project(
    qtbot, session, view, stricter, tmp_path
):
    view.select(stricter)
    view.export_model(sent := tmp_path / "stricter.kpmodel")
    qtbot.waitUntil(sent.exists, timeout=PATIENCE)
    view.use.click()
    shutil.rmtree(models.folder_of(stricter))
    qtbot.waitUntil(view.problem.isVisible, timeout=PATIENCE)
    assert "not on this computer" in view.problem.text() and view.workspace.review.page(1).highlights

    view.import_model(sent)
    qtbot.waitUntil(lambda: not view.problem.isVisible(), timeout=PATIENCE)
    qtbot.waitUntil(lambda: view.workspace.highlighting.threshold == 0.9, timeout=PATIENCE)
    assert rows(view)[0] == ("Stricter", "In use") and not session.refusals


def test_a_file_that_is_no_model_is_refused(qtbot, session, view):
    view.import_model(kpdesk_resources.SAMPLE)
    qtbot.waitUntil(lambda: bool(session.refusals), timeout=PATIENCE)
    assert "not a kpdesk model file" in session.refusals[0].message and len(models.library()) == 2
