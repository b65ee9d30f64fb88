"""Step 1: what the model will learn from."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFileDialog, QProgressBar, QWidget

from kpdesk.improving import advice
from kpdesk.improving.data import Source, Survey, survey
from kpdesk.ui.dialogs import choose_paths
from kpdesk.ui.session import Session
from kpdesk.ui.tasks import Task
from kpdesk.ui.widgets import STRETCH, button, column, label, row, styled, tooltip
from kpdesk.ui.wizard.parts import Page, card
from kpdesk.wording import counted


class DataPage(Page):
    surveyed = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__(
            "What to learn from",
            "The model learns from the records that you have finished. "
            "Unfinished ones are never taken for your opinion.",
        )
        self._session = session
        self.files: list[Path] = []
        self.survey: Survey | None = None  # None while it is being made.
        self._task: Task | None = None
        self._sources = column()
        self.total, self.advice = label("Counting…", "heading"), label(wrap=True)
        self._test = label(role="muted", wrap=True)
        self._meter = styled(QProgressBar(maximum=advice.AMPLE), name="Labelled records")
        add = row(
            button("Add a file of labels…", self._ask_files, tip="JSON lines, PubTator or another project"),
            button("Add a brat folder…", self._ask_folder),
            STRETCH,
        )
        self.fill(self._sources, add, 18, self.total, self._meter, self.advice, self._test, STRETCH)

    @property
    def is_usable(self) -> bool:
        found = self.survey
        return bool(found and found.keyphrases and not any(source.problem for source in found.sources))

    def refresh(self) -> None:
        self.stop()
        self.survey = None
        self._task = self._session.run("Counting the labels", survey, tuple(self.files), then=self._show)
        self.surveyed.emit()

    def stop(self) -> None:
        if self._task:
            self._task.cancel()

    def add(self, paths: list[Path]) -> None:
        if paths:
            self.files = list(dict.fromkeys([*self.files, *paths]))
            self.refresh()

    def remove(self, path: Path) -> None:
        self.files = [other for other in self.files if other != path]
        self.refresh()

    def _ask_files(self) -> None:
        start = self._session.workspace.path.parent
        choose_paths(self, "Add labels", start, self.add, mode=QFileDialog.FileMode.ExistingFiles)

    def _ask_folder(self) -> None:
        start = self._session.workspace.path.parent
        choose_paths(self, "Add a brat folder", start, self.add, mode=QFileDialog.FileMode.Directory)

    def _show(self, found: Survey) -> None:
        self.survey = found
        while (item := self._sources.takeAt(0)) and (old := item.widget()):
            old.hide()
            old.deleteLater()
        for source in found.sources:
            self._sources.addWidget(new := self._card(source))
            new.show()  # Qt would wait for its next turn, and the page would jump.
        self.total.setText(
            counted(found.records, "labelled record") if found.records else "Nothing labelled yet"
        )
        self._meter.setValue(min(found.records, advice.AMPLE))
        self.advice.setText(advice.on_amount(found.records, found.keyphrases, found.unseen))
        self._test.setText(advice.on_the_test(found.held_out, found.unseen) * bool(found.unseen))
        self.surveyed.emit()

    def _card(self, source: Source) -> QWidget:
        name = source.path.name if source.path else "This project"
        amount = counted(source.records, "record" if source.path else "finished record")
        amount += f" · {counted(source.keyphrases, 'keyphrase')}"
        if source.repeats:
            amount += f" · {counted(source.repeats, 'repeated record')} left out"
        lines = [label(name, "strong", wrap=True)]
        lines.append(label(source.problem or amount, "danger" if source.problem else "muted", wrap=True))
        if source.unmatched:
            quoted = [f"“{phrase[:60]}”" for phrase in source.some_unmatched]
            text = f"Not found in the text, and left out: {counted(source.unmatched, 'label')}, such as "
            lines.append(label(f"{text}{', '.join(quoted[:3])}.", "danger", wrap=True))
            lines[-1].setToolTip(tooltip("\n".join(quoted)))
        layout = row(column(*lines, gap=2))
        layout.setStretch(0, 1)
        if source.path:
            remove = button("Remove", partial(self.remove, source.path), "link")
            layout.addWidget(styled(remove, name=f"Remove {name}"))
        return card(layout)
