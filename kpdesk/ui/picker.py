"""Chooses a concept, or a class of the attached ontology, by typing part of its name."""

from collections.abc import Callable, Container

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QApplication, QDialog, QHeaderView, QTreeWidget, QTreeWidgetItem, QWidget

from kpdesk.concepts import ConceptId
from kpdesk.ui import theme
from kpdesk.ui.widgets import STRETCH, button, choice, column, label, row, search_field, styled
from kpdesk.workspace.ontology import Ontology
from kpdesk_owl.values import Scope

_SHOWN = 100
_LIST_KEYS = (Qt.Key.Key_Up, Qt.Key.Key_Down, Qt.Key.Key_PageUp, Qt.Key.Key_PageDown)


class ConceptPicker(QDialog):
    """Until something is typed, it lists first the concepts that share words with `near`."""

    def __init__(
        self,
        parent: QWidget,
        ontology: Ontology,
        prompt: str,
        chosen: Callable[[ConceptId, Scope], object],
        *,
        near: str = "",
        exclude: Container[ConceptId] = (),
        with_scope: bool = False,
    ) -> None:
        super().__init__(parent)
        self.setWindowTitle("Choose a concept")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.resize(520, 460)
        self._chosen, self._near = chosen, set(near.casefold().replace("-", " ").split())
        attached = ontology.base.classes.values() if ontology.base else ()
        self._concepts = [
            (concept, " ".join([concept.label, *(s.text for s in concept.synonyms)]).casefold())
            for concept in (*reversed(ontology.own()), *attached)
            if not concept.retired and concept.id not in exclude
        ]
        self._listed: list[ConceptId] = []

        self.search = search_field("Search concepts")
        self.search.textChanged.connect(self._list)
        self.search.installEventFilter(self)
        self.results = styled(QTreeWidget(), name="Concepts")
        self.results.setColumnCount(2)
        self.results.setHeaderHidden(True)
        self.results.setRootIsDecorated(False)
        self.results.header().setStretchLastSection(False)
        self.results.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self.results.itemDoubleClicked.connect(self._choose)
        self._hint = label(role="muted", wrap=True)
        self._scope = choice("Kind of synonym", [f"{scope.title()} synonym" for scope in Scope])
        self._ok = button("Choose", self._choose, "primary")
        self._ok.setDefault(True)
        buttons = row(self._scope, STRETCH, button("Cancel", self.reject), self._ok)
        heading = label(prompt, "heading", wrap=True)
        self.setLayout(column(heading, self.search, self.results, self._hint, buttons, margins=16, gap=10))
        self._scope.setVisible(with_scope)
        self._list()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if (
            isinstance(event, QKeyEvent)
            and event.type() == QEvent.Type.KeyPress
            and event.key() in _LIST_KEYS
        ):
            return QApplication.sendEvent(self.results, event)
        return False

    def _list(self) -> None:
        typed = " ".join(self.search.text().casefold().split())
        words = typed.split()
        found = [concept for concept, names in self._concepts if all(word in names for word in words)]
        if typed:
            found.sort(key=lambda c: (c.label.casefold() != typed, isinstance(c.id, str), len(c.label)))
        else:
            found.sort(key=lambda c: (isinstance(c.id, str), -len(self._near.intersection(c.label.split()))))
        self._listed = [concept.id for concept in found[:_SHOWN]]
        self.results.clear()
        for concept in found[:_SHOWN]:
            item = QTreeWidgetItem(self.results, [concept.label, "attached" * isinstance(concept.id, str)])
            item.setForeground(1, theme.tint(theme.colours().muted, 1))
        self.results.setCurrentIndex(self.results.model().index(0, 0))
        self._ok.setEnabled(bool(found))
        nothing = (
            "No concept matches." if self._concepts else "There are no concepts yet. Accept a term first."
        )
        self._hint.setText("" if found else nothing)
        self._hint.setVisible(not found)

    def _choose(self) -> None:
        if self._listed:
            concept = self._listed[max(0, self.results.currentIndex().row())]
            self.accept()
            self._chosen(concept, list(Scope)[self._scope.currentIndex()])
