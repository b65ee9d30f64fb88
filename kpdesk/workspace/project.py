"""What all actions share: the open file, what is held in memory from it, and word of every change.

Changes reach memory one way only: as the rows that a step changed, whether it is done, undone or redone.
After a step by another process, the parts that it touched are read afresh.
"""

import zipfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime
from functools import cached_property
from typing import Any

from kpdesk.concepts import Base, Concept, ConceptId, OntologySettings
from kpdesk.home import Preferences
from kpdesk.store import history
from kpdesk.store.database import Database, Row
from kpdesk.store.history import Edit, Entry, RowChange
from kpdesk.terms import index
from kpdesk.terms.grouping import Grouping
from kpdesk.terms.index import TermIndex
from kpdesk.terms.lexicon import Lexicon, Standing, standings_in_base
from kpdesk.terms.values import Status

NO_INDEX = TermIndex.build()

_COUNTERS = ("revision", "highlighted", "counted", "touched")

# What is held in memory from each table, or from the setting "base".
_HELD = {
    "base": ("base", "lexicon"),
    "term_splits": ("grouping", "lexicon"),
    "term_joins": ("grouping", "lexicon"),
    "concepts": ("concepts", "lexicon"),
    "term_verdicts": ("lexicon",),
}


@dataclass(frozen=True, slots=True)
class Changes:
    """What an action touched. Each view decides whether that concerns it."""

    records: frozenset[int] = field(default_factory=frozenset)  # Those whose decisions changed.
    concepts: frozenset[ConceptId] = field(default_factory=frozenset)
    terms: bool = False  # The standing, grouping or counts of some terms.
    highlights: bool = False  # The model's suggestions.
    everything: bool = False  # Records, settings or the attached ontology, or another process's step.


def _concept(row: Row) -> Concept:
    return Concept.from_json(row["fields"])


def _verdict(row: Row) -> Standing:
    return Standing(Status[row["status"]], row["label"])


def _parts(rows: list[RowChange]) -> set[str]:
    return _HELD.keys() & {
        change.row["name"] if change.table == "settings" else change.table for change in rows
    }


class Project:
    def __init__(self, database: Database) -> None:
        self.database = database
        self.preferences = Preferences.load()
        self.listeners: list[Callable[[Changes], None]] = []
        self._counters = self._read_counters()

    def signature(self) -> dict[str, str]:
        """Who decides, and when."""
        return {"curator": self.preferences.curator, "at": datetime.now(UTC).isoformat(timespec="seconds")}

    @cached_property
    def settings(self) -> OntologySettings:
        return OntologySettings(**self.database.setting("ontology"))

    @cached_property
    def concepts(self) -> dict[ConceptId, Concept]:
        """The project's own concepts, and the synonyms given to attached classes."""
        return {concept.id: concept for concept in map(_concept, self.database.rows("concepts"))}

    @cached_property
    def base(self) -> Base | None:
        if (stored := self.database.setting("base")) is None:
            return None
        return Base.from_json(stored, self.database.memo("released iris", {}))

    @cached_property
    def index(self) -> TermIndex:
        row = self.database.row("caches", name=f"terms {index.VERSION}")
        with suppress(zipfile.BadZipFile):  # A damaged index is counted again.
            if row:
                return TermIndex.from_bytes(row["data"])
        return NO_INDEX

    @cached_property
    def grouping(self) -> Grouping:
        splits = [(row["variant"], row["long_form"]) for row in self.database.rows("term_splits")]
        return Grouping(self.index, splits, {r["label"]: r["into"] for r in self.database.rows("term_joins")})

    @cached_property
    def lexicon(self) -> Lexicon:
        lexicon = Lexicon(self.grouping, self.base.returned if self.base else {})
        lexicon.add(map(_verdict, self.database.rows("term_verdicts")))
        for concept in self.concepts.values():
            lexicon.add(lexicon.standings_of(concept))
        for concept in self.base.classes.values() if self.base else ():
            lexicon.add(standings_in_base(concept))
        return lexicon

    def _forget(self, *names: str) -> None:
        for name in names:
            vars(self).pop(name, None)

    def _read_counters(self) -> dict[str, Any]:
        with self.database.reading():
            return {name: self.database.memo(name, {}) for name in _COUNTERS}

    def _catch_up(self) -> Changes | None:
        counters, seen = self._read_counters(), self._counters
        self._counters = counters
        stepped, highlighted, counted, _ = (counters[name] != seen[name] for name in _COUNTERS)
        if stepped:
            self._forget("settings")
        for part, revision in counters["touched"].items():
            if seen["touched"].get(part) != revision:
                self._forget(*_HELD[part])
        if counted:
            self._forget("index", "grouping", "lexicon")
        changes = Changes(terms=stepped or counted, highlights=highlighted, everything=stepped)
        return changes if counters != seen else None

    def _announce(self, changes: Changes | None) -> None:
        if changes:
            for listener in list(self.listeners):
                listener(changes)

    def refresh(self) -> None:
        """Takes in what other processes, and work outside the history, have written."""
        self._announce(self._catch_up())

    def _absorb(self, rows: list[RowChange]) -> Changes:
        tables = {change.table for change in rows}
        for part in _parts(rows) - {"concepts", "term_verdicts"}:  # Those two are updated row by row.
            self._forget(*_HELD[part])
        lexicon: Lexicon | None = vars(self).get("lexicon")
        concepts: dict[ConceptId, Concept] = vars(self).get("concepts", {})
        touched = set()
        for table, before, after in rows:
            if table == "concepts":
                old, new = (_concept(row) if row else None for row in (before, after))
                touched |= {concept.id for concept in (old, new) if concept}
                if new:
                    concepts[new.id] = new
                elif old:
                    concepts.pop(old.id, None)
                if lexicon:
                    lexicon.remove(lexicon.standings_of(old) if old else ())
                    lexicon.add(lexicon.standings_of(new) if new else ())
            elif table == "term_verdicts" and lexicon:
                lexicon.remove([_verdict(before)] if before else ())
                lexicon.add([_verdict(after)] if after else ())
        return Changes(
            records=frozenset(change.row["record_id"] for change in rows if "record_id" in change.row),
            concepts=frozenset(touched),
            terms=bool(tables & {"concepts", "term_verdicts", "term_splits", "term_joins"}),
            everything=bool(tables & {"records", "settings"}),
        )

    @contextmanager
    def _step(self) -> Iterator[list[RowChange]]:
        rows: list[RowChange] = []
        foreign = None
        try:
            with self.database.writing():
                foreign = self._catch_up()
                yield rows
                if not rows:
                    return
                revision = self.database.count_up("revision")
                touched = self._counters["touched"] | dict.fromkeys(_parts(rows), revision)
                self.database.remember("touched", touched)
            self._counters |= {"revision": revision, "touched": touched}
            self._announce(self._absorb(rows))
        finally:
            self._announce(foreign)

    @contextmanager
    def edit(self, description: str, place: object = None) -> Iterator[Edit]:
        """One action: one transaction and one undo step. Within it, memory shows the state before it."""
        with self._step() as rows:
            edit = Edit(self.database, description, place)
            yield edit
            rows += edit.commit()

    def step_through_history(self, *, redo: bool) -> Entry | None:
        with self._step() as rows:
            entry = history.upcoming(self.database, redo=redo)
            if entry:
                rows += history.take(self.database, entry, redo=redo)
        return entry
