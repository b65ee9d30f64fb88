import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication

from tests.projects import fill

ABSTRACTS = ["Order sets cut alert fatigue.", "An order set was developed.", "We develop order sets."]


@pytest.fixture
def terms(window, empty):
    fill(empty, ABSTRACTS, ["order sets", "order set", "alert fatigue", "developed", "develop"])
    window.open_project(empty.path)
    view = window.desk.show_view("terms")
    QApplication.processEvents()
    return view


def cells(terms, column=0):
    return [terms.model.index(row, column).data() for row in range(terms.model.rowCount())]


def test_one_key_decides_and_review_shows_it(window, terms, press):
    assert cells(terms) == ["order set", "alert fatigue", "develop"]
    press("A", "D", "Shift+X")
    assert cells(terms, 4) == ["✓ accepted", "deferred", "× never suggest"]
    press("B", "Ctrl+1")
    assert window.desk.current.page.highlights[0].state == "known"
    press("Ctrl+2")
    assert cells(terms) == ["develop"]


def test_a_decision_in_review_shows_in_terms(terms, press):
    press("Ctrl+1", "A", "Ctrl+2")
    assert cells(terms) == ["alert fatigue", "develop"]
    press("Ctrl+Z", "Ctrl+2")
    assert len(cells(terms)) == 3


def test_many_rows_are_one_step_and_undo_shows_them(terms, press):
    press("Ctrl+A")
    assert terms.keys["accept"].text() == "Accept 3"
    press("A", "Ctrl+1", "Ctrl+Z")
    assert terms.isVisible() and cells(terms, 4) == ["new"] * 3


def test_a_sentence_leads_to_its_abstract(window, terms, press):
    press("Down", "Return")
    review = window.desk.current
    assert review.page.record.text[slice(*review.current)] == "alert fatigue"


def test_join_and_split(terms, press):
    press("Shift+Down", "J")
    assert cells(terms) == ["order set", "develop"]
    press("Down")
    terms.detail.offer_split()
    next(entry for entry in terms.detail.split_menu.actions() if "developed" in entry.text()).trigger()
    terms.detail.split_menu.close()
    assert sorted(cells(terms)) == ["develop", "developed", "order set"]


def test_sorting_and_filtering(qtbot, terms):
    terms.table.horizontalHeader().setSortIndicator(0, Qt.SortOrder.AscendingOrder)
    assert cells(terms) == ["alert fatigue", "develop", "order set"]
    terms.multi_word.click()
    assert cells(terms) == ["alert fatigue", "order set"]
    qtbot.keyClicks(terms.search, "sets")
    qtbot.waitUntil(lambda: cells(terms) == ["order set"])
