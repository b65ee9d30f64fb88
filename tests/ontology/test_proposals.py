import numpy as np
import pytest

from kpdesk.concepts import Concept, NewConcept, Synonym
from kpdesk.proposals import likeness
from kpdesk.proposals.examples import find_examples
from kpdesk.proposals.parents import Proposer, head_phrases
from kpdesk.proposals.survey import Survey, survey
from kpdesk.terms.phrases import parse
from kpdesk_ml.work import complete
from tests.ontology.files import EX, clinic

NAMES = {parse(n).key: n for n in ("tool", "decision aid", "reminder", "order set", "nurse", "order")}


def proposed(workspace, concept_id, found=None):
    proposer = Proposer(workspace.ontology, found or Survey())
    return [proposal.parent for proposal in proposer.parents(workspace.ontology.get(concept_id))]


@pytest.mark.parametrize(
    ("text", "examples"),
    [
        ("We built decision aids such as reminders and order sets.", ["reminder", "order set"]),
        (
            "Decision aids (DAs), including a reminder (R1), pagers, or order sets, help.",
            ["reminder", "order set"],
        ),
        ("Decision aids (e.g., order sets) help nurses, reminders less.", ["order set"]),
        ("Decision aids such as reminders are liked by doctors and nurses.", ["reminder"]),
        ("Decision aids such as reminders and order sets, nurses said, help.", ["reminder", "order set"]),
        ("Reminders and other decision aids were on.", ["reminder"]),
        ("Decision aids such as order entry help.", []),
        ("We like decision aids. Some, such as reminders, help.", []),
    ],
)
def test_examples_are_read_from_the_text(text, examples):
    assert [link[:2] for link in find_examples(text, NAMES)] == [(e, "decision aid") for e in examples]


def test_the_head_comes_before_a_preposition():
    assert head_phrases("drug interaction alert") == ["interaction alert", "alert"]
    assert head_phrases("poor quality of care") == ["poor quality", "quality"]
    assert head_phrases("alert") == head_phrases("level 7") == []


def test_the_longest_head_is_proposed_and_nothing_is_applied(empty, tmp_path):
    ontology = empty.ontology
    ontology.attach(clinic(tmp_path))
    alert = ontology.add("alert")
    nearer, child = ontology.add("interaction alert", [alert]), ontology.add("drug interaction alerts")
    assert proposed(empty, child) == [nearer]
    assert ontology.get(child).parents == ()
    assert proposed(empty, nearer) == []
    assert proposed(empty, ontology.add("recall notice")) == [EX + "Message"]
    ontology.set_parents({nearer: [child]})
    assert proposed(empty, child) == [alert]
    ontology.retire([alert])
    assert alert not in proposed(empty, child)


def test_a_shared_head_is_proposed_as_a_new_concept(empty):
    one = empty.ontology.add("dose alert")
    empty.ontology.add("high dose alert")
    assert proposed(empty, one) == []
    empty.ontology.add("allergy alert")
    assert proposed(empty, one) == [NewConcept("alert")]


def test_the_survey_quotes_the_literature_and_uses_the_model(empty, tmp_path):
    (tmp_path / "pubmed.txt").write_text(
        "PMID- 7\nTI  - Aids.\nAB  - We tried decision aids such as reminders.\n"
    )
    empty.import_file(tmp_path / "pubmed.txt")
    labels = ["decision aid", "reminder", "clinical practice guideline", "clinical guideline"]
    aid, reminder, longer, shorter = map(empty.ontology.add, labels)
    found = complete(survey(empty.path))
    first = Proposer(empty.ontology, found).parents(empty.ontology.get(reminder))[0]
    assert (first.parent, first.reason) == (aid, "“decision aids such as reminders”, in 1 abstract")
    assert shorter in proposed(empty, longer, found)
    assert shorter not in proposed(empty, longer)


def test_neighbours_agree_with_comparing_every_pair():
    vectors = np.random.default_rng(0).normal(size=(400, 4)).astype(np.float32)
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    found = {k: v for block in likeness.neighbours(range(400), vectors, 300) for k, v in block.items()}
    assert sorted(found) == list(range(300))
    for one in (0, 255, 256, 299):
        closest = sorted(set(range(400)) - {one}, key=lambda other: -vectors[one] @ vectors[other])
        assert [other for other, _ in found[one]] == closest[:4]


@pytest.mark.parametrize(
    ("ours", "theirs", "is_alike"),
    [
        ("quality of care", "care quality", True),
        ("computerised order", "computerized orders", True),
        ("paediatric behaviour", "pediatric behavior", True),
        ("health care", "healthcare", True),
        ("EHR", "electronic health record", True),
        ("chart", "patient file", True),
        ("type 1 diabetes", "type 2 diabetes", False),
        ("hypertension", "hypotension", False),
        ("alert", "alert fatigue", False),
    ],
)
def test_near_duplicates_by_name(ours, theirs, is_alike):
    other = Concept(EX, theirs, synonyms=(Synonym("charts"),))
    found = likeness.duplicates([Concept(1, ours)], [other], {}, None)
    assert {id: list(others) for id, others in found.items()} == ({1: [EX]} if is_alike else {})


def test_close_labels_that_differ_in_the_middle_are_duplicates():
    concepts = [Concept(1, "electronic patient record"), Concept(2, "electronic health record")]
    assert list(likeness.duplicates(concepts, [], {1: [(2, 0.95)]}, None)) == [1, 2]
    assert likeness.duplicates(concepts, [], {1: [(2, 0.8)]}, None) == {}


def test_labels_that_differ_at_an_end_are_duplicates_only_if_those_words_are_alike():
    concepts = [Concept(n, f"{word} flow") for n, word in enumerate(("data", "information", "patient"), 1)]
    words = {"data": [1, 0], "information": [0.8, 0.6], "patient": [0, 1]}
    near = {1: [(2, 0.95), (3, 0.95)]}
    found = likeness.duplicates(concepts, [], near, lambda phrases: np.array([words[p] for p in phrases]))
    assert {id: list(others) for id, others in found.items()} == {1: [2], 2: [1]}
