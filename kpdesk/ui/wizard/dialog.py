"""The wizard's window: its steps, its buttons, and the training that it starts."""

from dataclasses import replace

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QDialog, QLabel, QPushButton, QStackedWidget, QWidget

from kpdesk import improving, models
from kpdesk.improving import pace
from kpdesk.improving.data import Survey
from kpdesk.improving.plans import Outcome, Plan, improve
from kpdesk.jobs import Failed
from kpdesk.ui.session import Session
from kpdesk.ui.tasks import Task
from kpdesk.ui.widgets import STRETCH, button, column, label, panel, row
from kpdesk.ui.wizard.data_page import DataPage
from kpdesk.ui.wizard.method_page import MethodPage
from kpdesk.ui.wizard.parts import Page, SetUpPage
from kpdesk.ui.wizard.recipes_page import RecipesPage
from kpdesk.ui.wizard.result_page import ResultPage
from kpdesk.ui.wizard.training_page import TrainingPage
from kpdesk.workspace import Changes

_STEPS = ("Data", "Method", "Training", "Result")


def _set_role(widget: QLabel | QPushButton, role: str) -> None:
    widget.setProperty("role", role)
    widget.style().polish(widget)
    widget.updateGeometry()


class Wizard(QDialog):
    """Closing it only hides it: training goes on, and a result waits."""

    def __init__(self, session: Session, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("Improve model")
        self.setAttribute(Qt.WidgetAttribute.WA_ShowWithoutActivating)  # A result must not take the keys.
        self.resize(880, 600)
        self.session, self.workspace = session, session.workspace
        self.task: Task | None = None
        self.outcome: Outcome | None = None
        self._run: tuple[Plan, Survey] | None = None  # What led to the outcome.
        self._counted: object = None

        self.data, self.method = DataPage(session), MethodPage()
        self.training, self.result_page = TrainingPage(), ResultPage()
        self._order: list[Page] = [self.data, self.method, self.training, self.result_page]
        self._pages = QStackedWidget()
        self.recipes = RecipesPage(session)
        for page in (*self._order, self.recipes):
            self._pages.addWidget(page)
        self._steps = [label(f"{number}   {name}") for number, name in enumerate(_STEPS, 1)]
        rail = panel(column(*self._steps, STRETCH, margins=(12, 24, 12, 12), gap=2), "rail")
        rail.setMinimumWidth(150)

        self.message = label(role="danger", wrap=True)
        self.back = button("Back", lambda: self._go(self.method if self.page is self.recipes else self.data))
        self.next = button("Next", lambda: self._go(self.method), "primary")
        self.start = button("Start", self._start, "primary")
        self.cancel = button("Cancel training", self._cancel)
        self.leave = button("Close", self.hide)
        self.discard = button("Discard it", self._discard)
        self.use = button("Use the new model", self._use)
        self.pick = button("Retrain with the selected one", self._pick_recipe)
        self.compare = button("Compare", self._compare, "primary")
        self._buttons = [self.back, self.cancel, self.leave, self.next, self.start]
        self._buttons += [self.pick, self.compare, self.discard, self.use]
        footer = row(self.message, *self._buttons, margins=(16, 10, 16, 10))
        footer.setStretch(0, 1)
        self.setLayout(column(row(rail, self._pages, gap=0), panel(footer, "footer"), gap=0))

        self._recount = QTimer(self, interval=600, singleShot=True)
        self._recount.timeout.connect(self._count)
        self.data.surveyed.connect(self._on_surveyed)
        self.result_page.cross_validation_wanted.connect(self._cross_validate)
        self.method.comparison_wanted.connect(lambda: self._go(self.recipes))
        self.recipes.changed.connect(self._on_surveyed)
        self.recipes.failed.connect(self._on_failed)
        session.changed.connect(self._on_changed)
        if missing := improving.missing_packages():
            self._pages.addWidget(first := SetUpPage(missing))
            rail.hide()
            self.resize(640, 280)
        self._go(first if missing else self.data)

    @property
    def page(self) -> QWidget | None:
        return self._pages.currentWidget()

    def _go(self, page: Page) -> None:
        self._pages.setCurrentWidget(page)
        self.message.clear()
        current = self.method if page is self.recipes else page
        for step, its_page in zip(self._steps, self._order, strict=True):
            _set_role(step, "current step" if its_page is current else "step")
        shown = {
            self.data: [self.leave, self.next],
            self.method: [self.back, self.start],
            self.recipes: [self.back, self.pick, self.compare],
            self.training: [self.cancel, self.leave],
            self.result_page: [self.discard, self.use],
        }.get(page, [self.leave])
        page.setFocus()  # Not on a button, where a key meant for Review would press it.
        self.leave.setText("Keep reviewing" if page is self.training else "Close")
        self.leave.setAccessibleName(self.leave.text())
        for one in self._buttons:
            one.setVisible(one in shown)
            one.setDefault(one in shown and one in (self.next, self.start))
        self._count()

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._count()

    def hideEvent(self, event: QHideEvent) -> None:
        super().hideEvent(event)
        self._recount.stop()
        self._counted = None

    def _on_changed(self, changes: Changes) -> None:
        if self.isVisible() and (changes.records or changes.everything):
            self._recount.start()

    def _count(self) -> None:
        if self.isVisible() and self.page in (self.data, self.method):
            review = self.workspace.review
            state = (review.finished_count(), review.count(), self.workspace.highlighting.model_id)
            if state != self._counted:
                self._counted = state
                self.data.refresh()

    def _on_surveyed(self) -> None:
        for forward in (self.next, self.start):
            forward.setEnabled(self.data.is_usable)
        self.compare.setEnabled(bool(self.recipes.task or self.recipes.ticked))
        self.compare.setText("Stop" if self.recipes.task else "Compare")
        self.compare.setAccessibleName(self.compare.text())
        if self.data.survey:
            current = models.look_up(self.workspace.highlighting.model_id)
            self.method.prepare(self.data.survey, self.data.files, current, self.workspace.path.stem)

    def _compare(self) -> None:
        self.message.clear()
        if self.recipes.task:
            self.recipes.task.cancel()
        else:
            self.recipes.start(self.data.files)

    def _pick_recipe(self) -> None:
        self.method.choose_recipe(self.recipes.selected)
        self._go(self.method)

    def _start(self) -> None:
        if self.data.survey:
            self._train(self.method.plan(), self.data.survey)

    def _train(self, plan: Plan, survey: Survey) -> None:
        self.task = task = self.session.run("Training", improve, plan)
        task.failed.disconnect(self.session.failed)
        task.progressed.connect(self.training.follow)
        task.ended.connect(self._on_ended)
        task.failed.connect(self._on_failed)
        task.succeeded.connect(lambda outcome: self._on_trained(plan, survey, outcome))
        self.training.start(pace.seconds(plan, survey))
        self._go(self.training)

    def _cancel(self) -> None:
        if self.task:
            self.task.cancel()
        self.session.said.emit("Training cancelled. Nothing has changed.")

    def _on_ended(self) -> None:
        """However it ended, also by the status bar's own button, or because the project is closing."""
        self.task = None
        self.training.stop()
        self._go(self.result_page if self.outcome else self.method)

    def _on_failed(self, failure: Failed) -> None:
        if failure.details:
            self.session.failed.emit(failure)
        else:
            self.message.setText(failure.message)
            self.show()

    def _on_trained(self, plan: Plan, survey: Survey, outcome: Outcome) -> None:
        pace.note(plan, survey, self.training.elapsed)
        if self.outcome and self.outcome.model_id == outcome.model_id:
            outcome = replace(outcome, is_new=self.outcome.is_new)
        else:
            self._drop()  # Cross-validation has made the model again.
        self.outcome, self._run = outcome, (plan, survey)
        slower = pace.in_words(pace.seconds(replace(plan, cross_validate=True), survey))
        self.result_page.present(plan, outcome, slower)
        is_better = bool(outcome.comparison and outcome.comparison.is_better)
        _set_role(self.use, "primary" * is_better)
        _set_role(self.discard, "primary" * (not is_better))
        self.use.setText("Use the new model" if is_better else "Use it anyway")
        self.use.setAccessibleName(self.use.text())
        self._go(self.result_page)
        self.show()

    def _cross_validate(self) -> None:
        assert self._run is not None
        plan, survey = self._run
        self._train(replace(plan, cross_validate=True), survey)

    def _drop(self) -> None:
        outcome, self.outcome = self.outcome, None
        model_id = outcome.model_id if outcome and outcome.is_new else None
        # Meanwhile it may have been chosen, or deleted, under Models.
        if model_id and model_id != self.workspace.highlighting.model_id and model_id in models.stamp():
            self.session.act(lambda: models.delete(model_id))
            self.session.tasks_changed.emit()

    def _discard(self) -> None:
        self._drop()
        self.session.said.emit("Discarded the new model")
        self._finish()

    def _use(self) -> None:
        outcome = self.outcome
        if outcome and self.session.act(lambda: self.workspace.highlighting.use_model(outcome.model_id)):
            self.outcome = None
            self._finish()

    def _finish(self) -> None:
        self.hide()
        self.method.name.clear()
        self._go(self.data)
