"""Words, and the keys under which the variants of a phrase meet.

A phrase's *form* ignores case and hyphens. Its *key* also ignores plurals and, for a single word, inflection:
"developed" meets "develop", but "training data" does not meet "trained data".
"""

import re
from collections.abc import Iterable, Sequence
from functools import cache
from typing import Any, NamedTuple

import simplemma

LONGEST_TERM = 16  # words

_HYPHENS = r"\-‐‑–"
_PREFIXES = "e m co de re un bio non pre sub anti meta post semi tele inter intra multi"
_AFTER_PREFIX = "|".join(rf"(?<=\b{prefix}.)" for prefix in _PREFIXES.split())
# A bound prefix stays with its word, so "non-adherence" is no mention of "adherence". Other hyphens count as
# spaces. Punctuation and the line break after the title are tokens, so that no phrase runs across them.
TOKEN = re.compile(rf"[^\W_]+(?:[{_HYPHENS}](?i:{_AFTER_PREFIX})[^\W_]+)?(?:['’]s\b)?|[^\s{_HYPHENS}_'’]|\n")
_IGNORED = re.compile(rf"['’]s$|[{_HYPHENS}]")


class Word(NamedTuple):
    form: str
    singular: str
    key: str  # When it stands alone.


def is_english(word: str) -> bool:
    return simplemma.is_known(word, "en")


def is_abbreviation(word: str) -> bool:
    capitals = sum(map(str.isupper, word))
    shouted = len(word) > 5 and word.isupper() and is_english(word.lower())
    return capitals >= 2 and 2 * capitals >= sum(map(str.isalpha, word)) and not shouted


def singular(word: str) -> str:
    """The singular of a lower-case word."""
    if word.endswith(("ed", "ing", "ss")) or not word.isalpha():
        return word
    if not is_english(word):
        is_plural = len(word) > 3 and word.endswith("s") and not word.endswith(("us", "is", "ics"))
        return re.sub("ies$", "y", word).removesuffix("s") if is_plural else word
    if len(word) > 6 and word.endswith("oses") and is_english(word[:-2] + "is"):
        return word[:-2] + "is"  # The dictionary takes "diagnoses" for the verb.
    if len(word) > 3 and word.endswith(("s", "a", "i", "ae", "men", "ren")):
        found = simplemma.lemmatize(word, "en").lower()
        # The dictionary lists some plain plurals, such as "professionals", as words of their own.
        is_plural = found == word and word[-1] == "s" and word[-2] in "dglmprt" and is_english(word[:-1])
        return word[:-1] if is_plural else found
    return word


def lemma(word: str) -> str:
    """The dictionary form of a lower-case word."""
    if not word.isalpha() or len(word) < 4 or word.endswith(("s", "er", "est")):
        return singular(word)
    found = simplemma.lemmatize(word, "en").lower()
    # The dictionary has old spellings, such as "develope" for "developed". The -ing form tells them apart.
    if word.endswith("ed") and simplemma.lemmatize(word[:-2] + "ing", "en") == word[:-2]:
        return word[:-2]
    return found


@cache  # It grows with the vocabulary alone, and an LRU cache would double the time to count terms.
def analyse(token: str) -> Word:
    bare = _IGNORED.sub("", token)
    if is_abbreviation(stem := bare.removesuffix("s")):
        folded = stem.casefold()
        # "AIDS" and "IT" are not "aid" and "it", but someone who types "fhir" means "FHIR".
        key = stem.upper() if is_english(folded) else folded
        return Word(key, folded, key)
    form = bare.casefold()
    key = lemma(form)
    if len(key) > 5 and key.endswith("ll"):  # "modelling" and "modeling"
        key = key[:-1]
    return Word(form, singular(form), key)


def words_of(text: str) -> list[Word]:
    return list(map(analyse, TOKEN.findall(text)))


def form_of(words: Sequence[Word]) -> str:
    return words[0].form if len(words) == 1 else " ".join([word.form for word in words]).lower()


def key_of(words: Sequence[Word]) -> str:
    return words[0].key if len(words) == 1 else " ".join([word.singular for word in words])


class Finder:
    """Finds any number of keys in one pass over a text's words."""

    def __init__(self, keys: Iterable[str] = ()) -> None:
        self._single: set[str] = set()
        self._tree: dict[str, Any] = {}  # A level a word. Under "" is the key that ends there.
        for key in keys:
            self.add(key)

    def add(self, key: str) -> None:
        words = key.split(" ")
        if len(words) == 1:
            self._single.add(key)
        elif len(words) <= LONGEST_TERM:
            node = self._tree
            for word in words:
                node = node.setdefault(word, {})
            node[""] = key

    def occurrences(self, words: Sequence[Word]) -> list[tuple[int, int, str]]:
        """(first word, end, key) of each occurrence, nested ones too, in no particular order."""
        single = self._single
        found = [(place, place + 1, word[2]) for place, word in enumerate(words) if word[2] in single]
        singulars = [*(word[1] for word in words), " "]  # The last is in no key, so it ends every walk.
        for first, node in enumerate(map(self._tree.get, singulars)):
            end = first + 1
            while node is not None and (node := node.get(singulars[end])) is not None:
                end += 1
                if "" in node:
                    found.append((first, end, node[""]))
        return found
