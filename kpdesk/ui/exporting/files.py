"""Asks where an export goes."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFileDialog, QWidget

_KINDS = {"owl": "OWL ontology", "ttl": "Turtle", "tsv": "ROBOT template", "csv": "Terms with their evidence"}


def choose_target(parent: QWidget, suggested: Path, chosen: Callable[[Path], object]) -> None:
    suffix = suggested.suffix[1:] if suggested.suffix[1:] in _KINDS else "owl"
    dialog = QFileDialog(parent, "Export to", str(suggested.parent), f"{_KINDS[suffix]} (*.{suffix})")
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setDefaultSuffix(suffix)
    dialog.selectFile(suggested.name)
    dialog.accepted.connect(lambda: chosen(Path(dialog.selectedFiles()[0])))
    dialog.open()
