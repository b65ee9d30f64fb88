"""The window's small dialogs. Each calls back when it is answered, so that none stops the window."""

from collections.abc import Callable, Sequence
from pathlib import Path

from PySide6.QtCore import QStandardPaths, Qt
from PySide6.QtWidgets import QDialog, QFileDialog, QListWidget, QPlainTextEdit, QWidget

from kpdesk.records import Skipped
from kpdesk.ui.widgets import STRETCH, Part, button, column, label, row, styled
from kpdesk.workspace.backups import Backup

PROJECTS = "kpdesk projects (*.kpdesk)"


def documents() -> Path:
    folder = Path(QStandardPaths.writableLocation(QStandardPaths.StandardLocation.DocumentsLocation))
    return folder if folder.is_dir() else Path.home()


def choose_paths(
    parent: QWidget,
    title: str,
    start: Path,
    then: Callable[[list[Path]], object],
    kinds: str = "",
    mode: QFileDialog.FileMode = QFileDialog.FileMode.ExistingFile,
) -> QFileDialog:
    """With `AnyFile` it asks where to save, and `start` is the proposed file."""
    is_saving = mode == QFileDialog.FileMode.AnyFile
    dialog = QFileDialog(parent, title, str(start.parent if is_saving else start), kinds)
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.setFileMode(mode)
    if is_saving:
        dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
        dialog.setDefaultSuffix(start.suffix)
        dialog.selectFile(start.name)
    dialog.accepted.connect(lambda: then([Path(name) for name in dialog.selectedFiles()]))
    dialog.open()
    return dialog


def show(
    parent: QWidget, title: str, *parts: Part, verb: str = "", then: Callable[[], object] | None = None
) -> QDialog:
    """A dialog of the given parts, with Close or, if there is something to do `then`, Cancel and `verb`."""
    dialog = QDialog(parent)
    dialog.setWindowTitle(title)
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    ok = button(verb or "Close", dialog.accept, "primary")
    ok.setDefault(True)
    buttons = row(STRETCH, *([button("Cancel", dialog.reject)] if then else []), ok)
    dialog.setLayout(column(label(title, "heading"), *parts, 4, buttons, margins=18, gap=10))
    dialog.setMinimumWidth(560)
    if then:
        dialog.accepted.connect(then)
    dialog.open()
    return dialog


def show_skipped(parent: QWidget, skipped: Sequence[Skipped]) -> None:
    text = styled(QPlainTextEdit(readOnly=True), name="Unreadable entries")
    text.setPlainText("\n".join(f"{entry.file}, line {entry.line:,}: {entry.reason}" for entry in skipped))
    show(parent, "Entries that could not be read", label("All other records were imported.", "muted"), text)


def ask_for_text(parent: QWidget, offered: str, then: Callable[[str], object]) -> None:
    text = styled(QPlainTextEdit(), name="Text to import")
    text.setPlainText(offered)
    text.setTabChangesFocus(True)
    how = label(
        "One abstract with its title on the first line, or records in any format that kpdesk imports.",
        "muted",
        wrap=True,
    )
    show(parent, "Import pasted text", how, text, verb="Import", then=lambda: then(text.toPlainText()))


def choose_backup(
    parent: QWidget, project: Path, backups: Sequence[Backup], then: Callable[[Backup], object]
) -> None:
    listed = styled(QListWidget(), name="Backups")
    listed.addItems([f"{backup.made:%A %d %B %Y, %H:%M}" for backup in backups])
    listed.setCurrentRow(0)
    how = label(
        f"The backup becomes a new project beside {project.name}, which stays as it is.", "muted", wrap=True
    )
    show(
        parent,
        "Restore a backup",
        how,
        listed,
        verb="Restore",
        then=lambda: then(backups[listed.currentRow()]),
    )
