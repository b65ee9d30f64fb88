"""Filters and orders the term queue, and turns keys into decisions on its rows."""

from collections.abc import Callable
from functools import partial
from typing import Any

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QCheckBox, QHeaderView, QStackedWidget, QTableView

from kpdesk.concepts import ConceptId
from kpdesk.terms.queue import Query
from kpdesk.terms.values import Status, Term
from kpdesk.ui.picker import ConceptPicker
from kpdesk.ui.session import Session
from kpdesk.ui.terms.detail import TermDetail
from kpdesk.ui.terms.table import COLUMNS, TermTable
from kpdesk.ui.view import View
from kpdesk.ui.widgets import (
    STRETCH,
    EmptyState,
    action,
    choice,
    column,
    label,
    panel,
    row,
    search_field,
    splitter,
    styled,
)
from kpdesk.wording import counted, named
from kpdesk.workspace import Changes
from kpdesk_owl.values import Scope

_STATUSES = {
    "New": {Status.NEW},
    "Accepted": {Status.ACCEPTED, Status.SYNONYM},
    "Already in the ontology": {Status.IN_BASE},
    "Deferred": {Status.DEFERRED},
    "Never suggest": {Status.NEVER},
    "All terms": set(Status),
}
_CONFIDENCES = {"Any confidence": 0.0} | {f"Confidence ≥ {least}": least for least in (0.6, 0.7, 0.8, 0.9)}
_UNSORTED = -1


class TermsView(View):
    """A row that has just been decided stays until the next listing, so that a slip can be seen."""

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        terms = self.workspace.terms
        self._listed_from: object = None
        self.keys = {
            "accept": action(
                self, "Accept", partial(self._apply, terms.accept), "A", tip="Make it a concept."
            ),
            "synonym": action(self, "Synonym of…", self._pick_synonym, "S"),
            "defer": action(
                self, "Defer", partial(self._set_aside, Status.DEFERRED), "D", tip="Decide later."
            ),
            "never": action(self, "Never suggest", partial(self._set_aside, Status.NEVER), "Shift+X"),
            "join": action(self, "Join", self._join, "J", tip="Make the selected terms one term."),
            "back": action(
                self, "Bring back", partial(self._apply, terms.bring_back), "B", tip="Make it new again."
            ),
        }
        for made in self.keys.values():
            made.setAutoRepeat(False)

        self.search = search_field("Search terms")
        self.search.setFixedWidth(230)
        self.status = choice("Which terms to list", list(_STATUSES))
        self.confidence = choice("Least confidence", list(_CONFIDENCES))
        self.multi_word = styled(QCheckBox("Multi-word"), name="Only terms of several words")
        self._count = label(role="muted")
        self._typing = QTimer(self, interval=120, singleShot=True)
        self._typing.timeout.connect(self.reload)
        self.search.textChanged.connect(lambda: self._typing.start())
        for signal in (
            self.search.returnPressed,
            self.status.activated,
            self.confidence.activated,
            self.multi_word.clicked,
        ):
            signal.connect(self._on_choice)

        self.model = TermTable(self.workspace)
        self.table = self._make_table()
        self.detail = TermDetail(session, self.keys)
        self._empty = EmptyState()
        self._stack = QStackedWidget()
        self._stack.addWidget(self.table)
        self._stack.addWidget(self._empty)
        filters = row(
            self.search, self.status, self.confidence, 4, self.multi_word, STRETCH, self._count, margins=10
        )
        left = panel(column(panel(filters, "bar"), self._stack, gap=0))
        self.setLayout(column(splitter((left, 900), (self.detail, 440), grows=0)))
        self.setFocusProxy(self.table)
        action(self, "Back to the list", self.setFocus, "Esc")
        action(self.search, "To the list", self._on_choice, "Down")
        action(self.table, "Skip", lambda: self._select(self.table.currentIndex().row() + 1), "Space")
        action(self.table, "Open in Review", self.detail.jump, "Return", "Enter")
        session.tasks_changed.connect(self._explain_emptiness)

    def _make_table(self) -> QTableView:
        table = styled(QTableView(), "flat", "Terms")
        table.setModel(self.model)
        table.setShowGrid(False)
        table.setWordWrap(False)
        table.setTabKeyNavigation(False)
        table.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        table.verticalHeader().hide()
        table.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 13)
        header = table.horizontalHeader()
        header.setHighlightSections(False)
        header.setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        for section, (name, *_) in enumerate(COLUMNS[1:], 1):
            header.resizeSection(section, self.fontMetrics().horizontalAdvance(name) + 46)
        header.resizeSection(len(COLUMNS) - 1, 195)
        header.setSortIndicatorShown(True)
        header.setSortIndicatorClearable(True)  # A third click returns to the default order.
        header.setSortIndicator(_UNSORTED, Qt.SortOrder.DescendingOrder)
        header.sortIndicatorChanged.connect(self._on_choice)
        table.selectionModel().selectionChanged.connect(self._describe)
        table.doubleClicked.connect(lambda: self.detail.jump())
        return table

    def _query(self) -> Query:
        header = self.table.horizontalHeader()
        section = header.sortIndicatorSection()
        return Query(
            frozenset(_STATUSES[self.status.currentText()]),
            self.search.text(),
            self.multi_word.isChecked(),
            _CONFIDENCES[self.confidence.currentText()],
            "rank" if section == _UNSORTED else COLUMNS[section][1],
            section == _UNSORTED or header.sortIndicatorOrder() == Qt.SortOrder.DescendingOrder,
        )

    def follow(self, changes: Changes) -> None:
        if changes.everything or self._listed_from is not self.workspace.terms.grouping:
            self.reload(keep_place=True)
        elif changes.terms:
            self._is_stale = True  # So that it is listed anew when it is next shown.
            self.table.viewport().update()
            self._describe()

    def _on_choice(self) -> None:
        self.reload()
        self.setFocus()

    def reload(self, *, keep_place: bool = False) -> None:
        self._typing.stop()
        position = max(self.table.currentIndex().row(), 0) if keep_place else 0
        key = self.model.term(position).key if keep_place and self.model.rowCount() else None
        above = position - self.table.verticalScrollBar().value() if keep_place else 0
        queue = self.workspace.terms.queue(self._query())
        self._listed_from = self.workspace.terms.grouping
        self.model.show(queue)
        self._count.setText(counted(len(queue), "term"))
        self._stack.setCurrentIndex(not len(queue))
        self._explain_emptiness()
        found = None if key is None else queue.position_of(key)
        position = min(position, len(queue) - 1) if found is None else found
        self._select(position)
        self.table.scrollTo(
            self.model.index(max(0, position - above), 0), QTableView.ScrollHint.PositionAtTop
        )
        self._describe()

    def _explain_emptiness(self) -> None:
        if self.model.rowCount() or not self.isVisible():
            return
        if not self.workspace.review.count():
            self._empty.say("No terms yet", "Import abstracts, and their terms are gathered here.")
        elif self.session.is_catching_up and not self.workspace.terms.grouping.index.keys:
            self._empty.say(
                "Gathering terms…", "They appear when highlighting ends. You can review meanwhile."
            )
        else:
            self._empty.say("No term matches", "Try other words, loosen the filters, or list all terms.")

    def _select(self, position: int) -> None:
        if 0 <= position < self.model.rowCount():
            flags = self.table.selectionModel().SelectionFlag
            self.table.selectionModel().setCurrentIndex(
                self.model.index(position, 0), flags.ClearAndSelect | flags.Rows
            )

    def _rows(self) -> list[int]:
        selection = self.table.selectionModel().selection()
        ranges = map(selection.at, range(selection.count()))
        return sorted({position for part in ranges for position in range(part.top(), part.bottom() + 1)})

    def selected(self) -> list[Term]:
        return [self.model.term(position) for position in self._rows()]

    def _describe(self) -> None:
        rows = self._rows()
        first = [self.model.term(position) for position in rows[:200]]
        statuses = {self.workspace.terms.standing(term.key).status for term in first}
        if len(rows) > len(first):
            statuses = set(Status)
        is_open = any(status < Status.IN_BASE for status in statuses)
        self.detail.show_terms(first, len(rows))
        self.keys["accept"].setText(f"Accept {len(rows):,}" if len(rows) > 1 else "Accept")
        for name in ("accept", "defer", "never"):
            self.keys[name].setEnabled(is_open)
        self.keys["synonym"].setEnabled(bool(rows))
        self.keys["join"].setEnabled(len(rows) > 1)
        self.keys["back"].setEnabled(bool(statuses & {Status.DEFERRED, Status.NEVER}))

    def _apply(self, decide: Callable[[list[Term]], object]) -> None:
        rows = self._rows()
        if rows and self.session.act(partial(decide, self.selected())):
            self._select(rows[-1] + 1)

    def _set_aside(self, status: Status) -> None:
        terms = self.workspace.terms
        self._apply(
            lambda chosen: terms.set_aside(
                [t for t in chosen if terms.standing(t.key).status < Status.IN_BASE], status
            )
        )

    def _pick_synonym(self) -> None:
        terms = self.selected()

        def chosen(concept: ConceptId, scope: Scope) -> None:
            self._apply(lambda _: self.workspace.terms.make_synonyms(terms, concept, scope))

        prompt = f"{named([term.label for term in terms])}: synonym of"
        ConceptPicker(
            self, self.workspace.ontology, prompt, chosen, near=terms[0].label, with_scope=True
        ).open()

    def _join(self) -> None:
        terms = self.selected()
        if self.session.act(partial(self.workspace.terms.join, terms)):
            self.show_place({"term": self.workspace.terms.key_for(terms[0].label)})

    def show_place(self, place: dict[str, Any]) -> None:
        def select() -> bool:
            position = None if self.model.queue is None else self.model.queue.position_of(place["term"])
            self._select(-1 if position is None else position)
            return position is not None

        if "term" not in place or select():
            return
        self.reload(keep_place=True)
        if not select():  # The filters hide it.
            self.search.clear()
            self.multi_word.setChecked(False)
            self.confidence.setCurrentIndex(0)
            self.status.setCurrentText("All terms")
            self.reload()
            select()

    def focus_search(self) -> None:
        self.search.setFocus()
        self.search.selectAll()
