"""Abbreviations that a text defines, found by the method of Schwartz and Hearst (2003)."""

import re
from typing import NamedTuple

from kpdesk.terms.words import TOKEN, is_abbreviation

_BRACKETED = re.compile(r"[(\[] ?([^\W_][\w&/.-]{1,11}) ?(?:[)\]]|(?=[,;] ))")
_CLAUSE_END = re.compile(r"[.;:!?] |[()\[\]\n]")


class Definition(NamedTuple):
    short: str
    long: str
    start: int  # Of the long form.
    bracket: tuple[int, int]


def _long_form_start(short: str, before: str) -> int | None:
    """Matches the short form's letters from the right. Its first letter must start a word."""
    letters = [letter.lower() for letter in short if letter.isalnum()]
    position = len(before)
    for index in range(len(letters) - 1, -1, -1):
        position -= 1
        while position >= 0 and (
            before[position].lower() != letters[index]
            or (index == 0 and position > 0 and before[position - 1].isalnum())
        ):
            position -= 1
        if position < 0:
            return None
    return position


def definitions(text: str) -> list[Definition]:
    found = []
    for match in _BRACKETED.finditer(text):
        short = match[1]
        if short.lower() == short or (short.istitle() and short.isalpha() and len(short) > 3):
            continue
        before = text[max(0, match.start() - 200) : match.start()].rstrip()
        end = max(0, match.start() - 200) + len(before)
        clause = _CLAUSE_END.split(before)[-1]
        stem = short.removesuffix("s") if len(short) > 2 else short
        start = _long_form_start(stem, clause)
        if start is None:
            continue
        long = clause[start:]
        words = TOKEN.findall(long)
        if len(long) > len(short) and stem not in words and len(words) <= min(len(stem) + 5, 2 * len(stem)):
            found.append(Definition(stem, long, end - len(long), match.span()))
    return found


def blank(text: str, defined: list[Definition]) -> str:
    """The text with spaces for its defining brackets, so that "record (EHR) data" reads "record data"."""
    pieces, position = [], 0
    for start, end in (definition.bracket for definition in defined):
        pieces += [text[position:start], " " * (end - start)]
        position = end
    return "".join(pieces) + text[position:]


def split_off(phrase: str) -> tuple[str, str]:
    """A phrase without its bracketed abbreviation, and that abbreviation or ""."""
    match = _BRACKETED.search(phrase, 1)
    if match is None or not is_abbreviation(short := match[1].removesuffix("s")):
        return " ".join(phrase.split()), ""
    rest = phrase[match.end() :] if match[0][-1] in ")]" else ""
    return " ".join(f"{phrase[: match.start()]} {rest}".split()), short if not rest.strip() else ""
