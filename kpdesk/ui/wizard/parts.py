"""What the wizard's pages have in common."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QLineEdit, QScrollArea, QWidget

from kpdesk.improving import SET_UP
from kpdesk.ui.widgets import STRETCH, Part, button, column, label, panel, row, styled


class Page(QScrollArea):
    """A heading, a line or two below it, and the rest. It scrolls on a small screen."""

    def __init__(self, heading: str, text: str = "") -> None:
        super().__init__()
        self.heading, self.text = label(heading, "title", wrap=True), label(text, "muted", wrap=True)
        self.setAccessibleName(heading)
        self.setWidgetResizable(True)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)

    def fill(self, *parts: Part) -> None:
        self.setWidget(panel(column(self.heading, self.text, 6, *parts, margins=(28, 22, 28, 14)), "paper"))


def card(*parts: Part, gap: int = 6) -> QWidget:
    return panel(column(*parts, margins=(16, 12, 16, 12), gap=gap), "card")


class SetUpPage(Page):
    """Stands in for the others where the `train` extra is not installed."""

    def __init__(self, missing: list[str]) -> None:
        super().__init__(
            "Training is not installed",
            f"This copy of kpdesk lacks what training needs ({', '.join(missing)}).",
        )
        self.command = styled(QLineEdit(SET_UP, readOnly=True), name="Command")
        copy = button("Copy", lambda: QApplication.clipboard().setText(SET_UP))
        advice = (
            "Close kpdesk and run this in its source folder. It adds what is missing and opens kpdesk again."
        )
        self.fill(label(advice, wrap=True), row(self.command, copy), STRETCH)
