import json
import os
import signal
from pathlib import Path

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QAbstractButton, QAbstractSpinBox, QComboBox, QLabel, QWidget

from kpdesk import improving, models
from kpdesk.decisions import Verdict
from kpdesk.improving import pace
from kpdesk.ui.models_view import ModelsView
from kpdesk.ui.wizard import open_wizard
from tests.ml.corpus import PLACES, invent

PATIENCE = 180_000  # ms


@pytest.fixture
def parent(qtbot):
    qtbot.addWidget(widget := QWidget())
    return widget


def counted(qtbot, wizard):
    qtbot.waitUntil(lambda: wizard.data.survey is not None, timeout=PATIENCE)
    return wizard


def settle(qtbot, session):
    qtbot.waitUntil(lambda: not session.tasks and not session.is_catching_up, timeout=PATIENCE)


def texts(widget):
    return "\n".join(label.text() for label in widget.findChildren(QLabel) if label.isVisible())


def write_labels(path, examples):
    lines = (
        dict(zip(("title", "abstract"), e.text.split("\n"), strict=True), spans=e.spans) for e in examples
    )
    path.write_text("\n".join(map(json.dumps, lines)))
    return path


@pytest.fixture
def ready(qtbot, session, parent, tmp_path):
    """On the Method page, with twelve invented records."""
    wizard = open_wizard(session, parent)
    wizard.data.add([write_labels(tmp_path / "places.jsonl", invent(12, label=PLACES))])
    counted(qtbot, wizard).next.click()
    return wizard


def test_from_reviewing_through_fine_tuning_to_a_switch_and_back(qtbot, session, parent, tmp_path):
    workspace, examples = session.workspace, invent(40, label=PLACES)
    first = workspace.review.count() + 1
    workspace.import_file(write_labels(tmp_path / "more.jsonl", examples))
    by_text = {example.text: example for example in examples}
    *reviewed, unread = range(first, workspace.review.count() + 1)
    for id in reviewed:  # This curator wants places, and nothing that the model suggests.
        page = workspace.review.page(id)
        if page.standing:
            workspace.review.decide(id, page.standing, Verdict.REJECT)
        if wanted := by_text[page.record.text].spans:
            workspace.review.decide(id, wanted, Verdict.KEEP)
        workspace.review.finish(id)
    decisions = [workspace.review.decisions(id) for id in reviewed]
    before = workspace.review.page(unread).standing
    places = list(by_text[workspace.review.record(unread).text].spans)
    assert places and before != places

    wizard = counted(qtbot, open_wizard(session, parent))
    assert f"{len(reviewed)} finished records" in texts(wizard)
    wizard.next.click()
    wizard.method.name.setText("<b>Places</b>")
    wizard.start.click()
    wizard.leave.click()
    workspace.review.decide(1, workspace.review.page(1).standing[:1], Verdict.ACCEPT)  # Reviewing goes on.
    qtbot.waitUntil(lambda: wizard.task is None, timeout=PATIENCE)

    assert wizard.isVisible() and "The new model is better" in texts(wizard)
    assert wizard.use.property("role") == "primary" and len(wizard.training.curve.scores) > 2
    assert any(place in wizard.result_page.phrases["gained"].text() for place in PLACES)
    assert workspace.highlighting.model_id is None
    wizard.use.click()
    settle(qtbot, session)
    assert workspace.review.page(unread).standing == places

    qtbot.addWidget(view := ModelsView(session))
    view.show()
    assert (
        view.name.text() == "<b>Places</b>" and view.facts["Started from"].text() == models.look_up(None).name
    )
    assert "trial copy" in view.facts["Scores"].text()
    view.roll_back.click()
    settle(qtbot, session)
    assert workspace.review.page(unread).standing == before
    assert [workspace.review.decisions(id) for id in reviewed] == decisions
    assert not session.refusals


def test_too_few_records_lead_to_cross_validation_and_discarding_leaves_nothing(qtbot, session, ready):
    ready.method.choose_recipe("crf")
    ready.start.click()
    qtbot.waitUntil(lambda: ready.task is None, timeout=PATIENCE)
    assert "Too few records" in texts(ready) and ready.use.text() == "Use it anyway"
    ready.result_page.cross_validate.click()
    qtbot.waitUntil(lambda: ready.task is None, timeout=PATIENCE)
    assert ready.outcome.comparison.records == 12 and not ready.result_page.cross_validate.isVisible()
    assert len(models.library()) == 2
    ready.discard.click()
    assert len(models.library()) == 1 and session.workspace.highlighting.model_id is None


@pytest.mark.parametrize("ending", ["cancel", "kill"])
def test_interrupted_training_changes_nothing_and_leaves_no_process(qtbot, session, ready, ending):
    step = session.workspace.upcoming()
    ready.start.click()
    job = (task := ready.task).job
    qtbot.waitSignal(task.progressed, timeout=PATIENCE).wait()
    if ending == "kill":
        os.kill(job.pid, signal.SIGTERM)
    else:
        ready.cancel.click()
    qtbot.waitUntil(lambda: not job.is_alive and ready.task is None, timeout=PATIENCE)
    assert ready.page is ready.method and ("stopped unexpectedly" in ready.message.text()) == (
        ending == "kill"
    )
    assert len(models.library()) == 1 and session.workspace.upcoming() == step


def test_closing_the_project_ends_the_training(qtbot, window, sample):
    sample.review.finish(1)
    window.open_project(sample.path)
    wizard = counted(qtbot, open_wizard(window.desk.session, window))
    wizard.next.click()
    wizard.start.click()
    job = wizard.task.job
    window.close()
    assert not job.is_alive and len(models.library()) == 1


def test_methods_are_compared_on_the_curators_labels(qtbot, ready):
    ready.method.compare.click()
    for name, item in ready.recipes.items.items():
        item.setCheckState(0, Qt.CheckState.Checked if name == "crf" else Qt.CheckState.Unchecked)
    ready.compare.click()
    qtbot.waitUntil(lambda: ready.recipes.task is None, timeout=PATIENCE)
    assert ready.recipes.items["crf"].text(3).endswith("%") and not ready.message.text()
    ready.pick.click()
    assert (ready.method.plan().method.recipe.name, ready.method.plan().method.teacher) == ("crf", "")


def test_the_data_page_says_what_is_missing_unmatched_or_unreadable(qtbot, session, parent, tmp_path):
    wizard = counted(qtbot, open_wizard(session, parent))
    assert open_wizard(session, parent) is wizard and not wizard.isModal()
    assert "Ctrl+Enter" in texts(wizard) and not wizard.next.isEnabled()

    good, bad = tmp_path / "good.jsonl", tmp_path / "bad.txt"
    good.write_text(
        2 * (json.dumps({"title": "Alerts", "abstract": "Hi.", "keyphrases": ["alerts", "<i>x"]}) + "\n")
    )
    bad.write_text("Not labels")
    wizard.data.add([good, bad])
    qtbot.waitUntil(lambda: bad.name in texts(wizard), timeout=PATIENCE)
    shown = texts(wizard)
    assert (
        "1 label, such as “<i>x”" in shown
        and "1 repeated record" in shown
        and "not a file of labels" in shown
    )
    assert not wizard.next.isEnabled()
    wizard.data.remove(bad)
    assert counted(qtbot, wizard).next.isEnabled()

    session.workspace.review.finish(1)
    qtbot.waitUntil(lambda: "2 labelled records" in texts(wizard), timeout=PATIENCE)
    assert all(label.textFormat() == Qt.TextFormat.PlainText for label in wizard.findChildren(QLabel))
    for kind in (QAbstractButton, QAbstractSpinBox, QComboBox):
        assert all(control.accessibleName() for control in wizard.findChildren(kind))


def test_the_estimate_follows_the_work_and_learns_this_computers_pace(ready):
    survey, plan = ready.data.survey, ready.method.plan()
    ready.method.cross_validate.setChecked(True)
    usual = pace.seconds(plan, survey)
    assert pace.seconds(ready.method.plan(), survey) > usual
    pace.note(plan, survey, 3 * usual)
    assert usual < pace.seconds(plan, survey) <= 3 * usual


def test_without_the_extra_the_wizard_names_the_one_command(session, parent, monkeypatch):
    monkeypatch.setattr(improving, "find_spec", lambda name: name != "torch")
    wizard = open_wizard(session, parent)
    assert wizard.page.command.text() == "python3 installer/bootstrap.py run" and "(torch)" in texts(wizard)
    assert (Path(__file__).parents[2] / wizard.page.command.text().split()[1]).is_file()
    assert not wizard.start.isVisible() and not wizard.next.isVisible()
