"""What the window shows when no project is open."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QIcon
from PySide6.QtWidgets import QLabel, QWidget

import kpdesk_resources
from kpdesk.ui.widgets import STRETCH, Part, button, caption, column, label, panel, row, styled


class Welcome(QWidget):
    def __init__(
        self,
        start: QAction,
        sample: QAction,
        open_any: QAction,
        recent: Sequence[Path],
        open_recent: Callable[[Path], object],
    ) -> None:
        super().__init__()
        styled(self, "paper")
        icon = QLabel()
        icon.setPixmap(QIcon(str(kpdesk_resources.ICON)).pixmap(64, 64))
        pitch = "Turn a PubMed search into ontology concepts. Everything stays on this computer."
        heading = row(icon, 6, column(label("kpdesk", "title"), label(pitch, "muted", wrap=True), gap=2))
        heading.setStretch(2, 1)
        steps = [
            ("Import", "In PubMed, choose Save, then Format: PubMed. Drop that file here."),
            ("Accept", "Candidate terms are highlighted. One key makes a term a concept."),
            ("Export", "One click writes an OWL file for Protégé, with the supporting PMIDs."),
        ]
        lines = []
        for name, text in steps:
            title = label(name, "section")
            title.setFixedWidth(64)
            lines.append(row(title, label(text, wrap=True)))
        self.start = button("Import a file…", start.trigger, "primary")
        self.sample = button(
            "Try the sample", sample.trigger, tip="A dozen invented abstracts to practise on."
        )
        choices = row(self.start, self.sample, button("Open a project…", open_any.trigger), STRETCH)
        links = [
            button(caption(path.stem), partial(open_recent, path), "link", str(path)) for path in recent[:5]
        ]
        history: list[Part] = [18, label("Recent projects", "section"), *links] if links else []
        card = panel(column(heading, 18, *lines, 18, choices, *history))
        card.setFixedWidth(600)
        layout = column(STRETCH, card, STRETCH, 40)
        layout.setAlignment(card, Qt.AlignmentFlag.AlignHCenter)
        self.setLayout(layout)
