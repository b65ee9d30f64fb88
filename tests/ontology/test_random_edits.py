import random
from graphlib import TopologicalSorter

import pytest

from kpdesk.concepts import NewConcept, Synonym
from kpdesk.errors import UserError
from kpdesk.workspace import Workspace
from tests.ontology.files import DEPRECATED, EX, LABEL, PARENT, REPLACED_BY, classes_in, clinic

LABELS = [
    f"{kind} {thing}" for kind in ("red", "loud", "late", "soft") for thing in ("alert", "order", "note")
]


def edit_at_random(workspace, chance):
    ontology = workspace.ontology
    ids = [concept.id for concept in ontology.own()] or [1]
    retired = [c.id for c in (*ontology.own(), *ontology.withdrawn()) if c.retired] or [1]
    one, other, third = (chance.choice(ids) for _ in range(3))
    target = chance.choice([other] * 6 + [EX + "Message", EX + "Fax"])
    label = chance.choice(LABELS)
    edits = [
        *[lambda: ontology.add(label)] * 2,
        lambda: ontology.add(label, [target]),
        lambda: workspace.accept_term(label),
        lambda: ontology.rename(one, label),
        lambda: ontology.describe(one, definition=f"Meaning {chance.random()}."),
        lambda: ontology.set_synonyms(target, [Synonym(label)]),
        *[lambda: ontology.set_parents({one: [target, third]})] * 2,
        lambda: ontology.add_parents([(one, target), (other, third), (third, one), (one, NewConcept(label))]),
        lambda: ontology.merge([one], target),
        lambda: ontology.merge([one, third], target),
        lambda: ontology.retire([one], chance.choice([None, target])),
        *[lambda: ontology.restore(chance.choice(retired))] * 2,
        *[workspace.undo] * 4,
        *[workspace.redo] * 2,
    ]
    before = state(workspace)
    try:
        chance.choice(edits)()
    except UserError:
        assert state(workspace) == before


def state(workspace):
    return {concept.id: concept for concept in (*workspace.ontology.own(), *workspace.ontology.gains())}


def check_concepts(ontology):
    live = [concept for concept in ontology.own() if not concept.retired]
    TopologicalSorter({concept.id: concept.parents for concept in live}).prepare()
    references = [p for c in live for p in c.parents] + [
        c.replaced_by for c in ontology.own() if c.replaced_by
    ]
    assert not any(ontology.get(id).retired for id in references)
    assert len({concept.label for concept in live}) == len(live)


def check_export(workspace, target, exported):
    report = workspace.export_owl(target)
    classes, iri = classes_in(target), workspace.ontology.settings.iri
    assert exported <= classes.keys()
    for concept in workspace.ontology.own():
        if not concept.retired:
            assert classes[iri(concept.id)][LABEL] == {concept.label}
    for facts in classes.values():
        assert not any(classes[other][DEPRECATED] for other in facts[PARENT] | facts[REPLACED_BY])
        assert not (facts[DEPRECATED] and facts[PARENT])
    errors = [f.message for f in report.findings if f.is_error and f.concept is not None]
    # A repeated definition is stored with a warning, because refusing it would lose what was typed.
    assert [message for message in errors if "same definition" not in message] == []
    return {iri for iri in classes if not iri.startswith(EX)}


@pytest.mark.parametrize("seed", range(6))
def test_random_edits_keep_ids_and_undo_restores_the_start(empty, tmp_path, seed):
    chance, ontology, target = random.Random(seed), empty.ontology, tmp_path / "out.owl"
    ontology.attach(clinic(tmp_path))
    ontology.add("first alert", [EX + "Message"])
    start, first_step = state(empty), empty.upcoming()
    exported, ever, steps = set(), {1}, {first_step.id: start}
    for turn in range(200):
        before, could_redo = state(empty), empty.upcoming(redo=True)
        edit_at_random(empty, chance)
        if empty.upcoming() is None or empty.upcoming().id < first_step.id:
            empty.redo()
        now, step = state(empty), empty.upcoming()
        for id in {id for id in now.keys() - before.keys() if isinstance(id, int)}:
            is_back = (
                step == could_redo or step.description.startswith("Restore") or now == steps.get(step.id)
            )
            assert id > max(ever) or is_back
        if before.keys() - now.keys() - {EX + "Message"}:  # Only an undo takes a concept away.
            assert now == steps[step.id]
        ever |= {id for id in now if isinstance(id, int)}
        steps[step.id] = now
        check_concepts(ontology)
        if turn % 20 == 19:
            exported = check_export(empty, target, exported)
    with Workspace.open(empty.path) as reopened:
        assert state(reopened) == state(empty)

    while empty.upcoming() != first_step:
        empty.undo()
    assert state(empty) == start
    assert check_export(empty, target, exported) == exported
    live = {iri for iri, facts in classes_in(target).items() if iri in exported and not facts[DEPRECATED]}
    assert live == {ontology.settings.iri(1)}
    assert len(exported) > 5
    assert ontology.add("last alert") > max(ever)
