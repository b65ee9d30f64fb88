"""What can be done to the selected concepts, by key, button, menu or drag."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QDialog, QLineEdit, QWidget

from kpdesk.concepts import Concept, ConceptId
from kpdesk.errors import EXPECTED, explain
from kpdesk.ui.picker import ConceptPicker
from kpdesk.ui.view import View
from kpdesk.ui.widgets import STRETCH, action, button, column, label, row, styled
from kpdesk.wording import named


class LabelDialog(QDialog):
    """Asks for a new concept's label, and stays open if `add` refuses it."""

    def __init__(self, parent: QWidget, prompt: str, text: str, add: Callable[[str], object]) -> None:
        super().__init__(parent)
        self.setWindowTitle("Add a concept")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setMinimumWidth(440)
        self._add = add
        self.text, self.problem = styled(QLineEdit(text), name="Label"), label(role="danger", wrap=True)
        self.text.setPlaceholderText("Its label, in lower case except for proper names")
        done = button("Add", self._try, "primary")
        done.setDefault(True)
        buttons = row(STRETCH, button("Cancel", self.reject), done)
        heading = label(prompt, "heading", wrap=True)
        self.setLayout(column(heading, self.text, self.problem, buttons, margins=16, gap=10))
        self.problem.hide()

    def _try(self) -> None:
        try:
            self._add(self.text.text())
        except EXPECTED as error:
            self.problem.setText(explain(error))
            self.problem.show()
        else:
            self.accept()


class Commands:
    def __init__(self, view: View, show: Callable[[ConceptId], object], searched: Callable[[], str]) -> None:
        self._view, self._session, self._ontology = view, view.session, view.workspace.ontology
        self.show, self._searched = show, searched
        self._selected: list[Concept] = []
        self.add = self.action("Add…", lambda: self._add([]), "A", "Insert", tip="Add a concept by hand")
        self.add_child = self.action("Add child…", lambda: self._add(self._selected), "C", "Shift+Insert")
        self.add_parent = self.action("Add a parent…", self._add_parent, "P")
        self.move = self.action("Move under…", self._move, "Shift+P", tip="Replace the parents by another")
        self.merge = self.action(
            "Merge into…", self._merge, "M", tip="Its names, evidence and children go to another concept"
        )
        self.retire = self.action(
            "Retire",
            self._retire,
            "Del",
            "Backspace",
            tip="Withdraw it. To name a replacement, press Shift+Del.",
        )
        self.replace = self.action("Retire and replace by…", self._replace, "Shift+Del", "Shift+Backspace")
        self.restore = self.action("Restore", self._restore, "U", tip="Put it back in use, with its old ID")
        self.follow([])

    def action(self, text: str, run: Callable[[], object], *keys: str, tip: str = "") -> QAction:
        """Buttons leave the focus where it is, so what is being typed is stored first."""

        def after_commit() -> None:
            self._view.commit_edits()
            run()

        made = action(self._view, text, after_commit, *keys, tip=tip)
        made.setAutoRepeat(False)
        return made

    def follow(self, selected: list[Concept]) -> None:
        self._selected = selected
        for of in (self.add_parent, self.move, self.merge, self.retire, self.replace):
            of.setEnabled(bool(self._ids))
        one = selected[0] if len(selected) == 1 else None
        self.add_child.setEnabled(bool(one and not one.retired))
        self.restore.setEnabled(bool(one and one.retired and isinstance(one.id, int)))

    @property
    def _own(self) -> list[Concept]:
        return [c for c in self._selected if isinstance(c.id, int) and not c.retired]

    @property
    def _ids(self) -> list[ConceptId]:
        return [concept.id for concept in self._own]

    def _add(self, parents: list[Concept]) -> None:
        def add(text: str) -> None:
            self.show(self._ontology.add(text, [parent.id for parent in parents]))

        prompt = f"Add a concept under “{parents[0].label}”" if parents else "Add a concept"
        LabelDialog(self._view, prompt, "" if parents else self._searched(), add).open()

    def _pick(
        self, prompt: str, act: Callable[[list[ConceptId], ConceptId], object], *, among: bool = False
    ) -> None:
        """`among` lets the curator pick one of the selected concepts, if there are several."""
        ids, labels = self._ids, [concept.label for concept in self._own]

        def chosen(other: ConceptId, _: object) -> None:
            self._session.act(lambda: act([id for id in ids if id != other], other))

        exclude = () if among and len(ids) > 1 else set(ids)
        heading = prompt.format(named(labels, "concept"))
        ConceptPicker(
            self._view, self._ontology, heading, chosen, near=" ".join(labels), exclude=exclude
        ).open()

    def _add_parent(self) -> None:
        self._pick(
            "Put {} under…",
            lambda ids, parent: self._reparent([(id, None) for id in ids], parent),
            among=True,
        )

    def _move(self) -> None:
        self._pick(
            "Move {} under…", lambda ids, to: self._ontology.set_parents({id: [to] for id in ids}), among=True
        )

    def _reparent(
        self, moves: Sequence[tuple[ConceptId, ConceptId | None]], target: ConceptId | None
    ) -> None:
        parents: dict[ConceptId, Sequence[ConceptId]] = {}
        for id, left in moves:
            if concept := self._ontology.get(id):
                kept = [parent for parent in parents.get(id, concept.parents) if parent != left]
                parents[id] = kept if target is None else [*kept, target]
        if parents:
            self._ontology.set_parents(parents)

    def drop(self, moves: Sequence[tuple[ConceptId, ConceptId | None]], target: ConceptId | None) -> None:
        self._view.commit_edits()
        self._session.act(lambda: self._reparent(moves, target))

    def merge_into(self, losers: Sequence[ConceptId], survivor: ConceptId) -> None:
        self._ontology.merge(losers, survivor)
        self.show(survivor)

    def _merge(self) -> None:
        self._pick("Merge {} into…", self.merge_into, among=True)

    def _retire(self) -> None:
        self._session.act(lambda: self._ontology.retire(self._ids))

    def _replace(self) -> None:
        self._pick("Retire {}, replaced by…", self._ontology.retire)

    def _restore(self) -> None:
        self._session.act(lambda: self._ontology.restore(self._selected[0].id))
