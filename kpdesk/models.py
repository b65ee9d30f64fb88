"""The user's models, which all projects share. A project names one by ID, and None means the bundled one."""

import re
import shutil
import time
from collections.abc import Generator, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

import kpdesk_resources
from kpdesk import home
from kpdesk.errors import UserError
from kpdesk_ml.errors import ModelError
from kpdesk_ml.manifest import MANIFEST, Manifest
from kpdesk_ml.spans import Step

SUFFIX = ".kpmodel"

_ID = re.compile(r"[\w-]+")
_DRAFT = ".draft-"
_ABANDONED = 7 * 24 * 3600  # seconds after which a draft can only be what a killed process left


class MissingModel(UserError):
    def __init__(self) -> None:
        super().__init__(
            "This project's model is not on this computer. Under Models, import it from a file "
            "or switch to the bundled model. Decisions and existing highlights are unaffected."
        )


@dataclass(frozen=True, slots=True)
class Stored:
    id: str | None
    manifest: Manifest | None  # None for a folder that cannot be read.
    problem: str = ""

    @property
    def name(self) -> str:
        return self.manifest.name if self.manifest else f"Unreadable model {self.id}"


def folder_of(model_id: str | None) -> Path:
    if model_id is None:
        return kpdesk_resources.MODEL
    # The ID comes from a project file, so it must not be able to name another folder.
    if not _ID.fullmatch(model_id) or not (folder := home.folder("models") / model_id).is_dir():
        raise MissingModel
    return folder


def look_up(model_id: str | None) -> Stored:
    try:
        return Stored(model_id, Manifest.read(folder_of(model_id)))
    except (ModelError, MissingModel) as error:
        return Stored(model_id, None, str(error))


def library() -> list[Stored]:
    """The newest first, and the bundled model last."""
    folders = (path for path in home.folder("models").iterdir() if _ID.fullmatch(path.name) and path.is_dir())
    stored = [look_up(folder.name) for folder in folders]
    stored.sort(key=lambda model: model.manifest.created if model.manifest else "", reverse=True)
    return [*stored, look_up(None)]


def stamp() -> list[str]:
    """Changes when a model is added or removed. Far quicker than `library`."""
    return sorted(path.name for path in home.folder("models").iterdir())


@contextmanager
def drafting() -> Iterator[Path]:
    """A place to write a model, out of the library's sight. It is removed unless `adopt` takes it."""
    root = home.folder("models")
    for old in root.glob(f"{_DRAFT}*"):
        with suppress(OSError):
            if time.time() - old.stat().st_mtime > _ABANDONED:
                shutil.rmtree(old)
    with TemporaryDirectory(prefix=_DRAFT, dir=root) as scratch:
        yield Path(scratch, "model")


def adopt(draft: Path) -> tuple[str | None, bool]:
    """Moves a finished draft into the library. Returns its ID, and whether the library lacked it."""
    model_id = Manifest.read(draft).id
    if model_id == Manifest.read(folder_of(None)).id:
        return None, False
    target = home.folder("models") / model_id
    is_new = not target.exists()
    if not is_new:
        if _is_whole(target):
            return model_id, False
        delete(model_id)  # So that importing a model again mends a damaged copy.
    draft.rename(target)
    return model_id, is_new


def _is_whole(folder: Path) -> bool:
    from kpdesk_ml.folders import read_checked

    try:
        manifest = Manifest.read(folder)
        for name in manifest.files:
            read_checked(folder, manifest, name)
    except ModelError:
        return False
    return True


def delete(model_id: str) -> None:
    with drafting() as bin:  # One rename, so that no half of a model is ever left in the library.
        folder_of(model_id).rename(bin)


def export_model(_project: Path, model_id: str | None, target: Path) -> Generator[Step, None, Path]:
    from kpdesk_ml.archive import pack

    yield Step("Exporting the model", 0, 0)
    pack(folder_of(model_id), target)
    return target


def import_model(_project: Path, source: Path) -> Generator[Step, None, tuple[str | None, bool]]:
    """From an exported file, or from the manifest in a folder that a training command wrote."""
    from kpdesk_ml.archive import pack, unpack

    yield Step("Checking the model", 0, 0)
    with drafting() as draft:
        if source.name == MANIFEST:
            folder, source = source.parent, draft.with_name(f"{source.resolve().parent.name}{SUFFIX}")
            pack(folder, source)
        unpack(source, draft)
        return adopt(draft)
