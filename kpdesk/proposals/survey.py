"""The slow half of proposing: it reads every record and compares every label, in the background."""

from collections.abc import Generator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from kpdesk.concepts import ConceptId
from kpdesk.errors import EXPECTED
from kpdesk.proposals import likeness
from kpdesk.proposals.examples import find_examples
from kpdesk.terms.phrases import parse
from kpdesk.workspace import Workspace
from kpdesk_ml.spans import Step

TITLE = "Looking for parents"


@dataclass(frozen=True, slots=True)
class Survey:
    # For each concept, what the literature calls it an example of, with one quotation a record.
    examples: dict[ConceptId, dict[ConceptId, list[str]]] = field(default_factory=dict)
    neighbours: likeness.Neighbours = field(default_factory=dict)
    duplicates: likeness.Duplicates = field(default_factory=dict)


def survey(project: Path) -> Generator[Step, None, Survey]:
    from kpdesk_ml.tokens import Floats
    from kpdesk_ml.vectors import phrase_vectors

    with Workspace.open(project) as workspace:
        ontology, found = workspace.ontology, Survey()
        own = [concept for concept in ontology.own() if not concept.retired]
        attached = [c for c in ontology.base.classes.values() if not c.retired] if ontology.base else []
        concepts = own + attached

        def embed(phrases: Sequence[str]) -> Floats:
            return phrase_vectors(workspace.highlighting.model_folder, phrases)

        with suppress(*EXPECTED):  # The Models view says when the model is missing. The rest needs none.
            vectors = embed([concept.label for concept in concepts])
            for block in likeness.neighbours([c.id for c in concepts], vectors, len(own)):
                found.neighbours.update(block)
                yield Step(TITLE, 0, 0)
        found.duplicates.update(likeness.duplicates(own, attached, found.neighbours, embed))

        # Later entries win: labels over synonyms, and the project's concepts over attached ones.
        order = (*attached, *ontology.gains(), *own)
        names = {parse(s.text).key: c.id for c in order for s in c.synonyms if s.scope == "exact"}
        names |= {parse(concept.label).key: concept.id for concept in order}
        total = ontology.record_count()
        for record_id, text in ontology.texts():
            links = {(child, parent): words for child, parent, words in find_examples(text, names)}
            for (child, parent), words in links.items():
                if isinstance(child, int) and child != parent:
                    found.examples.setdefault(child, {}).setdefault(parent, []).append(words)
            if record_id % 2000 == 0:
                yield Step(TITLE, record_id, total)
        return found
