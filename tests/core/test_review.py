import pytest

from kpdesk.decisions import Verdict
from kpdesk.errors import UserError
from kpdesk.highlights import snap
from kpdesk.workspace import Workspace
from tests.projects import fill, shown, span_of

TEXT = "Alerts cause alert fatigue. An order set (OS) is used. The OS cuts alerts and dosing errors."


@pytest.fixture
def project(empty):
    fill(empty, [TEXT, TEXT + " Twice."], ["alerts", "alert fatigue", "order set (OS)", "used"])
    return empty


def decide(workspace, phrase, verdict, record_id=1, **more):
    workspace.review.decide(record_id, [span_of(workspace, record_id, phrase)], verdict, **more)


def labels(workspace):
    return [[entry.record.text[a:b] for a, b in entry.spans] for entry in workspace.review.labelled()]


def test_later_uses_of_an_abbreviation_are_marked_and_everyday_words_are_quiet(project):
    assert ("OS", "abbreviation") in shown(project, 1)
    assert [h.text for h in project.review.page(1).highlights if h.is_quiet] == ["used"]


def test_accept_makes_a_concept_and_covers_the_phrase_but_not_longer_ones(project):
    decide(project, "Alerts", Verdict.ACCEPT)
    assert [concept.label for concept in project.ontology.own()] == ["alert"]
    assert [state for text, state in shown(project, 1) if "lert" in text] == [
        "accepted",
        "suggested",
        "accepted",
    ]
    assert ("Alerts", "known") in shown(project, 2)
    decide(project, "alerts", Verdict.ACCEPT, 2)
    assert project.ontology.count() == 1


def test_accepting_an_abbreviation_accepts_its_long_form(project):
    start = span_of(project, 1, "OS cuts")[0]
    project.review.decide(1, [(start, start + 2)], Verdict.ACCEPT)
    (concept,) = project.ontology.own()
    assert (concept.label, [(s.text, s.abbreviation) for s in concept.synonyms]) == (
        "order set",
        [("OS", True)],
    )


def test_keep_and_reject_leave_the_ontology_and_other_records_alone(project):
    before = shown(project, 2)
    decide(project, "alert fatigue", Verdict.REJECT)
    decide(project, "dosing errors", Verdict.KEEP)
    assert {("alert fatigue", "rejected"), ("dosing errors", "kept")} <= set(shown(project, 1))
    assert shown(project, 2) == before
    assert project.ontology.own() == []


def test_a_synonym_is_added_to_its_concept(project):
    concept = project.accept_term("alarm fatigue")
    decide(project, "alert fatigue", Verdict.SYNONYM, synonym_of=concept)
    assert [synonym.text for synonym in project.ontology.get(concept).synonyms] == ["alert fatigue"]


def test_a_rejection_is_no_evidence_and_outlasts_a_new_model(project):
    project.accept_term("alert fatigue")
    decide(project, "alert fatigue", Verdict.REJECT)
    assert project.releases.release()[0].classes[0].sources == ("PMID:9002",)
    project._database.connection.exec_driver_sql("UPDATE suggestions SET model = 'earlier'")
    project.import_file(project.path.with_name("records.jsonl"))
    assert project.highlighting.pending() == 0
    assert ("alert fatigue", "rejected") in shown(project, 1)


def test_only_finished_records_are_labels_and_the_slider_cannot_change_them(project):
    decide(project, "alerts", Verdict.REJECT)
    assert labels(project) == []
    project.review.finish(1)
    project.highlighting.threshold = 0.95
    assert labels(project) == [["alert fatigue", "order set (OS)", "used", "OS"]]
    assert shown(project, 2) == []


def test_a_decision_after_finishing_amends_the_labels(project):
    project.review.finish(1)
    decide(project, "used", Verdict.NEVER)
    decide(project, "dosing errors", Verdict.KEEP)
    assert labels(project) == [["Alerts", "alert fatigue", "order set (OS)", "OS", "alerts", "dosing errors"]]


def test_a_boundary_moves_by_words_within_its_sentence(project):
    span = span_of(project, 1, "alert fatigue")
    assert project.review.move_boundary(1, span, end_by=1) is None
    span = project.review.move_boundary(1, span, start_by=-1)
    assert ("cause alert fatigue", "kept") in shown(project, 1)
    project.review.move_boundary(1, span, start_by=1)
    assert [decision.phrase for decision in project.review.decisions(1)] == ["alert fatigue"]


def test_a_rough_selection_becomes_whole_words():
    text = "Title here\nAn order set (OS), used."
    assert text[slice(*snap(text, 16, 26))] == "order set (OS)"
    assert text[slice(*snap(text, 7, 18))] == "here"
    assert snap(text, 28, 30) is None


def test_a_selection_that_is_no_phrase_is_refused(project):
    with pytest.raises(UserError, match="Select a phrase"):
        decide(project, TEXT, Verdict.ACCEPT)
    assert project.review.decisions(1) == []


def test_undo_and_redo_work_across_records_and_restarts(project):
    project.set_curator("Ada")
    decide(project, "alert fatigue", Verdict.ACCEPT)
    decide(project, "used", Verdict.REJECT, 2)
    project.close()
    with Workspace.open(project.path) as reopened:
        assert reopened.undo().place["record"] == 2
        assert reopened.undo().description == "Accept “alert fatigue”"
        assert (reopened.ontology.own(), reopened.review.decisions(1)) == ([], [])
    with Workspace.open(project.path) as reopened:
        reopened.redo()
        assert [(d.phrase, d.curator) for d in reopened.review.decisions(1)] == [("alert fatigue", "Ada")]
        decide(reopened, "used", Verdict.KEEP)
        assert reopened.redo() is None


def test_no_id_is_used_twice_after_undo_and_reopening(project):
    first = project.accept_term("alert fatigue")
    project.undo()
    project.close()
    with Workspace.open(project.path) as reopened:
        assert reopened.accept_term("order set") == first + 1


@pytest.mark.parametrize(
    ("search", "found"),
    [
        ("alert", [1]),
        ("FATIGUE alerts", [1]),
        ("Muller", [2]),
        ("95%", [2]),
        ("%", [2]),
        ("<b>", [2]),
        ('"quoted"', [2]),
        ("NOT", [2]),
        ("alert OR quoted", []),
        ("title:paper", []),
        ("alert*", []),
        ("'; DROP TABLE records; --", []),
        ("_", []),
        ("9001", [1]),
        ("\x00", []),
    ],
)
def test_a_search_is_plain_text(empty, search, found):
    fill(empty, ["Alerts cause fatigue in 95 nurses.", 'Müller is not <b>bold</b> but "quoted" in 95%.'], [])
    assert empty.review.find(search) == found
