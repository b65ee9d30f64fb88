import re
import sys
from pathlib import Path

import pyoxigraph
import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSlider,
    QApplication,
    QComboBox,
    QDialog,
    QFileDialog,
    QHeaderView,
    QLabel,
    QLineEdit,
    QMessageBox,
    QScrollBar,
    QWidget,
)

import kpdesk_resources
from kpdesk import ordering
from kpdesk.formats.labels import write_labels
from kpdesk.records import LabelledRecord
from kpdesk.ui import app, keys
from kpdesk.ui.colleagues import AgreementDialog
from kpdesk_ml.work import complete
from tests.projects import add, fill

PATIENCE = 120_000  # ms
MEDLINE = "PMID- 77\nTI  - Invented\nAB  - A clinical decision support system was developed.\n"


def settle(qtbot, window):
    session = window.desk.session
    qtbot.waitUntil(lambda: not session.tasks and not session.is_catching_up, timeout=PATIENCE)


def drop(window, path):
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(str(path))])
    modifiers = Qt.KeyboardModifier.NoModifier
    window.dropEvent(
        QDropEvent(QPointF(), Qt.DropAction.CopyAction, data, Qt.MouseButton.LeftButton, modifiers)
    )


def message(qtbot, window):
    qtbot.waitUntil(lambda: window.findChild(QMessageBox) is not None, timeout=PATIENCE)
    return window.findChild(QMessageBox).text()


def test_from_the_sample_to_owl_and_back_to_the_same_place(qtbot, window, press, tmp_path, monkeypatch):
    qtbot.mouseClick(window.centralWidget().sample, Qt.MouseButton.LeftButton)
    settle(qtbot, window)
    assert window.desk.notice.startswith("12 records read: 12 new")
    (tmp_path / "more.nbib").write_text(MEDLINE)
    drop(window, tmp_path / "more.nbib")
    settle(qtbot, window)
    workspace, review = window.desk.session.workspace, window.desk.current

    press("A", "K", "Ctrl+Return", "X", "Ctrl+Return", "Space", "X")
    slipped = review.page.id
    press("Down", "Ctrl+Z")
    assert review.page.id == slipped and workspace.review.decisions(slipped) == []
    assert window.desk.status.message.text().startswith("Undone: Reject")
    press("Ctrl+Return", "Ctrl+2", "Ctrl+F")
    qtbot.keyClicks(QApplication.focusWidget(), "CDSS")
    window.desk.current.status.setCurrentText("All terms")
    press("Return", "A", "Ctrl+1")
    assert window.desk.status.summary.text().startswith("3 of 13 finished")

    qtbot.mouseClick(window.desk.buttons["export"], Qt.MouseButton.LeftButton)
    qtbot.keyClick(window.findChild(QDialog), Qt.Key.Key_Return)
    settle(qtbot, window)
    quads = pyoxigraph.parse(path=workspace.releases.target, format=pyoxigraph.RdfFormat.RDF_XML)
    labels = {concept.label for concept in workspace.ontology.own()}
    assert {"clinical decision support system", "PMID:77", *labels} <= {quad.object.value for quad in quads}

    page = review.page
    window.close()
    monkeypatch.setattr(sys, "excepthook", sys.excepthook)
    again = app.start(None)
    qtbot.addWidget(again)
    assert again.desk.current.page == page


def test_records_are_ordered_by_usefulness_once_they_are_highlighted(qtbot, window, empty):
    empty.remember("record list", ["", "All records", "Most useful first"])
    window.open_project(empty.path)
    window.import_files([kpdesk_resources.SAMPLE])
    settle(qtbot, window)
    ranked = complete(ordering.most_useful(empty.path))
    assert ranked != sorted(ranked)
    assert window.desk.current.records.ids == list(dict.fromkeys([1, *ranked]))


def test_a_file_dropped_on_the_first_screen_gets_a_project(qtbot, window, tmp_path):
    (tmp_path / "search.txt").write_text(MEDLINE)
    drop(window, tmp_path / "search.txt")
    dialog = window.findChild(QFileDialog)
    dialog.findChild(QLineEdit, "fileNameEdit").setText(str(tmp_path / "mine"))
    dialog.accept()
    settle(qtbot, window)
    assert window.desk.current.page.record.pmid == "77"
    assert window.recent() == [tmp_path / "mine.kpdesk"]


def test_a_file_that_is_no_export_gets_a_message(qtbot, window, empty, tmp_path):
    window.open_project(empty.path)
    (tmp_path / "ids.txt").write_text("31452104\n31452105\n")
    drop(window, tmp_path / "ids.txt")
    assert "ids.txt" in message(qtbot, window)
    assert empty.upcoming() is None


def test_a_damaged_project_is_restored_from_the_window(qtbot, window, sample):
    sample.back_up()
    sample.close()
    sample.path.write_bytes(b"ruined")
    assert not window.open_project(sample.path)
    box = window.findChild(QMessageBox)
    next(button for button in box.buttons() if "Restore" in button.text()).click()
    next(d for d in window.findChildren(QDialog) if d.windowTitle() == "Restore a backup").accept()
    assert window.desk.session.workspace.review.count() == 12


def test_what_the_command_line_does_shows_in_the_window(qtbot, window, sample):
    window.open_project(sample.path)
    sample.accept_term("alert fatigue")
    qtbot.waitUntil(lambda: window.desk.status.summary.text().endswith("1 concept"), timeout=PATIENCE)


@pytest.mark.qt_no_exception_capture
def test_a_bug_shows_a_calm_dialog_and_is_logged(qtbot, window, press, sample, home, monkeypatch):
    monkeypatch.setattr(sys, "excepthook", sys.excepthook)
    app.catch_exceptions(window)
    window.open_project(sample.path)
    press("A")
    monkeypatch.setattr(window.desk.session.workspace.review, "finish", lambda *_: 1 / 0)
    press("Ctrl+Return")
    assert "Your work is saved" in message(qtbot, window)
    assert "ZeroDivisionError" in (home / "kpdesk.log").read_text()
    assert sample.review.find(progress="started") == [1]


def test_markup_in_a_record_stays_text(qtbot, window, press, empty):
    add(empty, {"title": "<h1>A & B</h1>", "abstract": "An <img src=x> alert.", "journal": "<i>J</i>"})
    empty.terms.accept_phrases(["<img src=x> alert"])
    window.open_project(empty.path)
    settle(qtbot, window)
    assert window.desk.current.reader.text.toPlainText() == empty.review.record(1).text
    press("Right", "Ctrl+2")
    terms = window.desk.current
    terms.show_place({"term": empty.terms.key_for("<img src=x> alert")})
    qtbot.waitUntil(lambda: "An <img src=x> alert." in terms.detail.sentences.toPlainText())
    marked_up = [label for label in window.findChildren(QLabel) if "<" in label.text()]
    assert marked_up and all(label.textFormat() == Qt.TextFormat.PlainText for label in marked_up)


def test_every_control_has_an_accessible_name(window, sample):
    window.open_project(sample.path)
    for name in window.desk.tabs:
        window.desk.show_view(name)
    kinds = (QAbstractButton, QAbstractItemView, QAbstractSlider, QComboBox, QLineEdit)
    nameless = [
        (widget, widget.parent(), widget.toolTip())
        for widget in window.desk.findChildren(QWidget)
        if isinstance(widget, kinds) and not isinstance(widget, QScrollBar | QHeaderView)
        if widget.window() is window and not isinstance(widget.parent(), QAbstractItemView)
        if not (widget.accessibleName() or (isinstance(widget, QAbstractButton) and widget.text()))
    ]
    assert nameless == []


def test_disagreements_are_settled_one_by_one(qtbot, window, empty, tmp_path):
    fill(empty, ["Alerts tire nurses."], ["alerts"])
    empty.review.finish(1)
    record = empty.review.record(1)
    nurses = (record.text.index("nurses"), len(record.text) - 1)
    write_labels([LabelledRecord(record, (nurses,), "Bo")], tmp_path / "bo.jsonl", "jsonl")
    window.open_project(empty.path)
    window.colleagues().read(tmp_path / "bo.jsonl")
    settle(qtbot, window)
    dialog = window.findChild(AgreementDialog)
    assert "kappa is -0.25" in dialog.figures.text()
    keep_mine, take_theirs, _ = dialog.keys
    keep_mine.trigger()
    take_theirs.trigger()
    assert [record.text[a:b] for a, b in empty.review.keyphrases(1)] == ["Alerts", "nurses"]
    assert not take_theirs.isEnabled()


def test_the_manual_lists_the_keys_of_the_help_page():
    manual = "".join(page.read_text("utf-8") for page in (Path(__file__).parents[2] / "docs").glob("*.md"))
    documented = set(re.findall(r"`([^`\n]+)`", manual))
    assert {key for section in keys.KEYS.values() for key, _ in section} <= documented
