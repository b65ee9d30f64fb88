"""Step 3: progress, and a curve that grows as the model learns."""

import time

from PySide6.QtCore import QPointF, QRectF, Qt, QTimer
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPen, QPolygonF
from PySide6.QtWidgets import QProgressBar, QSizePolicy, QWidget

from kpdesk.improving import pace
from kpdesk.ui import theme
from kpdesk.ui.widgets import STRETCH, label, row, styled
from kpdesk.ui.wizard.parts import Page
from kpdesk_ml.spans import Step
from kpdesk_ml.training.tuning import SCORING_PARENT

_LEAST_PLACES = 10  # The curve starts with room for so many points, so that it grows from the left.


class Curve(QWidget):
    """F1 on the records set aside. Where there are none, the share of the first pass's error that is left."""

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Learning curve")
        self.setMinimumHeight(170)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.clear()

    def clear(self) -> None:
        self.scores: list[float] = []
        self.losses: list[float] = []
        self.baseline: float | None = None
        self.update()

    @property
    def points(self) -> list[float]:
        highest = max([*self.losses, 1e-9])
        return self.scores or [loss / highest for loss in self.losses]

    def add(self, step: Step) -> None:
        if step.stage == SCORING_PARENT:
            self.baseline = step.score
        elif step.score is not None:
            self.scores.append(step.score)
            self.setAccessibleDescription(f"F1 is now {step.score:.0%}")
        elif step.loss is not None:
            self.losses.append(step.loss)
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        colours, points = theme.colours(), self.points
        plot, right = QRectF(self.rect()).adjusted(46, 24, -48, -12), Qt.AlignmentFlag.AlignRight

        def height(value: float) -> float:
            return plot.bottom() - plot.height() * value

        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for mark in (0, 0.25, 0.5, 0.75, 1):
                y = round(height(mark)) + 0.5
                painter.setPen(QColor(colours.line))
                painter.drawLine(QPointF(plot.left(), y), QPointF(plot.right(), y))
                painter.setPen(QColor(colours.muted))
                painter.drawText(
                    QRectF(0, y - 10, 40, 20), right | Qt.AlignmentFlag.AlignVCenter, f"{mark:.0%}"
                )
            if self.baseline is not None:
                y, key = height(self.baseline), f"current model {self.baseline:.0%}"
                left = plot.right() - self.fontMetrics().horizontalAdvance(key)
                painter.drawText(QRectF(left, 0, plot.width(), 20), Qt.AlignmentFlag.AlignVCenter, key)
                painter.setPen(QPen(QColor(colours.muted), 1.5, Qt.PenStyle.DashLine))
                painter.drawLine(QPointF(left - 34, 10), QPointF(left - 8, 10))
                painter.drawLine(QPointF(plot.left(), y), QPointF(plot.right(), y))
            if points:
                pitch = plot.width() / (max(len(points), _LEAST_PLACES) - 1)
                line = [QPointF(plot.left() + i * pitch, height(value)) for i, value in enumerate(points)]
                painter.setPen(QPen(QColor(colours.accent), 2.5))
                painter.drawPolyline(QPolygonF(line))
                painter.setBrush(QColor(colours.accent))
                painter.drawEllipse(line[-1], 3, 3)
                painter.drawText(line[-1] + QPointF(9, -4), f"{points[-1]:.0%}")


class TrainingPage(Page):
    def __init__(self) -> None:
        super().__init__("Learning", "You can go on reviewing. This window returns when the result is ready.")
        self.stage, self.clock = label(role="strong"), label(role="muted")
        self.bar = styled(QProgressBar(), name="Progress of this stage")
        self.curve, self._legend = Curve(), label(role="section")
        self._started = self._expected = 0.0
        self._timer = QTimer(self, interval=500)
        self._timer.timeout.connect(self._tick)
        self.fill(row(self.stage, STRETCH, self.clock), self.bar, 14, self._legend, self.curve)

    @property
    def elapsed(self) -> float:
        return time.monotonic() - self._started

    def start(self, expected: float) -> None:
        self._started, self._expected = time.monotonic(), expected
        self.curve.clear()
        self.follow(Step("Starting", 0, 0))
        self._tick()
        self._timer.start()

    def stop(self) -> None:
        self._timer.stop()

    def follow(self, step: Step) -> None:
        self.stage.setText(step.stage)
        self.bar.setMaximum(step.total)
        self.bar.setValue(step.done)
        if step.score is not None or step.loss is not None:
            self.curve.add(step)
        shows_loss = self.curve.losses and not self.curve.scores
        self._legend.setText(
            "Error left on the records being learnt"
            if shows_loss
            else "Agreement with you (F1), on records set aside for the test"
        )

    def _tick(self) -> None:
        minutes, seconds = divmod(int(self.elapsed), 60)
        left = self._expected - self.elapsed
        outlook = f"about {pace.in_words(left)} left" if left > 0 else "taking longer than expected"
        self.clock.setText(f"{minutes}:{seconds:02} · {outlook}")
