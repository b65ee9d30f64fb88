import pytest

from kpdesk import agreement
from kpdesk.decisions import Verdict
from kpdesk.errors import UserError
from kpdesk.formats.labels import mark, read_labels, write_labels
from kpdesk.records import LabelledRecord, Record
from tests.projects import fill, span_of

TEXT = "Alerts cause alert fatigue in busy nurses."


@pytest.fixture
def project(empty):
    fill(empty, [TEXT, TEXT + " Again."], ["alerts", "alert fatigue"])
    empty.review.finish(1)
    return empty


def by_bo(record, *phrases):
    return LabelledRecord(record, tuple(mark(record.text, list(phrases))), "Bo")


def test_kappa_agrees_with_scikit_learn():
    metrics = pytest.importorskip("sklearn.metrics")
    result = agreement.measure(
        [agreement.Pair(1, "a b c d e f g h", [(0, 3), (8, 9)], [(0, 1), (8, 9), (14, 15)])]
    )
    assert result.kappa == pytest.approx(
        metrics.cohen_kappa_score([1, 1, 0, 0, 1, 0, 0, 0], [1, 0, 0, 0, 1, 0, 0, 1])
    )
    assert result.f1 == pytest.approx(2 / 5)


def test_a_colleagues_labels_change_nothing_until_a_disagreement_is_settled(project):
    mine = project.review.labelled()
    project.colleagues.add([by_bo(project.review.record(1), "fatigue", "nurses")], "")
    assert project.review.labelled() == mine
    alerts, fatigue, nurses = agreement.disagreements(project.colleagues.pairs("Bo"))
    project.colleagues.settle("Bo", alerts, take_theirs=True)
    project.colleagues.settle("Bo", fatigue, take_theirs=True)
    project.colleagues.settle("Bo", nurses, take_theirs=False)
    assert project.review.keyphrases(1) == [span_of(project, 1, "fatigue")]
    assert project.colleagues.settled("Bo") == {(1, *nurses.span)}


def test_labels_follow_their_words_into_our_copy_of_the_text(project):
    theirs = Record("Paper 1.", "BACKGROUND: " + TEXT, pmid="9001")
    report = project.colleagues.add(
        [by_bo(theirs, "nurses", "background"), by_bo(Record("Else", "Where"))], ""
    )
    assert (report.matched, report.unknown, report.lost) == (1, 1, 1)
    assert project.colleagues.pairs("Bo")[0].theirs == [span_of(project, 1, "nurses")]


def test_only_records_that_i_never_touched_are_adopted(project):
    project.colleagues.add([by_bo(project.review.record(id), "nurses") for id in (1, 2)], "")
    project.review.decide(2, [span_of(project, 2, "Alerts")], Verdict.REJECT)
    assert project.colleagues.untouched("Bo") == []
    project.undo()
    project.colleagues.adopt("Bo")
    assert [(len(entry.spans), entry.curator == "Bo") for entry in project.review.labelled()] == [
        (2, False),
        (1, True),
    ]


def test_labels_for_other_abstracts_are_refused(project):
    with pytest.raises(UserError, match="Import the same abstracts"):
        project.colleagues.add([by_bo(Record("Else", "Where"))], "")


@pytest.mark.parametrize("kind", ["jsonl", "brat"])
def test_exported_labels_agree_with_themselves(project, tmp_path, kind):
    write_labels(project.review.labelled(), tmp_path / "labels", kind)
    (curator,) = project.colleagues.add(read_labels(tmp_path / "labels"), "").curators
    assert curator == project.preferences.curator
    assert agreement.measure(project.colleagues.pairs(curator)) == agreement.Agreement(1, 1.0, 1.0)
