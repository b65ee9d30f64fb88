"""The text of a record with its highlights. The only place that knows Qt's UTF-16 offsets."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence

from PySide6.QtCore import QRectF, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QFont,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QPen,
    QResizeEvent,
    QTextBlockFormat,
    QTextCharFormat,
    QTextCursor,
)
from PySide6.QtWidgets import QTextEdit

from kpdesk.decisions import Offsets
from kpdesk.highlights import Highlight
from kpdesk.ui import theme
from kpdesk.ui.review import marks
from kpdesk.ui.widgets import styled

_LINE_LENGTH = 42  # In multiples of the text's size: about 85 characters.
_GUTTER = 6


class AbstractText(QTextEdit):
    clicked = Signal(int)  # An offset.
    selected = Signal(int, int)
    margin_changed = Signal(int)

    def __init__(self, size: int) -> None:
        super().__init__()
        styled(self, "flat", "Title and abstract")
        self.setReadOnly(True)
        self.setAcceptDrops(False)
        self.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.document().setDocumentMargin(_GUTTER)
        self.document().setUndoRedoEnabled(False)
        self._text, self._size = "", size
        self._astral: list[int] = []  # Offsets of the characters that Qt counts twice.
        self._highlights: Sequence[Highlight] = ()
        self._current: Offsets | None = None

    def to_qt(self, offset: int) -> int:
        return offset + bisect_left(self._astral, offset)

    def from_qt(self, position: int) -> int:
        return position - sum(offset + count < position for count, offset in enumerate(self._astral))

    def set_size(self, size: int) -> None:
        self._size = size
        self._lay_out()
        self._centre()

    def show_text(self, text: str) -> None:
        if text != self._text:
            self._text, self._current = text, None
            self._astral = [offset for offset, character in enumerate(text) if character > "\uffff"]
            self._lay_out()

    def _lay_out(self) -> None:
        self.document().clear()
        cursor = QTextCursor(self.document())
        title, _, abstract = self._text.partition("\n")
        for text, scale, spacing in ((title, 1.3, 120), (abstract, 1.0, 140)):
            font, characters, block = QFont(self.font()), QTextCharFormat(), QTextBlockFormat()
            font.setPixelSize(round(self._size * scale))
            font.setWeight(QFont.Weight.DemiBold if scale > 1 else QFont.Weight.Normal)
            characters.setFont(font)
            block.setLineHeight(spacing, QTextBlockFormat.LineHeightTypes.ProportionalHeight.value)
            block.setBottomMargin(12)
            if scale > 1:
                cursor.setBlockFormat(block)
            else:
                cursor.insertBlock(block)
            cursor.insertText(text, characters)
        self.moveCursor(QTextCursor.MoveOperation.Start)

    def show_highlights(self, highlights: Sequence[Highlight], current: Offsets | None) -> None:
        moved = current != self._current
        self._highlights, self._current = highlights, current
        if current and moved:
            self._reveal(current)
        self.viewport().update()

    def _reveal(self, span: Offsets) -> None:
        bar = self.verticalScrollBar()
        self.document().documentLayout().documentSize()  # Finishes the layout, and with it the bar's range.
        for box in self.boxes(span):
            room = 2 * box.height()
            below, above = box.bottom() + room - self.viewport().height(), box.top() - room
            bar.setValue(round(bar.value() + max(below, 0) + min(above, 0)))

    def boxes(self, span: Offsets) -> Iterator[QRectF]:
        """The rectangles of a span in the viewport, one a line."""
        start, end = self.to_qt(span[0]), self.to_qt(span[1])
        block = self.document().findBlock(start)
        layout, first = block.layout(), block.position()
        origin = self.document().documentLayout().blockBoundingRect(block).topLeft()
        line = layout.lineForTextPosition(start - first)
        while line.isValid() and line.textStart() < end - first:
            left = max(start - first, line.textStart())
            right = min(end - first, line.textStart() + line.textLength())
            x1, x2 = (line.cursorToX(position)[0] for position in (left, right))  # type: ignore[index]
            x2 = min(x2, line.x() + line.naturalTextWidth())
            box = QRectF(x1, line.y(), x2 - x1, line.height()).normalized().adjusted(-1.5, -1, 1.5, 2)
            yield box.translated(origin.x(), origin.y() - self.verticalScrollBar().value())
            if line.lineNumber() + 1 == layout.lineCount():
                break
            line = layout.lineAt(line.lineNumber() + 1)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self.viewport()) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            corners = (self.viewport().rect().topLeft(), self.viewport().rect().bottomRight())
            top, bottom = (self.from_qt(self.cursorForPosition(corner).position()) for corner in corners)
            for highlight in self._highlights:
                if top - 200 < highlight.end and highlight.start < bottom + 200:
                    look = marks.look_of(highlight)
                    for box in self.boxes(highlight.span):
                        marks.paint(painter, box, look)
            painter.setPen(QPen(QColor(theme.colours().accent), 2))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            for box in self.boxes(self._current) if self._current else ():
                painter.drawRoundedRect(box.adjusted(-1, -1.5, 1, 1.5), 5, 5)
        super().paintEvent(event)

    def _centre(self) -> None:
        margin = max(22, (self.width() - _LINE_LENGTH * self._size) // 2)
        self.setViewportMargins(margin, 0, margin - self.verticalScrollBar().sizeHint().width(), 0)
        self.margin_changed.emit(margin + _GUTTER)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._centre()
        super().resizeEvent(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.RightButton:  # The menu acts on what is under the pointer.
            offset = self.from_qt(self.cursorForPosition(event.position().toPoint()).position())
            if not (self._current and self._current[0] <= offset <= self._current[1]):
                self.clicked.emit(offset)
        super().mousePressEvent(event)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        if event.button() != Qt.MouseButton.LeftButton:
            return
        cursor = self.textCursor()
        start, end = self.from_qt(cursor.selectionStart()), self.from_qt(cursor.selectionEnd())
        cursor.clearSelection()  # The frame around the current phrase takes over.
        self.setTextCursor(cursor)
        if end - start > 1:
            self.selected.emit(start, end)
        else:
            self.clicked.emit(start)
