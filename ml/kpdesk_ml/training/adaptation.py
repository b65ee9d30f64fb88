"""Fits a model to a project's language, before it sees any of the project's labels."""

from collections.abc import Generator, Sequence
from dataclasses import replace

import numpy as np
from torch import nn

from kpdesk_ml.spans import Step
from kpdesk_ml.tokens import tokenize
from kpdesk_ml.training.model import Model
from kpdesk_ml.vocabulary import UNKNOWN, Vocabulary, word_key

STAGE = "Learning the project's words"

_EPOCHS = 8
_TEXTS_A_STEP = 200
_FIRST_RATE, _LAST_RATE = 0.05, 0.0005
_LENGTH = 2.0  # Stored vectors have length 1, and skip-gram's own are about this long.
_DROPOUT, _WORD_DROPOUT = 0.15, 0.05  # A few hundred steps leave no time to learn through more noise.


def learn_words(
    known: Vocabulary, texts: Sequence[str], seed: int, *, revise: bool
) -> Generator[Step, None, Vocabulary]:
    """Skip-gram from the known vectors, so that new words land among them. `revise` lets those move too."""
    from gensim.models import Word2Vec

    corpus = [[word_key(word) for word in tokenize(text).words] for text in texts]
    model = Word2Vec(vector_size=known.vectors.shape[1], sg=1, window=4, min_count=1, workers=1, seed=seed)
    model.build_vocab(corpus)
    words = model.wv.index_to_key
    rows = np.array([known.rows.get(word, UNKNOWN) for word in words])
    is_known = rows != UNKNOWN
    model.wv.vectors[is_known] = known.vectors[rows[is_known]] * _LENGTH
    model.wv.vectors_lockf = (~is_known | revise).astype(np.float32)

    shares = [corpus[i : i + _TEXTS_A_STEP] for i in range(0, len(corpus), _TEXTS_A_STEP)] * _EPOCHS
    rates = np.linspace(_FIRST_RATE, _LAST_RATE, len(shares) + 1)
    for done, share in enumerate(shares):
        model.alpha = model.min_alpha_yet_reached = rates[done]  # Or gensim warns of a rising rate.
        model.train(
            share, total_examples=len(share), epochs=1, start_alpha=rates[done], end_alpha=rates[done + 1]
        )
        yield Step(STAGE, done + 1, len(shares))

    # Skip-gram vectors share one large direction, which says nothing about any word.
    vectors = model.wv.vectors - (model.wv.vectors.mean(axis=0) if revise else 0)
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True).clip(1e-9)
    table = known.vectors.copy()
    if revise:
        table[rows[is_known]] = vectors[is_known]
    return Vocabulary(known.words, table).with_words(words, vectors)


def without_taste(model: Model) -> Model:
    """A copy that still knows the language, but has no opinion on what a keyphrase is."""
    settings = replace(model.network.settings, dropout=_DROPOUT, word_dropout=_WORD_DROPOUT)
    blank = Model.new(settings, model.vocabulary)
    blank.network.load_state_dict(model.network.state_dict())
    for layer in (blank.network.output, blank.network.expert_output):
        if layer is not None:
            nn.init.zeros_(layer.weight)
            nn.init.zeros_(layer.bias)
    return blank
