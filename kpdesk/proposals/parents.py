"""The quick half of proposing: what fits the ontology as it stands now, best first, each with its reason."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from kpdesk.concepts import Concept, ConceptId, NewConcept
from kpdesk.proposals.survey import Survey
from kpdesk.terms.naming import label_for
from kpdesk.terms.phrases import parse
from kpdesk.wording import counted
from kpdesk.workspace.ontology import Ontology

MOST = 3

_PREPOSITION = re.compile(r" (?:of|for|in|on|with|to|by|from|at) ")
_WORD_START = re.compile(r"(?<= )\w")


class Proposal(NamedTuple):
    parent: ConceptId | NewConcept
    label: str
    reason: str
    is_strong: bool  # Right often enough to be ticked beforehand in a list that the curator reviews.


def head_phrases(label: str) -> list[str]:
    """Longest first: a "drug interaction alert" is an alert, but "quality of care" is a quality."""
    stem = _PREPOSITION.split(label)[0]
    starts = [0] * (stem != label) + [word.start() for word in _WORD_START.finditer(stem)]
    return [stem[start:] for start in starts if any(map(str.isalpha, stem[start + 1 :]))]


class Proposer:
    """Make a new one after the concepts have changed."""

    def __init__(self, ontology: Ontology, survey: Survey) -> None:
        self._ontology, self._survey = ontology, survey
        self._endings: dict[str, list[Concept]] | None = None

    def _sharing(self, head: str) -> list[Concept]:
        """The concepts that end in a phrase."""
        last = head.rpartition(" ")[2]
        if self._endings is None:
            self._endings = defaultdict(list)
            for concept in self._ontology.own():
                if not concept.retired and " " in concept.label:
                    stem = _PREPOSITION.split(concept.label)[0]
                    self._endings[stem.rpartition(" ")[2]].append(concept)
        return [
            c for c in self._endings.get(last, ()) if f" {head}" in c.label or c.label.startswith(f"{head} ")
        ]

    def _by_head(self, concept: Concept) -> Iterator[Proposal]:
        for head in head_phrases(concept.label):
            for other in self._ontology.called(head):
                name = "" if parse(head).key == parse(other.label).key else ", another name for it"
                yield Proposal(other.id, other.label, f"Its head phrase is “{head}”{name}", True)

    def _new_head(self, concept: Concept) -> Iterator[Proposal]:
        """Where no head phrase is a concept, the longest that others share could become one."""
        heads = head_phrases(concept.label)
        if any(map(self._ontology.called, heads)):
            return
        for head in heads:
            if others := [other for other in self._sharing(head) if concept.label not in other.label]:
                whom = f"“{others[0].label}”" if len(others) == 1 else counted(len(others), "other concept")
                reason = f"The head phrase that it shares with {whom}"
                yield Proposal(NewConcept(label_for(head)), label_for(head), reason, True)
                return

    def _by_examples(self, concept: Concept) -> Iterator[Proposal]:
        kinds = self._survey.examples.get(concept.id, {})
        for parent, quotes in sorted(kinds.items(), key=lambda entry: -len(entry[1])):
            if other := self._ontology.get(parent):
                reason = f"“{min(quotes, key=len)}”, in {counted(len(quotes), 'abstract')}"
                yield Proposal(parent, other.label, reason, len(quotes) > 1)

    def _by_vectors(self, concept: Concept) -> Iterator[Proposal]:
        """A last resort. A close concept with a shorter name may be a parent, any other a sibling."""
        get = self._ontology.get
        near = () if concept.parents else self._survey.neighbours.get(concept.id, ())
        *modifiers, _ = _PREPOSITION.split(concept.label)[0].split()
        for other in filter(None, (get(id) for id, _ in near)):
            *their_modifiers, their_head = _PREPOSITION.split(other.label)[0].split()
            # "quality improvement" is close to "quality", but is neither a quality nor like one.
            if other.retired or their_head in modifiers or concept.label.split()[-1] in their_modifiers:
                continue
            if other.label.count(" ") < concept.label.count(" "):
                yield Proposal(other.id, other.label, "Close in meaning, by the model’s word vectors", False)
            else:
                for parent in filter(None, map(get, other.parents)):
                    reason = f"The parent of “{other.label}”, which is close in meaning"
                    yield Proposal(parent.id, parent.label, reason, False)

    def parents(self, concept: Concept) -> list[Proposal]:
        """None is retired, is above the concept already, or would make a circle."""
        if concept.retired or isinstance(concept.id, str):
            return []
        ontology = self._ontology
        seen: set[ConceptId | NewConcept] = {concept.id, *ontology.ancestors(concept.id)}
        seen.update(self._survey.duplicates.get(concept.id, ()))
        found = []
        for source in (self._by_head, self._by_examples, self._new_head, self._by_vectors):
            for proposal in source(concept):
                if proposal.parent in seen:
                    continue
                seen.add(proposal.parent)
                if not isinstance(proposal.parent, NewConcept):
                    parent, above = ontology.get(proposal.parent), ontology.ancestors(proposal.parent)
                    if parent is None or parent.retired or concept.id in above:
                        continue
                    seen |= above  # Those come with it.
                found.append(proposal)
        return sorted(found, key=lambda proposal: not proposal.is_strong)[:MOST]

    def for_all(self) -> Iterator[tuple[Concept, Proposal | None]]:
        """The best proposal for each concept without a parent, or with a head phrase nearer than its own."""
        for concept in sorted(self._ontology.own(), key=lambda concept: concept.label.casefold()):
            best = next(iter(self.parents(concept)), None)
            if best and concept.parents:
                above = () if isinstance(best.parent, NewConcept) else self._ontology.ancestors(best.parent)
                best = best if best.is_strong and all(p in above for p in concept.parents) else None
            yield concept, best

    def duplicates(self, concept: Concept) -> list[tuple[Concept, str]]:
        """Concepts that may be the same as this one, unless the curator has put one under the other."""
        ontology = self._ontology
        alike = {} if concept.retired else self._survey.duplicates.get(concept.id, {})
        return [
            (other, reason)
            for id, reason in alike.items()
            if (other := ontology.get(id)) and not other.retired
            if id not in ontology.ancestors(concept.id) and concept.id not in ontology.ancestors(id)
            if not ontology.are_distinct(concept.id, id)
        ]
