"""The unsupervised rankers of Goli et al., Table 3, on networkx's PageRank and SciPy's clustering."""

from collections.abc import Callable
from dataclasses import dataclass

import networkx as nx
import numpy as np
from numpy.typing import NDArray
from scipy.cluster.hierarchy import fclusterdata

from kpdesk_ml.preprocessing import stem
from kpdesk_ml.training.methods.features import text_rank
from kpdesk_ml.training.methods.parses import Parse

PHRASES = 20  # Of each abstract, as in the outputs that Goli et al. published.
_MOST_WORDS = 3000  # Of a text. The graphs grow with the square of this.
_WINDOW = 10
_TOPIC_DISTANCE = 0.74  # Phrases that share a quarter of their stems belong together.
_FIRST_BOOST = 1.1

Scores = NDArray[np.float64]


@dataclass(frozen=True, slots=True)
class Candidate:
    """A noun phrase with its inflections."""

    stems: tuple[str, ...]
    places: list[int]  # The number of each mention's first word.
    spans: list[tuple[int, int]]


def rank(name: str, parse: Parse, count: int = PHRASES) -> list[tuple[int, int]]:
    """The mentions of the best phrases."""
    parse = Parse(parse.text, parse.words[:_MOST_WORDS])
    found = candidates(parse)
    scores = _RANKERS[name](parse, found) if len(found) > 1 else np.ones(len(found))
    best = [index for index in np.argsort(-scores, kind="stable")[:count] if scores[index] > 0]
    return sorted(span for index in best for span in found[index].spans)


def candidates(parse: Parse) -> list[Candidate]:
    """In the order of their first mentions."""
    found: dict[tuple[str, ...], Candidate] = {}
    for kind, first, end in parse.phrases():
        words = parse.words[first:end]
        if kind == "NP" and words[-1].end - words[0].start > 2:
            stems = tuple(stem(word.text.lower()) for word in words if word.text != "-")
            candidate = found.setdefault(stems, Candidate(stems, [], []))
            candidate.places.append(first)
            candidate.spans.append((words[0].start, words[-1].end))
    return list(found.values())


def _position_rank(parse: Parse, found: list[Candidate]) -> Scores:
    ranks = text_rank(parse, _WINDOW, by_position=True)
    # The method knows only phrases of up to three words. Otherwise the longest would always win.
    return np.array([sum(ranks.get(s, 0) for s in c.stems) if len(c.stems) <= 3 else 0.0 for c in found])


def _topic_rank(parse: Parse, found: list[Candidate]) -> Scores:
    members = _topics(found)
    links = members @ _closeness(found) @ members.T
    np.fill_diagonal(links, 0)
    scores = np.zeros(len(found))
    scores[members.argmax(axis=1)] = _page_rank(links)
    return scores


def _multipartite_rank(parse: Parse, found: list[Candidate]) -> Scores:
    members = _topics(found)
    links = _closeness(found) * (1 - members.T @ members)
    # A topic's first phrase also draws the links that lead to its other phrases.
    firsts = members.argmax(axis=1)
    earliness = np.exp([1 / (1 + found[first].places[0]) for first in firsts])
    links[:, firsts] += _FIRST_BOOST * earliness * (links @ members.T - links[:, firsts])
    return _page_rank(links)


def _topics(found: list[Candidate]) -> Scores:
    """(topics, candidates): 1 where a candidate belongs to a topic."""
    stems = sorted({s for candidate in found for s in candidate.stems})
    uses = np.array([[s in candidate.stems for s in stems] for candidate in found])
    topic = fclusterdata(uses, _TOPIC_DISTANCE, criterion="distance", metric="jaccard", method="average")
    return np.asarray(np.unique(topic)[:, None] == topic, np.float64)


def _closeness(found: list[Candidate]) -> Scores:
    """(candidates, candidates): the sum of one over the distance, for each pair of their mentions."""
    places = np.concatenate([candidate.places for candidate in found])
    bounds = np.cumsum([0, *(len(candidate.places) for candidate in found[:-1])])
    near = 1 / np.abs(places[:, None] - places).clip(1)
    return np.asarray(np.add.reduceat(np.add.reduceat(near, bounds, axis=0), bounds, axis=1))


def _page_rank(links: Scores) -> Scores:
    ranks = nx.pagerank(nx.from_numpy_array(links, create_using=nx.DiGraph), max_iter=500)
    return np.array([ranks[node] for node in range(len(links))])


_RANKERS: dict[str, Callable[[Parse, list[Candidate]], Scores]] = {
    "positionrank": _position_rank,
    "topicrank": _topic_rank,
    "multipartiterank": _multipartite_rank,
}
