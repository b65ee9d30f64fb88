"""Reworded copies of labelled abstracts, for the teachers to label.

A teacher knows far more words than the corpus shows in use. Asking it about many near-abstracts passes that
knowledge on. The copies need not be true or quite grammatical, because they carry no labels of their own.
"""

import random
from collections.abc import Sequence

import numpy as np

from kpdesk_ml.spans import Example
from kpdesk_ml.tokens import tokenize
from kpdesk_ml.vocabulary import Vocabulary

_FUNCTION_WORDS = 60  # The most frequent words hold the sentence together, and stay.
_NEIGHBOURS = 12
_PHRASE_SHARE = 0.35
_WORD_SHARE = 0.25


def vary(examples: Sequence[Example], vocabulary: Vocabulary, seed: int) -> list[str]:
    """One copy of each. Some keyphrases give way to those of other abstracts, and some words to near ones."""
    draw = random.Random(seed)
    phrases = sorted(
        {e.text[start:end] for e in examples for start, end in e.spans if " " in e.text[start:end]}
    )
    neighbours = _neighbours(vocabulary)
    return [_swap_words(_swap_phrases(example, phrases, draw), neighbours, draw) for example in examples]


def _neighbours(vocabulary: Vocabulary) -> dict[str, list[str]]:
    rows = [row for row, word in enumerate(vocabulary.words) if row > _FUNCTION_WORDS and word.isalpha()]
    words, vectors = [vocabulary.words[row] for row in rows], vocabulary.vectors[rows]
    # Words seen twice crowd out all others, since skip-gram leaves them close to wherever they occurred.
    rarity = 0.05 * np.log(rows, dtype=np.float32)
    nearest = [
        np.argpartition(rarity - block @ vectors.T, _NEIGHBOURS, axis=1)[:, :_NEIGHBOURS].tolist()
        for block in np.array_split(vectors, 20)
    ]
    lists = (sorted(near) for block in nearest for near in block)
    return {word: [words[index] for index in near] for word, near in zip(words, lists, strict=True)}


def _swap_phrases(example: Example, phrases: Sequence[str], draw: random.Random) -> str:
    text, swaps = example.text, {}
    for start, end in reversed(example.spans):
        phrase = text[start:end]
        if " " in phrase:
            if phrase not in swaps:
                swaps[phrase] = draw.choice(phrases) if draw.random() < _PHRASE_SHARE else phrase
            text = text[:start] + swaps[phrase] + text[end:]
    return text


def _swap_words(text: str, neighbours: dict[str, list[str]], draw: random.Random) -> str:
    words, starts, ends = tokenize(text)
    swaps = {
        key: draw.choice(neighbours[key])
        for key in dict.fromkeys(word.lower() for word in words)
        if key in neighbours and draw.random() < _WORD_SHARE
    }
    parts, done = [], 0
    for word, start, end in zip(words, starts.tolist(), ends.tolist(), strict=True):
        if (swap := swaps.get(word.lower())) and word[1:].islower():
            parts += [text[done:start], swap if word.islower() else swap.capitalize()]
            done = end
    return "".join([*parts, text[done:]])
