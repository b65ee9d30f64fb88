"""Asks where an export goes."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtWidgets import QFileDialog, QWidget

from kpdesk.ui.dialogs import choose_paths

_KINDS = {"owl": "OWL ontology", "ttl": "Turtle", "tsv": "ROBOT template", "csv": "Terms with their evidence"}


def choose_target(parent: QWidget, suggested: Path, chosen: Callable[[Path], object]) -> None:
    suffix = suggested.suffix[1:] if suggested.suffix[1:] in _KINDS else "owl"
    kinds, saving = f"{_KINDS[suffix]} (*.{suffix})", QFileDialog.FileMode.AnyFile
    choose_paths(parent, "Export to", suggested, lambda paths: chosen(paths[0]), kinds, saving)
