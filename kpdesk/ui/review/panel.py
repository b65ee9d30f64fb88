"""The phrase panel: the current phrase, what can be done with it, and the record's other phrases."""

from collections.abc import Mapping, Sequence

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QAction, QColor
from PySide6.QtWidgets import QGridLayout, QHeaderView, QTreeWidget, QTreeWidgetItem, QWidget

from kpdesk.decisions import Offsets
from kpdesk.highlights import Highlight, State
from kpdesk.ui import theme
from kpdesk.ui.review import marks
from kpdesk.ui.widgets import STRETCH, ActionButton, button, column, label, row, styled, tooltip


class PhrasePanel(QWidget):
    chosen = Signal()  # In the list.
    term_wanted = Signal()

    def __init__(self, actions: Mapping[str, QAction]) -> None:
        super().__init__()
        self.heading = label(role="heading", wrap=True)
        self.detail = label(role="muted", wrap=True)
        self.heading.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.detail.setAlignment(Qt.AlignmentFlag.AlignTop)
        self._term = button("", self.term_wanted.emit, "link", "Show this term and its sentences in Terms.")
        self._term.setAccessibleName("Show the term")
        # A fixed height, so that the buttons never move under the pointer.
        about = QWidget()
        about.setLayout(column(self.heading, self.detail, STRETCH, row(self._term, STRETCH), gap=3))
        about.setFixedHeight(round(6.8 * self.fontMetrics().height()))

        verdicts = QGridLayout()
        verdicts.setSpacing(6)
        for place, name in enumerate(("accept", "reject", "keep", "skip", "synonym", "never")):
            made = ActionButton(actions[name], "primary" if name == "accept" else "")
            verdicts.addWidget(made, place // 2, place % 2)
        arrows = [
            button(sign, actions[name].trigger, "link", actions[name].toolTip())
            for name, sign in (
                ("start left", "←"),
                ("start right", "→"),
                ("end left", "←"),
                ("end right", "→"),
            )
        ]
        for arrow, name in zip(arrows, ("start left", "start right", "end left", "end right"), strict=True):
            arrow.setAccessibleName(actions[name].text())
        bounds = row(
            label("Move start", "muted"), *arrows[:2], STRETCH, label("Move end", "muted"), *arrows[2:], gap=2
        )

        self.list = styled(QTreeWidget(), "bare", "Phrases in this record")
        self.list.setColumnCount(3)
        self.list.setHeaderHidden(True)
        self.list.setRootIsDecorated(False)
        self.list.setUniformRowHeights(True)
        self.list.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.list.setSelectionMode(QTreeWidget.SelectionMode.ExtendedSelection)
        header = self.list.header()
        header.setStretchLastSection(False)
        header.setMinimumSectionSize(10)
        header.resizeSection(0, 26)
        header.setSectionResizeMode(1, QHeaderView.ResizeMode.Stretch)
        header.resizeSection(2, self.fontMetrics().horizontalAdvance("0.00") + 22)
        self.list.itemSelectionChanged.connect(self.chosen)
        self._groups: list[list[Highlight]] = []
        self._shown: object = None
        self.setLayout(
            column(about, verdicts, bounds, 2, label("In this record", "section"), self.list, margins=14)
        )

    def describe(self, heading: str, detail: str, term: str = "") -> None:
        self.heading.setText(heading if len(heading) < 75 else f"{heading[:72]}…")
        self.detail.setText(detail)
        self._term.setText(term)
        self._term.setVisible(bool(term))

    def chosen_spans(self) -> list[Offsets]:
        """The first mention of each phrase that is selected in the list."""
        rows = sorted(index.row() for index in self.list.selectionModel().selectedRows())
        return [self._groups[position][0].span for position in rows]

    def show_phrases(self, highlights: Sequence[Highlight]) -> None:
        if (highlights, theme.colours()) == self._shown:
            return
        self._shown = highlights, theme.colours()
        groups: dict[tuple[str, State], list[Highlight]] = {}
        for highlight in highlights:
            if highlight.state != State.ABBREVIATION:
                groups.setdefault((highlight.term, highlight.state), []).append(highlight)
        self._groups = sorted(groups.values(), key=lambda group: group[0].is_quiet)
        self.list.blockSignals(True)
        self.list.clear()
        self.list.addTopLevelItems([self._item(group) for group in self._groups])
        self.list.blockSignals(False)

    def _item(self, group: Sequence[Highlight]) -> QTreeWidgetItem:
        first, look, muted = group[0], marks.look_of(group[0]), QColor(theme.colours().muted)
        confidence = max(highlight.confidence or 0 for highlight in group)
        text = first.text + (f"  ×{len(group)}" if len(group) > 1 else "")
        item = QTreeWidgetItem([look.sign, text, f"{confidence:.2f}" if confidence else ""])
        item.setForeground(0, QColor(look.colour))
        item.setForeground(2, muted)
        item.setToolTip(1, tooltip(f"{first.text}\n{look.name}"))
        item.setData(0, Qt.ItemDataRole.AccessibleTextRole, look.name)
        if first.is_quiet or first.state == State.REJECTED:
            item.setForeground(1, muted)
        return item

    def point_at(self, span: Offsets | None) -> None:
        self.list.blockSignals(True)
        self.list.clearSelection()
        for position, group in enumerate(self._groups):
            if any(highlight.span == span for highlight in group):
                self.list.setCurrentIndex(self.list.model().index(position, 0))
        self.list.blockSignals(False)

    def select_suggestions(self) -> None:
        self.point_at(None)
        self.list.blockSignals(True)
        for position, group in enumerate(self._groups):
            if item := self.list.topLevelItem(position):
                item.setSelected(group[0].wants_decision)
        self.list.blockSignals(False)
        self.chosen.emit()
