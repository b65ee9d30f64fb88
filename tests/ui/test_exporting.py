from dataclasses import replace

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QFileDialog, QMessageBox, QWidget

from kpdesk.ui.exporting import SettingsDialog, export
from kpdesk.ui.exporting.report import ReportDialog
from kpdesk.ui.session import Session
from tests.ontology.files import LABEL, classes_in


@pytest.fixture
def session(qtbot, empty, monkeypatch):
    monkeypatch.setattr(empty, "needs_backup", lambda: False)
    for label in ("alert", "order", "reminder"):
        empty.ontology.add(label)
    opened = Session(empty)
    yield opened
    opened.close()


@pytest.fixture
def window(qtbot):
    made = QWidget()
    qtbot.addWidget(made)
    made.show()
    return made


@pytest.fixture
def exported(session):
    workspace = session.workspace
    workspace.ontology.configure(replace(workspace.ontology.settings, confirmed=True))
    workspace.export_owl(workspace.releases.target)
    return workspace.releases.target


def showing(window, kind=QDialog):
    return [dialog for dialog in window.findChildren(kind) if dialog.isVisible()]


def click(box, text):
    next(button for button in box.buttons() if button.text() == text).click()


def report_of(qtbot, session, window):
    qtbot.waitUntil(lambda: not session.tasks, timeout=60_000)
    (report,) = showing(window, ReportDialog)
    return report


def texts(item):
    return [item.child(place).text(0) for place in range(item.childCount())]


def test_the_first_export_takes_enter_and_the_second_no_question(qtbot, session, window):
    export(session, window)
    (dialog,) = showing(window, SettingsDialog)
    qtbot.keyClick(dialog.title, Qt.Key.Key_Return)
    assert report_of(qtbot, session, window).summary.text() == "3 added."
    session.workspace.ontology.rename(1, "warning")
    session.workspace.ontology.retire([2])
    export(session, window)
    export(session, window)  # A double click must not end in a report that nothing changed.
    assert not any(dialog.isModal() for dialog in showing(window))
    assert report_of(qtbot, session, window).summary.text() == "1 changed, 1 retired."
    labels = [facts[LABEL] for facts in classes_in(session.workspace.path.with_suffix(".owl")).values()]
    assert labels == [{"warning"}, {"obsolete order"}, {"reminder"}]


def test_the_answers_reach_the_file_and_bad_ones_change_nothing(qtbot, session, window, tmp_path):
    before = session.workspace.ontology.settings
    export(session, window)
    (dialog,) = showing(window, SettingsDialog)
    for field, bad, good, cause in (
        (dialog.base_iri, "not an address", "https://example.org/mine/", "base IRI"),
        (dialog.prefix, "9 lives", "MINE", "prefix"),
        (dialog.orcid, "1234", "https://orcid.org/0000-0002-1825-0097", "ORCID"),
        (dialog.target, "project.kpdesk", "release", "kpdesk project"),
    ):
        field.setText(bad)
        qtbot.keyClick(field, Qt.Key.Key_Return)
        assert cause in dialog.problem.text()
        field.setText(good)
    assert (session.workspace.ontology.settings, session.workspace.preferences.orcid) == (before, "")
    dialog.licence.setCurrentIndex(2)
    qtbot.keyClick(dialog.title, Qt.Key.Key_Return)
    report_of(qtbot, session, window)
    written = (tmp_path / "release.owl").read_text()
    for expected in ("mine/MINE_0000001", "orcid.org/0000-0002-1825-0097", "publicdomain/zero"):
        assert expected in written
    assert session.workspace.releases.target == tmp_path / "release.owl"


def test_the_report_has_errors_first_folds_like_warnings_and_jumps(qtbot, session, window, exported):
    report = ReportDialog(session, window, session.workspace.export_owl(exported))
    errors, warnings = map(report.lines.topLevelItem, range(report.lines.topLevelItemCount()))
    assert (errors.text(0), texts(warnings)) == (
        "1 error",
        ["“alert” has no definition. And 2 more like it."],
    )
    with qtbot.waitSignal(session.go_to) as signal:
        report.lines.itemClicked.emit(warnings.child(0).child(1), 0)
    assert signal.args == [{"view": "ontology", "concept": 2}]
    report.lines.itemClicked.emit(errors.child(0), 0)
    assert showing(window, SettingsDialog)


def test_an_edited_file_is_replaced_only_when_the_curator_says_so(qtbot, session, window, exported):
    exported.write_text("edited")
    export(session, window)
    click(*showing(window, QMessageBox), "Cancel")
    qtbot.waitUntil(lambda: not session.tasks, timeout=60_000)
    assert exported.read_text() == "edited"
    export(session, window)
    (box,) = showing(window, QMessageBox)
    box.defaultButton().click()
    (chooser,) = showing(window, QFileDialog)
    chooser.reject()
    export(session, window)
    click(*showing(window, QMessageBox), "Replace it")
    report_of(qtbot, session, window)
    assert len(classes_in(exported)) == 3


def test_changing_iris_after_an_export_is_confirmed(qtbot, session, window, exported):
    dialog = SettingsDialog(session, window)
    dialog.open()
    dialog.prefix.setText("NEW")
    for answer, prefix in (("Cancel", "CDSS"), ("Change the IRIs", "NEW")):
        qtbot.keyClick(dialog.prefix, Qt.Key.Key_Return)
        click(*showing(window, QMessageBox), answer)
        assert session.workspace.ontology.settings.prefix == prefix


@pytest.mark.parametrize(
    ("kind", "name", "holds"), [("ttl", "project.ttl", "@prefix"), ("csv", "project-terms.csv", "term,")]
)
def test_other_kinds_ask_where_and_leave_the_one_click_target(
    qtbot, session, window, exported, kind, name, holds
):
    export(session, window, kind)
    (chooser,) = showing(window, QFileDialog)
    chooser.accept()
    qtbot.waitUntil(lambda: not session.tasks, timeout=60_000)
    assert holds in exported.with_name(name).read_text(encoding="utf-8")
    assert session.workspace.releases.target == exported
