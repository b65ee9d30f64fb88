"""An open project in the window: the top bar, the four views and the status line."""

from collections.abc import Callable, Mapping
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QButtonGroup, QPushButton, QStackedWidget, QWidget

from kpdesk.ui.review import ReviewView
from kpdesk.ui.session import Session
from kpdesk.ui.status import StatusLine
from kpdesk.ui.view import View
from kpdesk.ui.widgets import STRETCH, button, column, label, panel, row
from kpdesk.workspace import Changes

VIEWS = ("review", "terms", "ontology", "models")


def _view_class(name: str) -> Callable[[Session], View]:
    """Each view is imported when it is first shown, so that the window opens sooner."""
    match name:
        case "terms":
            from kpdesk.ui.terms import TermsView

            return TermsView
        case "ontology":
            from kpdesk.ui.ontology import OntologyView

            return OntologyView
        case "models":
            from kpdesk.ui.models_view import ModelsView

            return ModelsView
    return ReviewView


class Desk(QWidget):
    def __init__(self, session: Session, commands: Mapping[str, QAction]) -> None:
        super().__init__()
        self.session = session
        self._commands = commands
        self._views: dict[str, View] = {}
        self._stack = QStackedWidget()
        self.tabs: dict[str, QPushButton] = {}
        group = QButtonGroup(self)
        for name in VIEWS:
            self.tabs[name] = tab = button(name.title(), commands[name].trigger, "tab")
            tab.setCheckable(True)
            group.addButton(tab)
        self.buttons = {
            name: button(text, commands[name].trigger, role, commands[name].toolTip())
            for name, text, role in (
                ("import", "Import…", ""),
                ("improve", "Improve model…", ""),
                ("export", "Export OWL", "primary"),
            )
        }
        bar = panel(
            row(*self.tabs.values(), STRETCH, *self.buttons.values(), margins=(8, 0, 12, 0), gap=6), "bar"
        )

        self._notice_text = label(wrap=True)
        self._notice_more: Callable[[], object] = self.dismiss
        self._notice_link = button("Details", lambda: self._notice_more(), "link")
        parts = row(
            self._notice_text,
            self._notice_link,
            button("Dismiss", self.dismiss, "link"),
            margins=(20, 4, 12, 4),
        )
        parts.setStretch(0, 1)
        self._notice = panel(parts, "notice")
        self.status = StatusLine(session)
        layout = column(bar, self._notice, self._stack, self.status, gap=0)
        layout.setStretchFactor(self._stack, 1)
        self.setLayout(layout)
        self.dismiss()
        session.go_to.connect(self.go_to)
        session.changed.connect(self._on_changed)
        remembered = session.workspace.recall("view")
        self.show_view(remembered if remembered in VIEWS else "review")

    def view(self, name: str) -> View:
        if name not in self._views:
            self._views[name] = view = _view_class(name)(self.session)
            self._stack.addWidget(view)
            if isinstance(view, ReviewView):
                view.import_wanted.connect(self._commands["import"].trigger)
        return self._views[name]

    @property
    def current(self) -> View:
        view = self._stack.currentWidget()
        assert isinstance(view, View)
        return view

    def show_view(self, name: str) -> View:
        self.commit_edits()
        view = self.view(name)
        self._stack.setCurrentWidget(view)
        self.tabs[name].setChecked(True)
        view.setFocus(Qt.FocusReason.OtherFocusReason)
        self.session.remember("view", name)
        return view

    def go_to(self, place: dict[str, Any] | None) -> None:
        if place and place.get("view") in VIEWS:
            self.show_view(place["view"]).show_place(place)

    def commit_edits(self) -> None:
        for view in self._views.values():
            view.commit_edits()

    def step_through_history(self, *, redo: bool) -> None:
        """Undoes or redoes, and shows where."""
        self.commit_edits()
        workspace, verb = self.session.workspace, "redo" if redo else "undo"
        entry = workspace.upcoming(redo=redo)
        if entry is None:
            self.session.said.emit(f"There is nothing to {verb}.")
        elif self.session.act(workspace.redo if redo else workspace.undo):
            self.dismiss()
            self.go_to(entry.place)
            self.session.said.emit(f"{verb.title()}ne: {entry.description}")

    @property
    def notice(self) -> str:
        return "" if self._notice.isHidden() else self._notice_text.text()

    def notify(self, text: str, link: str = "", more: Callable[[], object] | None = None) -> None:
        """Shows news that should outlast the status line, without getting in the way."""
        self._notice_text.setText(text)
        self._notice_link.setText(link)
        self._notice_link.setAccessibleName(link)
        self._notice_link.setVisible(more is not None)
        self._notice_more = more or self.dismiss
        self._notice.show()

    def _on_changed(self, changes: Changes) -> None:
        """Plain news has been read by the time that the curator decides something."""
        if (changes.records or changes.concepts) and self._notice_link.isHidden():
            self.dismiss()

    def dismiss(self) -> None:
        self._notice.hide()
