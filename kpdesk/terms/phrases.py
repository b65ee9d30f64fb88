"""A phrase as the rest of the app meets it: on its own, or in a text that may define abbreviations."""

from functools import lru_cache
from typing import NamedTuple

from kpdesk.terms.abbreviations import blank, definitions, split_off
from kpdesk.terms.words import form_of, key_of, words_of


class Phrase(NamedTuple):
    form: str
    key: str
    meaning: str = ""  # For an abbreviation that its text defines: the key of the long form.


@lru_cache(maxsize=1 << 17)
def parse(text: str) -> Phrase:
    words = words_of(split_off(text)[0])
    return Phrase(form_of(words), key_of(words))


class Passage:
    """A record's text, read for the abbreviations that it defines."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.definitions = definitions(text)
        self.meanings = {parse(found.short).key: parse(found.long).key for found in self.definitions}

    @property
    def plain(self) -> str:
        """The text to look for phrases in. Its offsets are those of `text`."""
        return blank(self.text, self.definitions)

    def phrase(self, start: int, end: int) -> Phrase:
        phrase = parse(self.text[start:end])
        meaning = self.meanings.get(phrase.key)
        return phrase._replace(meaning=meaning) if meaning else phrase
