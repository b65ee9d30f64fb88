import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QApplication

from kpdesk.ui.picker import ConceptPicker
from tests.projects import fill, shown, span_of

TEXT = "The 𝛼 😀 test used order sets, and alert fatigue fell. Dosing errors and reminders remain."
LEFT = Qt.MouseButton.LeftButton


@pytest.fixture
def review(window, empty):
    fill(empty, [TEXT, "Reminders help."], ["used", "order sets", "alert fatigue", "reminders"])
    empty.remember("record list", ["", "All records", "As imported"])
    window.open_project(empty.path)
    QApplication.processEvents()
    return window.desk.current


def current(review):
    return review.current and review.page.record.text[slice(*review.current)]


def box_of(review, phrase):
    return next(review.reader.text.boxes(span_of(review.workspace, 1, phrase))).toRect()


def test_keys_pass_over_everyday_words_and_decisions_move_on(review, press):
    assert current(review) == "order sets"
    press("Ctrl+Left")
    assert current(review) == "used"
    press("Right", "A", "Space", "Shift+X")
    assert shown(review.workspace, 1) == [
        ("used", "suggested"),
        ("order sets", "accepted"),
        ("alert fatigue", "suggested"),
    ]
    assert review.keys["finish"].text() == "Finish, keeping 3 highlights"
    press("Space")
    assert (review.page.id, review.page.highlights) == (2, ())


def test_a_selection_after_astral_characters_is_not_shifted(qtbot, review, press):
    box, viewport = box_of(review, "test used"), review.reader.text.viewport()
    start, end = (QPoint(x, box.center().y()) for x in (box.left() + 3, box.right() - 3))
    qtbot.mousePress(viewport, LEFT, pos=start)
    qtbot.mouseMove(viewport, end)
    qtbot.mouseRelease(viewport, LEFT, pos=end)
    press("K")
    assert [decision.phrase for decision in review.workspace.review.decisions(1)] == ["test used"]


def test_highlights_after_astral_characters_are_not_shifted(qtbot, review):
    text = review.reader.text
    start, end = map(text.to_qt, span_of(review.workspace, 1, "alert fatigue"))
    found = text.document().find("alert fatigue")
    assert (found.selectionStart(), found.selectionEnd()) == (start, end)
    qtbot.mouseClick(text.viewport(), LEFT, pos=box_of(review, "fatigue").center())
    assert current(review) == "alert fatigue"


def test_a_missed_phrase_is_added_by_keyboard(review, press):
    press("Right", "Shift+Right", "Shift+Right", "Alt+Right")
    assert review.workspace.review.decisions(1) == []
    press("A")
    assert [concept.label for concept in review.workspace.ontology.own()] == ["dosing error"]


def test_alt_arrows_fix_a_boundary(review, press):
    press("Right", "Alt+Right", "Alt+Shift+Right")
    assert current(review) == "fatigue fell"
    assert ("fatigue fell", "kept") in shown(review.workspace, 1)


def test_accept_all_shows_its_count_and_is_one_step(review, press):
    press("Ctrl+A")
    assert review.keys["accept"].text() == "Accept 3"
    press("A")
    assert review.workspace.ontology.count() == 3
    press("Ctrl+Z")
    assert review.workspace.ontology.count() == 0


def test_a_synonym_is_chosen_by_typing(qtbot, review, press):
    press("A", "S")
    picker = review.findChild(ConceptPicker)
    qtbot.keyClicks(picker.search, "set")
    qtbot.keyClick(picker.search, Qt.Key.Key_Return)
    assert [synonym.text for synonym in review.workspace.ontology.own()[0].synonyms] == ["alert fatigue"]


def test_letter_keys_are_inert_in_the_search_field(qtbot, review, press):
    step = review.workspace.upcoming()
    press("Ctrl+F", "A", "X", "K", "Space", "Return")
    assert review.workspace.upcoming() == step
    assert (review.records.ids, review.page) == ([], None)
    review.records.search.setText("help")
    qtbot.waitUntil(lambda: review.records.ids == [2])
    assert review.page.id == 2


def test_the_slider_hides_and_shows_suggestions(review, press):
    review.reader.slider.setValue(95)
    assert (review.page.highlights, review.current) == ((), None)
    press("[")
    assert current(review) == "order sets"


def test_a_finished_record_leaves_the_list_to_review(review, press):
    press("Ctrl+Return")
    review.records.filter.setCurrentText("To review")
    review.records.filter.activated.emit(1)
    assert review.records.ids == [2]


def test_undoing_the_only_import_leaves_an_empty_view(review, press):
    press("Ctrl+Z")
    assert review.page is None
    press("A", "Ctrl+Shift+Z")
    assert current(review) == "order sets"
