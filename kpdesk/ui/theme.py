"""Colours and styles, light and dark. A widget chooses its look by its "role" property."""

from dataclasses import asdict, dataclass
from pathlib import Path
from string import Template

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QPalette
from PySide6.QtWidgets import QApplication

import kpdesk_resources


@dataclass(frozen=True, slots=True)
class Colours:
    window: str
    paper: str
    hover: str
    line: str
    ink: str
    muted: str
    accent: str
    on_accent: str
    selected: str
    suggested: str
    marker: str
    accepted: str
    known: str
    danger: str


LIGHT = Colours(
    window="#f4f5f7",
    paper="#ffffff",
    hover="#e9ebef",
    line="#d9dce3",
    ink="#1c2230",
    muted="#5f6877",
    accent="#2f5fd0",
    on_accent="#ffffff",
    selected="#dde6fb",
    suggested="#b87700",
    marker="#ffc933",
    accepted="#177f4d",
    known="#6b4fc9",
    danger="#bd3730",
)
DARK = Colours(
    window="#191c22",
    paper="#22262e",
    hover="#2e333d",
    line="#383e4a",
    ink="#e5e8ee",
    muted="#9aa3b2",
    accent="#7da4ff",
    on_accent="#10141c",
    selected="#2c3b5e",
    suggested="#f0b944",
    marker="#b88a1e",
    accepted="#52cc8f",
    known="#b29cff",
    danger="#ff8a80",
)

_PREFERRED_FONTS = ["Segoe UI", "Inter", "Noto Sans", "Cantarell", "Ubuntu"]


def colours() -> Colours:
    """For widgets that paint themselves. Ask at each paint, because the theme can change."""
    return DARK if QApplication.palette().window().color().lightness() < 128 else LIGHT


def tint(colour: str, opacity: float) -> QColor:
    tinted = QColor(colour)
    tinted.setAlphaF(opacity)
    return tinted


def _palette(c: Colours) -> QPalette:
    palette, role = QPalette(QColor(c.paper), QColor(c.window)), QPalette.ColorRole
    texts = (role.WindowText, role.Text, role.ButtonText, role.ToolTipText)
    for colour, roles in (
        (c.paper, (role.Base, role.Button, role.ToolTipBase)),
        (c.window, (role.Window, role.AlternateBase)),
        (c.ink, (*texts, role.HighlightedText)),
        (c.muted, (role.PlaceholderText,)),
        (c.selected, (role.Highlight,)),
        (c.accent, (role.Link, role.LinkVisited, role.Accent)),
    ):
        for one in roles:
            palette.setColor(one, QColor(colour))
    for one in texts:
        palette.setColor(QPalette.ColorGroup.Disabled, one, tint(c.muted, 0.6))
    return palette


def apply(choice: str) -> None:
    """`choice` is "light", "dark" or "system"."""
    app = QApplication.instance()
    assert isinstance(app, QApplication)
    follows_dark = choice == "system" and app.styleHints().colorScheme() == Qt.ColorScheme.Dark
    chosen = DARK if choice == "dark" or follows_dark else LIGHT
    if not app.styleSheet():
        app.setStyle("Fusion")
        font = app.font()
        if not font.family().startswith("."):  # macOS hides its system font behind such a name.
            font.setFamilies([*_PREFERRED_FONTS, font.family()])
            font.setPointSizeF(max(font.pointSizeF(), 10))
        app.setFont(font)
    app.setPalette(_palette(chosen))
    sheet = Template(Path(__file__).with_name("style.qss").read_text(encoding="utf-8"))
    app.setStyleSheet(sheet.substitute(asdict(chosen), icons=kpdesk_resources.ICONS.as_posix()))
