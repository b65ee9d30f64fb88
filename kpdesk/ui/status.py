"""The status line: how far the project is, the last action, and the work in the background."""

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QProgressBar, QSizePolicy, QWidget

from kpdesk import models
from kpdesk.ui.session import Session
from kpdesk.ui.widgets import button, caption, label, row, styled
from kpdesk.wording import counted
from kpdesk.workspace import Changes

_MESSAGE_TIME = 10_000  # ms


class StatusLine(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        styled(self, "status")
        self._session = session
        self.summary, self.message, self._work = label(role="muted"), label(), label(role="muted")
        self.message.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self._bar = styled(QProgressBar(), name="Progress of background work")
        self._bar.setFixedWidth(130)
        self._stop = button("Stop", lambda: session.stop(session.tasks[-1]), "link")
        self._resume = button("Resume highlighting", session.resume, "link")
        self._model = button("", lambda: session.go_to.emit({"view": "models"}), "link", "Show the models.")
        self._model.setAccessibleName("Show the models")
        work = (self._work, self._bar, self._stop, self._resume)
        layout = row(self.summary, 16, self.message, *work, self._model, margins=(14, 2, 8, 2))
        layout.setStretchFactor(self.message, 1)
        self.setLayout(layout)
        self._expiry = QTimer(self, interval=_MESSAGE_TIME, singleShot=True)
        self._expiry.timeout.connect(self.message.clear)
        session.said.connect(self._say)
        session.changed.connect(self._follow)
        session.tasks_changed.connect(self._show_work)
        self._follow(Changes(everything=True))
        self._show_work()

    def _say(self, text: str) -> None:
        self.message.setText(text)
        self._expiry.start()

    def _follow(self, changes: Changes) -> None:
        workspace = self._session.workspace
        if changes.everything or changes.records or changes.concepts:
            finished = f"{workspace.review.finished_count():,} of {workspace.review.count():,} finished"
            self.summary.setText(f"{finished}  ·  {counted(workspace.ontology.count(), 'concept')}")
        if changes.everything:
            self._show_model()

    def _show_model(self) -> None:
        model = models.look_up(self._session.workspace.highlighting.model_id)
        name = "missing" if model.problem else "bundled" if model.id is None else model.name
        self._model.setText(caption(f"Model: {name[:40]}"))

    def _show_work(self) -> None:
        tasks = self._session.tasks
        if ("missing" in self._model.text()) != bool(self._session.model_problem):
            self._show_model()
        for widget in (self._work, self._bar, self._stop):
            widget.setVisible(bool(tasks))
        self._resume.setVisible(self._session.is_paused and not tasks)
        if tasks:
            step = tasks[-1].step
            count = (
                f" {step.done:,} of {step.total:,}" if step.stage == "Highlighting" and step.total else "…"
            )
            self._work.setText(step.stage + count)
            self._bar.setRange(0, step.total)
            self._bar.setValue(step.done)
