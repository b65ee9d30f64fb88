"""The window's commands, and the menus that hold them."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QActionGroup
from PySide6.QtWidgets import QMenu

from kpdesk.home import Preferences
from kpdesk.ui import keys
from kpdesk.ui.desk import VIEWS
from kpdesk.ui.widgets import action, caption

if TYPE_CHECKING:
    from kpdesk.ui.window import Window


class Menus:
    def __init__(self, window: "Window") -> None:
        self._window = window
        self.commands: dict[str, QAction] = {}
        self._need_project: list[QAction] = []
        add, bar = self._add, window.menuBar()

        menu = bar.addMenu("&File")
        add(menu, "new", "&New project…", window.new_project, "Ctrl+N", always=True)
        add(menu, "open", "&Open a project…", window.choose_project, "Ctrl+O", always=True)
        recent = menu.addMenu("Open &recent")
        recent.aboutToShow.connect(partial(self._list_recent, recent))
        add(menu, "sample", "Try the &sample", window.open_sample, always=True)
        menu.addSeparator()
        add(menu, "import", "&Import abstracts…", window.choose_files, "Ctrl+I", always=True)
        add(
            menu, "import folder", "Import a &folder…", partial(window.choose_files, folder=True), always=True
        )
        add(menu, "paste", "Import &pasted text…", window.paste, "Ctrl+V")
        menu.addSeparator()
        add(menu, "restore", "Restore a &backup…", window.restore_backup, always=True)
        add(menu, "close", "&Close the project", window.close_project, "Ctrl+W")
        add(menu, "quit", "&Quit", window.close, "Ctrl+Q", always=True)

        menu = bar.addMenu("&Edit")
        add(menu, "undo", "&Undo", lambda: window.open_desk.step_through_history(redo=False), "Ctrl+Z")
        add(
            menu,
            "redo",
            "&Redo",
            lambda: window.open_desk.step_through_history(redo=True),
            "Ctrl+Shift+Z",
            "Ctrl+Y",
        )
        menu.aboutToShow.connect(self._name_steps)
        menu.addSeparator()
        add(menu, "find", "&Search", lambda: window.open_desk.current.focus_search(), "Ctrl+F")

        menu = bar.addMenu("&View")
        for number, name in enumerate(VIEWS, 1):
            add(menu, name, f"&{name.title()}", partial(self._show_view, name), f"Ctrl+{number}")
        menu.addSeparator()
        add(menu, "larger", "&Larger text", partial(window.change_text_size, 1), "Ctrl++", "Ctrl+=")
        add(menu, "smaller", "&Smaller text", partial(window.change_text_size, -1), "Ctrl+-")
        menu.addSeparator()
        themes = QActionGroup(window)
        for name, text in (("system", "Colours as the system"), ("light", "Light"), ("dark", "Dark")):
            made = add(menu, name, text, partial(window.change_theme, name), always=True)
            made.setCheckable(True)
            made.setChecked(Preferences.load().theme == name)
            themes.addAction(made)

        menu = bar.addMenu("&Ontology")
        add(menu, "export", "&Export OWL", partial(window.export, "owl"), "Ctrl+Shift+X")
        add(menu, "export as", "Export OWL &to…", partial(window.export, "owl", ask_where=True))
        for kind, text in (("ttl", "Turtle"), ("tsv", "a ROBOT template"), ("csv", "the terms as CSV")):
            add(menu, f"export {kind}", f"Export {text}…", partial(window.export, kind, ask_where=True))
        menu.addSeparator()
        add(
            menu,
            "attach",
            "&Attach an existing ontology…",
            lambda: window.ontology_view().attach(),
            "Ctrl+Shift+O",
        )
        add(menu, "settings", "&Settings…", lambda: window.ontology_view().edit_settings())

        menu = bar.addMenu("&Training")
        add(menu, "improve", "&Improve the model…", window.improve)
        menu.addSeparator()
        add(menu, "export labels", "&Export my labels…", lambda: window.colleagues().export_labels())
        add(
            menu,
            "import labels",
            "Import a &colleague's labels…",
            lambda: window.colleagues().import_labels(),
        )
        add(
            menu,
            "compare labels",
            "&Agreement with colleagues…",
            lambda: window.colleagues().show_agreement(),
        )

        menu = bar.addMenu("&Help")
        add(menu, "keys", "&Keys", partial(keys.show_keys, window), "F1", always=True)
        add(menu, "about", "&About kpdesk", window.about, always=True)

    def _add(
        self,
        menu: QMenu,
        name: str,
        text: str,
        run: Callable[[], object],
        *shortcuts: str,
        always: bool = False,
    ) -> QAction:
        self.commands[name] = made = action(self._window, text, run, *shortcuts, tip=text.replace("&", ""))
        made.setShortcutContext(Qt.ShortcutContext.WindowShortcut)
        if name not in ("quit", "about"):  # macOS would take "Settings" for the app's own.
            made.setMenuRole(QAction.MenuRole.NoRole)
        menu.addAction(made)
        if not always:
            self._need_project.append(made)
        return made

    def enable(self, has_project: bool) -> None:
        for command in self._need_project:
            command.setEnabled(has_project)

    def _show_view(self, name: str) -> None:
        self._window.open_desk.show_view(name)

    def _list_recent(self, menu: QMenu) -> None:
        menu.clear()
        for path in self._window.recent():
            menu.addAction(caption(str(path)), partial(self._window.open_project, path))
        if menu.isEmpty():
            menu.addAction("No projects yet").setEnabled(False)

    def _name_steps(self) -> None:
        desk = self._window.desk
        for name in ("undo", "redo"):
            entry = desk.session.workspace.upcoming(redo=name == "redo") if desk else None
            self.commands[name].setText(
                f"&{name.title()}" + (f": {caption(entry.description[:70])}" if entry else "")
            )
