"""Text fields that store themselves, and the lists of the form."""

from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QFocusEvent, QKeyEvent, QResizeEvent, QTextCursor
from PySide6.QtWidgets import (
    QLayout,
    QLineEdit,
    QPlainTextEdit,
    QPushButton,
    QScrollArea,
    QSizePolicy,
    QWidget,
)

from kpdesk.ui.widgets import button, caption, column, panel, styled

_ENTER = (Qt.Key.Key_Return, Qt.Key.Key_Enter)


class Paragraph(QPlainTextEdit):
    """It grows with its text, so that the form has one scroll bar."""

    def __init__(self, lines: int) -> None:
        super().__init__()
        self._lines = lines
        self.setTabChangesFocus(True)
        self.document().setDocumentMargin(2)
        self.textChanged.connect(self._fit)

    def _fit(self) -> None:
        lines = min(12, max(self._lines, int(self.document().size().height())))
        self.setFixedHeight(lines * (self.fontMetrics().lineSpacing() + 1) + 18)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit()

    def text(self) -> str:
        return self.toPlainText()

    def setText(self, text: str) -> None:
        self.setPlainText(text)


class Field(QObject):
    """Stores what was typed on Enter or when the focus leaves. Until then nothing overwrites it."""

    def __init__(
        self,
        widget: QLineEdit | Paragraph,
        name: str,
        store: Callable[[str], bool],
        placeholder: str = "",
        entered: Callable[[], object] = lambda: None,
    ) -> None:
        super().__init__(widget)
        self.widget, self._store, self._entered = styled(widget, name=name), store, entered
        self._stored = self._clean = ""  # What the project holds, and how the widget spelt it.
        self._refused: str | None = None
        widget.setPlaceholderText(placeholder)
        widget.installEventFilter(self)

    @property
    def is_dirty(self) -> bool:
        return self.widget.text() != self._clean

    def show(self, stored: str, *, afresh: bool = False) -> None:
        if afresh or (stored != self._stored and not self.is_dirty):
            if self.widget.text() != stored or afresh:
                self.widget.setText(stored)
                if isinstance(self.widget, QLineEdit):
                    self.widget.setCursorPosition(0)
            self._clean, self._refused = self.widget.text(), None
        self._stored = stored

    def commit(self, *, again: bool = False) -> bool:
        """Refused text stays in the field. It is offered again only on request, to spare a second message."""
        text, clean = self.widget.text(), self._clean
        if text != clean and (again or text != self._refused):
            self._clean = text
            if not self._store(text):
                self._clean, self._refused = clean, text
        return not self.is_dirty

    def revert(self) -> None:
        self.show(self._stored, afresh=True)

    def to_end(self) -> None:
        if isinstance(self.widget, QLineEdit):
            self.widget.end(False)
        else:
            self.widget.moveCursor(QTextCursor.MoveOperation.End)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QFocusEvent) and event.type() == QEvent.Type.FocusOut:
            if event.reason() != Qt.FocusReason.PopupFocusReason:
                self.commit()
        elif isinstance(event, QKeyEvent) and event.type() == QEvent.Type.KeyPress:
            is_new_line = event.modifiers() & Qt.KeyboardModifier.ShiftModifier
            if event.key() in _ENTER and not is_new_line:
                if self.commit(again=True):
                    self._entered()
                return True
        return False


def link(text: str, pressed: Callable[[], object], tip: str = "") -> QPushButton:
    """A link that holds the curator's text, which must not widen its pane."""
    made = button(caption(text), pressed, "link", tip or text)
    made.setAccessibleName(text)
    made.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
    return made


def remover(name: str, pressed: Callable[[], object]) -> QPushButton:
    return styled(button("×", pressed, "link", name), name=name)


class Rows(QWidget):
    """A list of widgets that is rebuilt only when what it shows has changed."""

    def __init__(self, gap: int = 2) -> None:
        super().__init__()
        self._shown: object = None
        self._layout = column(gap=gap)
        self.rows: list[QWidget] = []
        self.setLayout(self._layout)

    def add(self, made: QWidget) -> None:
        self.rows.append(made)
        self._layout.addWidget(made)
        made.show()
        self.show()

    def fill(self, shown: object, make: Callable[[], Sequence[QWidget]] = tuple) -> None:
        if shown != self._shown:
            self._shown = shown
            for old in self.rows:
                old.hide()
                self._layout.removeWidget(old)
                old.deleteLater()
            self.rows = []
            for made in make():
                self.add(made)
        self.setVisible(bool(self.rows))


def scrolling(layout: QLayout, role: str = "") -> QScrollArea:
    area = QScrollArea()
    area.setWidgetResizable(True)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    area.setWidget(panel(layout, role))
    return area


def _in_reading_order(layout: QLayout | None) -> Iterator[QWidget]:
    for item in filter(None, map(layout.itemAt, range(layout.count()))) if layout else ():
        if (widget := item.widget()) is None:
            yield from _in_reading_order(item.layout())
        elif isinstance(widget, QScrollArea) and (content := widget.widget()):
            yield from _in_reading_order(content.layout())
        elif widget.focusPolicy() != Qt.FocusPolicy.NoFocus:
            yield widget
        else:
            yield from _in_reading_order(widget.layout())


def order_tabs(*panes: QWidget) -> None:
    """Qt puts a new widget last, wherever it stands."""
    for first, second in pairwise(widget for pane in panes for widget in _in_reading_order(pane.layout())):
        QWidget.setTabOrder(first, second)
