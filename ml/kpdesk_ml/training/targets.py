"""Labels, certain or not, as what the loss needs: how often each tag and each move is expected."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from kpdesk_ml.passages import Passage, Reader, split_passages
from kpdesk_ml.spans import Example, Span
from kpdesk_ml.tags import OUTSIDE, Scheme
from kpdesk_ml.tokens import Floats


@dataclass(frozen=True, slots=True)
class SoftExample:
    """A text as a teacher sees it: spans, which may overlap, each with its probability."""

    text: str
    spans: tuple[Span, ...]


Labelled = Example | SoftExample


@dataclass(frozen=True, slots=True)
class Targets:
    passage: Passage
    tags: Floats  # (width, tags): each tag's probability at each place.
    moves: Floats  # (from, to): the expected number of each move along the row.
    expert: bool


def make_targets(
    example: Labelled, scheme: Scheme, expert: bool, read: Reader = split_passages
) -> list[Targets]:
    """One for each passage of the text."""
    if isinstance(example, Example):
        # Tags cannot nest, so of overlapping labels the longest comes first and takes the room.
        spans = [Span(start, end, 1.0) for start, end in sorted(example.spans, key=lambda s: s[0] - s[1])]
    else:
        spans = sorted(example.spans, key=lambda span: -span.confidence)
    return [Targets(p, *_expect(p, spans, scheme), expert) for p in read(example.text)]


def _expect(passage: Passage, spans: Sequence[Span], scheme: Scheme) -> tuple[Floats, Floats]:
    tags, opening, closing = np.zeros((3, passage.width, scheme.size), np.float32)
    moves = np.zeros((scheme.size, scheme.size), np.float32)
    # A label that begins or ends within a word takes the whole word.
    firsts = passage.ends.searchsorted([span.start for span in spans], side="right").tolist()
    ends = passage.starts.searchsorted([span.end for span in spans]).tolist()
    places, room = passage.places.tolist(), [1.0] * passage.width
    for first, end, span in zip(firsts, ends, spans, strict=True):
        if first >= end or places[end - 1] - places[first] != end - 1 - first:
            continue  # It lies in another passage, or across a sentence's end.
        start, stop = places[first], places[end - 1] + 1
        share = min(span.confidence, *room[start:stop])
        path = scheme.tags(stop - start)
        for place, tag in enumerate(path, start):
            tags[place, tag] += share
            room[place] -= share
        for move in pairwise(path):
            moves[move] += share
        opening[start, path[0]] += share
        closing[stop - 1, path[-1]] += share
    tags[:, OUTSIDE] = opening[:, OUTSIDE] = closing[:, OUTSIDE] = room
    # Where no span runs on, what ends at one place is taken as independent of what begins at the next.
    following = opening[1:] / opening[1:].sum(axis=1, keepdims=True).clip(1e-9)
    return tags, moves + closing[:-1].T @ following


def stack_targets(targets: Sequence[Targets]) -> tuple[Floats, Floats]:
    """(B, W, tags) and (B, from, to), padded with gaps as `lay_out` pads."""
    width = max(len(target.tags) for target in targets)
    tags = np.zeros((len(targets), width, targets[0].tags.shape[1]), np.float32)
    tags[:, :, OUTSIDE] = 1
    moves = np.stack([target.moves for target in targets])
    for row, target in enumerate(targets):
        tags[row, : len(target.tags)] = target.tags
        moves[row, OUTSIDE, OUTSIDE] += width - len(target.tags)
    return tags, moves
