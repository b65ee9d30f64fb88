"""Makes, recognises, migrates and backs up project files."""

import hashlib
import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import datetime
from pathlib import Path

from sqlalchemy import Connection

from kpdesk import home
from kpdesk.scratch import draft_of
from kpdesk.store.connection import DamagedProject, StoreError, address, connect
from kpdesk.store.schema import REVISION

BACKUPS_KEPT = 5

_APPLICATION_ID = b"kpdk"
_MIGRATIONS = Path(__file__).with_name("migrations")


@contextmanager
def new_file(path: Path) -> Iterator[Path]:
    """A scratch path that becomes `path` once it is whole, so that a crash leaves no half-made project."""
    if not path.parent.is_dir():
        raise StoreError(f"The folder {path.parent} does not exist. Create it, or choose another.")
    if not os.access(path.parent, os.W_OK):
        raise StoreError(f"The folder {path.parent} is read-only. Choose a folder of your own.")
    with draft_of(path) as draft:
        yield draft
        if path.exists():
            raise StoreError(f"{path.name} exists already. Open it, or choose another name.")
        for leftover in ("-wal", "-shm"):  # Of a deleted project of this name; SQLite would replay them.
            path.with_name(path.name + leftover).unlink(missing_ok=True)
        draft.rename(path)


def create(path: Path) -> None:
    """Lays out an empty project at a scratch path."""
    path.touch()
    with connect(path) as connection:
        connection.exec_driver_sql(f"PRAGMA application_id = {int.from_bytes(_APPLICATION_ID)}")
        _migrate(connection, path, None)


def is_project(path: Path) -> bool:
    """Through SQLite, because closing the file any other way drops all of this process's locks on it."""
    try:
        # As immutable, because SQLite may otherwise write to a database that it opens.
        with closing(sqlite3.connect(f"{address(path)}?mode=ro&immutable=1", uri=True)) as database:
            database.execute("PRAGMA writable_schema = ON")  # So that the header of a cut file is still read.
            found: int = database.execute("PRAGMA application_id").fetchone()[0]
    except sqlite3.Error as error:
        if error.sqlite_errorcode == sqlite3.SQLITE_CANTOPEN:
            raise StoreError(f"{path.name} cannot be read. Check its permissions.") from error
        return False
    return found == int.from_bytes(_APPLICATION_ID)


def open_project(path: Path) -> Connection:
    if not path.exists():
        raise StoreError(f"There is no project at {path}. Check the name, or import a file to create it.")
    if not path.is_file() or not is_project(path):
        raise StoreError(
            f"{path.name} is not a kpdesk project, or its start is damaged. "
            "Choose a .kpdesk file, or restore a backup. A file of abstracts is imported, not opened."
        )
    connection = connect(path)
    try:
        revision = connection.exec_driver_sql("SELECT version_num FROM alembic_version").scalar()
        if revision != REVISION:
            _migrate(connection, path, revision)
        # Readers and a writer in different processes then leave each other alone. When the last of them
        # closes, SQLite folds the log back in, and the project is one file again.
        connection.exec_driver_sql("PRAGMA journal_mode = WAL")
        connection.exec_driver_sql("PRAGMA journal_size_limit = 8000000")
        connection.exec_driver_sql("SELECT count(*) FROM settings").all()  # The first read opens the log.
    except BaseException:
        connection.close()
        raise
    return connection


def _migrate(connection: Connection, path: Path, revision: str | None) -> None:
    # Alembic takes a fifth of a second to import, which opening a current project need not pay.
    from alembic import command
    from alembic.config import Config
    from alembic.script import ScriptDirectory

    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(_MIGRATIONS).replace("%", "%%"))
    if revision is not None:
        if revision not in {
            script.revision for script in ScriptDirectory.from_config(config).walk_revisions()
        }:
            raise StoreError(f"{path.name} was saved by a newer version of kpdesk. Update kpdesk to open it.")
        back_up(path, f"before-upgrade-from-{revision}")
    connection.exec_driver_sql("BEGIN IMMEDIATE")
    command.upgrade(config, "head")
    connection.exec_driver_sql("COMMIT")


def private_folder(path: Path) -> Path:
    """Where this user keeps a project's backups and locks. It is found even if the project is unreadable."""
    digest = hashlib.sha256(os.fsencode(path.resolve())).hexdigest()[:12]
    return home.folder("backups", f"{path.stem[:60]}-{digest}")


def backups(path: Path) -> list[Path]:
    """Newest first."""
    return sorted(private_folder(path).glob("*.kpdesk"), reverse=True)


def copy(source: Path, draft: Path) -> None:
    """Copies a project that passes SQLite's integrity check, while others go on using it."""
    with connect(source) as connection:
        if connection.exec_driver_sql("PRAGMA integrity_check(1)").scalar() != "ok":
            raise DamagedProject(source)
        connection.exec_driver_sql("VACUUM INTO ?", (str(draft),))
    with draft.open("r+b") as file:
        os.fsync(file.fileno())


def back_up(path: Path, reason: str = "rolling") -> Path:
    target = private_folder(path) / f"{datetime.now():%Y%m%d-%H%M%S-%f}-{reason}.kpdesk"
    with new_file(target) as draft:
        copy(path, draft)
    for old in [backup for backup in backups(path) if backup.stem.endswith("rolling")][BACKUPS_KEPT:]:
        old.unlink()
    return target
