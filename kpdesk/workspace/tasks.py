"""A workspace's long work in the form that a `Job` takes: each opens the project for itself."""

from collections.abc import Generator, Sequence
from pathlib import Path

from kpdesk.labelled import load_labels
from kpdesk.workspace import Workspace
from kpdesk.workspace.colleagues import LabelReport
from kpdesk.workspace.importing import ImportReport
from kpdesk.workspace.releases import ExportReport
from kpdesk_ml.spans import Step


def import_files(project: Path, paths: Sequence[Path]) -> Generator[Step, None, ImportReport]:
    with Workspace.open(project) as workspace:
        return (yield from workspace.import_files(paths))


def import_pasted(project: Path, text: str) -> Generator[Step, None, ImportReport]:
    with Workspace.open(project) as workspace:
        return (yield from workspace.import_pasted(text))


def import_labels(project: Path, source: Path) -> Generator[Step, None, LabelReport]:
    with Workspace.open(project) as workspace:
        yield Step("Reading labels", 0, 0)
        return workspace.colleagues.add(load_labels(source), source.stem)


def catch_up(project: Path, highlight: bool) -> Generator[Step, None, None]:
    """Highlights, counts terms and backs up, as far as each is due."""
    with Workspace.open(project) as workspace:
        if highlight:
            yield from workspace.highlighting.highlight()
        yield from workspace.highlighting.count_terms()
        if workspace.needs_backup():
            yield Step("Backing up", 0, 0)
            workspace.back_up()


def attach(project: Path, ontology: Path) -> Generator[Step, None, int]:
    with Workspace.open(project) as workspace:
        yield Step("Reading the ontology", 0, 0)
        return workspace.ontology.attach(ontology)


def export(project: Path, target: Path, overwrite: bool) -> Generator[Step, None, ExportReport]:
    with Workspace.open(project) as workspace:
        return (yield from workspace.releases.export(target, overwrite=overwrite))


def export_terms(project: Path, target: Path, overwrite: bool) -> Generator[Step, None, None]:
    with Workspace.open(project) as workspace:
        yield from workspace.releases.export_terms(target, overwrite=overwrite)
