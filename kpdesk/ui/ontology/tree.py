"""The tree of concepts. Rows are made when their branch opens, and a change touches only those it must."""

from collections.abc import Sequence
from functools import cache

from PySide6.QtCore import (
    QItemSelectionModel,
    QModelIndex,
    QPersistentModelIndex,
    QPoint,
    QSignalBlocker,
    QSize,
    Qt,
    Signal,
)
from PySide6.QtGui import (
    QColor,
    QDrag,
    QDragMoveEvent,
    QDropEvent,
    QFont,
    QIcon,
    QPainter,
    QPalette,
    QPen,
    QPixmap,
)
from PySide6.QtWidgets import QStyledItemDelegate, QStyleOptionViewItem, QTreeWidget, QTreeWidgetItem

from kpdesk.concepts import Concept, ConceptId
from kpdesk.ui import theme
from kpdesk.ui.ontology.outline import MOST_MATCHES, Outline, Section
from kpdesk.ui.widgets import label, styled
from kpdesk.wording import named

_OPEN_UP_TO = 1500  # Rows that the project's branches may fill without being asked to.
_ONE_BY_ONE = 200  # With more changes than this under one row, starting afresh is quicker.
_Indicator = QTreeWidgetItem.ChildIndicatorPolicy


class Row(QTreeWidgetItem):
    """A concept in one of its places or, without one, the heading of a section."""

    def __init__(self, section: Section, concept: Concept | None = None, above: "Row | None" = None) -> None:
        super().__init__([concept.label if concept else ""])
        self.section, self.above = section, above
        self.id = concept.id if concept else None
        self.is_retired = bool(concept and concept.retired)
        self.below: dict[tuple[ConceptId, str, bool], Row] | None = None  # None until it is opened.
        self.has_children = False


@cache
def _dot(colour: str, is_filled: bool) -> QIcon:
    pixmap = QPixmap(48, 48)
    pixmap.fill(Qt.GlobalColor.transparent)
    with QPainter(pixmap) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(QPen(QColor(colour), 5))
        painter.setBrush(QColor(colour) if is_filled else Qt.GlobalColor.transparent)
        painter.drawEllipse(10, 10, 28, 28)
    icon = QIcon(pixmap)
    icon.addPixmap(pixmap, QIcon.Mode.Selected)
    return icon


class _Look(QStyledItemDelegate):
    """Attached classes are hollow and slanted, retired ones struck through: never colour alone."""

    def __init__(self, tree: "ConceptTree") -> None:
        super().__init__(tree)
        self._tree = tree

    def initStyleOption(
        self, option: QStyleOptionViewItem, index: QModelIndex | QPersistentModelIndex
    ) -> None:
        super().initStyleOption(option, index)
        row, colours = self._tree.itemFromIndex(index), theme.colours()
        if not isinstance(row, Row):
            return
        is_own = isinstance(row.id, int) and not row.is_retired
        font, palette = option.font, option.palette
        font.setItalic(isinstance(row.id, str))
        font.setStrikeOut(row.is_retired)
        if not is_own:
            palette.setColor(QPalette.ColorRole.Text, QColor(colours.muted))
        if row.id is None:
            font.setWeight(QFont.Weight.DemiBold)
        else:
            option.features |= QStyleOptionViewItem.ViewItemFeature.HasDecoration
            colour = colours.accepted if is_own else colours.muted if row.is_retired else colours.known
            option.icon, option.decorationSize = _dot(colour, is_own), QSize(12, 12)
        option.font, option.palette = font, palette


class ConceptTree(QTreeWidget):
    # [(concept, the parent that it leaves or None)], and its new parent, or None for the top.
    moved = Signal(object, object)

    def __init__(self, outline: Outline) -> None:
        super().__init__()
        styled(self, "flat", "Concepts")
        self._outline = outline
        self._matches: list[Concept] | None = None
        self._is_open: dict[tuple[Section, ConceptId | None], bool] = {}
        self._room = 0
        self.setHeaderHidden(True)
        self.setUniformRowHeights(True)
        self.setIndentation(18)
        self.ensurePolished()  # The first row's height holds for all.
        self.setItemDelegate(_Look(self))
        self.setSelectionMode(QTreeWidget.SelectionMode.ExtendedSelection)
        self.setDragDropMode(QTreeWidget.DragDropMode.DragDrop)
        self.setDragDropOverwriteMode(True)  # A drop is onto a row, never between two.
        self.setAutoExpandDelay(700)
        self.sections = {section: Row(section) for section in Section}
        for heading in self.sections.values():
            heading.setFlags(Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsDropEnabled)
            self.addTopLevelItem(heading)
        self.itemExpanded.connect(self._on_expanded)
        self.itemCollapsed.connect(self._on_collapsed)

    def selected_rows(self) -> list[Row]:
        return [row for row in self.selectedItems() if isinstance(row, Row)]

    def selected(self) -> list[ConceptId]:
        return list(dict.fromkeys(row.id for row in self.selected_rows() if row.id is not None))

    def neighbours(self) -> list[ConceptId]:
        """The rows just after the selection and just before it."""
        rows = self.selected_rows()
        near = (self.itemBelow(rows[-1]), self.itemAbove(rows[0])) if rows else ()
        return [row.id for row in near if isinstance(row, Row) and row.id is not None]

    def _on_collapsed(self, row: Row) -> None:
        self._is_open[row.section, row.id] = False

    def _on_expanded(self, row: Row) -> None:
        self._is_open[row.section, row.id] = True
        if row.below is None:
            self._room = _OPEN_UP_TO
            with QSignalBlocker(self):
                self._fill(row)

    def _children(self, row: Row) -> list[Concept]:
        if row is self.sections[Section.MATCHES]:
            return self._matches or []
        return self._outline.children(row.section, row.id)

    def _wants_open(self, row: Row) -> bool:
        above, depth = row.above, 0
        while above and above.id != row.id:
            above, depth = above.above, depth + 1
        if above or depth > 40 or (self._room <= 0 and row.id is not None):
            return False
        by_default = row.section is Section.OWN or (row.section is Section.MATCHES and row.id is None)
        return self._is_open.get((row.section, row.id), by_default)

    def _update(self, row: Row) -> None:
        has_children = bool(self._children(row))
        if has_children != row.has_children:
            row.has_children = has_children
            row.setChildIndicatorPolicy(
                _Indicator.ShowIndicator if has_children else _Indicator.DontShowIndicator
            )
        if row.below is not None:
            self._fill(row)
        elif has_children and self._wants_open(row):
            self._fill(row)
            row.setExpanded(True)

    def _fill(self, row: Row) -> None:
        wanted = {(concept.id, concept.label, concept.retired): concept for concept in self._children(row)}
        old = row.below or {}
        if list(wanted) != list(old):
            kept = [key for key in old if key in wanted]
            is_in_order = kept == [key for key in wanted if key in old]
            if not is_in_order or len(old) + len(wanted) - 2 * len(kept) > _ONE_BY_ONE or not kept:
                row.takeChildren()
                row.below = {key: Row(row.section, concept, row) for key, concept in wanted.items()}
                row.addChildren(list(row.below.values()))
            else:
                for key in old.keys() - wanted.keys():
                    row.removeChild(old[key])
                row.below = {key: old.get(key) or Row(row.section, c, row) for key, c in wanted.items()}
                for place, (key, child) in enumerate(row.below.items()):
                    if key not in old:
                        row.insertChild(place, child)
            self._room -= len(wanted) - len(kept)
        for child in (row.below or {}).values():
            self._update(child)
        if not wanted:
            row.below = None

    def show_outline(self, search: str, attached_title: str) -> None:
        """Brings the rows up to date, and keeps the selection, the open branches and the scroll position."""
        was_searching = self._matches is not None
        self._matches = self._outline.search(search) if search.strip() else None
        found, retired = len(self._matches or ()), len(self._outline.retired)
        matches = f"The closest {found} matches" if found == MOST_MATCHES else f"Matches · {found}"
        titles = {
            Section.MATCHES: matches if found else "No label, synonym or ID matches",
            Section.OWN: f"Your concepts · {len(self._outline.live):,}",
            Section.ATTACHED: attached_title and f"Read-only · {attached_title}",
            Section.RETIRED: f"Retired · {retired:,}" * bool(retired),
        }
        rows, scroll = self.selected_rows(), self.verticalScrollBar().value()
        self._room = _OPEN_UP_TO
        with QSignalBlocker(self):
            for section, heading in self.sections.items():
                is_in_use = (section is Section.MATCHES) == (self._matches is not None)
                heading.setText(0, titles[section])
                heading.setHidden(not (is_in_use and titles[section]))
                if is_in_use:
                    self._update(heading)
            self.executeDelayedItemsLayout()
            self.verticalScrollBar().setValue(scroll)
            if rows != self.selected_rows() or was_searching != (self._matches is not None):
                self.select([row.id for row in rows if row.id is not None], rows[0].section if rows else None)

    def _find(self, concept_id: ConceptId, prefer: Section) -> Row | None:
        """Opens the branches that lead to a concept."""
        section, path = self._outline.path(concept_id, prefer)
        if self._matches is not None:
            section, path = Section.MATCHES, [concept_id]
        elif section is Section.RETIRED and all(c.id != concept_id for c in self._outline.retired):
            return None
        row = self.sections[section]
        for step in path:
            self._on_expanded(row)
            row.setExpanded(True)
            found = next((child for key, child in (row.below or {}).items() if key[0] == step), None)
            if found is None:
                return None
            row = found
        return row

    def select(self, concept_ids: Sequence[ConceptId], prefer: Section | None = None) -> bool:
        """Selects and reveals concepts without a signal, and says whether it found any."""
        with QSignalBlocker(self):
            found = (self._find(id, prefer or Section.OWN) for id in dict.fromkeys(concept_ids[:_ONE_BY_ONE]))
            rows = [row for row in found if row is not None]
            self.clearSelection()
            for row in rows:
                row.setSelected(True)
            if rows:
                if not self.viewport().rect().contains(self.visualItemRect(rows[0]).center()):
                    self.scrollToItem(rows[0], QTreeWidget.ScrollHint.PositionAtCenter)
                self.setCurrentItem(rows[0], 0, QItemSelectionModel.SelectionFlag.NoUpdate)
        return bool(rows)

    def deselect(self) -> None:
        with QSignalBlocker(self):
            self.clearSelection()

    def browse_attached(self) -> None:
        heading = self.sections[Section.ATTACHED]
        heading.setExpanded(True)
        self.setCurrentItem(heading.child(0) or heading)
        self.scrollToItem(heading, QTreeWidget.ScrollHint.PositionAtTop)

    def select_first(self) -> None:
        """The best match or, without a search, the project's first concept."""
        heading = self.sections[Section.OWN if self._matches is None else Section.MATCHES]
        self.select([key[0] for key in heading.below or ()][:1])

    def _target(self, event: QDropEvent) -> Row | None:
        row = self.itemAt(event.position().toPoint()) or self.sections[Section.OWN]
        if not isinstance(row, Row) or row.is_retired or row.isHidden() or row.id in self.selected():
            return None
        return row if row.id is not None or row.section is Section.OWN else None

    def _dragged(self) -> list[Row]:
        return [row for row in self.selected_rows() if isinstance(row.id, int) and not row.is_retired]

    def startDrag(self, actions: Qt.DropAction) -> None:
        """Qt's own picture of the rows would cover the target, so a small one trails the pointer."""
        if rows := self._dragged():
            tag = label(named([row.text(0) for row in rows], "concept"), "tag")
            drag = QDrag(self)
            drag.setMimeData(self.mimeData(rows[:1]))
            drag.setPixmap(tag.grab())
            drag.setHotSpot(QPoint(-20, -20))
            drag.exec(Qt.DropAction.CopyAction)

    def dragMoveEvent(self, event: QDragMoveEvent) -> None:
        super().dragMoveEvent(event)
        if self._target(event) is None:
            event.ignore()

    def dropEvent(self, event: QDropEvent) -> None:
        """A concept leaves the parent that it was dragged from. With Ctrl it keeps that one too."""
        target = self._target(event)
        self.stopAutoScroll()
        self.setState(QTreeWidget.State.NoState)
        self.viewport().update()
        if target is None or not self._dragged():
            return
        keeps = event.modifiers() & Qt.KeyboardModifier.ControlModifier
        event.accept()
        self.moved.emit(
            [(row.id, None if keeps else self._parent_of(row)) for row in self._dragged()], target.id
        )

    def _parent_of(self, row: Row) -> ConceptId | None:
        if row.above is not self.sections[Section.MATCHES]:
            return row.above.id if row.above else None
        concept = self._outline.get(row.id) if row.id else None
        return concept.parents[0] if concept and len(concept.parents) == 1 else None
