"""CoNLL: one token a line with its BIO tag, and a blank line after each sentence."""

from collections.abc import Iterable, Iterator
from itertools import pairwise

from kpdesk.records import LabelledRecord
from kpdesk_ml.tokens import sentences, tokenize


def lines(records: Iterable[LabelledRecord]) -> Iterator[str]:
    for labelled in records:
        text = labelled.record.text
        sentence_starts = {start for start, _ in sentences(text)}
        yield "-DOCSTART-\tO\n"
        for start, token, tag in _tagged(labelled):
            if start in sentence_starts and not tag.startswith("I"):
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
        tokens = tokenize(text[start:end])
        for number, (word, offset) in enumerate(zip(tokens.words, tokens.starts.tolist(), strict=True)):
            yield start + offset, word, ("I-KP" if number else "B-KP") if stretch % 2 else "O"
