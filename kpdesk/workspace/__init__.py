"""What the window and the command line call. One action is one transaction and one undo step.

with Workspace.open(path, create=True) as workspace:
    workspace.import_file(pubmed_export)
    workspace.accept_term("alert fatigue")
    workspace.export_owl(target)
"""

import uuid
from collections.abc import Callable, Generator, Sequence
from contextlib import closing
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any, Self

from kpdesk.concepts import ConceptId, OntologySettings
from kpdesk.home import Preferences
from kpdesk.store import files, history
from kpdesk.store.database import Database
from kpdesk.store.history import Entry
from kpdesk.workspace import backups, importing
from kpdesk.workspace.colleagues import Colleagues
from kpdesk.workspace.highlighting import Highlighting
from kpdesk.workspace.importing import ImportReport
from kpdesk.workspace.ontology import Ontology
from kpdesk.workspace.project import Changes, Project
from kpdesk.workspace.releases import ExportReport, Releases
from kpdesk.workspace.review import Review
from kpdesk.workspace.terms import Terms
from kpdesk_ml.spans import Step
from kpdesk_ml.work import complete

__all__ = ["Changes", "Workspace"]


class Workspace:
    """An open project. Use it from one thread; other processes may have the same file open."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._database = Database(path)
        self._project = project = Project(self._database)
        self.highlighting = Highlighting(project)
        self.review = Review(project, self.highlighting)
        self.colleagues = Colleagues(project, self.review)
        self.terms = Terms(project)
        self.ontology = Ontology(project)
        self.releases = Releases(project, self.highlighting, self.terms, self.ontology)

    @classmethod
    def open(cls, path: Path | str, *, create: bool = False) -> Self:
        """Opens a project. With `create`, makes it first if there is no such file."""
        path = Path(path)
        return cls.create(path) if create and not path.exists() else cls(path)

    @classmethod
    def create(cls, path: Path) -> Self:
        # example.org is reserved, so it is nobody else's. The random part makes the IRI this project's.
        settings = OntologySettings(path.stem, f"https://example.org/kpdesk/{uuid.uuid4().hex[:12]}/")
        with files.new_file(path) as draft:
            files.create(draft)
            with closing(Database(draft)) as database:
                database.put("settings", [{"name": "ontology", "value": asdict(settings)}])
        return cls(path)

    def close(self) -> None:
        self._project.listeners.clear()
        self._database.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def subscribe(self, listener: Callable[[Changes], None]) -> None:
        self._project.listeners.append(listener)

    def refresh(self) -> None:
        """Takes in what other processes have written, and tells the listeners."""
        self._project.refresh()

    @property
    def preferences(self) -> Preferences:
        return self._project.preferences

    def set_curator(self, name: str, orcid: str = "") -> None:
        self._project.preferences = replace(Preferences.load(), name=name, orcid=orcid)
        self._project.preferences.save()

    def recall(self, name: str, default: Any = None) -> Any:
        return self._database.memo(name, default)

    def remember(self, name: str, value: object) -> None:
        """Notes where the curator is, outside the history. "record" is highlighted ahead of the others."""
        if self.recall(name) != value:
            self._database.remember(name, value)

    def upcoming(self, *, redo: bool = False) -> Entry | None:
        """The step that undo, or redo, would take."""
        return history.upcoming(self._database, redo=redo)

    def undo(self) -> Entry | None:
        return self._project.step_through_history(redo=False)

    def redo(self) -> Entry | None:
        return self._project.step_through_history(redo=True)

    def import_files(self, paths: Sequence[Path]) -> Generator[Step, None, ImportReport]:
        return importing.import_files(self._project, paths)

    def import_pasted(self, text: str) -> Generator[Step, None, ImportReport]:
        return importing.import_pasted(self._project, text)

    def needs_backup(self) -> bool:
        return backups.is_due(self._database)

    def back_up(self) -> Path:
        return backups.back_up(self._database)

    def import_file(self, path: Path | str) -> ImportReport:
        """Imports and highlights a file, without showing progress."""
        report = complete(self.import_files([Path(path)]))
        complete(self.highlighting.highlight())
        complete(self.highlighting.count_terms())
        return report

    def accept_term(self, phrase: str) -> ConceptId:
        return self.terms.accept_phrases([phrase])[0]

    def export_owl(self, target: Path | str, *, overwrite: bool = False) -> ExportReport:
        return complete(self.releases.export(Path(target), overwrite=overwrite))
