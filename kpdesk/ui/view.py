"""What the window's four views have in common."""

from typing import Any

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from kpdesk.ui.session import Session
from kpdesk.workspace import Changes


class View(QWidget):
    """A hidden view does no work: it catches up when it is shown."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session, self.workspace = session, session.workspace
        self._is_stale = True
        session.changed.connect(self._on_changed)

    def _on_changed(self, changes: Changes) -> None:
        if self.isVisible():
            self.follow(changes)
        else:
            self._is_stale = True

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        if self._is_stale:
            self._is_stale = False
            self.follow(Changes(terms=True, highlights=True, everything=True))

    def follow(self, changes: Changes) -> None:
        """Shows whatever part of the changes concerns this view."""
        raise NotImplementedError

    def show_place(self, place: dict[str, Any]) -> None:
        """Selects what a jump or an undo refers to. See `Session.go_to`."""

    def focus_search(self) -> None:
        """Answers Ctrl+F."""

    def commit_edits(self) -> None:
        """Stores text that is still being typed. Called before an export, an undo and closing."""
