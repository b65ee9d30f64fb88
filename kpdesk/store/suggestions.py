"""The model's spans, packed into one row a record: a project has millions of them."""

import struct
from collections.abc import Iterable, Sequence

from sqlalchemy import func, select

from kpdesk.store import records
from kpdesk.store.database import Database
from kpdesk.store.schema import suggestions
from kpdesk_ml.spans import Span

_SPAN = struct.Struct("<IId")


def _unpack(packed: bytes) -> list[Span]:
    return list(map(Span._make, _SPAN.iter_unpack(packed)))


def get(database: Database, record_id: int) -> list[Span] | None:
    """None until the record is highlighted. An earlier model's spans stand until they are replaced."""
    row = database.row("suggestions", record_id=record_id)
    return None if row is None else _unpack(row["spans"])


def of(database: Database, ids: Sequence[int]) -> dict[int, list[Span]]:
    query = select(suggestions.c.record_id, suggestions.c.spans).where(suggestions.c.record_id.in_(ids))
    return {record_id: _unpack(packed) for record_id, packed in database.connection.execute(query).all()}


def done_count(database: Database, model: str) -> int:
    ours = (suggestions.c.model == model) & (suggestions.c.record_id <= records.last_id(database))
    return database.connection.execute(select(func.count()).where(ours)).scalar_one()


def pending(database: Database, model: str) -> list[int]:
    """The records that this model has not highlighted."""
    query = select(suggestions.c.record_id).where(suggestions.c.model == model)
    done = set(database.connection.scalars(query).all())
    return [id for id in range(1, records.last_id(database) + 1) if id not in done]


def put(database: Database, model: str, texts: dict[int, str], found: Iterable[Sequence[Span]]) -> None:
    packed = [b"".join([_SPAN.pack(*span) for span in spans]) for spans in found]
    with database.writing():
        current = records.texts_of(database, list(texts))  # An import or an undo may have come between.
        rows = [
            {"record_id": record_id, "model": model, "spans": spans}
            for (record_id, text), spans in zip(texts.items(), packed, strict=True)
            if current.get(record_id) == text
        ]
        database.put("suggestions", rows)
        database.count_up("highlighted")
