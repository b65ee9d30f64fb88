"""The main window: opens and closes projects, and takes in files."""

import logging
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from importlib.metadata import version
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QByteArray, QMargins, QSize, Qt, QTimer
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QApplication, QDialog, QFileDialog, QLineEdit, QMainWindow, QPlainTextEdit

import kpdesk_resources
from kpdesk import home
from kpdesk.errors import EXPECTED, explain
from kpdesk.home import Preferences
from kpdesk.jobs import Failed
from kpdesk.labelled import is_project
from kpdesk.ui import dialogs, theme
from kpdesk.ui.desk import Desk
from kpdesk.ui.menus import Menus
from kpdesk.ui.review import ReviewView
from kpdesk.ui.session import Session
from kpdesk.ui.welcome import Welcome
from kpdesk.ui.widgets import confirm, tell
from kpdesk.workspace import Workspace, backups, tasks
from kpdesk.workspace.importing import ImportReport

if TYPE_CHECKING:
    from kpdesk.ui.colleagues import Colleagues
    from kpdesk.ui.ontology import OntologyView

_ONTOLOGIES = (".owl", ".obo", ".ttl", ".ofn", ".owx", ".rdf")
_SIZE = QSize(1360, 860)
_Mode = QFileDialog.FileMode


def report_bug(parent: QMainWindow | None, details: str) -> None:
    logging.getLogger("kpdesk").error(details)
    where = home.folder() / "kpdesk.log"
    calm = "Something went wrong in kpdesk. Your work is saved, and you can carry on."
    tell(parent, f"{calm}\n\nThe details are in {where}.", details)


class Window(QMainWindow):
    def __init__(self) -> None:
        super().__init__()
        self.desk: Desk | None = None
        self.menus = Menus(self)
        self.setAcceptDrops(True)
        if not self.restoreGeometry(QByteArray.fromBase64(Preferences.load().geometry.encode())):
            self.resize(self.screen().availableSize().shrunkBy(QMargins(20, 30, 20, 30)).boundedTo(_SIZE))
            if self.size() != _SIZE:
                self.setWindowState(Qt.WindowState.WindowMaximized)
        self.close_project()

    @property
    def open_desk(self) -> Desk:
        """For the commands that are only enabled while a project is open."""
        assert self.desk is not None
        return self.desk

    # Projects

    def recent(self) -> list[Path]:
        return [path for path in map(Path, Preferences.load().recent) if path.exists()]

    def _prefer(self, change: Callable[[Preferences], Preferences]) -> Preferences:
        preferences = change(Preferences.load())
        try:
            preferences.save()
        except OSError as error:
            logging.getLogger("kpdesk").warning("The preferences were not saved: %s", error)
        return preferences

    def _folder(self) -> Path:
        near = self.desk.session.workspace.path if self.desk else next(iter(self.recent()), None)
        return near.parent if near and home.folder() not in near.parents else dialogs.documents()

    def open_project(self, path: Path, *, create: bool = False) -> bool:
        path = path.absolute()
        try:
            workspace = Workspace.create(path) if create else Workspace.open(path)
        except EXPECTED as error:
            if path.exists() and not create and backups.list_backups(path):
                confirm(self, explain(error), "Restore a backup…", partial(self._choose_backup, path))
            else:
                tell(self, explain(error))
            return False
        self._end_session()
        session = Session(workspace, self)
        session.failed.connect(self._on_failure)
        self.desk = Desk(session, self.menus.commands)
        self.setCentralWidget(self.desk)
        self.desk.show()
        self.desk.current.setFocus()
        self.setWindowTitle(f"{path.stem.replace('[*]', '[*][*]')} – kpdesk")
        self.menus.enable(True)
        self._prefer(lambda old: replace(old, recent=tuple(dict.fromkeys((str(path), *old.recent)))[:10]))
        return True

    def _end_session(self) -> None:
        if desk := self.desk:
            desk.commit_edits()
            desk.hide()
            for dialog in self.findChildren(QDialog):
                dialog.close()
                dialog.deleteLater()
            for timer in desk.findChildren(QTimer):  # Qt deletes the desk later, when the file is closed.
                timer.stop()
            self.desk = None
            desk.session.close()
            desk.session.deleteLater()

    def close_project(self) -> None:
        self._end_session()
        commands = self.menus.commands
        self.setCentralWidget(
            Welcome(
                commands["import"], commands["sample"], commands["open"], self.recent(), self.open_project
            )
        )
        self.setWindowTitle("kpdesk")
        self.menus.enable(False)

    def closeEvent(self, event: QCloseEvent) -> None:
        self._prefer(lambda old: replace(old, geometry=self.saveGeometry().toBase64().toStdString()))
        self._end_session()

    def new_project(self, name: str = "My ontology", then: Callable[[], object] = lambda: None) -> None:
        def create(paths: list[Path]) -> None:
            if self.open_project(paths[0], create=True):
                then()

        proposed = self._folder() / f"{name}.kpdesk"
        dialog = dialogs.choose_paths(
            self, "Name the new project", proposed, create, dialogs.PROJECTS, _Mode.AnyFile
        )
        dialog.setOption(QFileDialog.Option.DontConfirmOverwrite)  # An existing project is refused instead.

    def choose_project(self) -> None:
        dialogs.choose_paths(
            self,
            "Open a project",
            self._folder(),
            lambda paths: self.open_project(paths[0]),
            dialogs.PROJECTS,
        )

    def open_sample(self) -> None:
        path = home.folder() / "Sample (invented abstracts).kpdesk"
        if (
            self.open_project(path, create=not path.exists())
            and not self.open_desk.session.workspace.review.count()
        ):
            self.import_files([kpdesk_resources.SAMPLE])

    def restore_backup(self) -> None:
        if self.desk:
            self._choose_backup(self.desk.session.workspace.path)
        else:
            title = "Which project should be restored?"
            dialogs.choose_paths(
                self, title, self._folder(), lambda paths: self._choose_backup(paths[0]), dialogs.PROJECTS
            )

    def _choose_backup(self, project: Path) -> None:
        def restore(backup: backups.Backup) -> None:
            try:
                self.open_project(backups.restore(project, backup))
            except EXPECTED as error:
                tell(self, explain(error))

        if found := backups.list_backups(project):
            dialogs.choose_backup(self, project, found, restore)
        else:
            tell(self, f"This computer has no backup of {project.name} yet. One is made as you work on it.")

    def _on_failure(self, failure: Failed) -> None:
        if failure.details:
            report_bug(self, failure.details)
        else:
            tell(self, failure.message)

    # Files

    def choose_files(self, *, folder: bool = False) -> None:
        mode = _Mode.Directory if folder else _Mode.ExistingFiles
        dialogs.choose_paths(self, "Import abstracts", self._folder(), self.import_files, mode=mode)

    def import_files(self, paths: Sequence[Path]) -> None:
        if self.desk is None:
            self.new_project(paths[0].stem, then=partial(self.import_files, paths))
        else:
            self.desk.session.run("Importing", tasks.import_files, paths, then=self._on_imported)

    def paste(self) -> None:
        def start(text: str) -> None:
            self.open_desk.session.run("Importing", tasks.import_pasted, text, then=self._on_imported)

        dialogs.ask_for_text(self, QApplication.clipboard().text(), start)

    def _on_imported(self, report: ImportReport) -> None:
        listed = partial(dialogs.show_skipped, self, report.skipped) if report.skipped else None
        self.open_desk.notify(str(report), "List the unreadable ones", listed)
        if not isinstance(QApplication.focusWidget(), QLineEdit | QPlainTextEdit):
            self.open_desk.current.setFocus()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if any(url.isLocalFile() for url in event.mimeData().urls()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        self.take([Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()])
        event.acceptProposedAction()

    def take(self, paths: Sequence[Path]) -> None:
        """Opens a project, attaches an ontology or imports abstracts, whichever was handed over."""
        suffix = paths[0].suffix.lower() if len(paths) == 1 else ""
        if suffix == ".kpdesk" or (len(paths) == 1 and is_project(paths[0])):
            self.open_project(paths[0])
        elif suffix in _ONTOLOGIES and self.desk:
            self.ontology_view().attach_file(paths[0])
        else:
            self.import_files(paths)

    # Parts that are imported on first use, so that the window opens sooner

    def ontology_view(self) -> "OntologyView":
        from kpdesk.ui.ontology import OntologyView

        view = self.open_desk.show_view("ontology")
        assert isinstance(view, OntologyView)
        return view

    def export(self, kind: str, *, ask_where: bool = False) -> None:
        from kpdesk.ui.exporting import export

        export(self.open_desk.session, self.open_desk, kind, ask_where=ask_where)

    def improve(self) -> None:
        from kpdesk.ui.wizard import open_wizard

        open_wizard(self.open_desk.session, self.open_desk)

    def colleagues(self) -> "Colleagues":
        from kpdesk.ui.colleagues import Colleagues

        return Colleagues(self.open_desk.session, self.open_desk)

    # Appearance

    def change_theme(self, name: str) -> None:
        theme.apply(self._prefer(lambda old: replace(old, theme=name)).theme)

    def change_text_size(self, by: int) -> None:
        size = self._prefer(
            lambda old: replace(old, text_size=min(32, max(12, old.text_size + by)))
        ).text_size
        if isinstance(review := self.open_desk.view("review"), ReviewView):
            review.reader.text.set_size(size)

    def about(self) -> None:
        tell(
            self,
            f"kpdesk {version('kpdesk')}, under the MIT licence.\n\n"
            "Its tagger follows Goli et al., “Keyphrase Identification Using Minimal Labeled Data with "
            f"Hierarchical Context and Transfer Learning”.\n\n"
            f"Your models, backups and log are in {home.folder()}.",
        )
