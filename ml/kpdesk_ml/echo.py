"""Makes a text's spans agree: repeats of a phrase with each other, and an abbreviation with its long form.

The network reads a sentence at a time, so it cannot know that "HD" was defined as a disease three lines up.
Not every curator marks abbreviations like this, so a model echoes only if its labels do.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

import numpy as np

from kpdesk_ml.choice import LEAST_PROBABILITY
from kpdesk_ml.spans import Example, Span

_BRACKETED = re.compile(r"\s?\(\s?([^\W_][\w-]{1,9})\s?[);,]")
_INITIAL = re.compile(r"\b\w")
_LONG_FORM = 0.9  # Its share in an abbreviation's probability.
_OWN = 0.1  # A mention's share in its own, beside that of all the phrase's mentions.
_LEAST_EVIDENCE = 3  # Abbreviations of labelled phrases.


def echo(text: str, candidates: Sequence[Span]) -> list[Span]:
    """The same kind of thing as `NeuralTagger.candidates` gives."""
    mentions: defaultdict[str, dict[int, float]] = defaultdict(dict)
    ending: defaultdict[int, float] = defaultdict(float)
    taken = np.zeros(len(text))  # The probability that each character is in some span.
    for start, end, probability in candidates:
        mentions[text[start:end]][start] = probability
        ending[end] += probability
        taken[start:end] += probability
    long_forms: defaultdict[str, list[float]] = defaultdict(list)
    for short, end in _definitions(text):
        long_forms[short].append(min(ending[end], 1))

    echoed = []
    for phrase in dict.fromkeys([*mentions, *long_forms]):
        own = mentions[phrase]
        # A mention inside another span is no evidence against the phrase, and must not break that span up.
        room = {
            start: max(1 - float(taken[start : start + len(phrase)].max()), 1e-3) + own.get(start, 0)
            for start in sorted({*own, *_places(text, phrase)})
        }
        shared = sum(own.values()) / max(sum(room.values()), 1e-3)
        if verdicts := long_forms.get(phrase):
            shared += _LONG_FORM * (sum(verdicts) / len(verdicts) - shared)
        for start, free in room.items():
            probability = min(_OWN * own.get(start, 0) + (1 - _OWN) * shared * free, 1)
            if probability >= LEAST_PROBABILITY:
                echoed.append(Span(start, start + len(phrase), probability))
    return echoed


def suits(examples: Sequence[Example]) -> bool | None:
    """Whether these labels mark an abbreviation wherever they mark its long form. None: they cannot tell."""
    votes = Counter[bool]()
    for example in examples:
        spans, ends = set(example.spans), {end for _, end in example.spans}
        for short in {short for short, end in _definitions(example.text) if end in ends}:
            marked = [(start, start + len(short)) in spans for start in _places(example.text, short)]
            votes[2 * sum(marked) > len(marked)] += 1
    return votes[True] > 2 * votes[False] if votes.total() >= _LEAST_EVIDENCE else None


def _definitions(text: str) -> Iterator[tuple[str, int]]:
    """Each abbreviation in brackets, and where its long form ends. The network says where it starts."""
    for found in _BRACKETED.finditer(text):
        short, end = found[1], found.start()
        initials = _INITIAL.findall(text[max(end - 120, 0) : end].lower())[-len(short) - 3 :]
        if short != short.lower() and short[0].lower() in initials:
            yield short, end


def _places(text: str, phrase: str) -> Iterator[int]:
    start = text.find(phrase)
    while start >= 0:
        end = start + len(phrase)
        if not (text[start - 1 : start].isalnum() or text[end : end + 1].isalnum()):
            yield start
        start = text.find(phrase, end)
