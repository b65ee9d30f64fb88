"""An open project file: plain rows in and out, and transactions."""

import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from functools import cache
from pathlib import Path
from typing import Any

from sqlalchemy import Executable, bindparam, delete, select
from sqlalchemy.dialects.sqlite import insert

from kpdesk.store import locks
from kpdesk.store.files import open_project
from kpdesk.store.schema import metadata

Row = dict[str, Any]


def key_of(table: str, row: Row) -> Row:
    return {column.name: row[column.name] for column in metadata.tables[table].primary_key}


# Building a statement costs more than running it, so each is built once.


@cache
def _select(name: str, columns: tuple[str, ...]) -> Executable:
    table = metadata.tables[name]
    return select(table).where(*(table.c[c] == bindparam(c) for c in columns)).order_by(*table.primary_key)


@cache
def _upsert(name: str) -> Executable:
    table = metadata.tables[name]
    statement = insert(table)
    values = {column.name: statement.excluded[column.name] for column in table.c}
    return statement.on_conflict_do_update(index_elements=list(table.primary_key), set_=values)


@cache
def _delete(name: str) -> Executable:
    table = metadata.tables[name]
    return delete(table).where(*(column == bindparam(column.name) for column in table.primary_key))


class Database:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.connection = open_project(path)
        driver = self.connection.connection.driver_connection
        assert isinstance(driver, sqlite3.Connection)
        self._driver = driver
        self._locks = locks.hold(path)

    def close(self) -> None:
        self._locks.close()
        self.connection.close()

    @contextmanager
    def _transaction(self, begin: str) -> Iterator[None]:
        if self._driver.in_transaction:
            yield
            return
        self.connection.exec_driver_sql(begin)
        try:
            yield
            self.connection.exec_driver_sql("COMMIT")
        finally:
            self._driver.rollback()  # Does nothing after the commit.

    def writing(self) -> AbstractContextManager[None]:
        """A transaction that holds the write lock from its start, so that what it reads stays true."""
        return self._transaction("BEGIN IMMEDIATE")

    def reading(self) -> AbstractContextManager[None]:
        """A transaction in which all reads see one state of the project."""
        return self._transaction("BEGIN")

    def rows(self, table: str, **equal: object) -> list[Row]:
        result = self.connection.execute(_select(table, tuple(equal)), equal)
        names = list(result.keys())
        return [dict(zip(names, row, strict=True)) for row in result.all()]

    def row(self, table: str, **equal: object) -> Row | None:
        return next(iter(self.rows(table, **equal)), None)

    def put(self, table: str, rows: Sequence[Row]) -> None:
        """Writes past the history. The curator's work goes through `Edit` instead."""
        if rows:
            self.connection.execute(_upsert(table), rows)

    def delete(self, table: str, keys: Sequence[Row]) -> None:
        if keys:
            self.connection.execute(_delete(table), keys)

    def setting(self, name: str, default: Any = None) -> Any:
        row = self.row("settings", name=name)
        return default if row is None else row["value"]

    def memo(self, name: str, default: Any = None) -> Any:
        row = self.row("memos", name=name)
        return default if row is None else row["value"]

    def remember(self, name: str, value: object) -> None:
        self.put("memos", [{"name": name, "value": value}])

    def count_up(self, name: str) -> int:
        """Raises a counter. Call it within `writing`."""
        value: int = self.memo(name, 0) + 1
        self.remember(name, value)
        return value
