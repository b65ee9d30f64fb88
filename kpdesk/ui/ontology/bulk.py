"""One reviewed step that gives many concepts a parent."""

import time
from collections.abc import Iterator

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QDialog, QTreeWidget, QTreeWidgetItem, QWidget

from kpdesk.concepts import Concept, ConceptId, NewConcept
from kpdesk.proposals.parents import Proposal
from kpdesk.ui.ontology.advice import Surveyor, parent_name
from kpdesk.ui.session import Session
from kpdesk.ui.widgets import STRETCH, button, column, label, row, styled, tooltip
from kpdesk.wording import counted

_SLICE = 0.015  # seconds of work between two chances for a key press
_TICKED, _UNTICKED = Qt.CheckState.Checked, Qt.CheckState.Unchecked


class BulkDialog(QDialog):
    def __init__(self, parent: QWidget, session: Session, surveyor: Surveyor) -> None:
        super().__init__(parent)
        self.setWindowTitle("Propose parents for all")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.resize(980, 580)
        self._session, self._surveyor = session, surveyor
        self._waiting: Iterator[tuple[Concept, Proposal | None]] | None = None
        self._links: list[tuple[ConceptId, ConceptId | NewConcept]] = []
        self._ticked: set[int] = set()

        self.table = styled(QTreeWidget(), name="Proposed parents")
        self.table.setHeaderLabels(["Concept", "Goes under", "Why"])
        self.table.setRootIsDecorated(False)
        self.table.setUniformRowHeights(True)
        self.table.setAllColumnsShowFocus(True)
        self.table.setColumnWidth(0, 280)
        self.table.setColumnWidth(1, 230)
        self.table.itemChanged.connect(self._on_ticked)
        self.advice = label("Looking through the abstracts…", "muted", wrap=True)
        self.apply = button("Apply", self._apply, "primary")
        self.apply.setEnabled(False)
        self.apply.setDefault(True)
        ticks = (
            button("Tick all", lambda: self._tick(_TICKED), "link"),
            button("Tick none", lambda: self._tick(_UNTICKED), "link"),
        )
        buttons = row(*ticks, STRETCH, button("Cancel", self.reject), self.apply)
        self.setLayout(
            column(label("Proposed parents", "heading"), self.advice, self.table, buttons, margins=18)
        )
        self._timer = QTimer(self, interval=20)
        self._timer.timeout.connect(self._list_more)
        self.finished.connect(self._timer.stop)
        self._timer.start()

    @property
    def is_complete(self) -> bool:
        return not self._timer.isActive()

    def _list_more(self) -> None:
        if self._waiting is None:
            self._surveyor.start()
            if self._surveyor.is_busy:
                return
            self._waiting = self._surveyor.proposer.for_all()
            self._timer.setInterval(0)
        until = time.perf_counter() + _SLICE
        for concept, proposal in self._waiting:
            if proposal:
                self._add(concept, proposal)
            if time.perf_counter() > until:
                return
        self._timer.stop()
        self.advice.setText(
            "The likelier ones are ticked. Space ticks or unticks a row. One undo takes them all back."
            if self._links
            else "There is nothing to propose. Drag a concept onto its parent, or press P to choose one."
        )
        if not self.table.currentItem():
            self.table.setCurrentIndex(self.table.model().index(0, 0))
        self._count()

    def _add(self, concept: Concept, proposal: Proposal) -> None:
        item = QTreeWidgetItem([concept.label, parent_name(proposal), proposal.reason])
        item.setCheckState(0, _TICKED if proposal.is_strong else _UNTICKED)
        item.setData(0, Qt.ItemDataRole.UserRole, len(self._links))
        item.setToolTip(2, tooltip(proposal.reason))
        if proposal.is_strong:
            self._ticked.add(len(self._links))
        self._links.append((concept.id, proposal.parent))
        self.table.addTopLevelItem(item)

    def _on_ticked(self, item: QTreeWidgetItem) -> None:
        change = self._ticked.add if item.checkState(0) == _TICKED else self._ticked.discard
        change(item.data(0, Qt.ItemDataRole.UserRole))
        self._count()

    def _tick(self, state: Qt.CheckState) -> None:
        for item in filter(None, map(self.table.topLevelItem, range(len(self._links)))):
            item.setCheckState(0, state)

    def _count(self) -> None:
        self.apply.setText(f"Apply {len(self._ticked):,}" if self._ticked else "Apply")
        self.apply.setEnabled(bool(self._ticked) and self.is_complete)

    def _apply(self) -> None:
        links, left_out = [self._links[place] for place in sorted(self._ticked)], list[int]()
        if self._session.act(lambda: left_out.append(self._session.workspace.ontology.add_parents(links))):
            if left_out[0]:
                self._session.said.emit(
                    f"Left out {counted(left_out[0], 'parent')} that would have made a circle"
                )
            self.accept()
