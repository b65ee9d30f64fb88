"""Joins the tree, the form and the advice, and keeps them in step with the project."""

from pathlib import Path
from typing import Any

from PySide6.QtCore import QPoint, Qt, QTimer
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QMenu, QStackedWidget, QWidget

from kpdesk.concepts import Concept, ConceptId
from kpdesk.ui.exporting import SettingsDialog
from kpdesk.ui.ontology.advice import Advice, Surveyor
from kpdesk.ui.ontology.attachment import Attachment
from kpdesk.ui.ontology.bulk import BulkDialog
from kpdesk.ui.ontology.commands import Commands
from kpdesk.ui.ontology.evidence import Evidence
from kpdesk.ui.ontology.fields import Field, order_tabs, scrolling
from kpdesk.ui.ontology.form import ConceptForm
from kpdesk.ui.ontology.outline import Outline
from kpdesk.ui.ontology.tree import ConceptTree
from kpdesk.ui.session import Session
from kpdesk.ui.view import View
from kpdesk.ui.widgets import (
    STRETCH,
    ActionButton,
    EmptyState,
    action,
    button,
    column,
    panel,
    row,
    search_field,
    splitter,
)
from kpdesk.wording import counted
from kpdesk.workspace import Changes


class OntologyView(View):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.outline = Outline(self.workspace.ontology)
        self._selected: list[ConceptId] = []
        self.search = search_field("Search concepts")
        self.tree, self.attachment = ConceptTree(self.outline), Attachment(session, self._browse)
        self.commands = commands = Commands(self, self.show_concept, self.search.text)
        self.surveyor = Surveyor(session, self)
        self.form = ConceptForm(session, self.outline, commands, self.tree.setFocus)
        self.advice = Advice(session, commands, self.surveyor, self._show_advice)
        self.evidence = Evidence(session, self.form.use_example)
        self._add_actions()
        self._lay_out()
        self.search.textChanged.connect(self._on_search)
        self.tree.itemSelectionChanged.connect(self._on_selected)
        self.tree.moved.connect(commands.drop)
        self.tree.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.tree.customContextMenuRequested.connect(self._show_menu)
        self.surveyor.updated.connect(self._on_surveyed)
        self.setFocusProxy(self.tree)
        self._note_place = QTimer(
            self, interval=500, singleShot=True
        )  # So that no arrow key waits for the disk.
        self._note_place.timeout.connect(
            lambda: self.session.remember("concept", next(iter(self._selected), 0))
        )

    def _add_actions(self) -> None:
        make, form = self.commands.action, self.form
        self.rename = make("Rename", lambda: self._type_in(form.label), "F2")
        self.define = make("Define", lambda: self._type_in(form.texts["definition"]), "D")
        self.add_synonym = make("Add a synonym", lambda: self._type_in(form.synonyms.new), "S")
        self.propose = make(
            "Propose parents for all…",
            lambda: BulkDialog(self, self.session, self.surveyor).open(),
            "Shift+A",
            tip="Review a list of proposed parents, and apply them in one step",
        )
        self.next = make(
            "Next", self._next, "N", tip="Go to the next concept that has no parent or may be a duplicate"
        )
        make("Browse the attached ontology", self._browse, "B")
        make("Refresh the attached ontology", self.attachment.refresh, "F5")
        action(self, "Back to the tree", self._back, "Esc")
        action(self.search, "Go to the matches", self.tree.setFocus, "Down", "Return", "Enter")

    def _lay_out(self) -> None:
        commands = self.commands
        to_terms = button("Go to Terms", lambda: self.session.go_to.emit({"view": "terms"}), "primary")
        self._nothing = EmptyState(
            "No concepts yet",
            "Accept terms in Terms or Review, and they appear here, ready to be arranged. "
            "You can also add a concept by hand, or attach the ontology that you have already.",
            to_terms,
            ActionButton(commands.add),
        )
        self._none = EmptyState(
            "Nothing is selected", "Choose a concept on the left, or add one.", ActionButton(commands.add)
        )
        self._several = EmptyState(
            "", "", *map(ActionButton, (commands.move, commands.merge, commands.retire))
        )
        top = column(
            row(self.search, ActionButton(commands.add)),
            row(ActionButton(self.propose), ActionButton(self.next), STRETCH),
            margins=10,
        )
        self._left = panel(column(panel(top, "bar"), self.tree, self.attachment, gap=0))
        self._right = panel(
            column(scrolling(column(self.advice, self.evidence, STRETCH, margins=14, gap=16)))
        )
        self._right.setMinimumWidth(290)
        self.form.setMinimumWidth(440)
        self._editor = splitter((self.form, 600), (self._right, 360), grows=0)
        self.pages = QStackedWidget()
        for page in (self._nothing, self._none, self._several, self._editor):
            self.pages.addWidget(page)
        self.setLayout(column(splitter((self._left, 390), (self.pages, 960), grows=1)))

    def attach(self) -> None:
        self.attachment.ask()

    def attach_file(self, path: Path) -> None:
        self.attachment.read(path)

    def edit_settings(self) -> None:
        SettingsDialog(self.session, self.window()).open()

    def focus_search(self) -> None:
        self.search.setFocus()
        self.search.selectAll()

    def commit_edits(self) -> None:
        self.form.commit()

    def show_place(self, place: dict[str, Any]) -> None:
        if place.get("concept") is not None:
            self.show_concept(place["concept"])

    def show_concept(self, concept_id: ConceptId) -> None:
        self.commit_edits()
        if self.tree.selected() != [concept_id] and not self.tree.select([concept_id]):
            self.search.clear()
            if not self.tree.select([concept_id]) and self.outline.get(concept_id):
                self._show([concept_id])  # A retired class of the attached ontology has no row.
                return
        self._on_selected()
        self.tree.setFocus()

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self.surveyor.follow()
        self._show(self._selected)

    def hideEvent(self, event: QHideEvent) -> None:
        self.commit_edits()
        self.surveyor.stop()
        self.evidence.stop()
        self._note_place.stop()
        super().hideEvent(event)

    def follow(self, changes: Changes) -> None:
        if changes.everything or changes.records:
            self.evidence.forget_decisions()
        if not (changes.everything or changes.concepts):
            if changes.terms or changes.records:
                self.evidence.show_concept(self.form.concept)
            return
        was_live, heirs = all(map(self.outline.was_live, self._selected)), self.tree.neighbours()
        if changes.everything or self.outline.is_moved_by(changes.concepts):
            self.outline.read()
        self.outline.forget_names()
        is_gone = was_live and not any(map(self.outline.was_live, self._selected))
        if is_gone:  # The keys carry on from where it stood, rather than follow it into retirement.
            self.tree.deselect()
        self._show_tree()
        self.surveyor.follow()
        if changes.everything:
            self.attachment.follow()
        for of in (self.propose, self.next):
            of.setEnabled(bool(self.outline.live))
        if not self.tree.selected():
            wanted = filter(self.outline.was_live, [*heirs, self.workspace.recall("concept", 0)])
            if not any(self.tree.select([id]) for id in wanted):
                self.tree.select_first()
        self._on_selected()

    def _show_tree(self) -> None:
        base = self.workspace.ontology.base
        self.tree.show_outline(self.search.text(), base.title if base else "")

    def _on_search(self) -> None:
        self._show_tree()
        if self.search.text().strip():
            self.tree.select_first()
        self._on_selected()

    def _on_selected(self) -> None:
        self._show(self.tree.selected())

    def _show(self, selected: list[ConceptId]) -> None:
        if selected != self._selected:
            self._selected = selected
            self.commit_edits()
            self._note_place.start()
        concepts = list(filter(None, map(self.outline.get, selected)))
        one = concepts[0] if len(concepts) == 1 else None
        self.commands.follow(concepts)
        for of in (self.rename, self.define):
            of.setEnabled(bool(one) and self.commands.retire.isEnabled())
        self.add_synonym.setEnabled(self.commands.add_child.isEnabled())
        self.form.show_concept(one)
        self.evidence.show_concept(one)
        self._show_advice()
        page: QWidget = self._editor
        if len(concepts) > 1:
            page = self._several
            self._several.say(
                f"{counted(len(concepts), 'concept')} selected",
                "Drag them onto a parent, or act on them together.",
            )
        elif not one:
            page = self._none if self.outline.live or self.outline.retired else self._nothing
        self.pages.setCurrentWidget(page)

    def _show_advice(self) -> None:
        if self.isVisible():
            self.advice.show_concept(self.form.concept)
            order_tabs(self._left, self.form, self._right)

    def _type_in(self, field: Field) -> None:
        field.widget.setFocus()
        if field is self.form.label:
            field.widget.selectAll()
        else:
            field.to_end()

    def _on_surveyed(self) -> None:
        if self.isVisible():
            self.surveyor.follow()
            self._show_advice()

    def _back(self) -> None:
        """Gives up a half-typed label or synonym. Longer texts are stored."""
        if self.search.hasFocus() or self.tree.hasFocus():
            self.search.clear()
        self.form.cancel_names()
        self.tree.setFocus()

    def _browse(self) -> None:
        if self.workspace.ontology.base:
            self.search.clear()
            self.tree.browse_attached()
            self.tree.setFocus()

    def _needs_a_look(self, concept: Concept) -> bool:
        return not concept.parents or bool(self.surveyor.proposer.duplicates(concept))

    def _next(self) -> None:
        live = list(filter(None, (self.outline.get(concept.id) for concept in self.outline.live)))
        start = next((n for n, concept in enumerate(live, 1) if [concept.id] == self._selected), 0)
        if found := next(filter(self._needs_a_look, live[start:] + live[:start]), None):
            self.show_concept(found.id)
        else:
            self.session.said.emit("Every concept has a parent")

    def _show_menu(self, where: QPoint) -> None:
        commands, menu = self.commands, QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        for group in (
            (commands.add, commands.add_child, self.rename, self.define, self.add_synonym),
            (commands.add_parent, commands.move),
            (commands.merge, commands.retire, commands.replace, commands.restore),
        ):
            menu.addActions([of for of in group if of.isEnabled()])
            menu.addSeparator()
        menu.popup(self.tree.viewport().mapToGlobal(where))
