"""Small parts that every view uses. They keep the curator's text plain, and give each control a name."""

import html
from collections.abc import Callable, Sequence
from typing import TypeVar

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, Qt
from PySide6.QtGui import QAction, QKeySequence, QPainter, QPaintEvent
from PySide6.QtWidgets import (
    QBoxLayout,
    QComboBox,
    QHBoxLayout,
    QLabel,
    QLayout,
    QLineEdit,
    QMessageBox,
    QPushButton,
    QSplitter,
    QVBoxLayout,
    QWidget,
)

from kpdesk.ui import theme

W = TypeVar("W", bound=QWidget)
L = TypeVar("L", bound=QBoxLayout)

Index = QModelIndex | QPersistentModelIndex
ROOT = QModelIndex()

STRETCH = None
Part = QWidget | QLayout | int | None  # An int is a gap.


def styled(widget: W, role: str = "", name: str = "") -> W:
    """Gives a widget its role in style.qss and its accessible name."""
    if role:
        widget.setProperty("role", role)
        widget.setAttribute(Qt.WidgetAttribute.WA_StyledBackground)
    if name:
        widget.setAccessibleName(name)
    return widget


def label(text: str = "", role: str = "", *, wrap: bool = False) -> QLabel:
    made = styled(QLabel(), role)
    made.setTextFormat(Qt.TextFormat.PlainText)
    made.setText(text)
    made.setWordWrap(wrap)
    return made


def tooltip(text: str) -> str:
    """Qt guesses whether a tooltip is HTML, so it is always given as escaped HTML."""
    return f"<qt>{html.escape(text).replace(chr(10), '<br>')}</qt>"


def caption(text: str) -> str:
    """For buttons and menus, where "&" would mark a shortcut."""
    return text.replace("&", "&&")


def button(text: str, pressed: Callable[[], object], role: str = "", tip: str = "") -> QPushButton:
    made = styled(QPushButton(text), role, text.replace("&", "").rstrip("…"))
    made.setFocusPolicy(Qt.FocusPolicy.TabFocus)  # A click leaves the keys where they were.
    made.setAutoDefault(False)
    made.setToolTip(tip and tooltip(tip))
    made.clicked.connect(lambda: pressed())
    return made


def action(
    owner: QWidget, text: str, run: Callable[[], object], *keys: str | QKeySequence.StandardKey, tip: str = ""
) -> QAction:
    """An action whose keys work while the focus is within `owner`, except where a text field takes them."""
    made = QAction(text, owner)
    bound = (QKeySequence.keyBindings(k) if not isinstance(k, str) else [QKeySequence(k)] for k in keys)
    made.setShortcuts(list(dict.fromkeys(sequence for sequences in bound for sequence in sequences)))
    made.setShortcutContext(Qt.ShortcutContext.WidgetWithChildrenShortcut)
    made.setToolTip(tip or text)
    made.triggered.connect(lambda: run())
    owner.addAction(made)
    return made


def key_name(of: QAction) -> str:
    return of.shortcut().toString(QKeySequence.SequenceFormat.NativeText).replace("Return", "Enter")


class ActionButton(QPushButton):
    """Triggers an action, follows its text and state, and shows its key."""

    def __init__(self, of: QAction, role: str = "") -> None:
        super().__init__()
        self._action = of
        styled(self, role)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        if key := key_name(of):
            room = self.fontMetrics().horizontalAdvance(key) + 22
            self.setStyleSheet(f"QPushButton {{ text-align: left; padding-right: {room}px; }}")
        self.clicked.connect(of.trigger)
        of.changed.connect(self._follow)
        self._follow()

    def _follow(self) -> None:
        self.setText(self._action.text())
        self.setAccessibleName(self._action.text().rstrip("…"))
        self.setEnabled(self._action.isEnabled())
        self.setToolTip(tooltip(self._action.toolTip()))

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        colours = theme.colours()
        is_filled = self.property("role") == "primary" and self.isEnabled()
        with QPainter(self) as painter:
            painter.setPen(theme.tint(colours.on_accent if is_filled else colours.muted, 0.85))
            where = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
            painter.drawText(self.rect().adjusted(0, 0, -10, 0), where, key_name(self._action))


def search_field(name: str) -> QLineEdit:
    field = styled(QLineEdit(), name=name)
    field.setPlaceholderText(name)
    field.setClearButtonEnabled(True)
    field.setMaxLength(300)
    for clear in field.findChildren(QWidget):
        clear.setAccessibleName("Clear the search")
    return field


def choice(name: str, options: Sequence[str]) -> QComboBox:
    box = styled(QComboBox(), name=name)
    box.addItems(options)
    return box


def _filled(layout: L, parts: Sequence[Part], margins: int | tuple[int, int, int, int], gap: int) -> L:
    layout.setContentsMargins(*((margins,) * 4 if isinstance(margins, int) else margins))
    layout.setSpacing(gap)
    for part in parts:
        if part is STRETCH:
            layout.addStretch(1)
        elif isinstance(part, int):
            layout.addSpacing(part)
        elif isinstance(part, QLayout):
            layout.addLayout(part)
        else:
            layout.addWidget(part)
    return layout


def row(*parts: Part, margins: int | tuple[int, int, int, int] = 0, gap: int = 8) -> QHBoxLayout:
    return _filled(QHBoxLayout(), parts, margins, gap)


def column(*parts: Part, margins: int | tuple[int, int, int, int] = 0, gap: int = 8) -> QVBoxLayout:
    return _filled(QVBoxLayout(), parts, margins, gap)


def panel(layout: QLayout, role: str = "") -> QWidget:
    made = styled(QWidget(), role)
    made.setLayout(layout)
    return made


def splitter(*parts: tuple[QWidget, int], grows: int) -> QSplitter:
    """Panes side by side, each with its starting width."""
    made = QSplitter()
    made.setHandleWidth(1)
    made.setChildrenCollapsible(False)
    for pane, _ in parts:
        made.addWidget(pane)
    made.setStretchFactor(grows, 1)
    made.setSizes([width for _, width in parts])
    return made


class EmptyState(QWidget):
    """What a view shows when it has nothing: why, and what to do next."""

    def __init__(self, heading: str = "", text: str = "", *buttons: QPushButton) -> None:
        super().__init__()
        styled(self, "paper")
        self._heading, self._text = label(heading, "heading"), label(text, "muted", wrap=True)
        self._text.setFixedWidth(420)
        for part in (self._heading, self._text):
            part.setAlignment(Qt.AlignmentFlag.AlignCenter)
        middle = (self._heading, row(STRETCH, self._text, STRETCH), 6, row(STRETCH, *buttons, STRETCH))
        self.setLayout(column(STRETCH, *middle, STRETCH, margins=16))

    def say(self, heading: str, text: str) -> None:
        self._heading.setText(heading)
        self._text.setText(text)


def message_box(parent: QWidget | None, text: str) -> QMessageBox:
    box = QMessageBox(parent)
    box.setWindowTitle("kpdesk")
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setText(text)
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    return box


def tell(parent: QWidget | None, text: str, details: str = "") -> None:
    """Shows a message and returns at once."""
    box = message_box(parent, text)
    box.setDetailedText(details)
    box.setEscapeButton(box.addButton("OK", QMessageBox.ButtonRole.AcceptRole))
    box.open()


def confirm(parent: QWidget, text: str, verb: str, confirmed: Callable[[], object]) -> None:
    """Asks before something that undo cannot take back. Enter cancels."""
    box = message_box(parent, text)
    box.addButton(verb, QMessageBox.ButtonRole.DestructiveRole).clicked.connect(lambda: confirmed())
    cancel = box.addButton("Cancel", QMessageBox.ButtonRole.RejectRole)
    box.setDefaultButton(cancel)
    box.open()
