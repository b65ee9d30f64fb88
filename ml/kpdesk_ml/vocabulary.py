"""What a model knows of a word before it sees the context: a vector, and the pieces of its spelling."""

import re
import struct
from collections.abc import Sequence
from functools import lru_cache
from typing import Any
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from kpdesk_ml.tokens import Floats, Ints

UNKNOWN = 0
PIECES = 8

_DESCRIPTION = struct.Struct(f"={1 + PIECES}I")
_DIGITS = re.compile(r"\d")
_RUNS = re.compile(r"(.)\1{2,}")
_SHAPES = str.maketrans(
    "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789", "X" * 26 + "x" * 26 + "0" * 10
)


def word_key(word: str) -> str:
    """The form under which a word is looked up."""
    return word.lower() if word.isalpha() else _DIGITS.sub("0", word.lower())


class Vocabulary:
    """Word keys with their Word2Vec vectors. Row `UNKNOWN` is the empty word, and its vector is zero."""

    def __init__(self, words: Sequence[str], vectors: NDArray[Any]) -> None:
        if vectors.ndim != 2 or len(words) != len(vectors) or words[UNKNOWN]:
            raise ValueError("the words and their vectors do not match")
        self.words = tuple(words)
        # Stored at half precision, so training must see them at half precision too.
        self.vectors: Floats = vectors.astype(np.float16, copy=False).astype(np.float32)
        self.rows = {word: row for row, word in enumerate(words)}
        self._described = lru_cache(maxsize=1 << 16)(self._describe)

    def with_words(self, words: Sequence[str], vectors: NDArray[Any]) -> "Vocabulary":
        """A longer vocabulary, which the same network can use. Words that are known keep their vectors."""
        new = [place for place, word in enumerate(words) if word not in self.rows]
        return Vocabulary([*self.words, *(words[i] for i in new)], np.vstack([self.vectors, vectors[new]]))

    def describe(self, words: Sequence[str]) -> tuple[Ints, Ints]:
        """Each word's row (words,) and the hashes of its pieces (words, PIECES), the whole word first."""
        table = np.frombuffer(b"".join(map(self._described, words)), np.uint32).reshape(-1, 1 + PIECES)
        return table[:, 0].astype(np.int64), table[:, 1:].astype(np.int64)

    def _describe(self, word: str) -> bytes:
        key = word_key(word)
        shape = _RUNS.sub(r"\1\1", word[:12].translate(_SHAPES))
        pieces = (key, key[:3], key[:5], key[:7], key[-2:], key[-3:], key[-5:], shape)
        hashes = [crc32(piece.encode(errors="replace"), slot) for slot, piece in enumerate(pieces)]
        return _DESCRIPTION.pack(self.rows.get(key, UNKNOWN), *hashes)
