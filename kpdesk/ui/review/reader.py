"""The middle of the Review view: where a record comes from, its text, the slider and Finish."""

from urllib.parse import quote

from PySide6.QtCore import QRectF, QSignalBlocker, QSize, Qt, QUrl
from PySide6.QtGui import QAction, QColor, QDesktopServices, QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QSlider, QWidget

from kpdesk.highlights import State
from kpdesk.ui import theme
from kpdesk.ui.review import marks
from kpdesk.ui.review.abstract import AbstractText
from kpdesk.ui.widgets import STRETCH, ActionButton, button, caption, column, label, panel, row, styled
from kpdesk.workspace.highlighting import FLOOR
from kpdesk.workspace.review import Page

_IN_LEGEND = (State.SUGGESTED, "quiet", State.ACCEPTED, State.KNOWN, State.KEPT, State.REJECTED)


class _Legend(QWidget):
    def sizeHint(self) -> QSize:
        return QSize(0, self.fontMetrics().height() + 14)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            left, looks = 1.0, marks.looks(theme.colours())
            for look in (looks[kind] for kind in _IN_LEGEND):
                width = self.fontMetrics().horizontalAdvance(look.name) + 10
                box = QRectF(left, 4, width, self.fontMetrics().height() + 4)
                if box.right() > self.width():
                    break
                marks.paint(painter, box, look)
                painter.setPen(QColor(theme.colours().muted))
                painter.drawText(box, Qt.AlignmentFlag.AlignCenter, look.name)
                left += width + 10


class Reader(QWidget):
    def __init__(self, finish: QAction, text_size: int) -> None:
        super().__init__()
        styled(self, "paper")
        self.text = AbstractText(text_size)
        self._source = label(role="muted")
        self._source.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self._link = button("", self._open_link, "link", "Opens the article in your browser.")
        self._link.setAccessibleName("Open the article in the browser")
        self._url = ""
        self._head = row(self._source, self._link)
        self._head.setStretch(0, 1)
        self._foot = row(styled(_Legend(), name="Legend of the highlights"))
        self.text.margin_changed.connect(self._align)

        self.slider = styled(QSlider(Qt.Orientation.Horizontal), name="Least confidence of a suggestion")
        self.slider.setRange(round(FLOOR * 100), 95)
        self.slider.setPageStep(5)
        self.slider.setFixedWidth(120)
        self.slider.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.slider.setToolTip("Move left for more suggestions, right for surer ones. Keys: [ and ]")
        self._value = label()
        confidence = (label("Confidence", "muted"), self.slider, self._value)
        footer = panel(row(*confidence, STRETCH, ActionButton(finish), margins=(16, 8, 16, 8)), "footer")
        self.setLayout(column(self._head, self.text, self._foot, footer, gap=0))

    def _align(self, margin: int) -> None:
        self._head.setContentsMargins(margin, 14, 12, 4)
        self._foot.setContentsMargins(margin, 4, 12, 2)

    def show_threshold(self, threshold: float) -> None:
        with QSignalBlocker(self.slider):
            self.slider.setValue(round(threshold * 100))
        self._value.setText(f"≥ {threshold:.2f}")

    def _open_link(self) -> None:
        QDesktopServices.openUrl(QUrl(self._url))

    def show_page(self, page: Page) -> None:
        record = page.record
        notes = ["✓ Finished" * page.is_finished, "Highlighting…" * (not page.is_highlighted)]
        parts = [*notes, "No abstract" * (not record.abstract), str(record.year or ""), record.journal]
        self._source.setText("  ·  ".join(filter(None, parts)))
        if record.pmid:
            name, self._url = f"PMID {record.pmid}", f"https://pubmed.ncbi.nlm.nih.gov/{quote(record.pmid)}/"
        else:
            name, self._url = "DOI" if record.doi else "", f"https://doi.org/{quote(record.doi or '')}"
        self._link.setText(caption(name))
        self._link.setVisible(bool(name))
        self._source.setMinimumHeight(self._link.sizeHint().height())
        self.text.show_text(record.text)
