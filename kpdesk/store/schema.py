"""The tables of a project. A change here needs a migration, which must also convert the rows in `steps`."""

from sqlalchemy import JSON, Boolean, Column, Index, Integer, LargeBinary, MetaData, Table, Text

REVISION = "0001"

metadata = MetaData()

# The curator's work. Rows change only through `Edit`, so every change can be undone.

# Only rows up to the "last_record" setting belong to the project. Later ones come from an import that is
# still running, failed or was undone. So an import of any size takes effect, and is undone, by one write.
records = Table(
    "records",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("pmid", Text),
    Column("doi", Text),
    Column("year", Integer),
    Column("title", Text, nullable=False),
    Column("journal", Text, nullable=False),
    Column("mesh", JSON, nullable=False),
    Column("abstract", Text, nullable=False),
    Index("records_sources", "id", "pmid", "doi"),
)

decisions = Table(
    "decisions",
    metadata,
    Column("record_id", Integer, primary_key=True),
    Column("start", Integer, primary_key=True),
    Column("end", Integer, nullable=False),
    Column("phrase", Text, nullable=False),
    Column("verdict", Text, nullable=False),
    Column("curator", Text, nullable=False),
    Column("at", Text, nullable=False),
    Index("decisions_verdict", "verdict"),
)

finishes = Table(
    "finishes",
    metadata,
    Column("record_id", Integer, primary_key=True),
    Column("spans", JSON, nullable=False),
    Column("curator", Text, nullable=False),
    Column("at", Text, nullable=False),
)

colleague_labels = Table(
    "colleague_labels",
    metadata,
    Column("record_id", Integer, primary_key=True),
    Column("curator", Text, primary_key=True),
    Column("spans", JSON, nullable=False),
)

# `id` is the concept's number, or the IRI of an attached class that the curator gave synonyms.
concepts = Table(
    "concepts",
    metadata,
    Column("id", Text, primary_key=True),
    Column("fields", JSON, nullable=False),
)

term_verdicts = Table(
    "term_verdicts",
    metadata,
    Column("label", Text, primary_key=True),
    Column("status", Text, nullable=False),
    Column("curator", Text, nullable=False),
    Column("at", Text, nullable=False),
)

term_splits = Table(
    "term_splits",
    metadata,
    Column("variant", Text, primary_key=True),
    Column("long_form", Text, primary_key=True),
)

term_joins = Table(
    "term_joins",
    metadata,
    Column("label", Text, primary_key=True),
    Column("into", Text, nullable=False),
)

settings = Table(
    "settings",
    metadata,
    Column("name", Text, primary_key=True),
    Column("value", JSON, nullable=False),
)

# The history, and what undo must leave alone.

steps = Table(
    "steps",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("undone", Boolean, nullable=False),
    Column("description", Text, nullable=False),
    Column("place", JSON),
    Column("changes", LargeBinary, nullable=False),  # zlib of JSON: [table, row before, row after] each.
    Index("steps_undone", "undone", "id"),
)

# Counters, what has been exported, and where the curator left off.
memos = Table(
    "memos",
    metadata,
    Column("name", Text, primary_key=True),
    Column("value", JSON, nullable=False),
)

# Disposable: all of it can be computed again. So can `search`, the full-text index that the migration makes.

suggestions = Table(
    "suggestions",
    metadata,
    Column("record_id", Integer, primary_key=True),
    Column("model", Text, nullable=False),
    Column("spans", LargeBinary, nullable=False),
    Index("suggestions_model", "model"),
)

caches = Table(
    "caches",
    metadata,
    Column("name", Text, primary_key=True),
    Column("data", LargeBinary, nullable=False),
)
