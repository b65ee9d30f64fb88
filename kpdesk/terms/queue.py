"""The term queue: every term of a project, filtered and sorted."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

import numpy as np

from kpdesk.terms.grouping import Grouping
from kpdesk.terms.index import MEASURES
from kpdesk.terms.lexicon import Lexicon
from kpdesk.terms.values import Status, Term

Order = Literal["rank", "label", "records", "mentions", "confidence", "status"]


@dataclass(frozen=True, slots=True)
class Query:
    statuses: frozenset[Status] = frozenset(Status)
    search: str = ""
    multi_word: bool = False
    confidence: float = 0.0
    order: Order = "rank"
    descending: bool = True


class Queue:
    """The terms that answer a query. Rows are made only when they are asked for."""

    def __init__(self, grouping: Grouping, lexicon: Lexicon, query: Query) -> None:
        self._index = index = grouping.index
        standings = dict(lexicon.decided())
        # After the index's rows come the regrouped terms, and decided ones that no record mentions.
        self._extra = [term for key in grouping.regrouped if (term := grouping.term(key))] + [
            Term(key, standing.label)
            for key, standing in standings.items()
            if standing.status != Status.IN_BASE and key not in index.rows and not grouping.regrouped.get(key)
        ]
        extra_measures = np.array([term[2:] for term in self._extra]).reshape(-1, len(MEASURES))
        measures = np.concatenate([index.measures, extra_measures])
        labels = index.labels + [term.label for term in self._extra]
        extra_rows = {term.key: row for row, term in enumerate(self._extra, len(index.keys))}
        statuses = np.zeros(len(labels), np.int8)
        for key, standing in standings.items():
            if (row := extra_rows.get(key, index.rows.get(key))) is not None:
                statuses[row] = standing.status

        shown = np.isin(statuses, list(query.statuses))
        shown[[index.rows[key] for key in grouping.regrouped if key in index.rows]] = False
        confidence = measures[:, MEASURES.index("confidence")]
        # The index also counts phrases that the model never suggested. They show once they are decided on.
        is_offered = (confidence > 0) | (statuses != Status.NEW)
        is_offered[len(index.keys) :] = True
        shown &= is_offered & (confidence >= query.confidence)
        if query.multi_word:
            shown &= np.array([" " in label or "-" in label for label in labels], bool)
        if needle := " ".join(query.search.lower().split()):
            searchable = index.searchable + [
                "\t".join([term.label, *(v.text for v in grouping.variants(term.key))]).lower()
                for term in self._extra
            ]
            shown &= np.array([needle in text for text in searchable], bool)

        rows = np.flatnonzero(shown)
        if query.order == "label":
            ordered = sorted(rows.tolist(), key=lambda row: labels[row].lower(), reverse=query.descending)
            self._rows = np.array(ordered, np.int64)
        else:
            values = (
                statuses[rows] if query.order == "status" else measures[rows, MEASURES.index(query.order)]
            )
            self._rows = rows[np.argsort(-values if query.descending else values, kind="stable")]

    def __len__(self) -> int:
        return len(self._rows)

    def __getitem__(self, position: int) -> Term:
        row, indexed = int(self._rows[position]), len(self._index.keys)
        term = self._index.term(self._index.keys[row]) if row < indexed else self._extra[row - indexed]
        assert term is not None
        return term

    def __iter__(self) -> Iterator[Term]:
        return (self[position] for position in range(len(self)))

    def position_of(self, key: str) -> int | None:
        rows = [row for row, term in enumerate(self._extra, len(self._index.keys)) if term.key == key]
        found = np.flatnonzero(self._rows == (rows[0] if rows else self._index.rows.get(key, -1)))
        return int(found[0]) if len(found) else None
