"""Proposed parents and near-duplicates for the selected concept. Nothing is applied unasked."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QObject, QTimer, Signal
from PySide6.QtWidgets import QSizePolicy, QWidget

from kpdesk.concepts import Concept, NewConcept
from kpdesk.proposals.parents import MOST, Proposal, Proposer
from kpdesk.proposals.survey import TITLE, Survey, survey
from kpdesk.ui.ontology.commands import Commands
from kpdesk.ui.ontology.fields import Rows
from kpdesk.ui.session import Session
from kpdesk.ui.tasks import Task
from kpdesk.ui.widgets import STRETCH, ActionButton, button, column, label, panel, row

_SETTLE = 2000  # ms of calm before the survey is repeated


class Surveyor(QObject):
    """Keeps the survey of the literature up to date. Meanwhile the last one still serves."""

    updated = Signal()

    def __init__(self, session: Session, parent: QObject) -> None:
        super().__init__(parent)
        self._session, self._ontology = session, session.workspace.ontology
        self._survey = Survey()
        self._task: Task | None = None
        self._surveyed: object = None
        self.proposer = Proposer(self._ontology, self._survey)
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self.start)

    @property
    def is_busy(self) -> bool:
        return self._timer.isActive() or self._task in self._session.tasks

    def _subject(self) -> object:
        ontology = self._ontology
        names = [(c.id, c.label, c.synonyms) for c in (*ontology.own(), *ontology.gains()) if not c.retired]
        model = self._session.workspace.highlighting.model_id
        return (names, ontology.record_count(), model, ontology.base) if names else None

    def follow(self) -> None:
        self.proposer = Proposer(self._ontology, self._survey)
        if self._task not in self._session.tasks and self._subject() != self._surveyed:
            self._timer.start(_SETTLE if self._surveyed else 0)

    def stop(self) -> None:
        self._timer.stop()

    def start(self) -> None:
        self._timer.stop()
        if self._task not in self._session.tasks and (subject := self._subject()) != self._surveyed:
            self._surveyed = subject
            self._task = self._session.run(TITLE, survey, then=self._finish)
            self._task.ended.connect(self._ended)

    def _ended(self) -> None:
        """Also after a failure or a cancellation, so that nobody waits for ever."""
        QTimer.singleShot(0, self, self.updated.emit)

    def _finish(self, found: Survey) -> None:
        self._survey = found
        self.proposer = Proposer(self._ontology, found)


def _card(title: str, reason: str, *buttons: QWidget, beside: bool) -> QWidget:
    name, why = label(title, "strong", wrap=True), label(reason, "muted", wrap=True)
    for part in (name, why):
        policy = part.sizePolicy()
        policy.setHorizontalPolicy(QSizePolicy.Policy.Ignored)
        part.setSizePolicy(policy)
    texts = column(name, why, gap=1)
    if not beside:
        return panel(column(texts, row(*buttons, STRETCH), margins=10, gap=6), "card")
    layout = row(texts, *buttons, margins=(11, 7, 8, 7))
    layout.setStretch(0, 1)
    return panel(layout, "card")


class Advice(QWidget):
    def __init__(
        self, session: Session, commands: Commands, surveyor: Surveyor, changed: Callable[[], object]
    ) -> None:
        super().__init__()
        self._session, self._ontology = session, session.workspace.ontology
        self._commands, self._surveyor, self._changed = commands, surveyor, changed
        self._concept: Concept | None = None
        self.proposals: list[Proposal] = []
        self.duplicates: list[tuple[Concept, str]] = []
        self.apply = [
            commands.action("Apply", partial(self._apply, place), str(place + 1), tip="Make it a parent")
            for place in range(MOST)
        ]
        self.merge = commands.action("Merge into it", lambda: self._merge(self.duplicates[0][0]), "Shift+M")
        self._proposed, self._alike = Rows(gap=6), Rows(gap=6)
        self.nothing = label(role="muted", wrap=True)
        self._warning = panel(column(label("May be the same as", "section"), self._alike, 8, gap=6))
        self.setLayout(
            column(self._warning, label("Proposed parents", "section"), self.nothing, self._proposed, gap=6)
        )

    def show_concept(self, concept: Concept | None) -> None:
        self._concept, proposer = concept, self._surveyor.proposer
        self.proposals = proposer.parents(concept) if concept else []
        self.duplicates = proposer.duplicates(concept)[:MOST] if concept else []
        for place, of in enumerate(self.apply):
            of.setEnabled(place < len(self.proposals))
        self.merge.setEnabled(bool(self.duplicates))
        self._proposed.fill(
            self.proposals, lambda: [self._proposal(*each) for each in enumerate(self.proposals)]
        )
        self._alike.fill(
            self.duplicates, lambda: [self._duplicate(n, *each) for n, each in enumerate(self.duplicates)]
        )
        self._warning.setVisible(bool(self.duplicates))
        none = (
            "None besides those it has."
            if concept and concept.parents
            else "None found. Press P to choose one, or drag it onto one."
        )
        self.nothing.setText("Looking…" if self._surveyor.is_busy else none)
        self.nothing.setVisible(not self.proposals)
        self.setVisible(bool(concept and isinstance(concept.id, int) and not concept.retired))

    def _proposal(self, place: int, proposal: Proposal) -> QWidget:
        return _card(parent_name(proposal), proposal.reason, ActionButton(self.apply[place]), beside=True)

    def _duplicate(self, place: int, other: Concept, reason: str) -> QWidget:
        merge = button("Merge into it", lambda: self._merge(other)) if place else ActionButton(self.merge)
        apart = button("Not the same", lambda: self._keep_distinct(other), "link")
        return _card(
            other.label + " (attached)" * isinstance(other.id, str), reason, merge, apart, beside=False
        )

    def _apply(self, place: int) -> None:
        if self._concept and place < len(self.proposals):
            link = self._concept.id, self.proposals[place].parent
            self._session.act(lambda: self._ontology.add_parents([link]))

    def _merge(self, other: Concept) -> None:
        if concept := self._concept:
            self._session.act(lambda: self._commands.merge_into([concept.id], other.id))

    def _keep_distinct(self, other: Concept) -> None:
        if concept := self._concept:
            self._session.act(lambda: self._ontology.keep_distinct(concept.id, other.id))
            self._changed()


def parent_name(proposal: Proposal) -> str:
    origin = (
        " (new)"
        if isinstance(proposal.parent, NewConcept)
        else " (attached)" * isinstance(proposal.parent, str)
    )
    return proposal.label + origin
