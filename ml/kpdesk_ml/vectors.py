"""Phrases as vectors, for finding those that mean something alike."""

from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

import numpy as np

from kpdesk_ml.folders import WORDS, read_vocabulary
from kpdesk_ml.manifest import Manifest
from kpdesk_ml.tokens import Floats, tokenize
from kpdesk_ml.vocabulary import UNKNOWN, Vocabulary, word_key

_COMMON = 100  # The word of this rank by frequency counts half, so that "of" and "the" count for little.


def phrase_vectors(folder: Path, phrases: Sequence[str]) -> Floats:
    """(phrases, size): unit rows, or zeros where the model knows no word of the phrase."""
    manifest = Manifest.read(folder)
    if WORDS not in manifest.files:  # A kind of model that has no word vectors.
        return np.zeros((len(phrases), 1), np.float32)
    vocabulary = _vocabulary(folder, manifest.id)
    result = np.zeros((len(phrases), vocabulary.vectors.shape[1]), np.float32)
    for place, phrase in enumerate(phrases):
        words = filter(str.isalnum, tokenize(phrase).words)
        rows = np.array([vocabulary.rows.get(word_key(word), UNKNOWN) for word in words], np.int64)
        result[place] = (rows / (rows + _COMMON)) @ vocabulary.vectors[rows]
    result /= np.linalg.norm(result, axis=1, keepdims=True).clip(1e-9)
    return result


@lru_cache(maxsize=1)
def _vocabulary(folder: Path, _model_id: str) -> Vocabulary:
    return read_vocabulary(folder, Manifest.read(folder))
