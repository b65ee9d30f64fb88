"""The first schema."""

from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None


def _key(name: str, kind: Any = sa.Text) -> sa.Column[Any]:
    return sa.Column(name, kind, primary_key=True)


def _required(kind: Any, *names: str) -> list[sa.Column[Any]]:
    return [sa.Column(name, kind, nullable=False) for name in names]


def upgrade() -> None:
    op.create_table(
        "records",
        _key("id", sa.Integer),
        sa.Column("pmid", sa.Text),
        sa.Column("doi", sa.Text),
        sa.Column("year", sa.Integer),
        *_required(sa.Text, "title", "journal"),
        *_required(sa.JSON, "mesh"),
        *_required(sa.Text, "abstract"),
    )
    op.create_index("records_sources", "records", ["id", "pmid", "doi"])
    op.create_table(
        "decisions",
        _key("record_id", sa.Integer),
        _key("start", sa.Integer),
        *_required(sa.Integer, "end"),
        *_required(sa.Text, "phrase", "verdict", "curator", "at"),
    )
    op.create_index("decisions_verdict", "decisions", ["verdict"])
    op.create_table(
        "finishes",
        _key("record_id", sa.Integer),
        *_required(sa.JSON, "spans"),
        *_required(sa.Text, "curator", "at"),
    )
    op.create_table(
        "colleague_labels", _key("record_id", sa.Integer), _key("curator"), *_required(sa.JSON, "spans")
    )
    op.create_table("concepts", _key("id"), *_required(sa.JSON, "fields"))
    op.create_table("term_verdicts", _key("label"), *_required(sa.Text, "status", "curator", "at"))
    op.create_table("term_splits", _key("variant"), _key("long_form"))
    op.create_table("term_joins", _key("label"), *_required(sa.Text, "into"))
    op.create_table("settings", _key("name"), *_required(sa.JSON, "value"))
    op.create_table(
        "steps",
        _key("id", sa.Integer),
        *_required(sa.Boolean, "undone"),
        *_required(sa.Text, "description"),
        sa.Column("place", sa.JSON),
        *_required(sa.LargeBinary, "changes"),
    )
    op.create_index("steps_undone", "steps", ["undone", "id"])
    op.create_table("memos", _key("name"), *_required(sa.JSON, "value"))
    op.create_table(
        "suggestions",
        _key("record_id", sa.Integer),
        *_required(sa.Text, "model"),
        *_required(sa.LargeBinary, "spans"),
    )
    op.create_index("suggestions_model", "suggestions", ["model"])
    op.create_table("caches", _key("name"), *_required(sa.LargeBinary, "data"))

    columns = "title, abstract, journal, pmid, doi"
    old, new = (", ".join(f"{row}.{name}" for name in ["id", *columns.split(", ")]) for row in ("old", "new"))
    forget = (
        f"INSERT INTO search(search, rowid, {columns}) VALUES ('delete', {old});"
        "DELETE FROM suggestions WHERE record_id = old.id;"
    )
    op.execute(
        f"CREATE VIRTUAL TABLE search USING fts5({columns}, content=records, content_rowid=id,"
        " detail=none, columnsize=0, tokenize='unicode61 remove_diacritics 2')"
    )
    # New records are indexed a batch at a time by `store.records.append`: a trigger would be much slower.
    op.execute(f"CREATE TRIGGER record_deleted AFTER DELETE ON records BEGIN {forget} END")
    op.execute(
        f"CREATE TRIGGER record_changed AFTER UPDATE ON records BEGIN {forget}"
        f"INSERT INTO search(rowid, {columns}) VALUES ({new}); END"
    )
