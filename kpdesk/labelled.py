"""Labels from wherever a command takes them: a project or a labels file."""

from pathlib import Path

from kpdesk.errors import UserError
from kpdesk.records import LabelledRecord


def is_project(path: Path) -> bool:
    from kpdesk.store import files

    return path.is_file() and files.is_project(path)


def load_labels(path: Path) -> list[LabelledRecord]:
    from kpdesk.formats.labels import read_labels

    if not is_project(path):
        return read_labels(path)
    from kpdesk.workspace import Workspace

    with Workspace.open(path) as workspace:
        labelled = workspace.review.labelled()
    if not labelled:
        raise UserError(f"{path.name} has no finished records. Review some, and finish each.")
    return labelled
