"""What has been decided about each term: by concepts, by the attached ontology and by verdicts."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from kpdesk.concepts import Concept, ConceptId
from kpdesk.terms.grouping import Grouping
from kpdesk.terms.phrases import parse
from kpdesk.terms.values import Status
from kpdesk.terms.words import Finder


class Standing(NamedTuple):
    status: Status
    label: str = ""  # The phrase that the decision was made on.
    concept: ConceptId | None = None


UNDECIDED = Standing(Status.NEW)


class Lexicon:
    """Kept up to date one concept at a time, so that a decision costs the same in a large ontology."""

    def __init__(self, grouping: Grouping, returned: Mapping[ConceptId, Concept]) -> None:
        """`returned` has the project's own concepts as they came back inside the attached ontology."""
        self._returned = returned
        self._grouping = grouping
        self._claims: defaultdict[str, list[Standing]] = defaultdict(list)
        # What to look for in a text to find the project's concepts. It only grows: each find is checked.
        self.finder = Finder()

    def standing(self, key: str) -> Standing:
        claims = self._claims.get(key)
        return max(claims, key=lambda claim: claim.status) if claims else UNDECIDED

    def claims(self, key: str) -> list[Standing]:
        return self._claims.get(key, [])

    def decided(self) -> Iterator[tuple[str, Standing]]:
        return ((key, self.standing(key)) for key, claims in self._claims.items() if claims)

    def add(self, standings: Iterable[Standing]) -> None:
        for standing in standings:
            term = self._grouping.term_named(standing.label)
            self._claims[term].append(standing)
            if standing.status >= Status.SYNONYM:
                for key in (parse(standing.label).key, *self._grouping.keys_of(term)):
                    self.finder.add(key)

    def remove(self, standings: Iterable[Standing]) -> None:
        for standing in standings:
            self._claims[self._grouping.term_named(standing.label)].remove(standing)

    def standings_of(self, concept: Concept) -> Iterator[Standing]:
        """The claims of a concept of the project, or of the synonyms given to an attached class."""
        if concept.retired:
            if not concept.merged:
                yield Standing(Status.RETIRED, concept.label, concept.id)
            return
        if isinstance(concept.id, int):
            for label in (concept.label, *concept.former_labels):
                yield Standing(Status.ACCEPTED, label, concept.id)
        if returned := self._returned.get(concept.id):  # It may have gained names in another editor.
            yield from standings_in_base(returned)
        for synonym in concept.synonyms:
            # An abbreviation taken from one record's definition does not claim its uses with other meanings.
            if not (synonym.defined_in_text and parse(synonym.text).key in self._grouping.index.ambiguous):
                yield Standing(Status.SYNONYM, synonym.text, concept.id)


def standings_in_base(concept: Concept) -> Iterator[Standing]:
    if not concept.retired:
        for label in (concept.label, *(synonym.text for synonym in concept.synonyms)):
            yield Standing(Status.IN_BASE, label, concept.id)
