"""Step 2: fine-tune or retrain, and the settings that few will need."""

from dataclasses import replace
from datetime import datetime
from pathlib import Path

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import (
    QButtonGroup,
    QCheckBox,
    QFileDialog,
    QFormLayout,
    QLabel,
    QLineEdit,
    QRadioButton,
    QSpinBox,
    QWidget,
)

from kpdesk import models
from kpdesk.improving import pace
from kpdesk.improving.data import Survey
from kpdesk.improving.plans import Plan, Retraining
from kpdesk.ui.dialogs import choose_paths
from kpdesk.ui.widgets import STRETCH, Part, button, choice, column, label, panel, row, styled
from kpdesk.ui.wizard.parts import Page, card
from kpdesk_ml.training.methods.catalogue import DEFAULT, METHODS
from kpdesk_ml.training.tuning import Tuning

_TEACHERS = ("The current model", "The bundled model", "A scispaCy or spaCy pipeline", "None: only my labels")
_CURRENT, _BUNDLED, _SPACY, _NONE = range(len(_TEACHERS))
_RATES = {"Small": 1e-3, "Standard": Tuning().rate, "Large": 4e-3}


def _number(name: str, value: int, least: int, most: int, step: int = 1, suffix: str = "") -> QSpinBox:
    box = QSpinBox(minimum=least, maximum=most, singleStep=step, suffix=suffix)
    box.setValue(value)
    return styled(box, name=name)


class MethodPage(Page):
    comparison_wanted = Signal()

    def __init__(self) -> None:
        super().__init__(
            "How to learn", "Either way, your model stays as it is until you choose the new one."
        )
        self._survey: Survey | None = None
        self._current: str | None = None
        self._teacher = ""
        self._files: tuple[Path, ...] = ()

        self.fine_tune = styled(QRadioButton("Fine-tune (recommended)"), "strong", "Fine-tune")
        self.retrain = styled(QRadioButton("Retrain"), "strong", "Retrain")
        self._methods = QButtonGroup(self)
        self.estimates = [label(role="muted"), label(role="muted")]
        self._tuning_text = label(role="muted", wrap=True)
        self.teacher = choice("Teacher", _TEACHERS)
        self.pipeline = styled(
            QLineEdit(placeholderText="en_core_sci_lg, or a folder"), name="spaCy pipeline"
        )
        self.pipeline.setMinimumWidth(200)
        self._browse = button("Browse…", self._ask_pipeline)
        self._teaching = panel(row(label("Teacher"), self.teacher, self.pipeline, self._browse, STRETCH))
        retraining = (
            "Builds a model from nothing out of this project's abstracts, with a teacher to label those that "
            "you have not. Worth trying with thousands of abstracts from another field."
        )
        cards = [
            self._card(self.fine_tune, self.estimates[0], self._tuning_text),
            self._card(
                self.retrain, self.estimates[1], label(retraining, "muted", wrap=True), self._teaching
            ),
        ]

        self.name = styled(QLineEdit(maxLength=80), name="Name of the new model")
        self.advanced = button("Advanced", self._update, "link")
        self.advanced.setCheckable(True)
        self._settings = self._build_settings()
        naming = row(label("Name of the new model"), self.name)
        self.fill(*cards, 4, naming, row(self.advanced, STRETCH), self._settings, STRETCH)

        self.fine_tune.setChecked(True)
        for box in (self.retrain, self.cross_validate):
            box.toggled.connect(self._update)
        for options in (self.teacher, self.recipe):
            options.currentIndexChanged.connect(self._update)
        for number in (self.effort, self.unlabelled):
            number.valueChanged.connect(self._update)
        self._update()

    def _card(self, option: QRadioButton, estimate: QLabel, *parts: Part) -> QWidget:
        self._methods.addButton(option)
        return card(row(option, STRETCH, estimate), column(*parts, margins=(22, 0, 0, 0)), gap=4)

    def _build_settings(self) -> QWidget:
        self.recipe = choice("Recipe", [name for name, method in METHODS.items() if method.savable])
        self.recipe.setCurrentText(DEFAULT)
        self.effort = _number("Length of training", 100, 10, 1000, 25, " %")
        self.rate = choice("Step size", list(_RATES))
        self.rate.setCurrentText("Standard")
        self.unlabelled = _number("Other abstracts to mix in", Tuning().unlabelled, 0, 5000, 100)
        self.experts = _number("Your records to 100 of the teacher's", 0, 0, 1000, 2)
        self.experts.setSpecialValueText("Automatic")
        self.seed = _number("Random seed", 0, 0, 999_999)
        self.cross_validate = styled(QCheckBox("Cross-validate: a slower, surer test"), name="Cross-validate")
        self._form = QFormLayout(horizontalSpacing=16, verticalSpacing=6)
        self._form.setContentsMargins(6, 0, 0, 0)
        self._form.setFormAlignment(Qt.AlignmentFlag.AlignLeft)
        self._form.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.FieldsStayAtSizeHint)
        for field in (self.recipe, self.effort, self.rate, self.unlabelled, self.experts, self.seed):
            field.setMinimumWidth(290)
            self._form.addRow(label(field.accessibleName()), field)
        self.compare = button("Compare methods on my labels…", self.comparison_wanted.emit, "link")
        self._form.addRow(row(self.cross_validate, STRETCH, self.compare))
        return panel(self._form)

    def prepare(self, survey: Survey, files: list[Path], current: models.Stored, project: str) -> None:
        self._survey, self._files = survey, tuple(files)
        self._current = (
            current.id if current.manifest else None
        )  # A missing one gives way to the bundled one.
        start = models.look_up(self._current)
        self._teacher = str(models.folder_of(self._current))
        can_tune = bool(start.manifest and start.manifest.kind == "neural")
        self._tuning_text.setText(
            f"Starts from “{start.name[:80]}”, learns this project's words, and adjusts to your decisions."
            if can_tune
            else f"“{start.name[:80]}” is not a network, so it cannot be fine-tuned."
        )
        self.fine_tune.setEnabled(can_tune)
        if not can_tune:
            self.retrain.setChecked(True)
        now = datetime.now()
        self.name.setPlaceholderText(f"{project[:50]}, {now.day} {now:%b %H:%M}")
        self._update()

    def _ask_pipeline(self) -> None:
        def take(paths: list[Path]) -> None:
            self.pipeline.setText(str(paths[0]))

        choose_paths(self, "Choose a spaCy pipeline", Path.home(), take, mode=QFileDialog.FileMode.Directory)

    @property
    def _has_network(self) -> bool:
        """A CRF takes no teacher, and has nothing to set."""
        return METHODS[self.recipe.currentText()].family == "network"

    def choose_recipe(self, name: str) -> None:
        self.recipe.setCurrentText(name)
        self.retrain.setChecked(True)

    def _update(self) -> None:
        is_retraining = self.retrain.isChecked()
        self._teaching.setVisible(is_retraining and self._has_network)
        for part in (self.pipeline, self._browse):
            part.setVisible(self.teacher.currentIndex() == _SPACY)
        self.advanced.setText(f"{'▾' if self.advanced.isChecked() else '▸'} Advanced")
        self._settings.setVisible(self.advanced.isChecked())
        self._form.setRowVisible(self.recipe, is_retraining)
        self._form.setRowVisible(self.experts, is_retraining and self._has_network)
        for setting in (self.effort, self.seed):
            self._form.setRowVisible(setting, self._has_network or not is_retraining)
        for field in (self.rate, self.unlabelled):
            self._form.setRowVisible(field, not is_retraining)
        plans = self._plan(self._tuning()), self._plan(self._retraining())
        for estimate, plan in zip(self.estimates, plans, strict=True):
            if self._survey:
                estimate.setText(f"about {pace.in_words(pace.seconds(plan, self._survey))}")

    def _tuning(self) -> Tuning:
        effort, rate = self.effort.value() / 100, _RATES[self.rate.currentText()]
        return Tuning(effort=effort, rate=rate, unlabelled=self.unlabelled.value(), seed=self.seed.value())

    def _retraining(self) -> Retraining:
        recipe = METHODS[self.recipe.currentText()].recipe
        schedule = replace(
            recipe.schedule,
            epochs=max(round(recipe.schedule.epochs * self.effort.value() / 100), 1),
            experts_per_100=self.experts.value() or recipe.schedule.experts_per_100,
            seed=self.seed.value(),
        )
        teachers = {
            _CURRENT: self._teacher,
            _BUNDLED: "bundled",
            _SPACY: self.pipeline.text().strip() or "en_core_sci_lg",
            _NONE: "",
        }
        teacher = teachers[self.teacher.currentIndex() if self._has_network else _NONE]
        return Retraining(replace(recipe, schedule=schedule), teacher)

    def _plan(self, method: Tuning | Retraining) -> Plan:
        name = self.name.text().strip() or self.name.placeholderText()
        return Plan(name, self._current, method, self._files, self.cross_validate.isChecked())

    def plan(self) -> Plan:
        return self._plan(self._retraining() if self.retrain.isChecked() else self._tuning())
