"""The ways of preparing a text that Goli et al. test. Offsets still refer to the text as it was given."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any

import numpy as np

from kpdesk_ml.passages import MAX_SENTENCE, Passage, split_passages

# A saved model relies on this list, so it must not change.
STOP_WORDS = frozenset(
    """a about above after again against all also although am among an and any are as at be because been
    before being below between both but by can could did do does doing down during each either few for
    from further had has have having he her here hers him his how however i if in into is it its itself
    may me might more most must my neither no nor not of off on once only onto or other our ours out
    over own per same several shall she should so some such than that the their theirs them themselves
    then there these they this those through thus to too under until up upon us very via was we were
    what when where whether which while who whom whose why will with within without would you your""".split()  # noqa: SIM905
)


def is_content(word: str) -> bool:
    return word[0].isalnum() and word.lower() not in STOP_WORDS


@lru_cache(maxsize=1 << 16)
def stem(word: str) -> str:
    """Snowball's English stem, in the word's own letter case."""
    from snowballstemmer.english_stemmer import EnglishStemmer

    stemmed: str = EnglishStemmer().stemWord(word.lower())
    return word[: len(stemmed)] if word.lower().startswith(stemmed) else stemmed


@dataclass(frozen=True, slots=True)
class Preprocessing:
    """A `passages.Reader`. With its defaults it is `split_passages`."""

    stem: bool = False
    content_only: bool = False  # Stop words and punctuation are left out. A span may still run across them.
    max_sentence: int = MAX_SENTENCE

    def __post_init__(self) -> None:
        if not 1 <= self.max_sentence <= MAX_SENTENCE:
            raise ValueError(f"a sentence cannot be cut at {self.max_sentence} words")

    @classmethod
    def of(cls, network: Mapping[str, Any]) -> "Preprocessing":
        """From a network's settings, as its manifest holds them."""
        return cls(**{name: network[name] for name in cls.__dataclass_fields__ if name in network})

    def __call__(self, text: str) -> list[Passage]:
        passages = split_passages(text, self.max_sentence)
        if self.content_only:
            passages = [_content(passage) for passage in passages if any(map(is_content, passage.words))]
        if self.stem:
            passages = [replace(passage, words=list(map(stem, passage.words))) for passage in passages]
        return passages

    def rewrite(self, text: str) -> str:
        """The words as they are read, for learning their vectors."""
        if not (self.stem or self.content_only):
            return text
        return " ".join(word for passage in self(text) for word in passage.words)


def _content(passage: Passage) -> Passage:
    kept = [index for index, word in enumerate(passage.words) if is_content(word)]
    sentence = np.unique(passage.sentence[kept], return_inverse=True)[1].astype(np.int64)
    places = np.arange(1, len(kept) + 1) + sentence
    words = [passage.words[index] for index in kept]
    return Passage(passage.text, words, passage.starts[kept], passage.ends[kept], sentence, places)
