"""Counts where a project's phrases occur. One pass learns what the model suggested, a second finds it all."""

from array import array
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np

from kpdesk.terms.abbreviations import split_off
from kpdesk.terms.phrases import Passage, Phrase, parse
from kpdesk.terms.values import Variant
from kpdesk.terms.words import TOKEN, Finder, form_of, words_of
from kpdesk_ml.spans import Span

_NAME_EVIDENCE = 3  # Written with capitals this often, in several records, and never without: a name.
_USUAL_MEANING = 0.9  # The share of definitions from which a meaning also holds where none is given.


@dataclass(slots=True)
class _Tally:
    written: dict[str, int] = field(default_factory=dict)  # How often it was suggested in each spelling.
    suggested: int = 0
    weight: float = 0.0
    mentions: int = 0
    records: "array[int]" = field(default_factory=lambda: array("i"))


def _plainest(written: dict[str, int]) -> str:
    """The usual spelling among those with the fewest capitals of the kind that titles and sentences add."""

    def capitalised(text: str) -> int:
        return sum(word.istitle() or (word.isupper() and len(word) > 5) for word in TOKEN.findall(text))

    return split_off(min(written, key=lambda text: (capitalised(text), -written[text])))[0]


class Census:
    def __init__(self) -> None:
        self._tallies: defaultdict[tuple[str, str, str], _Tally] = defaultdict(_Tally)
        self._keys: set[str] = set()
        self._finder = Finder()
        self._abbreviations: set[str] = set()

    def look_for(self, phrase: Phrase, text: str) -> _Tally:
        tally = self._tallies[phrase]
        if phrase.key not in self._keys:
            self._keys.add(phrase.key)
            self._finder.add(phrase.key)
        tally.written[text] = tally.written.get(text, 0) + 1
        return tally

    def note_suggestions(self, text: str, spans: Sequence[Span]) -> None:
        passage = Passage(text)
        for start, end, confidence in spans:
            tally = self.look_for(passage.phrase(start, end), text[start:end])
            tally.suggested += 1
            tally.weight += confidence
        for definition in passage.definitions:
            short, long = parse(definition.short), parse(definition.long)
            self.look_for(short._replace(meaning=long.key), definition.short)
            self.look_for(long, definition.long)
            if definition.short.isupper():
                self._abbreviations.add(short.key)

    def count(self, record_id: int, text: str) -> None:
        passage = Passage(text)
        words, meanings = words_of(passage.plain), passage.meanings
        found = Counter(
            [
                (form_of(words[first:end]), key, meanings.get(key, ""))
                for first, end, key in self._finder.occurrences(words)
            ]
        )
        for definition in passage.definitions:  # The record attests the abbreviation, used again or not.
            short = parse(definition.short)
            if short.key in self._keys:
                found[short.form, short.key, meanings[short.key]] += 0
        for phrase, mentions in found.items():
            tally = self._tallies[phrase]
            tally.mentions += mentions
            tally.records.append(record_id)

    def variants(self) -> Iterator[Variant]:
        for (form, key, meaning), tally in self._tallies.items():
            if not tally.records:
                continue
            text = _plainest(tally.written or {form.upper() if key in self._abbreviations else form: 0})
            is_usual = sum(tally.written.values()) >= _NAME_EVIDENCE and len(tally.records) > 1
            is_name = is_usual and " " in text and text.split()[-1].istitle()
            records = np.frombuffer(tally.records, np.int32)
            phrase = Phrase(form, key, meaning)
            yield Variant(phrase, text, records, tally.mentions, tally.suggested, tally.weight, is_name)


def aliases(variants: Iterable[Variant]) -> tuple[dict[str, str], set[str]]:
    """Keys that belong to another key's term, and the abbreviations that are too ambiguous for that."""
    spellings: defaultdict[str, Counter[str]] = defaultdict(Counter)
    meanings: defaultdict[str, Counter[str]] = defaultdict(Counter)
    undefined: Counter[str] = Counter()
    for variant in variants:
        phrase = variant.phrase
        if phrase.meaning:
            meanings[phrase.key][phrase.meaning] += len(variant.records)
            continue
        undefined[phrase.key] += len(variant.records)
        if variant.suggested or " " in phrase.key:
            spellings[phrase.key.replace(" ", "")][phrase.key] += variant.mentions
    found: dict[str, str] = {}
    for keys in spellings.values():  # "health care" and "healthcare"
        if len(keys) > 1:
            usual = max(keys, key=lambda key: (keys[key], key))
            found.update({key: usual for key in keys if key != usual})
    ambiguous = set()
    for short, senses in meanings.items():
        longs: Counter[str] = Counter()
        for long, records in senses.items():
            longs[found.get(long, long)] += records
        ((usual, records),) = longs.most_common(1)
        # One stray definition does not explain an abbreviation that most records take for granted.
        if records >= _USUAL_MEANING * longs.total() and undefined[short] <= 5 * records:
            found[short] = usual
        else:
            ambiguous.add(short)
    return found, ambiguous
