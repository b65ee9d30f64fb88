"""The files that ship with kpdesk."""

from pathlib import Path

_FOLDER = Path(__file__).parent

MODEL = _FOLDER / "model"
SAMPLE = _FOLDER / "sample.txt"
ICONS = _FOLDER / "icons"
ICON = ICONS / "kpdesk.svg"
