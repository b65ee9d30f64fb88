"""Which records would teach a model most: those with doubtful, common phrases that no other has covered."""

import heapq
from array import array
from collections.abc import Sequence

import numpy as np

from kpdesk_ml.spans import Span

_NEWNESS = 0.25  # What a phrase is worth when the model is sure of it, beside 1 more when it cannot tell.
_REPEAT = 0.3  # A phrase keeps this share of its worth each time that a record with it is reviewed.
_PICKED = 500  # So many are chosen one by one. The list is made afresh long before they are all reviewed.


class Pool:
    """Takes in records one at a time and keeps only their phrases, so that 100,000 fit in memory."""

    def __init__(self) -> None:
        self._numbers: dict[str, int] = {}
        self._phrases, self._confidences = array("i"), array("f")
        self._bounds = [0]
        self._ids: list[int] = []
        self._lengths: list[int] = []
        self._reviewed: list[bool] = []

    def add(self, id: int, text: str, spans: Sequence[Span], *, is_reviewed: bool = False) -> None:
        found = {text[start:end].lower(): confidence for start, end, confidence in spans}
        self._phrases.extend([self._numbers.setdefault(phrase, len(self._numbers)) for phrase in found])
        self._confidences.extend(found.values())
        self._bounds.append(len(self._phrases))
        self._ids.append(id)
        self._lengths.append(len(text))
        self._reviewed.append(is_reviewed)

    def order(self) -> list[int]:
        """The records not yet reviewed, the most useful first. Ties keep the order in which they came."""
        phrases, confidences = np.asarray(self._phrases), np.asarray(self._confidences)
        reviewed, size = np.array(self._reviewed, np.bool_), len(self._numbers)
        owners = np.arange(len(self._ids)).repeat(np.diff(self._bounds))
        # The square root keeps the longest abstracts, which take longest to read, from winning by length.
        doubts = (_NEWNESS + 4 * confidences * (1 - confidences)) / np.sqrt(self._lengths)[owners]
        worth = np.log1p(np.bincount(phrases, minlength=size))
        worth *= _REPEAT ** np.bincount(phrases[reviewed[owners]], minlength=size)

        def gains() -> list[float]:
            return list(np.bincount(owners, doubts * worth[phrases], len(self._ids)).tolist())

        # A gain only ever falls, so a record that still leads after its own is renewed is the best of all.
        queue = [(-gain, row) for row, gain in enumerate(gains()) if not reviewed[row]]
        heapq.heapify(queue)
        picked: list[int] = []
        while queue and len(picked) < _PICKED:
            _, row = heapq.heappop(queue)
            own = slice(self._bounds[row], self._bounds[row + 1])
            renewed = (-float(doubts[own] @ worth[phrases[own]]), row)
            if queue and renewed > queue[0]:
                heapq.heappush(queue, renewed)
            else:
                picked.append(row)
                worth[phrases[own]] *= _REPEAT
        left = gains()
        rest = sorted((row for _, row in queue), key=lambda row: (-left[row], row))
        return [self._ids[row] for row in picked + rest]
