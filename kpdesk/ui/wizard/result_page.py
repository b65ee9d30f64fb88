"""Step 4: the old model against the new one."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QGridLayout, QLabel

from kpdesk.improving import advice
from kpdesk.improving.plans import Outcome, Plan
from kpdesk.ui.widgets import STRETCH, button, label, panel, row, styled
from kpdesk.ui.wizard.parts import Page, card
from kpdesk_ml.judging import Comparison
from kpdesk_ml.training.tuning import Tuning

_MEASURES = {
    "precision": "Precision: highlights that are right",
    "recall": "Recall: your keyphrases that it finds",
    "f1": "F1: both together",
}
_SHOWN = 5


class ResultPage(Page):
    cross_validation_wanted = Signal()

    def __init__(self) -> None:
        super().__init__("Result")
        styled(self.text, "plain")  # The advice itself, and no aside.
        self.figures: dict[str, list[QLabel]] = {}
        table = QGridLayout()
        table.setHorizontalSpacing(28)
        table.setColumnStretch(0, 1)
        right = Qt.AlignmentFlag.AlignRight
        for place, title in enumerate(("Current", "New", "Change"), 1):
            table.addWidget(label(title, "section"), 0, place, right)
        for line, (measure, title) in enumerate(_MEASURES.items(), 1):
            role = "strong" * (measure == "f1")
            table.addWidget(label(title, role), line, 0)
            self.figures[measure] = [label(role=role) for _ in range(3)]
            for place, cell in enumerate(self.figures[measure], 1):
                table.addWidget(cell, line, place, right)
        self._table = card(table)

        self.phrases = {change: label(wrap=True) for change in advice.CHANGES}
        examples = QGridLayout()
        examples.setContentsMargins(17, 10, 16, 10)
        examples.setVerticalSpacing(8)
        examples.setHorizontalSpacing(16)
        examples.setColumnStretch(1, 1)
        for line, (change, title) in enumerate(advice.CHANGES.items()):
            examples.addWidget(label(title, "muted"), line, 0, Qt.AlignmentFlag.AlignTop)
            examples.addWidget(self.phrases[change], line, 1)
        self._examples = panel(examples)

        self._offer_text = label(wrap=True)
        self.cross_validate = button("Cross-validate", self.cross_validation_wanted.emit)
        offer = row(self._offer_text, self.cross_validate, margins=(12, 8, 8, 8))
        offer.setStretch(0, 1)
        self._offer = panel(offer, "notice")
        self._method = label(role="muted", wrap=True)
        self.fill(self._table, self._examples, self._offer, STRETCH, self._method)

    def present(self, plan: Plan, outcome: Outcome, slower: str) -> None:
        """`slower` is how long cross-validation would take."""
        comparison = outcome.comparison
        self.heading.setText(advice.headline(comparison))
        self.text.setText(advice.uncertainty(comparison, outcome.unseen))
        for part in (self._table, self._examples, self._method):
            part.setVisible(comparison is not None)
        if comparison:
            self._compare(comparison)
        can_help = advice.would_cross_validation_help(comparison, outcome.unseen)
        self._offer.setVisible(can_help and not plan.cross_validate)
        self._offer_text.setText(
            f"For a surer answer, test on all {outcome.unseen:,} records that are new to the current model. "
            f"That takes about {slower}."
        )
        self._method.setText(
            advice.ON_THE_TRIAL
            if isinstance(plan.method, Tuning) or plan.cross_validate
            else "Neither model learnt from the records that it was tested on."
        )

    def _compare(self, comparison: Comparison) -> None:
        for measure, cells in self.figures.items():
            old, new = (
                advice.points(getattr(s.hard, measure).value) for s in (comparison.old, comparison.new)
            )
            change = f"{new - old:+}".replace("-", "−") if new != old else "0"
            for cell, text in zip(cells, (f"{old}%", f"{new}%", change), strict=True):
                cell.setText(text)
        for change, phrases in self.phrases.items():
            phrases.setText(" · ".join(phrase[:50] for phrase in getattr(comparison, change)[:_SHOWN]) or "–")
