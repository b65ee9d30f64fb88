"""What goes under what in the tree. It knows no widget."""

import re
from collections import defaultdict
from collections.abc import Iterable
from enum import Enum, auto
from functools import cached_property
from itertools import islice

from kpdesk.concepts import Base, Concept, ConceptId
from kpdesk.workspace.ontology import Ontology

MOST_MATCHES = 200

Children = defaultdict[ConceptId | None, list[Concept]]  # The roots are under None.


class Section(Enum):
    MATCHES = auto()
    OWN = auto()
    ATTACHED = auto()
    RETIRED = auto()


def short_name(iri: str) -> str:
    return re.split("[/#]", iri.rstrip("/#"))[-1]


def _in_order(concepts: Iterable[Concept]) -> list[Concept]:
    return sorted(concepts, key=lambda concept: concept.label.casefold())


def _standing(concept: Concept | None) -> object:
    return concept and (concept.label, concept.parents, concept.retired)


def _names(concept: Concept) -> str:
    return "\n".join([concept.label, *(synonym.text for synonym in concept.synonyms)]).casefold()


class _Attached:
    """The part that changes only when the file is read again."""

    def __init__(self, base: Base | None) -> None:
        self.base = base
        self.classes = base.classes if base else {}
        self.live = {c.id: c for c in _in_order(self.classes.values()) if not c.retired}
        self.children: Children = defaultdict(list)
        self.adopted: list[Concept] = []  # Classes that were put under the project's concepts in Protégé.
        for concept in self.live.values():
            parents: list[ConceptId | None] = [parent for parent in concept.parents if parent in self.live]
            for parent in parents or [None]:
                self.children[parent].append(concept)
            if any(isinstance(parent, int) for parent in concept.parents):
                self.adopted.append(concept)

    @cached_property
    def names(self) -> list[tuple[str, Concept]]:
        return [(f"{_names(c)}\n{short_name(str(c.id)).casefold()}", c) for c in self.live.values()]


class Outline:
    def __init__(self, ontology: Ontology) -> None:
        self._ontology = ontology
        self._attached = _Attached(None)
        self._withdrawn: dict[ConceptId, Concept] = {}
        self._children: Children = defaultdict(list)
        self._shown_under: dict[ConceptId, ConceptId | None] = {}
        self._names: list[tuple[str, Concept]] | None = None
        self._read: dict[ConceptId, Concept] = {}
        self.live: list[Concept] = []
        self.retired: list[Concept] = []

    def get(self, concept_id: ConceptId) -> Concept | None:
        """Also what is known only by ID: an undone concept, or a parent from a file no longer attached."""
        found = self._ontology.get(concept_id) or self._withdrawn.get(concept_id)
        if found or isinstance(concept_id, int):
            return found
        gains = (concept.label for concept in self._ontology.gains() if concept.id == concept_id)
        return Concept(concept_id, next(gains, short_name(concept_id)))

    def name(self, concept_id: ConceptId) -> str:
        concept = self.get(concept_id)
        return concept.label if concept else self._ontology.settings.short_id(int(concept_id))

    def read(self) -> None:
        ontology = self._ontology
        if ontology.base is not self._attached.base:
            self._attached = _Attached(ontology.base)
        self._withdrawn = {concept.id: concept for concept in ontology.withdrawn()}
        own = _in_order([*ontology.own(), *self._withdrawn.values()])
        self.live = [concept for concept in own if not concept.retired]
        self.retired = [concept for concept in own if concept.retired]
        self._read = {concept.id: concept for concept in own}
        children: Children = defaultdict(list)
        for concept in self.live:
            for parent in concept.parents or [None]:
                children[parent].append(concept)
        used = {*(id for id in children if isinstance(id, str)), *(gain.id for gain in ontology.gains())}
        for concept in self._attached.adopted:
            for parent in concept.parents:
                if isinstance(parent, int) and (above := ontology.get(parent)) and not above.retired:
                    children[parent].append(concept)
                    used.discard(concept.id)
        children[None] = _in_order([*children[None], *filter(None, map(self.get, sorted(used)))])
        self._children, self._shown_under = children, {}
        self._reach(children[None], None)
        for concept in self.live:  # A refreshed file can close a circle, which no root leads to.
            if concept.id not in self._shown_under:
                children[None].append(concept)
                self._reach([concept], None)

    def was_live(self, concept_id: ConceptId) -> bool:
        """Whether it was a concept of the project, and in use, at the last `read`."""
        return concept_id in self._read and not self._read[concept_id].retired

    def is_moved_by(self, changed: Iterable[ConceptId]) -> bool:
        pairs = ((self._read.get(id), self._ontology.get(id)) for id in changed)
        return any(not (old and new) or _standing(old) != _standing(new) for old, new in pairs)

    def _reach(self, concepts: list[Concept], parent: ConceptId | None) -> None:
        waiting = [(concepts, parent)]
        for below, above in waiting:
            for concept in below:
                if concept.id not in self._shown_under:
                    self._shown_under[concept.id] = above
                    if concept.id in self._children:
                        waiting.append((self._children[concept.id], concept.id))

    def children(self, section: Section, parent: ConceptId | None) -> list[Concept]:
        if section is Section.RETIRED:
            return self.retired if parent is None else []
        own = self._children.get(parent, [])
        if section is Section.OWN or isinstance(parent, int):
            return own
        return (own if parent else []) + self._attached.children.get(parent, [])

    def path(self, concept_id: ConceptId, prefer: Section) -> tuple[Section, list[ConceptId]]:
        """Where to find a concept, from the top down."""
        path = [concept_id]
        is_attached = concept_id in self._attached.live
        if concept_id in self._shown_under and not (is_attached and prefer is Section.ATTACHED):
            while (parent := self._shown_under[path[-1]]) is not None:
                path.append(parent)
            return Section.OWN, path[::-1]
        live = self._attached.live
        while is_attached and (above := [p for p in live[path[-1]].parents if p in live and p not in path]):
            path.append(above[0])
        return Section.ATTACHED if is_attached else Section.RETIRED, path[::-1]

    def forget_names(self) -> None:
        self._names = None

    def search(self, text: str) -> list[Concept]:
        """By label, synonym or ID. The project's own come first, and among each the closest."""
        if self._names is None:
            short_id, ontology = self._ontology.settings.short_id, self._ontology
            own = (*ontology.own(), *self._withdrawn.values())
            self._names = [(f"{_names(c)}\n{short_id(int(c.id)).casefold()}", c) for c in own]
            self._names += [(_names(gain), self.get(gain.id) or gain) for gain in ontology.gains()]
        found = self._names + self._attached.names
        for word in text.casefold().split():
            word = re.sub(r":(?=\d)", "_", word) if re.fullmatch(r"[a-z]+:\d+", word) else word
            found = [entry for entry in found if word in entry[0]]
        typed = " ".join(text.casefold().split()) + "\n"
        found.sort(
            key=lambda e: (
                not e[0].startswith(typed),
                e[1].retired,
                isinstance(e[1].id, str),
                len(e[1].label),
            )
        )
        return list({c.id: c for _, c in islice(found, MOST_MATCHES)}.values())
