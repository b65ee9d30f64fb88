"""The page of keys under F1. A test holds the manual to the same keys."""

import sys

from PySide6.QtWidgets import QGridLayout, QWidget

from kpdesk.ui import dialogs
from kpdesk.ui.widgets import STRETCH, column, label, row

KEYS = {
    "Review": [
        ("A", "Accept as a concept"),
        ("S", "Synonym of a concept"),
        ("K", "Keep as a keyphrase only"),
        ("X", "Reject in this record"),
        ("Shift+X", "Never suggest"),
        ("Space", "Skip; at the end, next record"),
        ("Ctrl+Enter", "Finish or reopen the record"),
        ("← →", "Previous or next phrase"),
        ("Ctrl+← →", "The same, everyday words too"),
        ("↑ ↓", "Previous or next record"),
        ("Shift+← →", "Select a word"),
        ("Alt+← →", "Move the phrase's end"),
        ("Alt+Shift+← →", "Move the phrase's start"),
        ("Ctrl+A", "Select all suggestions"),
        ("[ ]", "More or fewer suggestions"),
    ],
    "Terms": [
        ("A", "Accept with all variants"),
        ("S", "Synonym of a concept"),
        ("D", "Defer"),
        ("Shift+X", "Never suggest"),
        ("B", "Bring back"),
        ("J", "Join the selected terms"),
        ("Enter", "Open the first sentence"),
    ],
    "Ontology": [
        ("A", "Add a concept"),
        ("C", "Add a child"),
        ("F2", "Rename"),
        ("D", "Write the definition"),
        ("S", "Add a synonym"),
        ("P", "Add a parent"),
        ("1", "Apply the first proposed parent"),
        ("Shift+A", "Propose parents for all"),
        ("N", "Next that needs attention"),
        ("M", "Merge into another"),
        ("Del", "Retire"),
        ("U", "Restore"),
        ("B", "Browse the attached ontology"),
    ],
    "Everywhere": [
        ("Ctrl+Z", "Undo"),
        ("Ctrl+Shift+Z", "Redo"),
        ("Ctrl+F", "Search"),
        ("Ctrl+1 … 4", "Change view"),
        ("Ctrl+I", "Import"),
        ("Ctrl+Shift+X", "Export OWL"),
    ],
}


def _section(name: str) -> QGridLayout:
    grid = QGridLayout()
    grid.setHorizontalSpacing(14)
    grid.setVerticalSpacing(5)
    grid.addWidget(label(name, "section"), 0, 0, 1, 2)
    for line, (key, meaning) in enumerate(KEYS[name], 1):
        native = key.replace("Ctrl", "⌘").replace("Alt", "⌥") if sys.platform == "darwin" else key
        grid.addWidget(label(native, "key"), line, 0)
        grid.addWidget(label(meaning), line, 1)
    return grid


def show_keys(parent: QWidget) -> None:
    review, terms, ontology, everywhere = map(_section, KEYS)
    columns = (column(review, STRETCH), column(terms, everywhere, STRETCH, gap=16), column(ontology, STRETCH))
    hint = label("Select text with the mouse and press A or K to add a phrase that was missed.", "muted")
    dialogs.show(parent, "Keys", row(*columns, gap=36), hint)
