"""Hand-made features of a word in its abstract (Goli et al., section 4.4.1; Wu et al., section 3.2)."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence

import networkx as nx
import numpy as np

from kpdesk_ml.linear import Features, word_features
from kpdesk_ml.passages import Passage
from kpdesk_ml.preprocessing import is_content, stem
from kpdesk_ml.tokens import Floats, tokenize
from kpdesk_ml.training.methods.parses import Parse

_POS = "ADJ ADP ADV AUX CCONJ DET INTJ NOUN NUM PART PRON PROPN PUNCT SCONJ SYM VERB X".split()  # noqa: SIM905


class Rarity:
    """Inverse document frequency in a corpus."""

    def __init__(self, corpus: Sequence[str]) -> None:
        self._texts = len(corpus)
        self._counts = Counter(word for text in corpus for word in set(tokenize(text.lower()).words))

    def __call__(self, word: str) -> float:
        # A text to be tagged is not in the corpus, so a word of its own counts as seen once there too.
        return math.log((self._texts + 1) / max(self._counts[word.lower()], 1))

    def tf_idf(self, parse: Parse) -> dict[str, float]:
        """Of each word in lower case, as a share of the text's highest."""
        counts = Counter(word.text.lower() for word in parse.words)
        scores = {word: count * self(word) for word, count in counts.items()}
        highest = max(scores.values(), default=0) or 1
        return {word: score / highest for word, score in scores.items()}


def text_rank(parse: Parse, window: int, by_position: bool = False) -> dict[str, float]:
    """PageRank of the stems of nouns and adjectives, linked where they stand within `window` words."""
    nodes = [
        (place, stem(word.text.lower()))
        for place, word in enumerate(parse.words)
        if word.pos in ("NOUN", "PROPN", "ADJ") and is_content(word.text)
    ]
    links: Counter[tuple[str, str]] = Counter()
    earliness: dict[str, float] = {}
    for number, (place, node) in enumerate(nodes):
        earliness[node] = earliness.get(node, 0) + 1 / (place + 1)
        for later, other in nodes[number + 1 : number + window]:
            if later - place < window and other != node:
                links[min(node, other), max(node, other)] += 1
    graph = nx.Graph()
    graph.add_nodes_from(earliness)
    graph.add_weighted_edges_from((*pair, count) for pair, count in links.items())
    return dict(nx.pagerank(graph, personalization=earliness if by_position else None, max_iter=500))


def text_features(parse: Parse, rarity: Rarity) -> Floats:
    """(words, features): length, TextRank, TF-IDF and first position, then the part of speech."""
    ranks, tf_idf = text_rank(parse, window=3), rarity.tf_idf(parse)
    highest = max(ranks.values(), default=1)
    firsts: dict[str, int] = {}
    table = np.zeros((len(parse.words), 4 + len(_POS)), np.float32)
    for place, word in enumerate(parse.words):
        key = word.text.lower()
        first = firsts.setdefault(key, place) / len(parse.words)
        table[place, :4] = min(len(key) / 10, 2), ranks.get(stem(key), 0) / highest, tf_idf[key], first
        table[place, 4 + _POS.index(word.pos if word.pos in _POS else "X")] = 1
    return table


def enriched_features(parses: Mapping[str, Parse], passage: Passage) -> list[Features]:
    """The plain CRF's nine features and seven more."""
    parse = parses[passage.text]
    in_phrase = {
        parse.words[place].start: (kind, "B" if place == first else "L" if place == end - 1 else "I", first)
        for kind, first, end in parse.phrases()
        for place in range(first, end)
    }
    described = []
    for read, word in zip(passage.words, parse.within(passage), strict=True):
        kind, role, first = in_phrase.get(word.start, ("O", "O", None))
        more = (
            f"tag={word.tag}",
            f"tag2={word.tag[:2]}",
            f"phrase={kind}",
            f"role={role}-{kind}",
            f"opening={'' if first is None else parse.words[first].text[:2].lower()}",
            f"prefix2={read[:2].lower()}",
            f"lemma={word.lemma}",
        )
        described.append(word_features(read) + more)
    return described
