"""Finds "X such as Y" and its like in the literature (Hearst's patterns), where both are concepts."""

import re
from collections.abc import Iterator, Mapping, Sequence

from kpdesk.concepts import ConceptId
from kpdesk.terms.words import TOKEN, key_of, words_of

_CUES = ("such as", "including", "e.g.", "for example", "and other", "or other")
_CUE = re.compile(r",? \(?(?:such as|including|e\.g\.|for example),? |,? (?P<other>(?:and|or) other) ")
_ASIDE = re.compile(r" \([^()\s]{1,12}\)")  # An abbreviation after its long form.
_CLAUSE_END = re.compile(r"[.;:()\n]")
_BETWEEN_ITEMS = re.compile(r",? (?:and|or|and/or) |, ")
_ARTICLE = re.compile(r"^(?:an?|the) ")
_LONGEST = 6  # words
_REACH = 200  # characters on each side of a cue
_FUNCTION_WORDS = "are is was were has have can may will to in for with that which by as at from on into"
_ENDS_A_PHRASE = frozenset(_FUNCTION_WORDS.split())

Names = Mapping[str, ConceptId]  # By the key of each label and synonym.


def _ending(text: str, names: Names) -> tuple[ConceptId, str] | None:
    """The longest name that the text ends in."""
    starts = [token.start() for token in TOKEN.finditer(text)][-_LONGEST:]
    for start in starts:
        if found := names.get(key_of(words_of(text[start:]))):
            return found, text[start:]
    return None


def _item(text: str, names: Names) -> tuple[ConceptId | None, bool]:
    """The concept that an item of a list is, and whether the sentence runs on after it."""
    words = words_of(_ARTICLE.sub("", text.strip()))
    end = next((place for place, word in enumerate(words) if word.form in _ENDS_A_PHRASE), len(words))
    if whole := names.get(key_of(words)):
        return whole, False
    return names.get(key_of(words[:end])), end < len(words)


def _listed(items: Sequence[str], names: Names) -> Iterator[tuple[ConceptId, str]]:
    for text in items:
        found, runs_on = _item(text, names)
        if found:
            yield found, text.strip()
        if runs_on:
            return


def find_examples(text: str, names: Names) -> Iterator[tuple[ConceptId, ConceptId, str]]:
    """(the example, what it is an example of, the words that say so)."""
    if not any(cue in text for cue in _CUES):
        return
    text = _ASIDE.sub("", text)
    for cue in _CUE.finditer(text):
        before = _CLAUSE_END.split(text[max(0, cue.start() - _REACH) : cue.start()])[-1]
        after = _CLAUSE_END.split(text[cue.end() : cue.end() + _REACH])[0]
        if cue["other"]:
            first = _BETWEEN_ITEMS.split(after)[0]
            kind, example = _item(first, names)[0], _ending(before, names)
            if kind and example:
                yield example[0], kind, f"{example[1]}{cue[0]}{' '.join(first.split()[:_LONGEST])}"
        elif general := _ending(before, names):
            items = _BETWEEN_ITEMS.split(after)
            last = next((n for n, gap in enumerate(_BETWEEN_ITEMS.findall(after), 2) if gap != ", "), None)
            for found, written in _listed(items[:last], names):
                gap = "" if after.startswith(written) else "… "
                yield found, general[0], f"{general[1]}{cue[0]}{gap}{' '.join(written.split()[:_LONGEST])}"
