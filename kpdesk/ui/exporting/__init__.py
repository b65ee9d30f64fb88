"""Exporting from the window: a few questions the first time, one click after that."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtWidgets import QMessageBox, QWidget

from kpdesk.errors import EXPECTED, explain
from kpdesk.ui.exporting.files import choose_target
from kpdesk.ui.exporting.report import ReportDialog
from kpdesk.ui.exporting.settings import SettingsDialog
from kpdesk.ui.session import Session
from kpdesk.ui.view import View
from kpdesk.ui.widgets import message_box
from kpdesk.workspace import tasks
from kpdesk.workspace.ontology import NeedsConfirmation
from kpdesk.workspace.releases import ExportReport

__all__ = ["SettingsDialog", "export"]


def export(session: Session, parent: QWidget, kind: str = "owl", *, ask_where: bool = False) -> None:
    """Starts an export and returns at once. `kind` is "owl", "ttl", "tsv" or "csv"."""
    for view in parent.window().findChildren(View):
        view.commit_edits()
    workspace = session.workspace
    target = workspace.releases.target
    if kind != "owl":
        target = target.with_name(f"{target.stem}{'-terms' * (kind == 'csv')}.{kind}")

    def start(chosen: Path) -> None:
        _start(session, parent, kind, chosen)

    if kind != "csv" and not workspace.ontology.settings.confirmed:
        SettingsDialog(session, parent, target, start).open()
    elif ask_where or kind != "owl":
        choose_target(parent, target, start)
    else:
        start(target)


def _start(session: Session, parent: QWidget, kind: str, target: Path, overwrite: bool = False) -> None:
    def elsewhere() -> None:
        choose_target(parent, target, lambda chosen: _start(session, parent, kind, chosen))

    if any(task.objectName() == str(target) for task in session.tasks):
        session.said.emit(f"{target.name} is being exported already.")
        return
    try:
        session.workspace.releases.check_target(target, overwrite=overwrite)
    except EXPECTED as error:
        replace = {"Replace it": lambda: _start(session, parent, kind, target, True)}
        options = replace if isinstance(error, NeedsConfirmation) else {}
        _offer(parent, explain(error), {"Choose another file…": elsewhere, **options})
        return

    def finished(report: ExportReport | None) -> None:
        session.said.emit(f"Exported to {target}")
        if report:
            for earlier in parent.window().findChildren(ReportDialog):
                earlier.close()
            ReportDialog(session, parent, report).show()

    task = session.run(
        "Exporting", tasks.export_terms if kind == "csv" else tasks.export, target, overwrite, then=finished
    )
    task.setObjectName(str(target))


def _offer(parent: QWidget, text: str, options: dict[str, Callable[[], object]]) -> None:
    """Enter takes the first option, so that one must be harmless."""
    box = message_box(parent, text)
    box.setWindowTitle("Export")
    buttons = {box.addButton(name, QMessageBox.ButtonRole.ActionRole): run for name, run in options.items()}
    box.setDefaultButton(next(iter(buttons)))
    box.addButton("Cancel", QMessageBox.ButtonRole.RejectRole)
    box.finished.connect(lambda: buttons.get(box.clickedButton(), lambda: None)())  # type: ignore[call-overload]
    box.open()
