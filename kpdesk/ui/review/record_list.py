"""The list of records, with its search, filter and order."""

from typing import Any

from PySide6.QtCore import QAbstractTableModel, QRect, Qt, QTimer, Signal
from PySide6.QtGui import QColor, QPainter, QPen
from PySide6.QtWidgets import (
    QHeaderView,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTableView,
    QWidget,
)

from kpdesk import ordering
from kpdesk.records import Progress
from kpdesk.ui import theme
from kpdesk.ui.session import Session
from kpdesk.ui.tasks import Task
from kpdesk.ui.widgets import ROOT, Index, choice, column, label, row, search_field, styled, tooltip
from kpdesk.wording import counted
from kpdesk.workspace import Changes
from kpdesk.workspace.review import Listing

_FILTERS: dict[str, Progress] = {
    "All records": "all",
    "To review": "to review",
    "Started": "started",
    "Finished": "finished",
}
_ROWS_KEPT = 500
_AS_IMPORTED, _MOST_USEFUL = "As imported", "Most useful first"


class _Records(QAbstractTableModel):
    """Holds only IDs, and reads a row when it is painted."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.ids: list[int] = []
        self._workspace = session.workspace
        self.read: dict[int, Listing] = {}

    def listing(self, record_id: int) -> Listing:
        if record_id not in self.read:
            if len(self.read) > _ROWS_KEPT:
                self.read.clear()
            self.read[record_id] = self._workspace.review.listing(record_id)
        return self.read[record_id]

    def show(self, ids: list[int]) -> None:
        self.beginResetModel()
        self.ids = ids
        self.endResetModel()

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self.ids)

    def columnCount(self, parent: Index = ROOT) -> int:
        return 1

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        if role not in (Qt.ItemDataRole.AccessibleTextRole, Qt.ItemDataRole.ToolTipRole):
            return None
        listing = self.listing(self.ids[index.row()])
        text = f"{listing.record.title or listing.record.abstract[:200]}\n{listing.progress}"
        if listing.suggestions is not None:
            text += f", {counted(listing.suggestions, 'suggestion')}"
        return tooltip(text) if role == Qt.ItemDataRole.ToolTipRole else text


class _RecordRow(QStyledItemDelegate):
    def __init__(self, records: _Records) -> None:
        super().__init__(records)
        self._records = records

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        listing, colours = self._records.listing(self._records.ids[index.row()]), theme.colours()
        box, metrics = option.rect.adjusted(6, 1, -2, -1), option.fontMetrics
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.fillRect(option.rect, QColor(colours.window))
        if option.state & QStyle.StateFlag.State_Selected:
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(colours.selected))
            painter.drawRoundedRect(box, 6, 6)
        top, height = box.center().y() - metrics.height(), metrics.height()
        self._paint_progress(painter, QRect(box.left() + 9, top + (height - 10) // 2, 10, 10), listing)

        title = listing.record.title or listing.record.abstract[:200]
        text = QRect(box.left() + 28, top, box.width() - 62, height)
        first = metrics.elidedText(title, Qt.TextElideMode.ElideRight, text.width())
        if first != title and " " in first:
            first = first[: first.rindex(" ")]
        rest = metrics.elidedText(title[len(first) :].strip(), Qt.TextElideMode.ElideRight, text.width())
        painter.setPen(QColor(colours.muted if listing.progress == "finished" else colours.ink))
        painter.drawText(text, Qt.AlignmentFlag.AlignLeft, first)
        painter.drawText(text.translated(0, height + 1), Qt.AlignmentFlag.AlignLeft, rest)
        painter.setPen(QColor(colours.muted))
        count = "…" if listing.suggestions is None else str(listing.suggestions)
        painter.drawText(QRect(box.right() - 38, top, 30, height), Qt.AlignmentFlag.AlignRight, count)
        painter.restore()

    def _paint_progress(self, painter: QPainter, box: QRect, listing: Listing) -> None:
        colours = theme.colours()
        if listing.progress == "finished":
            painter.setPen(QPen(QColor(colours.accepted), 2))
            left, top = box.left(), box.top()
            painter.drawLine(left, top + 5, left + 3, top + 9)
            painter.drawLine(left + 3, top + 9, left + 10, top + 1)
            return
        is_started = listing.progress == "started"
        painter.setPen(QPen(QColor(colours.accent if is_started else colours.muted), 1.2))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.drawEllipse(box)
        if is_started:
            painter.setBrush(QColor(colours.accent))
            painter.drawPie(box, 90 * 16, 180 * 16)


class RecordList(QWidget):
    chosen = Signal(object)  # A record's ID, or None when the list is empty.
    done = Signal()  # The curator has made a choice here, so the keys belong to the abstract again.

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self._workspace = session, session.workspace
        self._current: int | None = self._workspace.recall("record")
        self._ranked: list[int] = self._workspace.recall("useful records", [])
        self._seen: set[int | None] = set()
        self._ranking: Task | None = None
        self._ranked_for: object = self._workspace.recall("useful for")

        self.search = search_field("Search titles and abstracts")
        self.filter = choice("Which records to list", list(_FILTERS))
        self.order = choice("Order of the records", [_AS_IMPORTED, _MOST_USEFUL])
        self.order.setToolTip("Most useful: where your review should teach the model most.")
        default_order = _MOST_USEFUL if ordering.IS_DEFAULT else _AS_IMPORTED
        search, shown, order = self._workspace.recall("record list", ["", "All records", default_order])
        self.search.setText(search)
        self.filter.setCurrentText(shown)
        self.order.setCurrentText(order)
        self._typing = QTimer(self, interval=150, singleShot=True)
        self._typing.timeout.connect(self._on_query)
        self.search.textChanged.connect(lambda: self._typing.start())
        self.search.returnPressed.connect(self._on_choice)
        self.filter.activated.connect(self._on_choice)
        self.order.activated.connect(self._on_choice)

        self._records = _Records(session)
        self.table = styled(QTableView(), "bare", "Records")
        self.table.setModel(self._records)
        self.table.setItemDelegate(_RecordRow(self._records))
        self.table.setShowGrid(False)
        self.table.setFocusPolicy(Qt.FocusPolicy.NoFocus)  # The view's arrow keys move through it.
        self.table.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        self.table.horizontalHeader().hide()
        self.table.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.table.verticalHeader().hide()
        self.table.verticalHeader().setDefaultSectionSize(2 * self.fontMetrics().height() + 18)
        self.table.pressed.connect(lambda index: self._on_click(index.row()))
        self._count = label(role="muted")
        controls = column(
            self.search, row(self.filter, self.order, gap=6), self._count, margins=(10, 10, 10, 0)
        )
        self.setLayout(column(controls, self.table, gap=6))

    @property
    def ids(self) -> list[int]:
        return self._records.ids

    def _on_click(self, position: int) -> None:
        self.select(self.ids[position])
        self.done.emit()

    def _on_choice(self) -> None:
        self._on_query()
        self.done.emit()

    def _on_query(self) -> None:
        self._typing.stop()
        query = [self.search.text(), self.filter.currentText(), self.order.currentText()]
        self._session.remember("record list", query)
        self.reload(keep_current=False)
        self.rank_if_stale()

    def reload(self, *, keep_current: bool = True) -> None:
        """Lists the records anew. Between reloads a record stays listed, so that the list holds still."""
        ids = self._workspace.review.find(self.search.text(), _FILTERS[self.filter.currentText()])
        if self.order.currentText() == _MOST_USEFUL:
            listed = set(ids)
            first = [id for id in self._ranked if id in listed]
            ids = first + sorted(listed.difference(first))
        total = self._workspace.review.count()
        exists = self._current is not None and self._current <= total
        current = (
            self._current if (keep_current and exists) or self._current in ids else next(iter(ids), None)
        )
        self._records.read.clear()
        self._records.show(ids)
        self._count.setText(
            counted(total, "record") if len(ids) == total else f"{len(ids):,} of {total:,} records"
        )
        self.select(current)

    def follow(self, changes: Changes) -> None:
        if changes.records == {self._current} and not changes.highlights:  # The usual case, kept quick.
            self._records.read.pop(min(changes.records), None)
            self.table.update(self.table.currentIndex())
        elif changes.records or changes.highlights:
            self._records.read.clear()
            self.table.viewport().update()

    def _position(self) -> int | None:
        index = self.table.currentIndex()
        if index.isValid() and self.ids[index.row()] == self._current:
            return index.row()
        return self.ids.index(self._current) if self._current in self.ids else None

    def select(self, record_id: int | None) -> None:
        self._current = record_id
        self._seen.add(record_id)
        position = self._position()
        self.table.setCurrentIndex(self._records.index(-1 if position is None else position, 0))
        self.chosen.emit(record_id)

    def step(self, by: int) -> bool:
        position = self._position()
        position = 0 if position is None else position + by
        if not 0 <= position < len(self.ids):
            return False
        self.table.setCurrentIndex(self._records.index(position, 0))
        self.select(self.ids[position])
        return True

    def rank_if_stale(self) -> None:
        """Ranks again when there are new records or a new model, and after every ten finished records."""
        review = self._workspace.review
        state = [review.count(), self._workspace.highlighting.model_id, review.finished_count() // 10]
        is_busy = (
            self._session.is_catching_up or self._session.is_paused or self._ranking in self._session.tasks
        )
        if (
            self.order.currentText() == _MOST_USEFUL
            and state != self._ranked_for
            and state[0]
            and not is_busy
        ):
            self._ranked_for = state
            self._ranking = self._session.run("Ordering", ordering.most_useful, then=self._on_ranked)

    def _on_ranked(self, ranked: list[int]) -> None:
        """What the curator has passed stays where it is; only what lies ahead is reordered."""
        read = self._seen.union(self._workspace.review.find(progress="finished"))
        passed = [id for id in self.ids[: (self._position() or 0) + 1] if id in read]
        self._ranked = list(dict.fromkeys(passed + ranked))
        self._session.remember("useful records", self._ranked)
        self._session.remember("useful for", self._ranked_for)
        self.reload()
