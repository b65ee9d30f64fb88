"""Plain text: one abstract, with or without a title above it."""

import re
from collections.abc import Iterator

from kpdesk.formats.fields import Entry, make_record
from kpdesk.formats.source import Source

_MAX_TITLE = 400
_MAX_WRAPPED_LINE = 120
_WORD = re.compile(r"\W{0,3}[^\W\d_]+(?:[-'’/][^\W_]+)*\W{0,3}")
_SYMBOL = re.compile(r"[{}_\\#@$`\t]| \| |==|://|\(\)|\w\(\w+[,.]")
_SENTENCE_END = re.compile(r"[.?!]\W{0,2}(?:\s|$)")
_TITLE_LABEL = re.compile(r"title *:\s*", re.IGNORECASE)
_ABSTRACT_LABEL = re.compile(r"abstract *[:\n]\s*", re.IGNORECASE)


def is_prose(text: str, min_words: int) -> bool:
    """Plain text has no signature, so this is all that keeps out code, logs, lists and tables."""
    tokens = text.split()
    words = sum(1 for token in tokens if _WORD.fullmatch(token))
    lines = [line.strip() for line in text.split("\n") if line.strip()]
    return (
        words >= max(min_words, 0.4 * len(tokens), 3 * len(lines))
        and len(_SYMBOL.findall("\n".join(lines))) <= 2 + 0.05 * words
        and len(_SENTENCE_END.findall(text)) >= words // 200 + (len(lines) > 2)
    )


def read(source: Source) -> Iterator[Entry]:
    title, abstract = _split(source.text().strip())
    yield make_record(source.name, 1, _without(_TITLE_LABEL, title), _without(_ABSTRACT_LABEL, abstract))


def _split(text: str) -> tuple[str, str]:
    if _ABSTRACT_LABEL.match(text):
        return "", text
    first, *rest = re.split(r"\n[ \t]*\n", text, maxsplit=1)
    if rest and len(first) <= _MAX_TITLE:
        return first, rest[0]
    first, *lines = (line.strip() for line in first.split("\n"))
    if lines and len(first) <= _MAX_TITLE and not _runs_on(first, lines):
        return first, text.partition("\n")[2]
    return "", text


def _runs_on(first: str, lines: list[str]) -> bool:
    """Whether the first line ends only because the text is wrapped."""
    if _TITLE_LABEL.match(first):
        return False
    width = max(map(len, lines))
    is_full = len(lines) > 1 and len(first) + len(lines[0].partition(" ")[0]) >= width
    return width <= _MAX_WRAPPED_LINE and (is_full or lines[0][:1].islower())


def _without(label: re.Pattern[str], text: str) -> str:
    text = text.strip()
    match = label.match(text)
    return text[match.end() :] if match else text
