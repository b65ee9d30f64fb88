"""Under Advanced: several recipes, trained from nothing and scored on the curator's own labels."""

from collections.abc import Sequence
from pathlib import Path

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QHeaderView, QProgressBar, QTreeWidget, QTreeWidgetItem

from kpdesk.improving.plans import compare_recipes
from kpdesk.ui.session import Session
from kpdesk.ui.tasks import Task
from kpdesk.ui.widgets import label, styled, tooltip
from kpdesk.ui.wizard.parts import Page
from kpdesk.wording import counted
from kpdesk_ml.spans import Step
from kpdesk_ml.training.methods.catalogue import METHODS, QUICK
from kpdesk_ml.training.methods.results import Row

_HEADINGS = ("Recipe", "Precision", "Recall", "F1", "F1 is likely in", "Time")


class RecipesPage(Page):
    changed = Signal()
    failed = Signal(object)  # jobs.Failed

    def __init__(self, session: Session) -> None:
        super().__init__(
            "Compare methods on my labels",
            "Each ticked recipe is trained from nothing, without a teacher, and tested on a quarter of your "
            "records. No model is saved.",
        )
        self._session = session
        self.task: Task | None = None
        self.table = styled(QTreeWidget(), name="Recipes")
        self.table.setHeaderLabels(_HEADINGS)
        self.table.setRootIsDecorated(False)
        self.table.header().setStretchLastSection(False)
        self.table.header().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        self.table.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self.items: dict[str, QTreeWidgetItem] = {}
        for method in sorted((m for m in METHODS.values() if m.savable), key=lambda m: m.name not in QUICK):
            self.items[method.name] = item = QTreeWidgetItem(self.table, [method.name])
            item.setCheckState(0, Qt.CheckState.Checked if method.name in QUICK else Qt.CheckState.Unchecked)
            item.setToolTip(0, tooltip(method.summary))
        self.table.setCurrentIndex(self.table.model().index(0, 0))
        self._summary, self.status = label(role="muted", wrap=True), label(wrap=True)
        self._bar = styled(QProgressBar(), name="Progress of this recipe")
        self.fill(self.table, self._summary, self.status, self._bar)
        self._bar.hide()
        self.table.itemChanged.connect(self.changed)
        self.table.currentItemChanged.connect(self._describe)
        self._describe()

    @property
    def ticked(self) -> list[str]:
        return [name for name, item in self.items.items() if item.checkState(0) == Qt.CheckState.Checked]

    @property
    def selected(self) -> str:
        return list(self.items)[max(self.table.currentIndex().row(), 0)]

    def _describe(self) -> None:
        method = METHODS[self.selected]
        self._summary.setText(f"{method.name}: {method.summary}{' It is slow.' * method.slow}")

    def start(self, files: Sequence[Path]) -> None:
        self.task = task = self._session.run(
            "Comparing methods", compare_recipes, tuple(files), self.ticked, then=self._show
        )
        task.failed.disconnect(self._session.failed)
        task.failed.connect(self.failed)
        task.progressed.connect(self._follow)
        task.ended.connect(self._on_ended)
        self._follow(Step("Starting", 0, 0))
        self._bar.show()
        self.changed.emit()

    def _follow(self, step: Step) -> None:
        self.status.setText(step.stage)
        self._bar.setMaximum(step.total)
        self._bar.setValue(step.done)

    def _on_ended(self) -> None:
        self.task = None
        self._bar.hide()
        self.status.clear()
        self.changed.emit()

    def _show(self, rows: list[Row]) -> None:
        for item in self.items.values():  # Earlier figures may be from other records.
            for place in range(1, len(_HEADINGS)):
                item.setText(place, "")
        for row in rows:
            hard = row.hard
            cells = [f"{figure.value:.0%}" for figure in (hard.precision, hard.recall, hard.f1)]
            cells += [f"{100 * hard.f1.low:.0f}–{hard.f1.high:.0%}", f"{max(row.seconds, 1):.0f} s"]
            for place, cell in enumerate(cells, 1):
                self.items[row.name].setText(place, cell)
        best = max(rows, key=lambda row: row.hard.f1.value)
        self.table.setCurrentItem(self.items[best.name])
        self.status.setText(
            f"{best.name} did best on the {counted(best.documents, 'record')} set aside. "
            "Where the ranges overlap much, the order may be luck."
        )
