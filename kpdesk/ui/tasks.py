"""A background job, as Qt signals."""

from PySide6.QtCore import QObject, QTimer, Signal

from kpdesk.jobs import Done, Job, Work
from kpdesk_ml.spans import Step


class Task(QObject):
    progressed = Signal(object)  # Step
    succeeded = Signal(object)  # The work's result.
    failed = Signal(object)  # jobs.Failed
    ended = Signal()  # First of all, however it ends; the only signal after `cancel`.

    def __init__(self, parent: QObject, title: str, work: Work, *arguments: object) -> None:
        super().__init__(parent)
        self.step = Step(title, 0, 0)
        self.job = Job(work, *arguments)
        self._timer = QTimer(self, interval=50)
        self._timer.timeout.connect(self._listen)
        self._timer.start()

    @property
    def is_running(self) -> bool:
        return self._timer.isActive()

    def _listen(self) -> None:
        for event in self.job.news():
            if isinstance(event, Step):
                self.step = event
                self.progressed.emit(event)
                continue
            self._end()
            if isinstance(event, Done):
                self.succeeded.emit(event.result)
            else:
                self.failed.emit(event)

    def _end(self) -> None:
        self._timer.stop()
        self.ended.emit()

    def cancel(self) -> None:
        if self.is_running:
            self.job.cancel()
            self._end()
