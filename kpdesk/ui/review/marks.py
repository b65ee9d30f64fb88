"""How each kind of highlight looks. They differ in shape, so that colour is never the only sign."""

from functools import cache
from typing import NamedTuple

from PySide6.QtCore import QLineF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from kpdesk.highlights import Highlight, State
from kpdesk.ui import theme


class Look(NamedTuple):
    name: str
    sign: str  # In lists.
    colour: str
    fill: QColor
    line: str  # "dashed", "dotted", "solid", "double", "box" or "struck"


@cache
def looks(c: theme.Colours) -> dict[str, Look]:
    tint, clear = theme.tint, QColor(Qt.GlobalColor.transparent)
    return {
        State.SUGGESTED: Look("suggested", "○", c.suggested, tint(c.marker, 0.3), "dashed"),
        "quiet": Look("everyday word", "·", c.muted, clear, "dotted"),
        State.ABBREVIATION: Look("abbreviation", "·", c.suggested, tint(c.marker, 0.12), "dotted"),
        State.ACCEPTED: Look("accepted", "✓", c.accepted, tint(c.accepted, 0.16), "box"),
        State.KNOWN: Look("already in the ontology", "◆", c.known, tint(c.known, 0.12), "double"),
        State.KEPT: Look("kept", "●", c.muted, tint(c.muted, 0.14), "solid"),
        State.REJECTED: Look("rejected", "×", c.danger, clear, "struck"),
    }


def look_of(highlight: Highlight) -> Look:
    return looks(theme.colours())["quiet" if highlight.is_quiet else highlight.state]


def paint(painter: QPainter, box: QRectF, look: Look) -> None:
    """Paints a mark beneath the text that fills `box`."""
    painter.setPen(QPen(QColor(look.colour), 1.2) if look.line == "box" else Qt.PenStyle.NoPen)
    painter.setBrush(look.fill)
    painter.drawRoundedRect(box, 4, 4)
    styles = {"dashed": Qt.PenStyle.DashLine, "dotted": Qt.PenStyle.DotLine}
    width = 1.0 if look.line == "double" else 1.4
    painter.setPen(QPen(QColor(look.colour), width, styles.get(look.line, Qt.PenStyle.SolidLine)))
    bottom = box.bottom()
    heights = {"box": [], "double": [bottom - 2.5, bottom], "struck": [box.center().y() + 1]}
    for y in heights.get(look.line, [bottom - 0.7]):
        painter.drawLine(QLineF(box.left() + 2, y, box.right() - 2, y))
