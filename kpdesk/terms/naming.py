"""The label that a term gets, and whether it is too everyday a word to lead the queue."""

import re
from collections.abc import Container

import simplemma

from kpdesk.terms.words import analyse, is_abbreviation, is_english, lemma, singular

_WORD = re.compile(r"[^\W_]+")
_LAST_WORD = re.compile(r"[^\W_]+$")

# The working vocabulary of any research abstract.
_EVERYDAY_WORDS = """
    ability access achieve acquire adapt add address adopt aid aim allow analyse analysis analyze application
    apply approach assess assessment assist automate base benefit build calculate capture care case challenge
    change check classify collect combine compare complete complex component compute conduct consider
    construct construction context control convert create creation customize data define deliver demonstrate
    deploy derive describe design detect determine develop development effect effective efficient embed employ
    enable encode enhance ensure establish estimate evaluate evaluation examine execute expand experience
    explore extend extract facilitate factor feasible feature find formalize function gather generate
    generation give guide handle help identification identify impact implement implementation improve
    improvement include incorporate increase inform information integrate interpret introduce investigate
    issue knowledge level leverage link maintain make manage measure method modify need obtain offer optimize
    outcome patient people perform practice predict prepare present problem process produce promote propose
    provide quality receive recommend reduce refine report represent require research result retrieve review
    role run select set share show solution solve specify store strategy structure study suggest support
    system tailor technique test time tool transform translate understand update usage use useful utilise
    utilization utilize validate value verify work
"""
_EVERYDAY = frozenset(_EVERYDAY_WORDS.split())


def is_generic(phrase: str) -> bool:
    """Whether a phrase is a single everyday word, participle or adverb."""
    if not phrase.isalpha() or is_abbreviation(phrase):
        return False
    word = phrase.lower()
    return analyse(word).key in _EVERYDAY or (word.endswith(("ed", "lly", "ely", "tly")) and is_english(word))


def _is_common(word: str) -> bool:
    return is_english(word.lower()) and simplemma.lemmatize(word.lower(), "en").islower()


def _lower_if_common(match: re.Match[str]) -> str:
    word = match[0]
    is_capitalised = len(word) > 1 and (word.istitle() or word.isupper()) and not is_abbreviation(word)
    return word.lower() if is_capitalised and _is_common(word) else word


def lower_case(phrase: str) -> str:
    """Lower case except for proper names and abbreviations."""
    if phrase.islower():
        return phrase
    # The capitals that lead up to a name are part of it, as in "Monte Carlo simulation".
    names = [word.end() for word in _WORD.finditer(phrase) if word[0].istitle() and not _is_common(word[0])]
    named = names[-1] if names and phrase[: names[-1]].count(" ") <= 1 else 0
    return phrase[:named] + _WORD.sub(_lower_if_common, phrase[named:])


def label_for(phrase: str, *, is_name: bool = False, attested: Container[str] = ()) -> str:
    """A phrase as a label: singular, and lower case unless it is a name.

    A single word goes back to its dictionary form where that is among the `attested` forms.
    """
    if is_name:
        return phrase
    label = lower_case(phrase)
    if label.isalpha() and label.islower() and (base := lemma(label)) in attested:
        return base
    last = _LAST_WORD.search(label)
    if last is None or label[: last.start()].endswith(("'", "’")) or re.search(r" (of|for|in) ", label):
        return label
    word = last[0]
    if is_abbreviation(word):
        return label.removesuffix("s")
    return label[: last.start()] + singular(word) if word.islower() else label
