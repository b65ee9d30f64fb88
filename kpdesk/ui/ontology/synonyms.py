"""The synonyms of a concept: one editable row each, and a field for the next."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from PySide6.QtCore import Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import QCheckBox, QComboBox, QLineEdit, QWidget

from kpdesk.concepts import Synonym, one_line
from kpdesk.ui.ontology.fields import Field, remover
from kpdesk.ui.widgets import column, row, styled
from kpdesk.workspace.drafts import synonym_for
from kpdesk_owl.values import Scope

# (the text of the synonym to change or "", what it becomes or None) -> whether that was stored
Change = Callable[[str, Synonym | None], bool]


class _ScopeBox(QComboBox):
    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()  # Scrolling the form must not change what passes under the pointer.


class SynonymRow(QWidget):
    def __init__(self, change: Change) -> None:
        super().__init__()
        self._change, self.synonym = change, Synonym("")
        self.text = Field(QLineEdit(), "Synonym", self._respell)
        self.scope = styled(_ScopeBox(), name="Kind of synonym")
        self.scope.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.scope.addItems([scope.title() for scope in Scope])
        self.scope.activated.connect(lambda place: self._edit(lambda s: replace(s, scope=list(Scope)[place])))
        self.abbreviation = styled(QCheckBox("Abbr."), name="Abbreviation")
        self.abbreviation.setToolTip("It is an abbreviation")
        self.abbreviation.clicked.connect(lambda is_on: self._edit(lambda s: replace(s, abbreviation=is_on)))
        self.remove = remover("Remove this synonym", lambda: self._edit(lambda _: None))
        self.setLayout(row(self.text.widget, self.scope, self.abbreviation, self.remove, gap=6))

    def _respell(self, text: str) -> bool:
        respelt = replace(self.synonym, text=text, defined_in_text=False) if text.strip() else None
        return self._change(self.synonym.text, respelt)

    def _edit(self, edited: Callable[[Synonym], Synonym | None]) -> None:
        self._change(self.synonym.text, edited(self.synonym))

    def show_synonym(self, synonym: Synonym, afresh: bool) -> None:
        self.synonym = synonym
        self.text.show(synonym.text, afresh=afresh or not (self.text.is_dirty or self.text.widget.hasFocus()))
        self.scope.setCurrentIndex(list(Scope).index(synonym.scope))
        self.abbreviation.setChecked(synonym.abbreviation)


class Synonyms(QWidget):
    def __init__(self, change: Change) -> None:
        super().__init__()
        self._change = change
        self.rows: list[SynonymRow] = []  # Reused, so that the focus stays where it is.
        self.new = Field(QLineEdit(), "Add a synonym", self._add, "Add a synonym (S), then Enter")
        self._layout = column(self.new.widget, gap=4)
        self.setLayout(self._layout)

    @property
    def fields(self) -> list[Field]:
        return [*(each.text for each in self.rows), self.new]

    def _add(self, text: str) -> bool:
        is_stored = not text.strip() or self._change("", synonym_for(one_line(text)))
        if is_stored:
            self.new.show("", afresh=True)
        return is_stored

    def show_synonyms(self, synonyms: Sequence[Synonym], afresh: bool) -> None:
        while len(self.rows) < len(synonyms):
            self.rows.append(SynonymRow(self._change))
            self._layout.insertWidget(len(self.rows) - 1, self.rows[-1])
        for place, each in enumerate(self.rows):
            if each.text.is_dirty and not afresh:  # It stays with the synonym that is being respelt.
                continue
            each.show_synonym(synonyms[place] if place < len(synonyms) else Synonym(""), afresh)
            each.setVisible(place < len(synonyms))
        self.new.show("", afresh=afresh)
