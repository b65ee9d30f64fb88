"""Queries over records, which are too many to read as plain rows."""

import json
import re
from collections.abc import Iterator, Sequence
from typing import Any

from sqlalchemy import (
    Select,
    bindparam,
    column,
    delete,
    func,
    literal_column,
    or_,
    select,
    table,
)

from kpdesk.records import Progress, Record
from kpdesk.store.database import Database, Row
from kpdesk.store.schema import decisions, finishes, records

PAGE = 500

_search = table("search", column("rowid"))
_text = records.c.title + "\n" + records.c.abstract
_ONE = select(records).where(records.c.id == bindparam("id"))
_WORD = re.compile(r"[^\W_]+")


def last_id(database: Database) -> int:
    """Records are numbered from 1 without gaps, so this is also their count."""
    return int(database.setting("last_record", 0))


def to_row(record_id: int, record: Record) -> Row:
    return {"id": record_id, **{name: getattr(record, name) for name in Record.__slots__}}


def _from_row(row: Any) -> Record:
    return Record(row.title, row.abstract, row.pmid, row.doi, row.year, row.journal, tuple(row.mesh))


def get(database: Database, record_id: int) -> Record:
    return _from_row(database.connection.execute(_ONE, {"id": record_id}).one())


def _paged(database: Database, query: Select[Any], last: int) -> Iterator[Any]:
    """A page at a time, so that no long read keeps SQLite from recycling its log."""
    for after in range(0, last, PAGE):
        page = query.where(records.c.id > after, records.c.id <= min(after + PAGE, last))
        yield from database.connection.execute(page).all()


def every(database: Database) -> Iterator[tuple[int, Record]]:
    return ((row.id, _from_row(row)) for row in _paged(database, select(records), last_id(database)))


def texts(database: Database, last: int) -> Iterator[tuple[int, str]]:
    return _paged(database, select(records.c.id, _text), last)


def texts_of(database: Database, ids: Sequence[int]) -> dict[int, str]:
    rows = database.connection.execute(select(records.c.id, _text).where(records.c.id.in_(ids)))
    return dict(rows.all())


def sources(database: Database) -> dict[int, str]:
    """How an export cites each record that has an identifier."""
    query = select(records.c.id, records.c.pmid, records.c.doi).where(records.c.id <= last_id(database))
    rows = database.connection.execute(query).all()
    return {id: f"PMID:{pmid}" if pmid else f"DOI:{doi}" for id, pmid, doi in rows if pmid or doi}


def append(database: Database, first_id: int, batch: Sequence[Record]) -> None:
    """Stores records beyond `last_id`, where nobody sees them yet."""
    rows = [
        (id, r.pmid, r.doi, r.year, r.title, r.journal, json.dumps(r.mesh), r.abstract)
        for id, r in enumerate(batch, first_id)
    ]
    with database.writing():
        database.connection.exec_driver_sql("INSERT INTO records VALUES (?, ?, ?, ?, ?, ?, ?, ?)", rows)
        database.connection.exec_driver_sql(
            "INSERT INTO search(rowid, title, abstract, journal, pmid, doi)"
            " SELECT id, title, abstract, journal, pmid, doi FROM records WHERE id >= ?",
            (first_id,),
        )


def delete_hidden(database: Database, most: int) -> int:
    """Deletes some of the records beyond `last_id`, and says how many."""
    hidden = select(records.c.id).where(records.c.id > last_id(database)).order_by(records.c.id).limit(most)
    return database.connection.execute(delete(records).where(records.c.id.in_(hidden))).rowcount


def _matching(search: str, last: int) -> Select[Any]:
    """Records with every word of `search`, or a word that starts so. Nothing in it is an operator."""
    words = _WORD.findall(search)
    # The index drops punctuation, so pieces such as "95%" are checked against the text. LIKE stops at a NUL.
    pieces = [piece.replace("\0", "\1") for piece in search.split() if not piece.isalnum()]
    fields = (records.c.title, records.c.doi, records.c.journal, records.c.abstract)
    literal = [or_(*(field.contains(piece, autoescape=True) for field in fields)) for piece in pieces]
    if not words:
        return select(records.c.id).where(records.c.id <= last, *literal)
    match = " ".join(f'"{word}"' + "*" * (len(word) > 2 and not word.isdigit()) for word in words)
    found = select(_search.c.rowid).where(
        literal_column("search").op("MATCH")(match), _search.c.rowid <= last
    )
    return select(records.c.id).where(records.c.id.in_(found), *literal) if literal else found


def finished_ids(database: Database) -> set[int]:
    return set(database.connection.scalars(select(finishes.c.record_id)).all())


def started_ids(database: Database) -> set[int]:
    return set(database.connection.scalars(select(decisions.c.record_id).distinct()).all())


def finished_count(database: Database) -> int:
    return database.connection.execute(select(func.count()).select_from(finishes)).scalar_one()


def find(database: Database, search: str, progress: Progress) -> list[int]:
    last = last_id(database)
    ids: Sequence[int] = range(1, last + 1)
    if search.strip():
        ids = database.connection.scalars(_matching(search, last)).all()
    if progress == "all":
        return list(ids)
    finished = finished_ids(database)
    if progress == "to review":
        return [id for id in ids if id not in finished]
    wanted = finished if progress == "finished" else started_ids(database) - finished
    return [id for id in ids if id in wanted]
