"""Which concepts are alike: in their names, and by the model's word vectors."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import compress

import numpy as np
from numpy.typing import NDArray

from kpdesk.concepts import Concept, ConceptId
from kpdesk.terms.phrases import parse
from kpdesk.terms.words import is_abbreviation

NEAR = 0.72  # The cosine from which two labels count as close in meaning,
_SAME = 0.93  # and from which two that differ in one word may be one concept.
_SIMILAR_WORDS = 0.3  # Common words count for little in a label, so that word is also compared alone.
_NEIGHBOURS = 4
_BLOCK = 256  # rows of the similarity matrix at a time
_CROWD = 8  # A name that more concepts share than this says nothing about any two of them.

_GLUE = frozenset(["of", "for", "the", "a", "an", "in", "on", "and", "/"])
_BRITISH = re.compile(r"(?<=\w{3}[iy])s(?=e|ation|ing)|(?<=\w{3}o)u(?=r)|[ao](?=e\w{3})")

Embed = Callable[[Sequence[str]], NDArray[np.float32]]  # Phrases to unit rows.
Neighbours = dict[ConceptId, list[tuple[ConceptId, float]]]
Duplicates = dict[ConceptId, dict[ConceptId, str]]  # Each with the reason.


def _signs(concept: Concept) -> Iterator[tuple[str, str]]:
    """(reason, sign): two concepts with one sign may be the same, for that reason."""
    key = parse(concept.label).key
    words = [word for word in key.split() if word not in _GLUE]
    yield "They share a name", key
    for synonym in concept.synonyms:
        if synonym.scope == "exact" and not synonym.abbreviation:
            yield "They share a name", parse(synonym.text).key
    american = _BRITISH.sub(lambda letter: "z" * (letter[0] == "s"), key)
    yield "They differ only in spelling", american.replace(" ", "")
    yield "They have the same words", " ".join(sorted(words))


def _initials(concept: Concept) -> set[str]:
    words = [word for word in parse(concept.label).key.split() if word not in _GLUE]
    given = {synonym.text.casefold() for synonym in concept.synonyms if synonym.abbreviation}
    return given | {"".join(word[0] for word in words)} if len(words) > 2 else given


def _one_word_apart(
    concepts: Mapping[ConceptId, Concept], near: Neighbours, embed: Embed
) -> Iterator[tuple[ConceptId, ConceptId]]:
    pairs, words = [], list[str]()
    for one, others in near.items():
        for other in (other for other, likeness in others if likeness >= _SAME):
            ours, theirs = (parse(concepts[id].label).key.split() for id in (one, other))
            if len(ours) == len(theirs) > 1:
                differing = [
                    word for two in zip(ours, theirs, strict=True) if two[0] != two[1] for word in two
                ]
                if len(differing) == 2 and all(word.isalpha() and len(word) > 3 for word in differing):
                    if (ours[0], ours[-1]) == (theirs[0], theirs[-1]):  # A word in the middle matters least.
                        yield one, other
                    else:
                        pairs.append((one, other))
                        words += differing
    if pairs:
        vectors = embed(words)
        yield from compress(pairs, (vectors[::2] * vectors[1::2]).sum(axis=1) >= _SIMILAR_WORDS)


def duplicates(
    own: Sequence[Concept], attached: Sequence[Concept], near: Neighbours, embed: Embed
) -> Duplicates:
    everything = {concept.id: concept for concept in (*own, *attached)}
    found: defaultdict[ConceptId, dict[ConceptId, str]] = defaultdict(dict)

    def note(one: ConceptId, other: ConceptId, reason: str) -> None:
        for first, second in ((one, other), (other, one)):
            if isinstance(first, int) and first != second:
                found[first].setdefault(second, reason)

    short = {c.label.casefold(): c.id for c in everything.values() if is_abbreviation(c.label)}
    holders: defaultdict[tuple[str, str], list[ConceptId]] = defaultdict(list)
    for concept in everything.values():
        for sign in dict.fromkeys(_signs(concept)):
            holders[sign].append(concept.id)
        for initials in _initials(concept) & short.keys():
            note(concept.id, short[initials], "One may abbreviate the other")
    for (reason, _), ids in sorted(holders.items(), key=lambda entry: "share" not in entry[0][0]):
        for one in ids if 1 < len(ids) <= _CROWD else ():
            for other in ids:
                note(one, other, reason)
    for one, other in _one_word_apart(everything, near, embed):
        note(one, other, "They differ by one word, and are close in meaning")
    return dict(found)


def neighbours(ids: Sequence[ConceptId], vectors: NDArray[np.float32], own: int) -> Iterator[Neighbours]:
    """The closest concepts to each of the first `own`, a block at a time. `vectors` has unit rows."""
    for start in range(0, own, _BLOCK):
        block = vectors[start : min(start + _BLOCK, own)] @ vectors.T  # (block, concepts)
        found: Neighbours = {}
        for place, likeness in enumerate(block, start):
            likeness[place] = 0
            close = np.flatnonzero(likeness >= NEAR)
            best = close[np.argsort(-likeness[close])[:_NEIGHBOURS]]
            if len(best):
                found[ids[place]] = [(ids[other], float(likeness[other])) for other in best]
        yield found
