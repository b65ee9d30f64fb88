import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt
from PySide6.QtGui import QDropEvent
from PySide6.QtWidgets import QAbstractButton, QApplication, QComboBox, QLabel, QLineEdit, QPlainTextEdit

from kpdesk.concepts import Synonym
from kpdesk.errors import UserError
from kpdesk.ui.ontology import OntologyView
from kpdesk.ui.ontology.advice import Surveyor
from kpdesk.ui.ontology.bulk import BulkDialog
from kpdesk.ui.ontology.commands import LabelDialog
from kpdesk.ui.ontology.outline import Section
from kpdesk.ui.picker import ConceptPicker
from kpdesk.ui.session import Session
from kpdesk.workspace import Workspace
from kpdesk_owl.values import Scope
from tests.ontology.files import EX, clinic

Key, SHIFT = Qt.Key, Qt.KeyboardModifier.ShiftModifier
ALERT, DOSE_ALERT, ORDER, REMINDER = 1, 2, 3, 4


def shown(qtbot, session):
    view = OntologyView(session)
    qtbot.addWidget(view)
    view.resize(1300, 640)
    with qtbot.waitActive(view):
        view.show()
        view.activateWindow()
    view.setFocus()
    return view


@pytest.fixture
def bare(qtbot, empty, monkeypatch):
    """A session without records or backups, so that it starts no process of its own accord."""
    monkeypatch.setattr(empty, "needs_backup", lambda: False)
    session = Session(empty)
    session.refusals = []
    session.failed.connect(session.refusals.append)
    yield session
    session.close()


@pytest.fixture
def ontology(bare, tmp_path):
    ontology = bare.workspace.ontology
    ontology.attach(clinic(tmp_path))
    for label in ("alert", "dose alert", "order", "reminder"):
        ontology.add(label)
    return ontology


@pytest.fixture
def unsurveyed(monkeypatch):
    """Spares a process to the tests that need no survey of the literature."""
    monkeypatch.setattr(Surveyor, "start", lambda _: None)


@pytest.fixture
def view(qtbot, bare, ontology, unsurveyed):
    return shown(qtbot, bare)


@pytest.fixture
def press(qtbot):
    def press(*keys, modifier=Qt.KeyboardModifier.NoModifier):
        """Text is typed, wherever the focus is."""
        for key in keys:
            for one in key if isinstance(key, str) else [key]:
                qtbot.keyClick(QApplication.focusWidget(), one, modifier)

    return press


@pytest.fixture
def answer(qtbot):
    def answer(view, kind, text):
        (dialog,) = [child for child in view.findChildren(kind) if child.isVisible()]
        field = dialog.findChild(QLineEdit)
        field.setText(text)
        qtbot.keyClick(field, Key.Key_Return)
        if not dialog.isVisible():
            view.activateWindow()
            qtbot.waitUntil(view.isActiveWindow)
        return dialog

    return answer


def outline(view, section=Section.OWN):
    def below(row):
        return {child.text(0): below(child) for child in map(row.child, range(row.childCount()))}

    return below(view.tree.sections[section])


def drop(view, dragged, onto, modifier=Qt.KeyboardModifier.NoModifier):
    view.tree.select([onto])
    where = QPointF(view.tree.visualItemRect(view.tree.currentItem()).center())
    view.tree.select(dragged)
    data = QMimeData()
    view.tree.dropEvent(
        QDropEvent(where, Qt.DropAction.CopyAction, data, Qt.MouseButton.LeftButton, modifier)
    )


def test_an_empty_view_says_what_to_do_and_takes_a_first_concept(qtbot, bare, unsurveyed, press, answer):
    view = shown(qtbot, bare)
    assert "No concepts yet" in [part.text() for part in view.pages.currentWidget().findChildren(QLabel)]
    press("a")
    answer(view, LabelDialog, "alert")
    press("c")
    assert "already" in answer(view, LabelDialog, "Alert").problem.text()
    answer(view, LabelDialog, "dose alert")
    assert outline(view) == {"alert": {"dose alert": {}}}
    assert view.form.label.widget.text() == "dose alert"


def test_concepts_stand_under_each_parent_and_attached_classes_are_read_only(view, ontology, press):
    ontology.set_parents({DOSE_ALERT: [ALERT, ORDER], ALERT: [EX + "Message"]})
    assert outline(view) == {
        "message": {"alert": {"dose alert": {}}},
        "order": {"dose alert": {}},
        "reminder": {},
    }
    assert view.tree.selected() == [ALERT]
    press("b")
    assert outline(view, Section.ATTACHED) == {"clinic thing": {}}
    assert view.form.label.widget.isReadOnly()
    press(Key.Key_Delete, "s", "gadget", Key.Key_Return)
    assert ontology.synonyms(EX + "Thing") == (Synonym("gadget"),)
    assert ontology.count() == 4


def test_dragging_moves_and_with_ctrl_adds_but_never_makes_a_circle(view, ontology, bare):
    drop(view, [DOSE_ALERT, REMINDER], ORDER)
    drop(view, [DOSE_ALERT], ALERT)
    drop(view, [REMINDER], ALERT, Qt.KeyboardModifier.ControlModifier)
    assert (ontology.get(DOSE_ALERT).parents, ontology.get(REMINDER).parents) == ((ALERT,), (ORDER, ALERT))
    drop(view, [ALERT], DOSE_ALERT)
    assert "circle" in bare.refusals[0].message
    assert ontology.get(ALERT).parents == ()


def test_search_finds_labels_synonyms_and_ids_and_leaves_the_match_selected(view, ontology, press):
    view.focus_search()
    press("alert")
    assert list(outline(view, Section.MATCHES)) == ["alert", "dose alert"]
    view.search.setText("cdss:0000003")
    assert view.tree.selected() == [ORDER]
    view.search.setText("notice")
    press(Key.Key_Escape)
    assert (view.search.text(), view.tree.selected()) == ("", [EX + "Message"])
    assert ontology.count() == 4  # The letters were typed, not obeyed.


@pytest.mark.parametrize("leave", ["enter", "tab", "select", "commit", "hide"])
def test_typed_text_is_stored_however_the_field_is_left(view, ontology, press, leave):
    press("d", "A prompt.")
    {
        "enter": lambda: press(Key.Key_Return),
        "tab": lambda: press(Key.Key_Tab),
        "select": lambda: view.tree.setCurrentItem(view.tree.itemBelow(view.tree.currentItem())),
        "commit": view.commit_edits,
        "hide": view.hide,
    }[leave]()
    assert [concept.definition for concept in ontology.own()] == ["A prompt.", "", "", ""]


@pytest.mark.parametrize("change", ["rename", "retire"])
def test_a_change_from_elsewhere_does_not_wipe_what_is_being_typed(view, ontology, bare, press, change):
    press("d", "A prompt")
    with Workspace.open(bare.workspace.path) as other:
        other.ontology.rename(ALERT, "warning") if change == "rename" else other.ontology.retire([ALERT])
    bare.workspace.refresh()
    if change == "rename":
        assert view.form.label.widget.text() == "warning"
        press(Key.Key_Return)
    assert [concept.definition for concept in ontology.own()] == ["A prompt", "", "", ""]


def test_text_that_could_not_be_stored_is_there_at_the_next_visit(view, ontology, press, monkeypatch):
    def fail(*_, **__):
        raise UserError("The disk is full.")

    press("d", "A prompt.")
    with monkeypatch.context() as patch:
        patch.setattr(ontology, "describe", fail)
        view.show_concept(ORDER)
    view.show_concept(ALERT)
    view.commit_edits()
    assert ontology.get(ALERT).definition == "A prompt."


def test_a_repeated_definition_is_kept_and_pointed_out(view, ontology, press):
    ontology.describe(ORDER, definition="A prompt.")
    press("d", "a prompt.", Key.Key_Return)
    assert ontology.get(ALERT).definition == "a prompt."
    assert "“order” has the same definition" in view.form.warning.text()


def test_a_refused_label_is_reported_once_and_can_be_given_up(view, ontology, bare, press):
    press(Key.Key_F2, "order", Key.Key_Return)
    view.commit_edits()
    assert (len(bare.refusals), view.form.label.widget.text()) == (1, "order")
    press(Key.Key_Escape)
    assert view.form.label.widget.text() == "alert"
    press(Key.Key_F2, "warning", Key.Key_Return)
    assert list(outline(view)) == ["dose alert", "order", "reminder", "warning"]
    assert view.tree.selected() == [ALERT]


def test_synonyms_are_added_typed_respelt_and_removed(view, ontology, press):
    press("s", "warnng", Key.Key_Return, "ALR", Key.Key_Return)
    first = view.form.synonyms.rows[0]
    first.text.widget.setText("warning")
    first.text.commit()
    first.scope.setFocus()
    press(Key.Key_Down)
    assert ontology.synonyms(ALERT) == (Synonym("warning", Scope.BROAD), Synonym("ALR", abbreviation=True))
    first.remove.click()
    assert [row.text.widget.text() for row in view.form.synonyms.rows if row.isVisible()] == ["ALR"]


def test_merge_retire_and_restore_by_key(view, ontology, press, answer):
    view.show_concept(REMINDER)
    press("m")
    answer(view, ConceptPicker, "alert")
    assert (ontology.get(REMINDER).replaced_by, view.tree.selected()) == (ALERT, [ALERT])
    press(Key.Key_Down, Key.Key_Delete)
    assert (ontology.get(DOSE_ALERT).retired, view.tree.selected()) == (True, [ORDER])
    press(Key.Key_Delete, modifier=SHIFT)
    answer(view, ConceptPicker, "message")
    assert ontology.get(ORDER).replaced_by == EX + "Message"
    view.show_place({"view": "ontology", "concept": DOSE_ALERT})
    assert list(outline(view, Section.RETIRED)) == ["dose alert", "order", "reminder"]
    press("u")
    assert (list(outline(view)), view.tree.selected()) == (["alert", "dose alert"], [DOSE_ALERT])


def test_a_concept_undone_after_an_export_shows_as_retired(view, bare, tmp_path):
    bare.workspace.export_owl(tmp_path / "out.owl")
    bare.workspace.undo()
    view.show_concept(REMINDER)
    assert list(outline(view, Section.RETIRED)) == ["reminder"]
    assert "undone" in view.form.remark.text()


def test_a_proposal_takes_one_key(view, ontology, press):
    press("n")
    assert [proposal.label for proposal in view.advice.proposals] == ["alert"]
    assert ontology.get(DOSE_ALERT).parents == ()
    press("1")
    assert (ontology.get(DOSE_ALERT).parents, view.tree.selected()) == ((ALERT,), [DOSE_ALERT])


def test_the_bulk_step_applies_what_is_ticked_as_one_undo(qtbot, bare, ontology, press):
    for label in ("lab order", "drug order", "exit notice"):
        ontology.add(label)
    view, before = shown(qtbot, bare), ontology.own()
    press("a", modifier=SHIFT)
    dialog = view.findChild(BulkDialog)
    qtbot.waitUntil(lambda: dialog.is_complete, timeout=60_000)
    assert ontology.own() == before
    qtbot.keyClick(dialog.table, Key.Key_Space)
    qtbot.keyClick(dialog.table, Key.Key_Return)
    assert outline(view) == {
        "alert": {},
        "dose alert": {},
        "message": {"exit notice": {}},
        "order": {"drug order": {}, "lab order": {}},
        "reminder": {},
    }
    bare.workspace.undo()
    assert ontology.own() == before


def test_near_duplicates_merge_with_one_key_or_are_dismissed(qtbot, bare, ontology, press):
    first, second = ontology.add("quality of care"), ontology.add("care quality")
    view = shown(qtbot, bare)
    view.show_concept(second)
    qtbot.waitUntil(lambda: bool(view.advice.duplicates), timeout=60_000)
    press("m", modifier=SHIFT)
    assert ontology.get(second).replaced_by == first
    bare.workspace.undo()
    next(
        b for b in view.findChildren(QAbstractButton) if b.text() == "Not the same" and b.isVisible()
    ).click()
    view.show_concept(second)
    assert view.advice.duplicates == []


def test_a_change_keeps_selection_folding_and_scroll(qtbot, bare, ontology, unsurveyed):
    ids = bare.workspace.terms.accept_phrases([f"thing {n:03}" for n in range(120)])
    ontology.set_parents({DOSE_ALERT: [ALERT]})
    view = shown(qtbot, bare)
    alert = view.tree.sections[Section.OWN].child(0)
    alert.setExpanded(False)
    view.tree.select(ids[60:62])
    view.tree.verticalScrollBar().setValue(50)
    ontology.rename(ids[110], "thing 999")
    ontology.attach(bare.workspace.path.with_name("clinic.ttl"))
    ontology.detach()
    assert (view.tree.selected(), view.tree.verticalScrollBar().value()) == (ids[60:62], 50)
    assert not alert.isExpanded()


def test_a_circle_from_a_refreshed_file_hides_no_concept(view, ontology, bare, tmp_path):
    ontology.set_parents({ALERT: [EX + "Message"]})
    bare.workspace.export_owl(tmp_path / "out.owl")
    ontology.attach(clinic(tmp_path, f":Message rdfs:subClassOf <{ontology.settings.iri(ALERT)}> ."))
    assert outline(view)["alert"] == {"message": {"alert": {}}}


def test_attaching_runs_in_the_background_and_names_imports(qtbot, bare, tmp_path):
    view = shown(qtbot, bare)
    view.attach_file(clinic(tmp_path))
    qtbot.waitUntil(lambda: "upper.owl" in view.attachment.imports.text(), timeout=60_000)
    assert not view.tree.sections[Section.ATTACHED].isHidden()
    view.attachment.detach()
    assert view.tree.sections[Section.ATTACHED].isHidden()


def test_evidence_jumps_to_its_mention_and_can_be_the_example(qtbot, session, unsurveyed):
    concept = session.workspace.accept_term("clinical decision support system")
    view = shown(qtbot, session)
    qtbot.waitUntil(lambda: bool(view.evidence.cards.rows))
    jump, use = view.evidence.cards.rows[0].findChildren(QAbstractButton)
    with qtbot.waitSignal(session.go_to) as signal:
        jump.click()
    (place,) = signal.args
    mention = dict(session.workspace.ontology.texts())[place["record"]][slice(*place["span"])]
    assert session.workspace.terms.key_for(mention) == "clinical decision support system"
    use.click()
    assert mention in session.workspace.ontology.get(concept).example


def test_controls_have_names_text_stays_plain_and_it_fits_a_small_screen(view, ontology):
    marked = "<b>R&D</b> " + "very " * 50 + "long"
    ontology.set_parents({ALERT: [ontology.add(marked)]})
    ontology.set_synonyms(ALERT, [Synonym("warning")])
    for kind in (QAbstractButton, QLineEdit, QPlainTextEdit, QComboBox):
        assert all(control.accessibleName() for control in view.findChildren(kind))
    assert view.form.parents.findChild(QAbstractButton).text() == marked.replace("&", "&&")
    assert view.minimumSizeHint().width() < 1280
    assert view.minimumSizeHint().height() < 560
