"""When a project is backed up, and how a backup becomes a project again."""

import time
from contextlib import closing, suppress
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from kpdesk.errors import EXPECTED
from kpdesk.store import files
from kpdesk.store.database import Database

INTERVAL = 30 * 60  # seconds

_KEPT_FROM_THE_PRESENT = ("next id", "released", "released iris", "exports")
_UNSEEN_IDS = 10_000


class Backup(NamedTuple):
    path: Path
    made: datetime


def list_backups(project: Path) -> list[Backup]:
    """Newest first."""
    return [Backup(path, datetime.fromtimestamp(path.stat().st_mtime)) for path in files.backups(project)]


def is_due(database: Database) -> bool:
    """A backup is due when there is work that the last one lacks, and that one is no longer fresh."""
    newest = next(iter(files.backups(database.path)), None)
    if newest is None:
        return bool(database.memo("revision"))
    is_stale = time.time() - newest.stat().st_mtime > INTERVAL
    return is_stale and database.memo("revision") != database.memo("backed up")


def back_up(database: Database) -> Path:
    revision = database.memo("revision")
    made = files.back_up(database.path)
    database.remember("backed up", revision)
    return made


def restore(project: Path, backup: Backup) -> Path:
    """Makes a new project from a backup, beside the old one, which is left as it is."""
    target = project.with_name(f"{project.stem} (restored from {backup.made:%Y-%m-%d %H.%M.%S}).kpdesk")
    present = None
    with suppress(*EXPECTED), closing(Database(project)) as database:
        present = {name: database.memo(name) for name in _KEPT_FROM_THE_PRESENT}
    with files.new_file(target) as draft:
        files.copy(backup.path, draft)
        with closing(Database(draft)) as restored:
            # IDs given out since the backup may have been exported, so they must not be given out again.
            if present is None or (present["next id"] or 1) < restored.memo("next id", 1):
                present = {"next id": restored.memo("next id", 1) + _UNSEEN_IDS}
            for name, value in present.items():
                if value is not None:
                    restored.remember(name, value)
    return target
