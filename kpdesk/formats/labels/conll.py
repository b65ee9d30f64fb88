"""CoNLL: one token a line with its BIO tag, and a blank line after each sentence."""

import re
from collections.abc import Iterable, Iterator
from itertools import pairwise

from kpdesk.records import LabelledRecord

_TOKEN = re.compile(r"\w+(?:[-.'’]\w+)*|\S")
_SENTENCE_START = re.compile(r"(?<=\n)|(?<=[.?!] )(?=[A-Z])")


def lines(records: Iterable[LabelledRecord]) -> Iterator[str]:
    for labelled in records:
        text = labelled.record.text
        sentence_starts = {match.start() for match in _SENTENCE_START.finditer(text)}
        yield "-DOCSTART-\tO\n"
        for number, (start, token, tag) in enumerate(_tagged(labelled)):
            if number == 0 or (start in sentence_starts and not tag.startswith("I")):
                yield "\n"
            yield f"{token}\t{tag}\n"
        yield "\n"


def _tagged(labelled: LabelledRecord) -> Iterator[tuple[int, str, str]]:
    text = labelled.record.text
    # BIO cannot nest, so the outer span wins. Cutting there first puts every boundary between tokens.
    cuts = [0]
    for start, end in sorted(labelled.spans, key=lambda span: (span[0], -span[1])):
        if start >= cuts[-1]:
            cuts += [start, end]
    for stretch, (start, end) in enumerate(pairwise([*cuts, len(text)])):
        for number, token in enumerate(_TOKEN.finditer(text, start, end)):
            yield token.start(), token[0], ("I-KP" if number else "B-KP") if stretch % 2 else "O"
