"""What an export says about the ontology as a whole, and who made it."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QFormLayout, QLineEdit, QSpinBox, QWidget

from kpdesk.concepts import OntologySettings, checked_orcid, one_line
from kpdesk.errors import EXPECTED, UserError, explain
from kpdesk.ui.exporting.files import choose_target
from kpdesk.ui.session import Session
from kpdesk.ui.widgets import STRETCH, button, choice, column, confirm, label, row, styled
from kpdesk.workspace.ontology import NeedsConfirmation

_LICENCES = {
    "Not chosen yet": "",
    "CC BY 4.0 (reuse with credit)": "https://creativecommons.org/licenses/by/4.0/",
    "CC0 1.0 (public domain)": "https://creativecommons.org/publicdomain/zero/1.0/",
}


def _line(name: str, text: str, placeholder: str = "") -> QLineEdit:
    field = styled(QLineEdit(text), name=name)
    field.setPlaceholderText(placeholder)
    field.setCursorPosition(0)
    return field


def _number(name: str, value: int) -> QSpinBox:
    box = styled(QSpinBox(), name=name)
    box.setRange(1, 9_999_999)
    box.setValue(value)
    return box


class SettingsDialog(QDialog):
    """With a `target`, it also asks where to save, and hands the answer to `then`."""

    def __init__(
        self,
        session: Session,
        parent: QWidget,
        target: Path | None = None,
        then: Callable[[Path], object] | None = None,
    ) -> None:
        super().__init__(parent)
        self.setWindowTitle("Export" if target else "Ontology settings")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setMinimumWidth(640)
        self._workspace, self._suggested, self._then = session.workspace, target, then
        settings, preferences = self._workspace.ontology.settings, self._workspace.preferences

        self.title = _line("Title", settings.title)
        self.description = _line("Description", settings.description)
        self.base_iri = _line("Base IRI", settings.base_iri)
        self.prefix = _line("Prefix", settings.prefix)
        self.first_id, self.last_id = (
            _number("First ID", settings.first_id),
            _number("Last ID", settings.last_id),
        )
        self.licence = choice("Licence", list(_LICENCES))
        self.licence.setEditable(True)
        self.licence.setToolTip("Choose one, or type the address or name of another licence.")
        names = {iri: name for name, iri in _LICENCES.items()}
        self.licence.setCurrentText(names.get(settings.licence, settings.licence))
        self.curator = _line("Curator's name", preferences.name, "Your name (optional)")
        self.orcid = _line("ORCID iD", preferences.orcid, "ORCID iD (optional)")
        self.target = _line("Save as", str(target or ""))
        self._example, self.problem = label(role="muted", wrap=True), label(role="danger", wrap=True)
        for changed in (self.base_iri.textChanged, self.prefix.textChanged, self.first_id.valueChanged):
            changed.connect(self._show_example)

        form = QFormLayout()
        form.setSpacing(10)
        form.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        form.addRow("Title", self.title)
        form.addRow("Description", self.description)
        form.addRow("Base IRI", self.base_iri)
        form.addRow(
            "Prefix", row(self.prefix, 8, label("IDs from"), self.first_id, label("to"), self.last_id)
        )
        form.addRow("", self._example)
        form.addRow("Licence", self.licence)
        form.addRow("Curator", row(self.curator, self.orcid))
        if target:
            form.addRow("Save as", row(self.target, button("Choose…", self._choose)))
        done = button("Export" if target else "Save", self._save, "primary")
        done.setDefault(True)
        heading = label("Before the first export" if target else "Ontology settings", "heading")
        advice = (
            "You are asked only once, and these defaults work. " * bool(target)
            + "Others will cite your concepts by base IRI and prefix, so settle those before sharing."
        )
        buttons = row(STRETCH, button("Cancel", self.reject), done)
        parts = (heading, label(advice, "muted", wrap=True), 4, form, self.problem, STRETCH, buttons)
        self.setLayout(column(*parts, margins=20, gap=10))
        self.problem.hide()
        self._show_example()

    def _settings(self) -> OntologySettings:
        licence = one_line(self.licence.currentText())
        return OntologySettings(
            one_line(self.title.text()),
            self.base_iri.text().strip(),
            one_line(self.description.text()),
            self.prefix.text().strip(),
            self.first_id.value(),
            self.last_id.value(),
            _LICENCES.get(licence, licence),
            confirmed=True,
        )

    def _show_example(self) -> None:
        self._example.setText(self._settings().iri(self.first_id.value()))

    def _choose(self) -> None:
        choose_target(self, self._path(), lambda chosen: self.target.setText(str(chosen)))

    def _path(self) -> Path:
        """A bare name goes beside the suggested file, with its suffix."""
        assert self._suggested
        typed = self.target.text().strip() or self._suggested.name
        path = self._suggested.parent / (Path.home() / typed[2:] if typed.startswith("~/") else typed)
        return path if path.suffix or path.is_dir() else path.with_suffix(self._suggested.suffix)

    def _save(self, change_iris: bool = False) -> None:
        try:
            settings, orcid = self._settings(), checked_orcid(self.orcid.text())
            if not settings.title or not settings.description:
                raise UserError("A release needs a title and a description. A few words are enough.")
            if self._suggested:
                self._workspace.releases.check_target(self._path(), overwrite=True)
            self._workspace.ontology.configure(settings, change_iris=change_iris)
            self._workspace.set_curator(one_line(self.curator.text()), orcid)
        except NeedsConfirmation as question:
            confirm(self, str(question), "Change the IRIs", lambda: self._save(True))
        except EXPECTED as error:
            self.problem.setText(explain(error))
            self.problem.show()
        else:
            self.accept()
            if self._then:
                self._then(self._path())
