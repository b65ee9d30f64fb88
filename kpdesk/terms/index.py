"""A project's counted terms, in columns, so that half a million of them load and sort at once.

The index is disposable: it is rebuilt from the records and suggestions, and holds no decision.
"""

import io
import json
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from kpdesk.terms.counting import aliases
from kpdesk.terms.phrases import Phrase
from kpdesk.terms.values import Term, Variant, summarise

VERSION = 1  # Raise it whenever keys or columns change, and every project counts again.

MEASURES = ("records", "mentions", "confidence", "rank")


def _encode(text: str) -> NDArray[np.uint8]:
    return np.frombuffer(text.encode(), np.uint8)


def _offsets(lengths: Iterable[int]) -> NDArray[np.int64]:
    return np.cumsum([0, *lengths])


class TermIndex:
    def __init__(self, columns: dict[str, NDArray[Any]]) -> None:
        self._columns = columns
        notes = json.loads(columns["notes"].tobytes())
        self.aliases: dict[str, str] = notes["aliases"]
        self.aliased: dict[str, list[str]] = {}
        for key, term in self.aliases.items():
            self.aliased.setdefault(term, []).append(key)
        self.ambiguous: set[str] = set(notes["ambiguous"])
        self.absent: set[str] = set(notes["absent"])  # Keys that were looked for and occur nowhere.
        self.keys = self._lines("keys")
        self.rows = dict(zip(self.keys, range(len(self.keys)), strict=True))
        self.measures: NDArray[np.float64] = columns["measures"]  # (terms, MEASURES)

    @classmethod
    def build(cls, variants: Sequence[Variant] = (), wanted: Iterable[str] = ()) -> Self:
        """Groups variants into terms. `wanted` has the keys that were looked for."""
        alias, ambiguous = aliases(variants)
        groups: defaultdict[str, list[Variant]] = defaultdict(list)
        for variant in variants:
            key = variant.phrase.meaning or variant.phrase.key
            groups[alias.get(key, key)].append(variant)
        terms = sorted(
            (summarise(key, group) for key, group in groups.items()), key=lambda t: t.label.lower()
        )
        ordered = [variant for term in terms for variant in groups[term.key]]
        texts = ["\t".join((*variant.phrase, variant.text)).encode() for variant in ordered]
        notes = {
            "aliases": alias,
            "ambiguous": sorted(ambiguous),
            "absent": sorted(set(wanted) - groups.keys()),
        }
        searchable = ("\t".join({t.label, *(v.text for v in groups[t.key])}).lower() for t in terms)
        return cls(
            {
                "notes": _encode(json.dumps(notes)),
                "keys": _encode("\n".join(term.key for term in terms)),
                "labels": _encode("\n".join(term.label for term in terms)),
                "searchable": _encode("\n".join(searchable)),
                "measures": np.array([term[2:] for term in terms], np.float64).reshape(-1, len(MEASURES)),
                "first_variant": _offsets(len(groups[term.key]) for term in terms),
                "texts": np.frombuffer(b"".join(texts), np.uint8),
                "first_text": _offsets(map(len, texts)),
                "tallies": np.array([variant[3:] for variant in ordered], np.float32),
                "records": np.concatenate([np.empty(0, np.int32), *(v.records for v in ordered)]),
                "first_record": _offsets(len(variant.records) for variant in ordered),
            }
        )

    @classmethod
    def from_bytes(cls, data: bytes) -> Self:
        return cls(dict(np.load(io.BytesIO(data), allow_pickle=False)))

    def to_bytes(self) -> bytes:
        buffer = io.BytesIO()
        columns: dict[str, Any] = self._columns
        np.savez(buffer, **columns)
        return buffer.getvalue()

    def _lines(self, name: str) -> list[str]:
        column = self._columns[name]
        return column.tobytes().decode().split("\n") if len(column) else []

    @cached_property
    def labels(self) -> list[str]:
        return self._lines("labels")

    @cached_property
    def searchable(self) -> list[str]:
        """Each term's label and variants, in lower case."""
        return self._lines("searchable")

    def term(self, key: str) -> Term | None:
        if (row := self.rows.get(key)) is None:
            return None
        records, mentions, confidence, rank = self.measures[row].tolist()
        return Term(key, self.labels[row], int(records), int(mentions), confidence, rank)

    def variants(self, key: str) -> list[Variant]:
        if (row := self.rows.get(key)) is None:
            return []
        return [self._variant(number) for number in range(*self._columns["first_variant"][row : row + 2])]

    def all_variants(self) -> Iterator[Variant]:
        return map(self._variant, range(len(self._columns["tallies"])))

    def _variant(self, number: int) -> Variant:
        columns = self._columns
        raw = columns["texts"][slice(*columns["first_text"][number : number + 2])]
        form, key, meaning, text = raw.tobytes().decode().split("\t")
        records = columns["records"][slice(*columns["first_record"][number : number + 2])]
        mentions, suggested, weight, is_name = columns["tallies"][number].tolist()
        phrase = Phrase(form, key, meaning)
        return Variant(phrase, text, records, int(mentions), int(suggested), weight, bool(is_name))
