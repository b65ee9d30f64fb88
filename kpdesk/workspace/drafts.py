"""Changes to concepts and term verdicts within one action. Review, Terms and the editor share them."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from datetime import date

from kpdesk.concepts import Concept, ConceptId, Synonym, checked_label
from kpdesk.errors import UserError
from kpdesk.store.history import Edit
from kpdesk.terms.abbreviations import split_off
from kpdesk.terms.naming import label_for
from kpdesk.terms.phrases import parse
from kpdesk.terms.values import Status
from kpdesk.terms.words import is_abbreviation
from kpdesk.workspace.project import Project
from kpdesk_owl.values import Scope


def ancestors(concept_id: ConceptId, get: Callable[[ConceptId], Concept | None]) -> set[ConceptId]:
    seen: set[ConceptId] = set()
    waiting = [concept_id]
    while waiting:
        if (concept := get(waiting.pop())) and not concept.retired:
            waiting += (parent for parent in concept.parents if parent not in seen)
            seen.update(concept.parents)
    return seen


class Draft:
    """An action in the making. Unlike the project's memory, it sees its own changes."""

    def __init__(self, project: Project, edit: Edit) -> None:
        self._project, self.edit = project, edit
        self._concepts: dict[ConceptId, Concept] = {}
        self._accepted: dict[str, ConceptId] = {}
        self._next_number: int | None = None

    def get(self, concept_id: ConceptId) -> Concept:
        """A concept of the project, or what the project adds to an attached class."""
        if concept := self._concepts.get(concept_id) or self._project.concepts.get(concept_id):
            return concept
        if self._project.base and (attached := self._project.base.classes.get(concept_id)):
            return Concept(concept_id, attached.label)
        raise UserError("That concept is no longer in the project. Choose another.")

    def put(self, concept: Concept) -> None:
        self._concepts[concept.id] = concept
        if isinstance(concept.id, str) and not concept.synonyms:
            self.edit.delete("concepts", id=concept.id)
        else:
            self.edit.put("concepts", id=str(concept.id), fields=concept.to_json())

    def _new_number(self) -> int:
        """The counter is outside the history, so that undo never frees a number."""
        project, settings = self._project, self._project.settings
        if self._next_number is None:
            self._next_number = project.database.memo("next id", 1)
        number = max(self._next_number, settings.first_id)
        while project.base and settings.iri(number) in project.base.classes:
            number += 1
        if number > settings.last_id:
            raise UserError("The project's range of IDs is used up. Widen it in the ontology's settings.")
        self._next_number = number + 1
        return number

    def store_counter(self) -> None:
        if self._next_number is not None:
            self._project.database.remember("next id", self._next_number)

    def create(self, label: str, parents: Sequence[ConceptId] = ()) -> Concept:
        label = checked_label(label)
        self.clear_verdict(self._project.grouping.term_named(label))
        concept = Concept(
            self._new_number(),
            label,
            parents=tuple(parents),
            contributor=self._project.preferences.contributor,
            created=date.today().isoformat(),
        )
        self.put(concept)
        return concept

    def _abbreviations(self, key: str, label: str, extra: str) -> list[Synonym]:
        variants = sorted(self._project.grouping.variants(key), key=lambda variant: -variant.mentions)
        found = [variant.text.removesuffix("s") for variant in variants if variant.phrase.meaning] + [extra]
        return [
            Synonym(text, abbreviation=True, defined_in_text=True)
            for text in found
            if text and parse(text).key != parse(label).key
        ]

    def _joined(self, key: str, label: str) -> list[Synonym]:
        """The names of the groups that the curator joined to a term."""
        grouping = self._project.grouping
        names = [name for name in grouping.joined_labels if grouping.term_named(name) == key]
        return [synonym_for(name) for name in names if parse(name).key != parse(label).key]

    def accept(self, key: str, label: str, abbreviation: str = "") -> ConceptId:
        """Makes a term a concept, unless the ontology has it already."""
        standing = self._project.lexicon.standing(key)
        if standing.status >= Status.IN_BASE and standing.concept is not None:
            return standing.concept
        if key not in self._accepted:
            self.clear_verdict(key)
            concept = self.create(label)
            self.put(
                concept.with_synonyms(
                    self._joined(key, label) + self._abbreviations(key, label, abbreviation)
                )
            )
            self._accepted[key] = concept.id
        return self._accepted[key]

    def add_synonym(
        self, key: str, label: str, target: ConceptId, scope: Scope, abbreviation: str = ""
    ) -> None:
        standing = self._project.lexicon.standing(key)
        if standing.concept == target and standing.status != Status.SYNONYM:
            return
        if standing.status == Status.ACCEPTED and standing.concept is not None:
            self.merge(standing.concept, target, scope)
            return
        if standing.status == Status.SYNONYM and standing.concept is not None:  # It moves.
            owner, term_named = self.get(standing.concept), self._project.grouping.term_named
            self.put(replace(owner, synonyms=tuple(s for s in owner.synonyms if term_named(s.text) != key)))
        self.clear_verdict(key)
        synonyms = [synonym_for(checked_label(label)), *self._abbreviations(key, label, abbreviation)]
        self.put(self.live(target).with_synonyms(replace(synonym, scope=scope) for synonym in synonyms))

    def live(self, concept_id: ConceptId) -> Concept:
        concept = self.get(concept_id)
        attached = self._project.base.classes.get(concept_id) if self._project.base else None
        if concept.retired or (attached and attached.retired):
            raise UserError(f"“{concept.label}” is retired. Choose a concept that is in use.")
        return concept

    def own(self, concept_id: ConceptId) -> Concept:
        concept = self.live(concept_id)
        if isinstance(concept_id, str):
            raise UserError(
                f"“{concept.label}” belongs to the attached ontology, which kpdesk never changes."
            )
        return concept

    def ancestors(self, concept_id: ConceptId) -> set[ConceptId]:
        attached = self._project.base.classes if self._project.base else {}
        return ancestors(
            concept_id,
            lambda id: attached.get(id) or self._concepts.get(id) or self._project.concepts.get(id),
        )

    def can_be_parent(self, parent: ConceptId, child: ConceptId) -> bool:
        try:
            self.live(parent)
        except UserError:
            return False
        return parent != child and child not in self.ancestors(parent)

    def set_parents(self, concept_id: ConceptId, parents: Sequence[ConceptId]) -> None:
        concept = self.own(concept_id)
        for parent in set(parents) - set(concept.parents):
            label = self.live(parent).label
            if not self.can_be_parent(parent, concept_id):
                raise UserError(
                    f"“{label}” cannot be a parent of “{concept.label}”: that would make a circle."
                )
        self.put(replace(concept, parents=tuple(dict.fromkeys(parents))))

    def retire(self, concept_id: ConceptId, replacement: ConceptId | None, *, merged: bool = False) -> None:
        """Its children go to its replacement or, where that would make a circle, to its own parents."""
        concept = self.own(concept_id)
        if replacement is not None and self.live(replacement).id == concept_id:
            raise UserError("A concept cannot replace itself. Choose another concept.")
        above = set() if replacement is None else {replacement, *self.ancestors(replacement)}
        for other in {**self._project.concepts, **self._concepts}.values():
            if concept_id in other.parents and not other.retired:
                heirs = concept.parents if replacement is None or other.id in above else (replacement,)
                parents = (*(parent for parent in other.parents if parent != concept_id), *heirs)
                self.put(replace(other, parents=tuple(dict.fromkeys(parents))))
            elif other.replaced_by == concept_id:
                self.put(
                    replace(other, replaced_by=replacement, merged=other.merged and replacement is not None)
                )
        # It remembers its parents, for `restore`. No export or tree shows them.
        self.put(replace(concept, retired=True, merged=merged, replaced_by=replacement))

    def merge(self, loser_id: ConceptId, survivor_id: ConceptId, scope: Scope = Scope.EXACT) -> None:
        loser = self.own(loser_id)
        self.retire(loser_id, survivor_id, merged=True)
        names = [replace(synonym_for(label), scope=scope) for label in (loser.label, *loser.former_labels)]
        survivor = self.get(survivor_id).with_synonyms([*names, *loser.synonyms])
        if isinstance(survivor_id, int):
            safe = [p for p in loser.parents if self.can_be_parent(p, survivor_id)]
            survivor = replace(
                survivor,
                parents=survivor.parents or tuple(safe),
                definition=survivor.definition or loser.definition,
                example=survivor.example or loser.example,
                note="\n".join(filter(None, (survivor.note, loser.note))),
            )
        self.put(survivor)

    def clear_verdict(self, key: str) -> None:
        for claim in self._project.lexicon.claims(key):
            if claim.concept is None:
                self.edit.delete("term_verdicts", label=claim.label)

    def set_verdict(self, key: str, label: str, status: Status) -> None:
        if (standing := self._project.lexicon.standing(key)).status >= Status.IN_BASE:
            remedy = "" if standing.status == Status.IN_BASE else " To take it out, use the Ontology view."
            raise UserError(f"“{label}” is in the ontology already.{remedy}")
        self.clear_verdict(key)
        self.edit.put("term_verdicts", label=label, status=status.name, **self._project.signature())


def synonym_for(text: str) -> Synonym:
    return Synonym(text, abbreviation=" " not in text and is_abbreviation(text))


def name_term(project: Project, key: str, phrase: str) -> tuple[str, str]:
    """The label for a term met as `phrase`, and any abbreviation that the phrase brings in brackets."""
    plain, abbreviation = split_off(phrase)
    term = project.grouping.term(key)
    return term.label if term else label_for(plain), abbreviation


@contextmanager
def drafting(project: Project, description: str, place: object = None) -> Iterator[Draft]:
    with project.edit(description, place) as edit:
        draft = Draft(project, edit)
        yield draft
        draft.store_counter()
