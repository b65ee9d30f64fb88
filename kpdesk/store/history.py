"""Undo and redo. Each step keeps the rows that it changed, before and after, in the project itself."""

import json
import zlib
from collections import defaultdict
from typing import Any, NamedTuple

from sqlalchemy import delete, insert, select, update

from kpdesk.store.database import Database, Row, key_of
from kpdesk.store.schema import steps


class RowChange(NamedTuple):
    table: str
    before: Row | None
    after: Row | None

    @property
    def row(self) -> Row:
        return self.after or self.before or {}


class Entry(NamedTuple):
    """A step of the history."""

    id: int
    description: str
    place: Any  # Where in the project it happened, so that undo can show it.


class Edit:
    """Collects the changes of one action. Nothing is written before `commit`."""

    def __init__(self, database: Database, description: str, place: object = None) -> None:
        self._database = database
        self.description = description
        self.place = place
        self._changes: dict[tuple[object, ...], RowChange] = {}

    def _change(self, table: str, key: Row, after: Row | None) -> None:
        slot = (table, *key.values())
        earlier = self._changes.get(slot)
        before = earlier.before if earlier else self._database.row(table, **key)
        # Through JSON, as stored rows come, so that an unchanged row is recognised.
        self._changes[slot] = RowChange(table, before, json.loads(json.dumps(after)))

    def put(self, table: str, **row: object) -> None:
        self._change(table, key_of(table, row), row)

    def delete(self, table: str, **row: object) -> None:
        self._change(table, key_of(table, row), None)

    def set(self, name: str, value: object) -> None:
        if value is None:
            self.delete("settings", name=name)
        else:
            self.put("settings", name=name, value=value)

    def commit(self) -> list[RowChange]:
        """Writes the changes as a new step, within the caller's transaction. No change makes no step."""
        changes = [change for change in self._changes.values() if change.before != change.after]
        if changes:
            _apply(self._database, changes)
            forget_redo(self._database)
            packed = zlib.compress(json.dumps(changes).encode(), 1)
            step = {"undone": False, "description": self.description, "place": self.place, "changes": packed}
            self._database.connection.execute(insert(steps), step)
        return changes


def _apply(database: Database, changes: list[RowChange]) -> None:
    by_table: defaultdict[str, list[RowChange]] = defaultdict(list)
    for change in changes:
        by_table[change.table].append(change)
    for table, group in by_table.items():
        database.delete(table, [key_of(table, change.row) for change in group if change.after is None])
        database.put(table, [change.after for change in group if change.after is not None])


def forget_redo(database: Database) -> None:
    database.connection.execute(delete(steps).where(steps.c.undone.is_(True)))


def upcoming(database: Database, *, redo: bool) -> Entry | None:
    """The step that undo, or redo, would take."""
    query = select(steps.c.id, steps.c.description, steps.c.place).where(steps.c.undone.is_(redo))
    row = database.connection.execute(
        query.order_by(steps.c.id if redo else steps.c.id.desc()).limit(1)
    ).first()
    return None if row is None else Entry(*row)


def take(database: Database, entry: Entry, *, redo: bool) -> list[RowChange]:
    """Undoes or redoes the `upcoming` step, within the caller's transaction."""
    packed = database.connection.execute(select(steps.c.changes).where(steps.c.id == entry.id)).scalar_one()
    changes = [
        RowChange(table, before, after) if redo else RowChange(table, after, before)
        for table, before, after in json.loads(zlib.decompress(packed))
    ]
    _apply(database, changes)
    database.connection.execute(update(steps).where(steps.c.id == entry.id).values(undone=not redo))
    return changes
