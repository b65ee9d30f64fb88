"""Texts laid out as the network's input, the same way for training and for tagging.

A passage is a whole abstract in one row, with a gap before, between and after its sentences. The network
forgets everything at a gap, so each sentence is read alone, and padding is only more gaps. This spares the
padding that a row for each sentence would need, which is more than half of the work.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, pairwise
from typing import NamedTuple

import numpy as np

from kpdesk_ml.tokens import Floats, Ints, sentences, tokenize
from kpdesk_ml.vocabulary import Vocabulary

GAP = -1
TRAITS = 2
LETTERS = 20  # Of a word, for networks that read it letter by letter.
MAX_SENTENCE = 256  # Tokens. Longer ones are cut, which real abstracts do not need.
MAX_PASSAGE = 1024  # Tokens. Attention grows with the square of this, so a longer text is several passages.


@dataclass(frozen=True, slots=True)
class Passage:
    text: str  # The whole text, to which the offsets refer.
    words: list[str]
    starts: Ints
    ends: Ints
    sentence: Ints  # Each word's sentence, counted from 0 within the passage.
    places: Ints  # Each word's place in the row.
    extras: Floats | None = None  # (words, some size): what another tool has said of each word.

    @property
    def width(self) -> int:
        return int(self.places[-1]) + 2


Reader = Callable[[str], list[Passage]]  # `split_passages`, or something built on it.


class Inputs(NamedTuple):
    """A batch of passages. What depends on a word's spelling alone is there once for each distinct word."""

    vectors: Floats  # (distinct, vector size)
    pieces: Ints  # (distinct, PIECES)
    words: Ints  # (passages, width): rows of the two above
    traits: Floats  # (passages, width, TRAITS): joined to the word before, and in the first line
    sentence: Ints  # (passages, width): the sentence's number, or GAP
    numbers: Ints  # (sentences,): 0, 1, 2 and so on, for the passage with the most
    letters: Ints  # (distinct, LETTERS): code points, padded with zeros
    extras: Floats  # (passages, width, some size or none)


def split_passages(text: str, max_sentence: int = MAX_SENTENCE) -> list[Passage]:
    """One passage for an abstract, none for a text without words, several for a very long one."""
    words, starts, ends = tokenize(text)
    bounds = [*starts.searchsorted([start for start, _ in sentences(text)]).tolist(), len(words)]
    cuts = [cut for first, end in pairwise(bounds) for cut in range(first, end, max_sentence)]
    groups: list[list[int]] = []  # For each passage, the bounds of its sentences.
    for first, end in pairwise([*cuts, len(words)]):
        if not groups or end - groups[-1][0] > MAX_PASSAGE:
            groups.append([first])
        groups[-1].append(end)
    passages = []
    for group in groups:
        part = slice(group[0], group[-1])
        sentence = np.arange(len(group) - 1, dtype=np.int64).repeat([b - a for a, b in pairwise(group)])
        places = np.arange(1, len(sentence) + 1) + sentence
        passages.append(Passage(text, words[part], starts[part], ends[part], sentence, places))
    return passages


def lay_out(passages: Sequence[Passage], vocabulary: Vocabulary) -> Inputs:
    shape = (len(passages), max(passage.width for passage in passages))
    words = list(chain.from_iterable(passage.words for passage in passages))
    distinct = {word: row for row, word in enumerate(dict.fromkeys(words))}
    rows, pieces = vocabulary.describe(list(distinct))

    sentence = np.full(shape, GAP, np.int64)
    traits = np.zeros((*shape, TRAITS), np.float32)
    for row, passage in enumerate(passages):
        sentence[row, passage.places] = passage.sentence
        traits[row, passage.places[1:], 0] = passage.starts[1:] == passage.ends[:-1]
        traits[row, passage.places, 1] = passage.starts < passage.text.find("\n")
    numbered = np.zeros(shape, np.int64)
    numbered[sentence != GAP] = np.fromiter(map(distinct.__getitem__, words), np.int64, len(words))
    numbers = np.arange(sentence.max() + 1, dtype=np.int64)
    letters = np.array(list(distinct), f"U{LETTERS}").view(np.uint32).reshape(-1, LETTERS).astype(np.int64)
    given = [passage.extras for passage in passages if passage.extras is not None]
    extras = np.zeros((*shape, given[0].shape[1] if given else 0), np.float32)
    if given:
        extras[sentence != GAP] = np.concatenate(given)
    return Inputs(vocabulary.vectors[rows], pieces, numbered, traits, sentence, numbers, letters, extras)


def batches(widths: Sequence[int], budget: int) -> Iterator[list[int]]:
    """The indexes of `widths`, narrow to wide, in batches that hold at most `budget` places once padded."""
    batch: list[int] = []
    for index in sorted(range(len(widths)), key=widths.__getitem__):
        if batch and (len(batch) + 1) * widths[index] > budget:
            yield batch
            batch = []
        batch.append(index)
    if batch:
        yield batch
