"""The probability of every span under a linear-chain CRF, for a whole batch at once."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from kpdesk_ml.tags import OUTSIDE, Scheme
from kpdesk_ml.tokens import Floats, Ints

_LEAST_SCORE = -60.0  # Keeps some path possible, however sure the network is of tags that cannot adjoin.
_RESCALE_EVERY = 4  # Steps. Twice this many of the least scores still do not underflow.


class Candidates(NamedTuple):
    """Spans as parallel arrays. They may overlap."""

    row: Ints
    first: Ints
    last: Ints  # Inclusive.
    probability: NDArray[np.float64]


def span_probabilities(
    emissions: Floats, gaps: NDArray[np.bool_], transitions: Floats, scheme: Scheme, floor: float
) -> Candidates:
    """Each span whose tags, with nothing continuing them, have a total probability of at least `floor`.

    `emissions` is (rows, width, tags) and `gaps` is (rows, width). A gap is always outside every span, and
    each row begins and ends with one.
    """
    scores = emissions.transpose(2, 1, 0).astype(np.float64, order="C")  # (tags, width, rows)
    weights = np.exp((scores - scores.max(axis=0)).clip(_LEAST_SCORE))
    weights[:, gaps.T] = np.eye(scheme.size)[:, [OUTSIDE]]
    weights = np.ascontiguousarray(weights.transpose(1, 0, 2))  # (width, tags, rows)
    moves = np.exp(transitions.astype(np.float64))

    # Both sweeps go in one loop, whose length is what costs time. Each holds its own place's weight.
    stacked = np.stack([weights, weights[::-1]], axis=1)  # (width, 2, tags, rows)
    both = np.stack([moves.T, moves])
    previous = stacked[0]
    for step, current in enumerate(stacked[1:]):
        current *= both @ previous
        if not step % _RESCALE_EVERY:
            current /= np.add.reduce(current, axis=1, keepdims=True)
        previous = current
    before, after = stacked[:-1, 0], stacked[-2::-1, 1]  # Up to each place, and from the next one on.

    # Given the text, tags are a Markov chain: P(a to b at t) = moves[a, b] * after[t, b] / onward[t, a].
    onward = moves @ after
    marginals = before * onward
    marginals /= marginals.sum(axis=1, keepdims=True)
    onward = onward.clip(1e-300)

    def go(place: Ints, row: Ints, tag: int, following: int) -> NDArray[np.float64]:
        chance = moves[tag, following] * after[place, following, row]
        return np.asarray(chance / onward[place, tag, row])

    def stop(place: Ints, row: Ints, tag: int) -> NDArray[np.float64]:
        return sum((-go(place, row, tag, t) for t in {scheme.inside, scheme.last}), np.ones(len(row)))

    first, row = np.nonzero(marginals[:, scheme.only] >= floor)
    found = [(row, first, first, marginals[first, scheme.only, row] * stop(first, row, scheme.only))]
    first, row = np.nonzero(marginals[:, scheme.first] >= floor)
    place, tag, so_far = first, scheme.first, marginals[first, scheme.first, row]
    while len(row):
        ended = so_far * go(place, row, tag, scheme.last)
        keep = ended >= floor
        last = place[keep] + 1
        found.append((row[keep], first[keep], last, ended[keep] * stop(last, row[keep], scheme.last)))
        so_far = so_far * go(place, row, tag, scheme.inside)
        keep = so_far >= floor
        row, first, place, so_far = row[keep], first[keep], place[keep] + 1, so_far[keep]
        tag = scheme.inside
    columns = [np.concatenate(column) for column in zip(*found, strict=True)]
    return Candidates(*(column[columns[-1] >= floor] for column in columns))
