"""The tag schemes that spell a span out word by word."""

from dataclasses import dataclass

import numpy as np

from kpdesk_ml.tokens import Floats

OUTSIDE = 0
IMPOSSIBLE = -1e4  # A score that stands for minus infinity without producing NaN.


@dataclass(frozen=True, slots=True)
class Scheme:
    """Which tag a word gets by its place in a span."""

    size: int
    only: int
    first: int
    inside: int
    last: int

    def tags(self, length: int) -> list[int]:
        return [self.only] if length == 1 else [self.first, *[self.inside] * (length - 2), self.last]

    def constraints(self) -> Floats:
        """(from, to): zero where one tag may follow another, and `IMPOSSIBLE` elsewhere."""
        scores = np.full((self.size, self.size), IMPOSSIBLE, np.float32)
        scores[np.ix_([OUTSIDE, self.only, self.last], [OUTSIDE, self.only, self.first])] = 0
        scores[np.ix_([self.first, self.inside], [self.inside, self.last])] = 0
        return scores


SCHEMES = {
    "BIO": Scheme(size=3, only=1, first=1, inside=2, last=2),
    "BILOU": Scheme(size=5, only=4, first=1, inside=2, last=3),
}
