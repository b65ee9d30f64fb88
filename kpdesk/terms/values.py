"""A term and its variants."""

import math
from collections.abc import Sequence
from enum import IntEnum
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from kpdesk.terms.abbreviations import split_off
from kpdesk.terms.naming import is_generic, label_for
from kpdesk.terms.phrases import Phrase
from kpdesk.terms.words import is_abbreviation

RecordIds = NDArray[np.int32]

SPLIT = "_"  # Starts the key of a variant that the curator split off. No phrase's key has it.


class Status(IntEnum):
    """Where a term stands. When several apply, the greatest holds."""

    NEW = 0
    RETIRED = 1
    DEFERRED = 2
    NEVER = 3
    IN_BASE = 4
    SYNONYM = 5
    ACCEPTED = 6

    @property
    def words(self) -> str:
        special = {Status.NEVER: "never suggest", Status.IN_BASE: "already in the ontology"}
        return special.get(self, self.name.lower())


class Variant(NamedTuple):
    phrase: Phrase
    text: str  # As it is most plainly written.
    records: RecordIds
    mentions: int
    suggested: int  # How many of the mentions the model highlighted,
    weight: float  # and the sum of its confidence in them.
    is_name: bool = False

    @property
    def is_abbreviation(self) -> bool:
        return bool(self.phrase.meaning) or (" " not in self.text and is_abbreviation(self.text))


class Term(NamedTuple):
    key: str
    label: str
    records: int = 0
    mentions: int = 0
    confidence: float = 0.0
    rank: float = 0.0  # Greater for specific, well-attested terms.


def union(variants: Sequence[Variant]) -> RecordIds:
    if len(variants) == 1:
        return variants[0].records
    ids: RecordIds = np.unique(np.concatenate([np.empty(0, np.int32), *(v.records for v in variants)]))
    return ids


def summarise(key: str, variants: Sequence[Variant]) -> Term:
    """The row of the term queue for a group of variants."""
    # A long form names the group, however often its abbreviation is used.
    named = [v for v in variants if v.phrase.key == key] or [v for v in variants if not v.is_abbreviation]
    named = named or list(variants)
    best = max(named, key=lambda v: (v.suggested, v.mentions, -len(v.text)))
    # "training" and "reasoning" are terms in their own right where they are the usual form.
    is_noun = best.text.endswith("ing") and 2 * best.suggested > sum(v.suggested for v in named)
    label = label_for(
        split_off(best.text)[0],
        is_name=best.is_name and all(v.is_name or not v.suggested for v in named),
        attested=() if is_noun else [v.phrase.form for v in named],
    )
    if key.startswith(SPLIT):  # Split off by the curator, so its label must not lead back to the old group.
        label = best.text
    records = len(union(variants))
    mentions = sum(v.mentions for v in variants)
    suggested = sum(v.suggested for v in variants)
    weight = sum(v.weight for v in variants)
    length = min(best.phrase.key.count(" ") + 1, 3)
    # Few suggestions among many mentions mean that the phrase is mostly a part of longer ones.
    standalone = min(1.0, suggested / max(1, sum(v.mentions for v in named))) ** 0.25
    rank = math.log2(1 + min(weight, records)) * (0.55, 1.0, 1.1)[length - 1] * standalone
    return Term(
        key, label, records, mentions, weight / max(1, suggested), rank / (8 if is_generic(label) else 1)
    )
