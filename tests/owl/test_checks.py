from dataclasses import replace

import pytest

from kpdesk_owl.checks import check
from kpdesk_owl.values import OwlClass, Synonym
from tests.owl.examples import BORROWED, FOREIGN, HEADER, RELEASE, iri, release_of

ALERT = OwlClass(iri(1), "alert", ("PMID:1", "DOI:10.1000/x(1)", "PMCID:PMC1"), "A message.")
RULE = OwlClass(iri(2), "rule", definition="A condition and an action.")
OLD = OwlClass(iri(3), "old alert", retired=True)
ERROR, WARNING = True, False


def test_a_sound_release_has_no_findings():
    assert check(RELEASE) == []
    assert check(release_of(ALERT, RULE, OLD, replace(OLD, iri=iri(4), label="alert"))) == []


@pytest.mark.parametrize(
    ("changes", "is_error", "words"),
    [
        ({"label": "Rule"}, ERROR, "“Rule” has the same label as “rule”"),
        ({"label": "process"}, ERROR, "same label as “process”"),
        ({"definition": RULE.definition}, ERROR, "“alert” has the same definition as “rule”"),
        ({"label": " "}, ERROR, "has no label"),
        ({"label": "drug\nalert "}, ERROR, "“drug alert” has stray spaces"),
        ({"label": "Obsolete alert"}, ERROR, "starts with “obsolete”"),
        ({"parents": (OLD.iri,)}, ERROR, "retired parent “old alert”"),
        ({"parents": (ALERT.iri,)}, ERROR, "its own ancestors"),
        ({"replaced_by": RULE.iri}, ERROR, "is not retired"),
        ({"retired": True, "replaced_by": OLD.iri}, ERROR, "“old alert”, which is itself retired"),
        ({"retired": True, "replaced_by": ALERT.iri}, ERROR, "its own replacement"),
        ({"definition": ""}, WARNING, "“alert” has no definition"),
        ({"synonyms": (Synonym("Alert"),)}, WARNING, "repeats its label"),
        ({"synonyms": (Synonym("RULE"),)}, WARNING, "label of another concept"),
        ({"synonyms": (Synonym("Workflow"),)}, WARNING, "shares the synonym “Workflow” with “process”"),
        ({"sources": ("PMID:1", "PMID:x")}, WARNING, "the source “PMID:x”"),
        ({"sources": ("PMID:1\nPMID:2",)}, WARNING, "the source “PMID:1 PMID:2”"),
        ({"synonyms": (Synonym("alarm", sources=("a paper",)),)}, WARNING, "the source “a paper”"),
    ],
)
def test_each_fault_gives_one_finding_for_its_class(changes, is_error, words):
    findings = check(release_of(replace(ALERT, **changes), RULE, OLD, borrowed=(BORROWED,)))
    [finding] = [each for each in findings if each.iri == ALERT.iri]
    assert finding.is_error == is_error
    assert words in finding.message


def test_a_parent_that_the_attached_ontology_retired_is_an_error():
    release = release_of(replace(ALERT, parents=(FOREIGN,)), borrowed=(replace(BORROWED, retired=True),))
    [finding] = check(release)
    assert "retired parent “process”" in finding.message


def test_a_cycle_names_its_members_and_not_their_children():
    chain = [
        OwlClass(iri(n), f"c{n}", definition=f"{n}", parents=(iri((n + 1) % 3000),)) for n in range(3001)
    ]
    assert {finding.iri for finding in check(release_of(*chain))} == {iri(n) for n in range(3000)}


def test_errors_come_first_and_include_the_header():
    release = release_of(replace(ALERT, definition=""), replace(RULE, label="obsolete rule"))
    findings = check(replace(release, header=replace(HEADER, title="", description=" ", licence="")))
    assert [each.iri for each in findings] == [None, None, None, RULE.iri, ALERT.iri]
