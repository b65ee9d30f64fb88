"""Word2Vec skip-gram vectors (Goli et al., section 3.3.1)."""

import sys
from collections.abc import Generator, Sequence

import numpy as np

from kpdesk_ml.spans import Step
from kpdesk_ml.tokens import tokenize
from kpdesk_ml.vocabulary import Vocabulary, word_key

STAGE = "Learning word vectors"
_TEXTS_A_STEP = 200
_FIRST_RATE, _LAST_RATE = 0.04, 0.0005
_SMALL_CORPUS = 100_000  # Words. Below this, dropping the rare ones would leave hardly any.


def learn_word_vectors(
    texts: Sequence[str], size: int, epochs: int, seed: int
) -> Generator[Step, None, Vocabulary]:
    """Vectors for the words of the texts, the most frequent first."""
    from gensim.models import Word2Vec

    corpus: list[list[str]] = []
    for done, text in enumerate(texts):
        corpus.append([sys.intern(word_key(word)) for word in tokenize(text).words])
        if done % _TEXTS_A_STEP == 0:
            yield Step("Reading the texts", done, len(texts))
    min_count = 1 if sum(map(len, corpus)) < _SMALL_CORPUS else 2
    # One worker, because several race each other and the seed would then mean nothing.
    model = Word2Vec(vector_size=size, sg=1, window=4, min_count=min_count, workers=1, seed=seed)
    model.build_vocab(corpus)

    random = np.random.default_rng(seed)
    shares = -(-len(corpus) // _TEXTS_A_STEP)
    steps = [s for _ in range(epochs) for s in np.array_split(random.permutation(len(corpus)), shares)]
    rates = np.linspace(_FIRST_RATE, _LAST_RATE, len(steps) + 1)
    for done, share in enumerate(steps):
        model.alpha = model.min_alpha_yet_reached = rates[done]  # Or gensim warns of a rising rate.
        model.train(
            [corpus[i] for i in share],
            total_examples=len(share),
            epochs=1,
            start_alpha=rates[done],
            end_alpha=rates[done + 1],
        )
        yield Step(STAGE, done + 1, len(steps))

    # Skip-gram vectors share one large direction, which says nothing about any word.
    vectors = model.wv.vectors - model.wv.vectors.mean(axis=0)
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True).clip(1e-9)
    return Vocabulary(["", *model.wv.index_to_key], np.vstack([np.zeros(size), vectors]))
