"""What a record shows: decisions first, then known terms and suggestions, the longest winning."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum

from kpdesk.decisions import Decision, Offsets, Verdict, overlap
from kpdesk.terms.grouping import Grouping
from kpdesk.terms.lexicon import Lexicon, Standing
from kpdesk.terms.naming import is_generic
from kpdesk.terms.phrases import Passage, Phrase
from kpdesk.terms.values import Status
from kpdesk.terms.words import TOKEN, Finder, analyse, form_of
from kpdesk_ml.spans import Span

_WORD = re.compile(r"[^\W_]+[+#]*")
_STOP = re.compile(r"[.?!;] |\n")


class State(StrEnum):
    SUGGESTED = "suggested"
    ABBREVIATION = "abbreviation"  # A later use of an abbreviation whose long form is highlighted.
    KNOWN = "known"  # Its term is in the ontology already.
    ACCEPTED = "accepted"
    KEPT = "kept"
    REJECTED = "rejected"


@dataclass(frozen=True, slots=True)
class Highlight:
    start: int
    end: int
    text: str
    state: State
    term: str  # The key of its term.
    standing: Standing
    confidence: float | None  # None where the model did not suggest it.

    @property
    def span(self) -> Offsets:
        return self.start, self.end

    @property
    def is_quiet(self) -> bool:
        """A suggestion that is not worth a key press: an everyday word, or a term that was set aside."""
        return self.state == State.SUGGESTED and (self.standing.status != Status.NEW or is_generic(self.text))

    @property
    def wants_decision(self) -> bool:
        return self.state == State.SUGGESTED and not self.is_quiet


def _find(passage: Passage, *finders: Finder) -> Iterator[tuple[Offsets, Phrase]]:
    tokens = list(TOKEN.finditer(passage.plain))
    words = [analyse(token[0]) for token in tokens]
    for first, end, key in sorted({found for finder in finders for found in finder.occurrences(words)}):
        phrase = Phrase(form_of(words[first:end]), key, passage.meanings.get(key, ""))
        yield (tokens[first].start(), tokens[end - 1].end()), phrase


def find_phrases(passage: Passage, phrases: Collection[Phrase]) -> Iterator[Offsets]:
    """Where the phrases occur in a text, in order, also within longer ones."""
    finder = Finder(phrase.key for phrase in phrases)
    return (span for span, found in _find(passage, finder) if found in phrases)


def compose(
    passage: Passage,
    suggestions: Sequence[Span],
    decisions: Sequence[Decision],
    vouched: Sequence[Offsets] | None,
    threshold: float,
    grouping: Grouping,
    lexicon: Lexicon,
) -> list[Highlight]:
    """A record's highlights in reading order. A finished record shows what was `vouched` for instead."""
    confidences = {(span.start, span.end): span.confidence for span in suggestions}
    taken = bytearray(len(passage.text))
    shown: list[Highlight] = []

    def place(span: Offsets, state: State) -> None:
        start, end = span
        if any(taken[start:end]):
            return
        term = grouping.term_of(passage.phrase(start, end))
        standing = lexicon.standing(term)
        in_ontology = standing.status >= Status.IN_BASE
        if state == State.ACCEPTED and not in_ontology:  # Its concept has been retired since.
            state = State.KEPT
        elif state in (State.SUGGESTED, State.ABBREVIATION) and in_ontology:
            state = State.KNOWN
        if standing.status == Status.NEVER and state != State.KEPT:
            if state == State.REJECTED:
                taken[start:end] = b"\1" * (end - start)
            return
        taken[start:end] = b"\1" * (end - start)
        shown.append(
            Highlight(start, end, passage.text[start:end], state, term, standing, confidences.get(span))
        )

    for decision in decisions:
        kept = State.KEPT if decision.verdict == Verdict.KEEP else State.ACCEPTED
        place((decision.start, decision.end), kept if decision.verdict.is_keyphrase else State.REJECTED)
    for span in vouched or ():
        is_known = lexicon.standing(grouping.term_of(passage.phrase(*span))).status >= Status.IN_BASE
        place(span, State.KNOWN if is_known else State.KEPT)

    found = _find(passage, lexicon.finder, Finder(passage.meanings))
    terms = [(span, grouping.term_of(phrase), phrase) for span, phrase in found]
    known = [span for span, term, _ in terms if lexicon.standing(term).status >= Status.SYNONYM]
    suggested = [span for span, value in confidences.items() if value >= threshold and vouched is None]
    for span in sorted(known + suggested, key=lambda span: (span[0] - span[1], span)):
        place(span, State.SUGGESTED)
    if vouched is None:
        standing_terms = {highlight.term for highlight in shown if highlight.state != State.REJECTED}
        for span, term, phrase in terms:
            if phrase.meaning and term in standing_terms:
                place(span, State.ABBREVIATION)
    return sorted(shown, key=lambda highlight: highlight.start)


def snap(text: str, start: int, end: int) -> Offsets | None:
    """A rough selection as whole words within one line, its brackets closed. None if it holds no word."""
    words = [word for word in _WORD.finditer(text) if word.start() < end and start < word.end()]
    if not words:
        return None
    start = words[0].start()
    end = max(word.end() for word in words if "\n" not in text[start : word.start()])
    if text[end : end + 1] == ")" and text.count("(", start, end) > text.count(")", start, end):
        end += 1
    return start, end


def moved(text: str, span: Offsets, start_by: int, end_by: int) -> Offsets | None:
    """A span with one boundary moved by whole words. None where that would leave its sentence."""
    words = list(_WORD.finditer(text))
    inside = [number for number, word in enumerate(words) if word.start() < span[1] and span[0] < word.end()]
    if not inside:
        return None
    first, last = inside[0] + start_by, inside[-1] + end_by
    if not 0 <= first <= last < len(words):
        return None
    start, end = words[first].start(), words[last].end()
    if len(_STOP.findall(text, start, end)) > len(_STOP.findall(text, *span)):
        return None
    return snap(text, start, end)


def word_beside(text: str, span: Offsets | None, direction: int) -> Offsets | None:
    """The word after a span, or before it if `direction` is -1. Without a span, the first or last word."""
    words = [word.span() for word in _WORD.finditer(text)][::direction]
    return next(
        (
            word
            for word in words
            if span is None or (not overlap(word, span) and direction * (word[0] - span[0]) > 0)
        ),
        None,
    )
