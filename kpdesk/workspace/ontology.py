"""Editing concepts, and attaching the ontology that they extend."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import asdict, replace
from pathlib import Path

from kpdesk.concepts import (
    Base,
    Concept,
    ConceptId,
    NewConcept,
    OntologySettings,
    Synonym,
    checked_label,
    one_line,
)
from kpdesk.errors import UserError
from kpdesk.store import records
from kpdesk.terms.phrases import parse
from kpdesk.terms.values import Variant
from kpdesk.wording import named
from kpdesk.workspace.drafts import Draft, ancestors, drafting
from kpdesk.workspace.project import Project
from kpdesk_owl.iris import check_iri
from kpdesk_owl.values import OwlClass


class NeedsConfirmation(UserError):
    """The action is allowed, but only once the curator has confirmed that they mean it."""


def _place(concept_id: ConceptId) -> dict[str, object]:
    return {"view": "ontology", "concept": concept_id}


def _attached(owl: OwlClass) -> Concept:
    synonyms = tuple(Synonym(s.text, s.scope, s.abbreviation) for s in owl.synonyms)
    return Concept(
        owl.iri, owl.label, owl.definition, synonyms=synonyms, parents=owl.parents, retired=owl.retired
    )


def _without(survivor: Concept, loser: Concept) -> Concept:
    """Takes back the names and texts that a merge handed over."""
    names = {loser.label, *loser.former_labels, *(synonym.text for synonym in loser.synonyms)}
    return replace(
        survivor,
        synonyms=tuple(synonym for synonym in survivor.synonyms if synonym.text not in names),
        definition="" if survivor.definition == loser.definition else survivor.definition,
        example="" if survivor.example == loser.example else survivor.example,
    )


class Ontology:
    def __init__(self, project: Project) -> None:
        self._project, self._database = project, project.database

    @property
    def settings(self) -> OntologySettings:
        return self._project.settings

    @property
    def base(self) -> Base | None:
        return self._project.base

    def own(self) -> list[Concept]:
        """The project's concepts, retired ones too."""
        return [concept for id, concept in self._project.concepts.items() if isinstance(id, int)]

    def withdrawn(self) -> list[Concept]:
        """Concepts whose creation was undone after an export. Others may cite them, so they stay, retired."""
        return [
            Concept(int(id), entry["label"], retired=True)
            for id, entry in self._database.memo("released", {}).items()
            if id.isdigit() and int(id) not in self._project.concepts
        ]

    def count(self) -> int:
        return sum(not concept.retired for concept in self.own())

    def get(self, concept_id: ConceptId) -> Concept | None:
        """A concept, or a class of the attached ontology as its file has it."""
        if isinstance(concept_id, int):
            return self._project.concepts.get(concept_id)
        return self.base.classes.get(concept_id) if self.base else None

    def ancestors(self, concept_id: ConceptId) -> set[ConceptId]:
        return ancestors(concept_id, self.get)

    def called(self, phrase: str) -> list[Concept]:
        """The concepts and attached classes in use that have any variant of a phrase among their names."""
        claims = self._project.lexicon.claims(self._project.grouping.term_named(phrase))
        ids = dict.fromkeys(claim.concept for claim in claims if claim.concept is not None)
        return [concept for concept in map(self.get, ids) if concept and not concept.retired]

    def texts(self) -> Iterator[tuple[int, str]]:
        """The literature that the concepts come from, by record."""
        return records.texts(self._database, self.record_count())

    def record_count(self) -> int:
        return records.last_id(self._database)

    def gains(self) -> list[Concept]:
        """The attached classes that the project gave synonyms, each with only those."""
        return [concept for id, concept in self._project.concepts.items() if isinstance(id, str)]

    def synonyms(self, concept_id: ConceptId) -> tuple[Synonym, ...]:
        """The synonyms that the project gave a concept or an attached class."""
        concept = self._project.concepts.get(concept_id)
        return concept.synonyms if concept else ()

    def label_variants(self, concept: Concept) -> list[Variant]:
        """What attests a concept's label."""
        grouping = self._project.grouping
        keys = {grouping.term_named(label) for label in (concept.label, *concept.former_labels)}
        return [variant for key in sorted(keys) for variant in grouping.variants(key)]

    def synonym_variants(self, concept: Concept, synonym: Synonym) -> list[Variant]:
        """What attests a synonym: its own term or, where that is shared, its own part of it."""
        grouping, key = self._project.grouping, parse(synonym.text).key
        others = (concept.label, *concept.former_labels, *(s.text for s in concept.synonyms if s != synonym))
        shared = {grouping.term_named(text) for text in others}
        term = grouping.term_named(synonym.text)
        found = [v for other in sorted(shared) for v in grouping.variants(other) if v.phrase.key == key]
        is_own = term not in shared and not (synonym.defined_in_text and found)
        return found + grouping.variants(term) if is_own else found

    def variants(self, concept: Concept) -> list[Variant]:
        """What attests a concept under any of its names."""
        found = self.label_variants(concept)
        for synonym in self.synonyms(concept.id):
            found += self.synonym_variants(concept, synonym)
        return list({variant.phrase: variant for variant in found}.values())

    def _free_label(self, text: str, concept_id: ConceptId | None = None) -> str:
        """Refuses the labels that a release's checks would."""
        label = checked_label(text)
        if label.lower().startswith("obsolete"):
            raise UserError("A label cannot start with “obsolete”. To withdraw a concept, retire it.")
        # "AIDS" and "aids" are two terms, but one label to ROBOT.
        for other in (*self.called(label), *self.called(label.lower()), *self.called(label.upper())):
            if other.id != concept_id and other.label.casefold() == label.casefold():
                raise UserError(
                    f"“{other.label}” is in the ontology already. Choose another label, or merge."
                )
        return label

    def add(self, label: str, parents: Sequence[ConceptId] = ()) -> ConceptId:
        with drafting(self._project, f"Add “{one_line(label)}”") as draft:
            concept = draft.create(self._free_label(label))
            draft.set_parents(concept.id, parents)
            draft.edit.place = _place(concept.id)
        return concept.id

    def rename(self, concept_id: ConceptId, label: str) -> None:
        with drafting(self._project, "", _place(concept_id)) as draft:
            concept, label = draft.own(concept_id), self._free_label(label, concept_id)
            names = dict.fromkeys((*concept.former_labels, concept.label))
            former = tuple(name for name in names if parse(name).key != parse(label).key)
            draft.clear_verdict(self._project.grouping.term_named(label))
            draft.put(replace(concept, label=label, former_labels=former).with_synonyms(()))
            draft.edit.description = f"Rename “{concept.label}” to “{label}”"

    def describe(
        self,
        concept_id: ConceptId,
        *,
        definition: str | None = None,
        note: str | None = None,
        example: str | None = None,
    ) -> None:
        """Sets the texts that are given."""
        with drafting(self._project, "", _place(concept_id)) as draft:
            concept = draft.get(concept_id) if isinstance(concept_id, int) else draft.own(concept_id)
            draft.put(
                replace(
                    concept,
                    definition=concept.definition if definition is None else one_line(definition),
                    note=concept.note if note is None else note.strip(),
                    example=concept.example if example is None else one_line(example),
                )
            )
            what = "definition" if definition is not None else "note" if note is not None else "example"
            draft.edit.description = f"Edit the {what} of “{concept.label}”"

    def set_synonyms(self, concept_id: ConceptId, synonyms: Sequence[Synonym]) -> None:
        with drafting(self._project, "", _place(concept_id)) as draft:
            concept = draft.live(concept_id)
            checked = [replace(synonym, text=checked_label(synonym.text)) for synonym in synonyms]
            for synonym in checked:
                if synonym.text.casefold() == concept.label.casefold():
                    raise UserError(f"“{synonym.text}” is the label already, so it cannot be a synonym.")
                draft.clear_verdict(self._project.grouping.term_named(synonym.text))
            draft.put(replace(concept, synonyms=()).with_synonyms(checked))
            draft.edit.description = f"Edit the synonyms of “{concept.label}”"

    def set_parents(self, parents: dict[ConceptId, Sequence[ConceptId]]) -> None:
        """Gives each concept its parents, as one undo step."""
        with drafting(self._project, "", _place(next(iter(parents)))) as draft:
            for concept_id, chosen in parents.items():
                draft.set_parents(concept_id, chosen)
            draft.edit.description = f"Set the parents of {self._names(draft, list(parents))}"

    def add_parents(self, links: Sequence[tuple[ConceptId, ConceptId | NewConcept]]) -> int:
        """Adds each (child, parent) as one undo step, and says how many it left out to avoid a circle."""
        made: dict[NewConcept, ConceptId] = {}
        placed = []
        with drafting(self._project, "", _place(links[0][0])) as draft:
            for child, parent in links:
                if isinstance(parent, NewConcept):
                    if parent not in made:
                        known = self.called(parent.label)
                        made[parent] = (
                            known[0] if known else draft.create(self._free_label(parent.label))
                        ).id
                    parent = made[parent]
                if draft.can_be_parent(parent, child):
                    # A parent that the new one already has above it would only show the concept twice.
                    above = draft.ancestors(parent)
                    draft.set_parents(
                        child, [*(p for p in draft.get(child).parents if p not in above), parent]
                    )
                    placed.append((child, parent))
            children, parents = ([*dict.fromkeys(link[side] for link in placed)] for side in (0, 1))
            draft.edit.description = f"Put {self._names(draft, children)} under {self._names(draft, parents)}"
        return len(links) - len(placed)

    def merge(self, losers: Sequence[ConceptId], survivor: ConceptId) -> None:
        with drafting(self._project, "", _place(survivor)) as draft:
            for loser in losers:
                draft.merge(loser, survivor)
            draft.edit.description = f"Merge {self._names(draft, losers)} into “{draft.get(survivor).label}”"

    def are_distinct(self, one: ConceptId, other: ConceptId) -> bool:
        return sorted([str(one), str(other)]) in self._database.memo("distinct concepts", [])

    def keep_distinct(self, one: ConceptId, other: ConceptId) -> None:
        """Stops pointing out two concepts as near-duplicates."""
        with self._database.writing():
            pairs = self._database.memo("distinct concepts", [])
            self._database.remember("distinct concepts", [*pairs, sorted([str(one), str(other)])])

    def retire(self, concept_ids: Sequence[ConceptId], replacement: ConceptId | None = None) -> None:
        with drafting(self._project, "", _place(concept_ids[0])) as draft:
            for concept_id in concept_ids:
                draft.retire(concept_id, replacement)
            draft.edit.description = f"Retire {self._names(draft, concept_ids)}"

    def restore(self, concept_id: ConceptId) -> None:
        """Puts a retired concept back in use."""
        with drafting(self._project, "", _place(concept_id)) as draft:
            undone = () if self.get(concept_id) else (c for c in self.withdrawn() if c.id == concept_id)
            concept = next(iter(undone), None) or draft.get(concept_id)
            if isinstance(concept_id, str):
                raise UserError(
                    f"“{concept.label}” belongs to the attached ontology, which is never changed."
                )
            self._free_label(concept.label, concept_id)
            if concept.merged and concept.replaced_by in self._project.concepts:
                draft.put(_without(draft.get(concept.replaced_by), concept))
            parents = tuple(p for p in concept.parents if draft.can_be_parent(p, concept_id))
            draft.clear_verdict(self._project.grouping.term_named(concept.label))
            draft.put(replace(concept, retired=False, merged=False, replaced_by=None, parents=parents))
            draft.edit.description = f"Restore “{concept.label}”"

    @staticmethod
    def _names(draft: Draft, concept_ids: Sequence[ConceptId]) -> str:
        return named([draft.get(concept_id).label for concept_id in concept_ids], "concept")

    def configure(self, settings: OntologySettings, *, change_iris: bool = False) -> None:
        """After an export, a new base IRI or prefix needs `change_iris`.

        Settings are outside the history, because an undo would change exported IRIs without asking.
        """
        check_iri(settings.base_iri)
        if not re.fullmatch(r"[A-Za-z][A-Za-z0-9]*", settings.prefix):
            raise UserError(
                "The prefix must start with a letter and hold only letters and digits, as CDSS does."
            )
        if not 1 <= settings.first_id <= settings.last_id <= 9_999_999:
            raise UserError("The ID range must run upwards, between 1 and 9,999,999.")
        self._project.refresh()
        if settings == self.settings:
            return
        with self._database.writing():
            moves = settings.iri(1) != self.settings.iri(1) and self._database.memo("released")
            if moves and not change_iris:
                raise NeedsConfirmation(
                    "This changes the IRI of every concept that was exported. "
                    "Whatever refers to the old IRIs will no longer find them."
                )
            self._database.put("settings", [{"name": "ontology", "value": asdict(settings)}])
            self._database.count_up("revision")
        self._project.refresh()

    def attach(self, path: Path) -> int:
        """Reads an existing ontology in place of any attached before, and says how many classes it has."""
        from kpdesk_owl.reading import read_ontology

        ontology = read_ontology(path)
        stored = {
            "path": str(path.resolve()),
            "title": ontology.title or path.name,
            "imports": ontology.unfollowed_imports,
            "classes": [_attached(owl).to_json() for owl in ontology.classes],
        }
        with self._project.edit(f"Attach {path.name}", {"view": "ontology"}) as edit:
            edit.set("base", stored)
        return len(ontology.classes)

    def detach(self) -> None:
        """Concepts keep the parents that they had in it, by IRI."""
        with self._project.edit("Detach the existing ontology", {"view": "ontology"}) as edit:
            edit.set("base", None)
