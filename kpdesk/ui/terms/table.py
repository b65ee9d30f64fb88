"""The term queue as a table model."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any

from PySide6.QtCore import QAbstractTableModel, Qt
from PySide6.QtGui import QColor

from kpdesk.terms.naming import is_generic
from kpdesk.terms.queue import Order, Queue
from kpdesk.terms.values import Status, Term
from kpdesk.ui import theme
from kpdesk.ui.widgets import ROOT, Index
from kpdesk.workspace import Workspace

COLUMNS: Sequence[tuple[str, Order, str]] = (
    ("Term", "label", "The label that it would get."),
    ("Records", "records", "How many records mention it, in any variant."),
    ("Mentions", "mentions", "How often it is mentioned, highlighted or not."),
    ("Confidence", "confidence", "The model's mean confidence where it highlighted the term."),
    ("Status", "status", "What has been decided."),
)

_NUMBERS = (1, 2, 3)
_SIGNS = {Status.ACCEPTED: "✓ ", Status.SYNONYM: "✓ ", Status.IN_BASE: "◆ ", Status.NEVER: "× "}
_Role = Qt.ItemDataRole


def _alignment(column: int) -> Qt.AlignmentFlag:
    side = Qt.AlignmentFlag.AlignRight if column in _NUMBERS else Qt.AlignmentFlag.AlignLeft
    return side | Qt.AlignmentFlag.AlignVCenter


def status_words(workspace: Workspace, key: str) -> str:
    standing = workspace.terms.standing(key)
    concept = None if standing.concept is None else workspace.ontology.get(standing.concept)
    if concept and standing.status == Status.SYNONYM:
        return f"synonym of {concept.label}"
    if concept and workspace.terms.key_for(concept.label) != key:
        return f"{standing.status.words} as {concept.label}"
    return standing.status.words


class TermTable(QAbstractTableModel):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self.queue: Queue | None = None
        self.term = lru_cache(512)(self._term)

    def _term(self, row: int) -> Term:
        assert self.queue is not None
        return self.queue[row]

    def show(self, queue: Queue) -> None:
        self.beginResetModel()
        self.queue = queue
        self.term.cache_clear()
        self.endResetModel()

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() or self.queue is None else len(self.queue)

    def columnCount(self, parent: Index = ROOT) -> int:
        return len(COLUMNS)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _Role.DisplayRole) -> Any:
        if orientation != Qt.Orientation.Horizontal:
            return None
        name, _, tip = COLUMNS[section]
        answers: dict[int, object] = {
            _Role.DisplayRole: name,
            _Role.ToolTipRole: tip,
            _Role.TextAlignmentRole: _alignment(section),
            _Role.InitialSortOrderRole: int(section > 0),  # 1 is descending.
        }
        return answers.get(role)

    def data(self, index: Index, role: int = _Role.DisplayRole) -> Any:
        if role == _Role.DisplayRole:
            return self._text(self.term(index.row()), index.column())
        if role == _Role.TextAlignmentRole:
            return _alignment(index.column())
        if role == _Role.ForegroundRole:
            return QColor(self._colour(self.term(index.row()), index.column()))
        return None

    def _text(self, term: Term, column: int) -> str:
        if column == len(COLUMNS) - 1:
            sign = _SIGNS.get(self._workspace.terms.standing(term.key).status, "")
            return sign + status_words(self._workspace, term.key)
        confidence = f"{term.confidence:.2f}" if term.confidence else "–"
        return (term.label, f"{term.records:,}", f"{term.mentions:,}", confidence)[column]

    def _colour(self, term: Term, column: int) -> str:
        colours, status = theme.colours(), self._workspace.terms.standing(term.key).status
        if column in _NUMBERS:
            return colours.muted
        if column == 0:
            is_faint = Status.NEW < status < Status.IN_BASE or (
                status == Status.NEW and is_generic(term.label)
            )
            return colours.muted if is_faint else colours.ink
        if status >= Status.IN_BASE:
            return colours.known if status == Status.IN_BASE else colours.accepted
        return colours.danger if status == Status.NEVER else colours.muted
