"""Which term a phrase belongs to: the index's groups, with the curator's splits and joins on top."""

from collections import defaultdict
from collections.abc import Iterable, Mapping

from kpdesk.terms.index import TermIndex
from kpdesk.terms.phrases import Phrase, parse
from kpdesk.terms.values import SPLIT, Term, Variant, summarise


class Grouping:
    def __init__(self, index: TermIndex, splits: Iterable[tuple[str, str]], joins: Mapping[str, str]) -> None:
        """`splits` holds (variant, its long form or ""). `joins` leads from one term's label to another's.

        Both are plain phrases, because keys may change with the lemmatiser.
        """
        self.index = index
        self.joined_labels = sorted({*joins, *joins.values()})
        self._splits = {parse(text)._replace(meaning=parse(long).key) for text, long in splits}
        self._split_forms = {phrase.form for phrase in self._splits}
        self._joins = {self._labelled(label): self._labelled(into) for label, into in joins.items()}
        touched = {*map(self._indexed, self._splits), *self._joins, *self._joins.values()}
        self.regrouped: defaultdict[str, list[Variant]] = defaultdict(list, {key: [] for key in touched})
        for key in sorted(touched):
            for variant in index.variants(key):
                self.regrouped[self.term_of(variant.phrase)].append(variant)

    def _indexed(self, phrase: Phrase) -> str:
        key = phrase.meaning or phrase.key
        return self.index.aliases.get(key, key)

    def _labelled(self, label: str) -> str:
        phrase = parse(label)
        return SPLIT + phrase.form if phrase.form in self._split_forms else self._indexed(phrase)

    def _joined(self, key: str) -> str:
        for _ in self._joins:  # Bounded, because new aliases can close a circle of joins.
            if key not in self._joins:
                break
            key = self._joins[key]
        return key

    def before_joins(self, phrase: Phrase) -> str:
        return SPLIT + phrase.form if phrase in self._splits else self._indexed(phrase)

    def term_of(self, phrase: Phrase) -> str:
        """The term's key for a phrase in a text."""
        return self._joined(self.before_joins(phrase))

    def term_named(self, label: str) -> str:
        """The term's key for a label or a typed phrase."""
        return self._joined(self._labelled(label))

    def is_joined_by(self, label: str, phrase: Phrase) -> bool:
        """Whether the join stored under `label` is the one that moved this phrase."""
        return self._labelled(label) == self.before_joins(phrase)

    def keys_of(self, term: str) -> list[str]:
        """The keys under which a term can appear in a text."""
        regrouped = [variant.phrase.key for variant in self.regrouped.get(term, ())]
        return [term, *self.index.aliased.get(term, ()), *regrouped]

    def variants(self, key: str) -> list[Variant]:
        return self.regrouped[key] if key in self.regrouped else self.index.variants(key)

    def term(self, key: str) -> Term | None:
        if key not in self.regrouped:
            return self.index.term(key)
        return summarise(key, self.regrouped[key]) if self.regrouped[key] else None
