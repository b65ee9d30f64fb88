"""An open project as the views see it: its workspace, its changes as a signal, and its background work."""

from collections.abc import Callable
from typing import Any

from PySide6.QtCore import QObject, QTimer, Signal

from kpdesk.errors import EXPECTED, explain
from kpdesk.jobs import Failed, Work
from kpdesk.ui.tasks import Task
from kpdesk.workspace import Changes, Workspace, tasks

_SETTLE = 1500  # ms of calm before new labels are looked for in the records


class Session(QObject):
    changed = Signal(object)  # Changes
    said = Signal(str)  # For the status bar.
    failed = Signal(object)  # jobs.Failed, for a dialog.
    tasks_changed = Signal()
    # A place, as the history stores it: {"view": "review", "record", "span"}, {"view": "terms", "term"},
    # {"view": "ontology", "concept"} or {"view": "models"}.
    go_to = Signal(object)

    def __init__(self, workspace: Workspace, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.workspace = workspace
        self.tasks: list[Task] = []  # Those that are running.
        self.model_problem = ""
        self.is_paused = False  # The curator stopped the highlighting, or it failed.
        self._started: list[Task] = []
        self._upkeep: Task | None = None
        self._settle = QTimer(self, interval=_SETTLE, singleShot=True)
        self._settle.timeout.connect(self._catch_up)
        self._poll = QTimer(self, interval=400)  # For what workers and other windows write.
        self._poll.timeout.connect(self._refresh)
        self._poll.start()
        workspace.subscribe(self._on_changed)
        self._settle.start(0)

    def close(self) -> None:
        for task in list(self.tasks):
            task.cancel()
        for task in self._started:
            task.job.wait()
        self._poll.stop()
        self._settle.stop()
        self.workspace.close()

    def act(self, action: Callable[[], object]) -> bool:
        """Carries out an action and says what it was, or why it cannot be done."""
        try:
            before = self.workspace.upcoming()
            action()
            if (entry := self.workspace.upcoming()) and entry != before:
                self.said.emit(entry.description)
        except EXPECTED as error:
            self.failed.emit(Failed(explain(error)))
            return False
        return True

    def remember(self, name: str, value: object) -> None:
        """Notes where the curator is. A full disk must not keep them from moving about."""
        try:
            self.workspace.remember(name, value)
        except EXPECTED as error:
            self.said.emit(explain(error))

    def run(
        self, title: str, work: Work, *arguments: object, then: Callable[[Any], object] | None = None
    ) -> Task:
        """Starts `work(project path, *arguments)` in the background, with its progress in the status bar."""
        task = Task(self, title, work, self.workspace.path, *arguments)
        self.tasks.append(task)
        self._started = [*(old for old in self._started if old.job.is_alive), task]
        task.progressed.connect(self.tasks_changed)
        task.ended.connect(lambda: self._on_ended(task))
        task.failed.connect(self.failed)
        if then:
            task.succeeded.connect(then)
        self.tasks_changed.emit()
        return task

    def stop(self, task: Task) -> None:
        self.is_paused |= task is self._upkeep
        task.cancel()

    def resume(self) -> None:
        self.is_paused = False
        self._catch_up()

    @property
    def is_catching_up(self) -> bool:
        return self._upkeep in self.tasks or self._settle.isActive()

    def _on_ended(self, task: Task) -> None:
        self.tasks.remove(task)
        self._refresh()
        self._settle.start(0)
        self.tasks_changed.emit()

    def _refresh(self) -> None:
        try:
            self.workspace.refresh()
        except EXPECTED as error:
            self.said.emit(explain(error))

    def _on_changed(self, changes: Changes) -> None:
        self.is_paused &= not changes.everything
        self._settle.start(0 if changes.everything else _SETTLE)
        self.changed.emit(changes)

    def _catch_up(self) -> None:
        if self._upkeep in self.tasks:
            return
        highlighting, pending = self.workspace.highlighting, 0
        try:
            pending, self.model_problem = highlighting.pending(), ""
        except EXPECTED as error:
            self.model_problem = explain(error)
        if not self.is_paused and (pending or highlighting.needs_counting() or self.workspace.needs_backup()):
            self._settle.start(_SETTLE)  # So that it counts as catching up while `run` announces the task.
            self._upkeep = self.run("Highlighting" if pending else "Updating", tasks.catch_up, bool(pending))
            self._upkeep.failed.connect(self._pause)
        self.tasks_changed.emit()

    def _pause(self) -> None:
        self.is_paused = True
