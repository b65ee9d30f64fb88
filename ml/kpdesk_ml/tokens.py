"""The one tokenizer, for training and for tagging. Offsets refer to the text as it was given."""

import re
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.int64]
Floats = NDArray[np.float32]

# Hyphens split, so that a new compound is made of known words and a label may cover half of one.
_TOKEN = re.compile(r"([\w\u0300-\u036f]+|\S)")
# It opens with one set of characters, which `re` finds much faster than it tries two alternatives.
_BREAK = re.compile(r"""[.?!\n](?:(?<=\n)\s*|["'’”)\]]*\s+(?![\sa-z]))""")
_ABBREVIATED = re.compile(r"\b(?:e\.g|i\.e|vs|et al|cf|approx|Figs?|Dr|Prof|St|No|U\.S)\Z")


class Tokens(NamedTuple):
    words: list[str]
    starts: Ints
    ends: Ints


def tokenize(text: str) -> Tokens:
    parts = _TOKEN.split(text)  # White space and tokens alternate, so their lengths add up to offsets.
    offsets = np.fromiter(map(len, parts), np.int64, len(parts)).cumsum()
    return Tokens(parts[1::2], offsets[:-1:2], offsets[1::2])


def sentences(text: str) -> list[tuple[int, int]]:
    """The offsets of each sentence, without the white space around it. A line break always ends one."""
    cuts = [
        found.end()
        for found in _BREAK.finditer(text)
        if "\n" in found[0] or not _ABBREVIATED.search(text, max(found.start() - 6, 0), found.start())
    ]
    return [
        (end - len(text[start:end].lstrip()), start + length)
        for start, end in zip([0, *cuts], [*cuts, len(text)], strict=True)
        if (length := len(text[start:end].rstrip()))
    ]
