"""The term queue, and decisions on whole terms. None of them is a training label."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from kpdesk import highlights
from kpdesk.concepts import ConceptId, checked_label
from kpdesk.decisions import Offsets, Verdict
from kpdesk.errors import UserError
from kpdesk.store import records
from kpdesk.terms.abbreviations import split_off
from kpdesk.terms.grouping import Grouping
from kpdesk.terms.lexicon import Standing
from kpdesk.terms.phrases import Passage, Phrase, parse
from kpdesk.terms.queue import Query, Queue
from kpdesk.terms.values import RecordIds, Status, Term, Variant, union
from kpdesk.wording import named
from kpdesk.workspace.drafts import drafting, name_term
from kpdesk.workspace.project import Project
from kpdesk_owl.values import Scope


class Context(NamedTuple):
    """A mention in its sentence."""

    record_id: int
    span: Offsets  # In the record's text.
    before: str
    mention: str
    after: str


def _place(terms: Sequence[Term]) -> dict[str, str]:
    return {"view": "terms", "term": terms[0].key} if terms else {}


def _names(terms: Sequence[Term]) -> str:
    return named([term.label for term in terms])


class Terms:
    def __init__(self, project: Project) -> None:
        self._project, self._database = project, project.database

    @property
    def grouping(self) -> Grouping:
        """A new object whenever counts or groups have changed."""
        return self._project.grouping

    def queue(self, query: Query | None = None) -> Queue:
        return Queue(self._project.grouping, self._project.lexicon, query or Query())

    def get(self, key: str) -> Term | None:
        return self._project.grouping.term(key)

    def key_for(self, phrase: str) -> str:
        return self._project.grouping.term_named(phrase)

    def standing(self, key: str) -> Standing:
        return self._project.lexicon.standing(key)

    def variants(self, key: str) -> list[Variant]:
        return sorted(self._project.grouping.variants(key), key=lambda variant: -variant.mentions)

    def rejections(self) -> dict[str, list[int]]:
        """The records in which each phrase, by key, was rejected. Those are no evidence for it."""
        found: defaultdict[str, list[int]] = defaultdict(list)
        for row in self._database.rows("decisions", verdict=Verdict.REJECT):
            found[parse(row["phrase"]).key].append(row["record_id"])
        return found

    def evidence(self, variants: Sequence[Variant], rejections: dict[str, list[int]], last: int) -> RecordIds:
        """The records up to `last` that mention any of the variants and did not reject it."""
        ids = union(
            [
                variant._replace(records=np.setdiff1d(variant.records, rejected).astype(np.int32))
                if (rejected := rejections.get(variant.phrase.key))
                else variant
                for variant in variants
            ]
        )
        return ids[ids <= last]

    def contexts(self, variants: Sequence[Variant], record_ids: RecordIds | None = None) -> Iterator[Context]:
        """The first mention in each record that has one."""
        from kpdesk_ml.tokens import sentences

        phrases = {variant.phrase for variant in variants}
        last = records.last_id(self._database)
        for record_id in (union(variants) if record_ids is None else record_ids).tolist():
            if record_id > last:
                return
            text = records.get(self._database, record_id).text
            if span := next(highlights.find_phrases(Passage(text), phrases), None):
                around = [(a, b) for a, b in sentences(text) if a < span[1] and span[0] < b] or [span]
                start, end = min(around[0][0], span[0]), max(around[-1][1], span[1])
                yield Context(record_id, span, text[start : span[0]], text[slice(*span)], text[span[1] : end])

    def accept(self, terms: Sequence[Term]) -> list[ConceptId]:
        with drafting(self._project, f"Accept {_names(terms)}", _place(terms)) as draft:
            return [draft.accept(term.key, term.label) for term in terms]

    def accept_phrases(self, phrases: Sequence[str]) -> list[ConceptId]:
        """Accepts typed phrases, suggested or not."""
        phrases = [checked_label(phrase) for phrase in phrases]
        with drafting(self._project, f"Accept {named(phrases)}") as draft:
            keys = map(self.key_for, phrases)
            return [
                draft.accept(key, *name_term(self._project, key, phrase))
                for key, phrase in zip(keys, phrases, strict=True)
            ]

    def make_synonyms(self, terms: Sequence[Term], target: ConceptId, scope: Scope = Scope.EXACT) -> None:
        with drafting(self._project, "", _place(terms)) as draft:
            draft.edit.description = f"Make {_names(terms)} a synonym of “{draft.get(target).label}”"
            for term in terms:
                draft.add_synonym(term.key, term.label, target, scope)

    def set_aside(self, terms: Sequence[Term], status: Status) -> None:
        """Defers terms, or never suggests them again."""
        doing = {Status.DEFERRED: "Defer", Status.NEVER: "Never suggest"}[status]
        with drafting(self._project, f"{doing} {_names(terms)}", _place(terms)) as draft:
            for term in terms:
                draft.set_verdict(term.key, term.label, status)

    def bring_back(self, terms: Sequence[Term]) -> None:
        with drafting(self._project, f"Bring back {_names(terms)}", _place(terms)) as draft:
            for term in terms:
                draft.clear_verdict(term.key)

    def join(self, terms: Sequence[Term]) -> Term:
        """Makes several terms one, and returns the one that the others joined."""
        with drafting(self._project, f"Join {_names(terms)}", _place(terms)) as draft:
            standings = [self.standing(term.key) for term in terms]
            owners = {s.concept for s in standings if s.status >= Status.IN_BASE and s.concept is not None}
            if len(owners) > 1:
                raise UserError("These terms belong to different concepts. Merge those in the Ontology view.")
            main = max(
                terms, key=lambda term: (self.standing(term.key).status >= Status.IN_BASE, term.records)
            )
            for term in terms:
                if term.key != main.key:
                    draft.clear_verdict(term.key)
                    draft.edit.put("term_joins", label=term.label, into=main.label)
                    for owner in owners:
                        draft.add_synonym(term.key, term.label, owner, Scope.EXACT)
        return main

    def _long_form(self, phrase: Phrase) -> str:
        if not phrase.meaning:
            return ""
        variants = self._project.index.variants(
            self._project.index.aliases.get(phrase.meaning, phrase.meaning)
        )
        written = (split_off(variant.text)[0] for variant in variants if variant.phrase.key == phrase.meaning)
        return next(written, phrase.meaning)

    def split(self, term: Term, variant: Variant) -> None:
        """Takes a variant out of its group, as a term of its own."""
        with self._project.edit(f"Split “{variant.text}” from “{term.label}”", _place([term])) as edit:
            grouping = self._project.grouping
            if len(grouping.variants(term.key)) < 2:
                raise UserError(f"“{term.label}” has only this variant, so there is nothing to split.")
            rows = self._database.rows("term_joins")
            if joins := [row for row in rows if grouping.is_joined_by(row["label"], variant.phrase)]:
                edit.delete("term_joins", label=joins[0]["label"])
            else:
                edit.put("term_splits", variant=variant.text, long_form=self._long_form(variant.phrase))
