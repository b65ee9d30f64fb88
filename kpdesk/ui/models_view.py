"""The Models view: the user's models with their history and scores, and which one this project uses."""

from datetime import datetime
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFileDialog, QFormLayout, QHeaderView, QTreeWidget, QTreeWidgetItem

from kpdesk import models
from kpdesk.models import Stored
from kpdesk.ui import theme
from kpdesk.ui.dialogs import choose_paths
from kpdesk.ui.session import Session
from kpdesk.ui.view import View
from kpdesk.ui.widgets import STRETCH, button, column, confirm, label, panel, row, splitter, styled
from kpdesk.wording import counted
from kpdesk.workspace import Changes
from kpdesk_ml.manifest import MANIFEST, Manifest

_FACTS = ("Made", "Method", "Started from", "Learnt from", "Scores")
_EXPORTED = f"kpdesk models (*{models.SUFFIX})"
_IMPORTED = f"kpdesk models (*{models.SUFFIX} {MANIFEST});;All files (*)"


class ModelsView(View):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._models: list[Stored] = []
        self._shown_in_use: object = ()

        self.problem = label(wrap=True)
        self._fall_back = button("Use the bundled model", lambda: self._use(None))
        remedies = row(self.problem, button("Import model…", self._ask_import), self._fall_back, margins=12)
        remedies.setStretch(0, 1)
        self._notice = panel(remedies, "notice")

        self.list = styled(QTreeWidget(), "flat", "Models")
        self.list.setHeaderLabels(["Model", "", "Made", "F1"])
        self.list.setRootIsDecorated(False)
        self.list.setStyleSheet("QTreeView::item { padding: 9px 7px; }")
        self.list.header().setStretchLastSection(False)
        self.list.header().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        self.list.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self.list.currentItemChanged.connect(self._describe)
        bar = row(
            label("The models on this computer, for all your projects", "muted"),
            STRETCH,
            button("Import model…", self._ask_import, tip="Add a model that a colleague exported"),
            margins=(12, 10, 12, 10),
        )
        left = panel(column(panel(bar, "bar"), self.list, gap=0), "paper")

        self.name, self._standing = label(role="heading", wrap=True), label(role="muted", wrap=True)
        self.facts = {name: label(wrap=True) for name in _FACTS}
        self._form = QFormLayout(horizontalSpacing=18, verticalSpacing=12)
        for name, fact in self.facts.items():
            title = label(name, "muted")
            for part in (title, fact):
                part.setAlignment(Qt.AlignmentFlag.AlignTop)
            self._form.addRow(title, fact)
        self.use = button("Use this model", lambda: self._use(self._current().id), "primary")
        self.list.itemActivated.connect(self.use.click)
        self.roll_back = button("Roll back", self._roll_back)
        self.export = button("Export…", self._ask_export, tip="Save the model as one file, for a colleague")
        self.delete = button("Delete…", self._ask_delete)
        actions = row(self.use, self.roll_back, self.export, self.delete, STRETCH)
        note = "Switching models highlights the records afresh, in the background. No decision changes."
        details = column(
            *(self.name, self._standing, 12, self._form, 16, actions, 4, label(note, "muted", wrap=True)),
            STRETCH,
            margins=24,
        )
        panes = splitter((left, 700), (panel(details), 520), grows=0)
        layout = column(self._notice, panes, gap=0)
        layout.setStretch(1, 1)
        self.setLayout(layout)
        self.setFocusProxy(self.list)
        # Models arrive and go by background work, which changes nothing in the project.
        session.tasks_changed.connect(self._on_tasks_changed)
        self._seen: object = None

    def _state(self) -> object:
        return models.stamp(), self.session.model_problem

    def _on_tasks_changed(self) -> None:
        if self._state() != self._seen:
            self._on_changed(Changes(everything=True))

    def follow(self, changes: Changes) -> None:
        if not changes.everything:
            return
        self._seen, in_use = self._state(), self.workspace.highlighting.model_id
        wanted = self._current().id if self._models and in_use == self._shown_in_use else in_use
        self._models, self._shown_in_use = models.library(), in_use
        problem = self.session.model_problem or models.look_up(in_use).problem
        self.problem.setText(problem.replace("Under Models, import", "Import"))
        self._notice.setVisible(bool(problem))
        self._fall_back.setVisible(in_use is not None)
        self.list.blockSignals(True)
        self.list.clear()
        for model in self._models:
            manifest = model.manifest
            f1 = manifest.scores.get("f1") if manifest else None
            cells = [model.name, "In use" * (model.id == in_use), _when(manifest), f"{f1:.0%}" if f1 else "–"]
            item = QTreeWidgetItem(self.list, cells)
            item.setForeground(1, theme.tint(theme.colours().accepted, 1))
        self.list.blockSignals(False)
        self.select(wanted)

    def select(self, model_id: str | None) -> None:
        ids = [model.id for model in self._models]
        if item := self.list.topLevelItem(ids.index(model_id) if model_id in ids else 0):
            self.list.setCurrentItem(item)

    def _current(self) -> Stored:
        return self._models[max(self.list.currentIndex().row(), 0)]

    def _parent(self) -> Stored | None:
        child = self._current().manifest
        return next((m for m in self._models if child and m.manifest and m.manifest.id == child.parent), None)

    def _describe(self) -> None:
        model, parent = self._current(), self._parent()
        manifest, is_used = model.manifest, model.id == self._shown_in_use
        self.name.setText(_short(model.name))
        self._standing.setText(model.problem or "This project uses it." * is_used)
        self._standing.setVisible(bool(self._standing.text()))
        facts = [""] * len(_FACTS)
        if manifest:
            origin = parent.name if parent else "A model that is not on this computer" * bool(manifest.parent)
            method = "Fine-tuned" if manifest.parent else f"Trained from nothing ({manifest.recipe})"
            facts = [_when(manifest), method, origin, manifest.data, _scores(manifest, model.id is None)]
        for number, (fact, text) in enumerate(zip(self.facts.values(), facts, strict=True)):
            fact.setText(_short(text))
            self._form.setRowVisible(number, bool(text))
        self.use.setVisible(not is_used)
        self.use.setEnabled(bool(manifest) and not is_used)
        self.roll_back.setVisible(is_used and model.id is not None)
        self.roll_back.setText("Roll back to its parent" if parent else "Roll back to the bundled model")
        self.export.setEnabled(bool(manifest))
        self.delete.setVisible(model.id is not None)
        self.delete.setEnabled(not is_used)
        self.delete.setToolTip("Switch to another model first" * is_used)

    def _use(self, model_id: str | None) -> None:
        self.session.act(lambda: self.workspace.highlighting.use_model(model_id))

    def _roll_back(self) -> None:
        parent = self._parent()
        self._use(parent.id if parent else None)

    def _ask_delete(self) -> None:
        model = self._current()
        question = (
            f"Delete “{_short(model.name)}” from this computer? This cannot be undone.\n\n"
            "Any other project that uses it will ask for another model. No decision is lost."
        )
        confirm(self, question, "Delete", lambda: self._delete(model))

    def _delete(self, model: Stored) -> None:
        if self.session.act(lambda: models.delete(str(model.id))):
            self.session.said.emit(f"Deleted “{model.name}”")
        self.follow(Changes(everything=True))

    def _ask_import(self) -> None:
        start = self.workspace.path.parent
        choose_paths(self, "Import a model", start, lambda paths: self.import_model(paths[0]), _IMPORTED)

    def import_model(self, source: Path) -> None:
        self.session.run("Importing the model", models.import_model, source, then=self._on_imported)

    def _on_imported(self, adopted: tuple[str | None, bool]) -> None:
        model_id, is_new = adopted
        name = models.look_up(model_id).name
        self.session.said.emit(
            f"Imported “{name}”" if is_new else f"You already have this model, as “{name}”"
        )
        self.follow(Changes(everything=True))
        self.select(model_id)

    def _ask_export(self) -> None:
        stem = "".join(letter if letter.isalnum() else "-" for letter in self._current().name[:60]).strip("-")
        start = self.workspace.path.with_name(f"{stem or 'model'}{models.SUFFIX}")
        saving = QFileDialog.FileMode.AnyFile
        choose_paths(
            self, "Export the model", start, lambda paths: self.export_model(paths[0]), _EXPORTED, saving
        )

    def export_model(self, target: Path) -> None:
        def say(written: Path) -> None:
            self.session.said.emit(f"Exported the model to {written}")

        self.session.run("Exporting the model", models.export_model, self._current().id, target, then=say)


def _short(text: str) -> str:
    """A colleague's manifest can hold any length of text."""
    return text if len(text) <= 600 else f"{text[:600]}…"


def _when(manifest: Manifest | None) -> str:
    try:
        made = datetime.fromisoformat(manifest.created if manifest else "").astimezone()
    except (ValueError, OverflowError, OSError):
        return ""
    return f"{made.day} {made:%b %Y, %H:%M}"


def _scores(manifest: Manifest, is_bundled: bool) -> str:
    scores = manifest.scores
    if not {"precision", "recall", "f1", "documents"} <= scores.keys():
        return "None: too few records could be set aside."
    who = "a trial copy" if is_bundled or "parent_f1" in scores else "it"
    text = (
        f"F1 {scores['f1']:.0%}, precision {scores['precision']:.0%}, recall {scores['recall']:.0%}, "
        f"on {counted(round(scores['documents']), 'record')} that {who} had not learnt from."
    )
    if is_bundled:
        text += " That test is a kind one: expect about 5 points less on new abstracts."
    if "parent_f1" in scores:
        text += f" Its parent's F1 on them was {scores['parent_f1']:.0%}."
    return f"{text}\nOther models were scored on other records, so their figures do not compare."
