"""The form for one concept. There is no Save: each field stores itself."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLineEdit, QSizePolicy, QWidget

from kpdesk.concepts import Concept, ConceptId, Synonym
from kpdesk.ui.ontology.commands import Commands
from kpdesk.ui.ontology.fields import Field, Paragraph, Rows, link, remover, scrolling
from kpdesk.ui.ontology.outline import Outline, short_name
from kpdesk.ui.ontology.synonyms import Synonyms
from kpdesk.ui.session import Session
from kpdesk.ui.widgets import STRETCH, ActionButton, column, label, panel, row, tooltip

_TEXTS = {
    "definition": (3, "What it is, in your own words (D)"),
    "example": (1, "Optional. Type one, or take it from the evidence."),
    "note": (1, "Exported as a comment"),
}


def _section(title: str, *parts: QWidget) -> QWidget:
    return panel(column(label(title, "section"), *parts, gap=5))


class ConceptForm(QWidget):
    def __init__(
        self, session: Session, outline: Outline, commands: Commands, done: Callable[[], object]
    ) -> None:
        """`done` gives the keys back to the tree."""
        super().__init__()
        self._session, self._ontology, self._outline = session, session.workspace.ontology, outline
        self._commands = commands
        self.concept: Concept | None = None
        self._unstored: dict[
            tuple[ConceptId, str], str
        ] = {}  # What a full disk refused, until the next visit.

        self.label = Field(QLineEdit(), "Label", self._rename, entered=done)
        self.label.widget.setProperty("role", "name")
        self.identifier, self.remark = label(role="muted"), label(role="muted", wrap=True)
        self.identifier.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.identifier.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.identifier.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.texts = {
            name: Field(Paragraph(lines), name.title(), partial(self._describe, name), hint, done)
            for name, (lines, hint) in _TEXTS.items()
        }
        self.warning = label(role="danger", wrap=True)
        self.synonyms, self._given = Synonyms(self._change_synonym), label(wrap=True)
        self.parents, self._replacement = Rows(), Rows()
        self._add_parent = panel(row(ActionButton(commands.add_parent), STRETCH))
        self._sections = {
            "replacement": _section("Replaced by", self._replacement),
            "definition": _section("Definition", self.texts["definition"].widget, self.warning),
            "synonyms": _section("Synonyms", self._given, self.synonyms),
            "parents": _section("Parents", self.parents, self._add_parent),
            "example": _section("Example sentence", self.texts["example"].widget),
            "note": _section("Note", self.texts["note"].widget),
        }
        top = column(self.label.widget, self.identifier, self.remark, gap=4)
        page = scrolling(
            column(top, *self._sections.values(), STRETCH, margins=(24, 16, 24, 16), gap=14), "paper"
        )
        shown = (commands.add_child, commands.merge, commands.retire, commands.restore)
        self._buttons = {of: ActionButton(of) for of in shown}
        footer = panel(row(*self._buttons.values(), STRETCH, margins=(24, 8, 12, 8)), "footer")
        self.setLayout(column(page, footer, gap=0))

    def commit(self) -> None:
        for field in (self.label, *self.texts.values(), *self.synonyms.fields):
            field.commit()

    def cancel_names(self) -> None:
        for field in (self.label, *self.synonyms.fields):
            field.revert()

    def _act(self, action: Callable[[ConceptId], object]) -> bool:
        return self.concept is not None and self._session.act(partial(action, self.concept.id))

    def _rename(self, text: str) -> bool:
        return self._act(lambda id: self._ontology.rename(id, text))

    def _describe(self, name: str, text: str) -> bool:
        assert self.concept
        key = self.concept.id, name
        self._unstored[key] = text
        if is_stored := self._act(lambda id: self._ontology.describe(id, **{name: text})):
            del self._unstored[key]
        return is_stored

    def use_example(self, sentence: str) -> None:
        self.texts["example"].widget.setText(sentence)
        self.texts["example"].commit()

    def _change_synonym(self, old: str, new: Synonym | None) -> bool:
        def change(id: ConceptId) -> None:
            synonyms = self._ontology.synonyms(id)
            changed = [new if synonym.text == old else synonym for synonym in synonyms]
            self._ontology.set_synonyms(
                id, list(filter(None, changed if new in changed else [*changed, new]))
            )

        return self._act(change)

    def _remove_parent(self, parent: ConceptId) -> None:
        parents = [other for other in self.concept.parents if other != parent] if self.concept else []
        self._act(lambda id: self._ontology.set_parents({id: parents}))

    def _link_to(self, concept_id: ConceptId, removable: bool) -> QWidget:
        name = self._outline.name(concept_id)
        parts: list[QWidget] = [link(name, lambda: self._commands.show(concept_id))]
        if isinstance(concept_id, str):
            parts.append(label(short_name(concept_id), "muted"))
        if removable:
            parts.append(remover(f"Remove the parent “{name}”", lambda: self._remove_parent(concept_id)))
        layout = row(*parts, gap=6)
        layout.setStretch(0, 1)
        return panel(layout)

    def _list(self, rows: Rows, ids: list[ConceptId], removable: bool = False) -> None:
        shown = (ids, [self._outline.name(id) for id in ids], removable)
        rows.fill(shown, lambda: [self._link_to(id, removable) for id in ids])

    def _remark(self, concept: Concept) -> str:
        if self._ontology.get(concept.id) is None:
            if isinstance(concept.id, str):
                return "This class is not in the attached ontology. Exports still refer to it by its IRI."
            return "Its creation was undone after an export. Others may cite it, so it stays, retired."
        if isinstance(concept.id, str):
            return (
                "Retired in the attached ontology."
                if concept.retired
                else "From the attached ontology, so read-only. It can be a parent and gain synonyms."
            )
        if concept.retired:
            return f"{'Merged' if concept.merged else 'Retired'}. Its ID is never used again."
        base = self._ontology.base
        return "It is in the attached ontology too." if base and concept.id in base.returned else ""

    def _warning(self, concept: Concept) -> str:
        definition = concept.definition.casefold()
        for other in self._ontology.own() if definition else ():
            if other.id != concept.id and not other.retired and other.definition.casefold() == definition:
                return f"“{other.label}” has the same definition. Merge the two, or tell them apart."
        return ""

    def show_concept(self, concept: Concept | None) -> None:
        """What is being typed stays, unless the concept is another. Commit before that."""
        afresh = (concept and concept.id) != (self.concept and self.concept.id)
        self.concept = concept
        if concept is None:
            for field in (self.label, *self.texts.values(), *self.synonyms.fields):
                field.show("", afresh=True)
            return
        id, settings, base = concept.id, self._ontology.settings, self._ontology.base
        is_editable = isinstance(id, int) and not concept.retired
        self.label.show(concept.label, afresh=afresh)
        self.label.widget.setReadOnly(not is_editable)
        self.identifier.setText(settings.short_id(id) if isinstance(id, int) else id)
        self.identifier.setToolTip(tooltip(settings.iri(id)))
        for name, field in self.texts.items():
            field.show(getattr(concept, name), afresh=afresh)
            if afresh and (id, name) in self._unstored:
                field.widget.setText(self._unstored.pop((id, name)))
            field.widget.setReadOnly(not is_editable)
            self._sections[name].setVisible(is_editable or bool(field.widget.text()))

        editable = () if concept.retired else self._ontology.synonyms(id)
        self.synonyms.show_synonyms(editable, afresh)
        self.synonyms.setVisible(not concept.retired)
        source = (base.returned.get(id) if base else None) if is_editable else concept
        known = {concept.label, *(synonym.text for synonym in editable)}
        given = "; ".join(s.text for s in (source.synonyms if source else ()) if s.text not in known)
        texts = {
            self._given: given and "In the attached ontology: " * (not concept.retired) + given,
            self.remark: self._remark(concept),
            self.warning: self._warning(concept) if is_editable else "",
        }
        for part, text in texts.items():
            part.setText(text)
            part.setVisible(bool(text))
        self._sections["synonyms"].setVisible(bool(given) or not concept.retired)

        self._list(self.parents, [] if concept.retired else list(concept.parents), is_editable)
        self._list(self._replacement, [concept.replaced_by] if concept.replaced_by else [])
        self._add_parent.setVisible(is_editable)
        self._sections["parents"].setVisible(is_editable or bool(self.parents.rows))
        self._sections["replacement"].setVisible(bool(concept.replaced_by))
        for of, made in self._buttons.items():
            made.setVisible(of.isEnabled())
