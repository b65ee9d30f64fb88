"""Parts of speech and phrases from a spaCy pipeline, as plain values on kpdesk's own tokens."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from importlib.util import find_spec
from typing import TYPE_CHECKING

from kpdesk_ml.errors import ModelError
from kpdesk_ml.passages import Passage
from kpdesk_ml.preprocessing import is_content
from kpdesk_ml.tokens import tokenize
from kpdesk_ml.training.spacy_teacher import load_pipeline

if TYPE_CHECKING:
    from spacy.language import Language
    from spacy.tokens import Doc

HOW_TO_GET_ONE = (
    "Install one (python -m spacy download en_core_web_sm, or scispaCy's from allenai.github.io/scispacy),"
    " or give its name or folder with --pipeline."
)
_KNOWN = [f"en_core_{genre}_{size}" for genre in ("sci", "web") for size in ("lg", "md", "sm")]
_CODES = {"NOUN": "N", "PROPN": "N", "ADJ": "A", "VERB": "V", "AUX": "V", "ADP": "P"}
# Over one letter a word. J is any part of a hyphenated compound but the last, and its hyphen.
_PHRASES = re.compile(r"(?P<NP>[NAJ]{0,15}(?:N|(?<=J)A))|(?P<VP>V+)|(?P<PP>P)")


@dataclass(frozen=True, slots=True)
class Word:
    text: str
    start: int
    end: int
    pos: str  # Universal: NOUN.
    tag: str  # The pipeline's own: NNS.
    lemma: str


@dataclass(frozen=True, slots=True)
class Parse:
    text: str
    words: list[Word]

    def within(self, passage: Passage) -> list[Word]:
        by_start = {word.start: word for word in self.words}
        return [by_start[start] for start in passage.starts.tolist()]

    def phrases(self) -> Iterator[tuple[str, int, int]]:
        """Each NP, VP and PP with its first word's number and that of the word after it."""
        words = self.words
        codes = list(map(_code, words))
        for n, (before, word, after) in enumerate(zip(words, words[1:], words[2:], strict=False)):
            if word.text == "-" and before.end + 1 == after.start and (before.text + after.text).isalnum():
                codes[n : n + 3] = "J", "J", "N" if codes[n + 2] == "N" else "A"
        breaks = [n for n in range(1, len(words)) if "\n" in self.text[words[n - 1].end : words[n].start]]
        row = "".join(codes)
        for start, end in zip([0, *breaks], [*breaks, len(words)], strict=True):
            for found in _PHRASES.finditer(row, start, end):
                yield found.lastgroup or "", *found.span()

    def noun_phrases(self) -> list[list[Word]]:
        return [self.words[first:end] for kind, first, end in self.phrases() if kind == "NP"]


def _code(word: Word) -> str:
    code = _CODES.get(word.pos, "o")
    return "o" if code in "NA" and not is_content(word.text) else code


def installed_pipeline() -> str | None:
    return next((name for name in _KNOWN if find_spec(name)), None)


def load_parser(name: str) -> "Language":
    nlp = load_pipeline(name)
    nlp.select_pipes(disable=[pipe for pipe in ("ner", "parser") if pipe in nlp.pipe_names])
    if not nlp("The system shows alerts.").has_annotation("POS"):
        raise ModelError(f"The pipeline {name} gives no parts of speech. {HOW_TO_GET_ONE}")
    return nlp


def to_parse(doc: "Doc") -> Parse:
    """A word takes what spaCy says of the token in which it begins."""
    text, theirs = doc.text, list(doc)
    texts, starts, ends = tokenize(text)
    owners = (
        theirs[n - 1] for n in doc.to_array("IDX").astype(int).searchsorted(starts, side="right").tolist()
    )
    words = [
        Word(word, start, end, token.pos_, token.tag_, (token.lemma_ if token.text == word else word).lower())
        for word, start, end, token in zip(texts, starts.tolist(), ends.tolist(), owners, strict=True)
    ]
    return Parse(text, words)
