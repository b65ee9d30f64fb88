"""Connects to a SQLite file, and turns its failures into messages for the curator."""

import os
import sqlite3
from pathlib import Path
from urllib.parse import quote

from sqlalchemy import Connection, NullPool, create_engine, event
from sqlalchemy.engine import ExceptionContext

from kpdesk.errors import UserError

_PATIENCE = 30  # seconds to wait for another process's write


class StoreError(UserError):
    """The project file cannot be read or written."""


class DamagedProject(StoreError):
    def __init__(self, path: Path) -> None:
        super().__init__(
            f"{path.name} is damaged. Nothing in it was changed. "
            "Restore a backup with File › Restore a backup, or with `kpdesk restore`."
        )


def _explain(path: Path, error: BaseException) -> StoreError | None:
    match getattr(error, "sqlite_errorcode", 0) & 0xFF:
        case sqlite3.SQLITE_CORRUPT | sqlite3.SQLITE_NOTADB:
            return DamagedProject(path)
        case sqlite3.SQLITE_FULL | sqlite3.SQLITE_IOERR:
            return StoreError(
                f"{path.name} cannot be written: its disk is full or has gone. "
                "The last action was not saved, and all earlier work is. Free some space and try again."
            )
        case sqlite3.SQLITE_READONLY | sqlite3.SQLITE_CANTOPEN | sqlite3.SQLITE_PERM:
            return StoreError(f"{path.name} or its folder is read-only. Copy it to a folder of your own.")
        case sqlite3.SQLITE_BUSY:
            return StoreError(f"Another program is writing to {path.name}. Try again when it has finished.")
    return None


def address(path: Path) -> str:
    """Not `as_uri`, which makes a host of a Windows share's server. SQLite refuses those."""
    return f"file:{quote(os.fsencode(path.absolute()), safe='')}"


def connect(path: Path) -> Connection:
    """A connection to an existing file. It begins no transaction by itself: see `Database.writing`."""

    def open_file() -> sqlite3.Connection:
        return sqlite3.connect(f"{address(path)}?mode=rw", uri=True, timeout=_PATIENCE)

    engine = create_engine("sqlite://", creator=open_file, poolclass=NullPool, isolation_level="AUTOCOMMIT")

    @event.listens_for(engine, "handle_error")
    def translate(context: ExceptionContext) -> StoreError | None:
        return _explain(path, context.original_exception)

    connection = engine.connect()
    try:
        connection.exec_driver_sql("PRAGMA synchronous = FULL")
    except BaseException:
        connection.close()
        raise
    return connection
