import pytest

import kpdesk_resources
from kpdesk.decisions import Verdict
from kpdesk.errors import UserError
from kpdesk.workspace import Workspace
from kpdesk_ml.work import complete
from tests.projects import add, span_of

TITLE = "Reducing alert fatigue in intensive care"
ABSTRACT = "We tiered the alerts of an order entry system and counted how often nurses overrode them."
OTHER = "Pharmacists compared two dosing calculators during a winter on paediatric wards."
ARTICLE = {"title": TITLE, "abstract": ABSTRACT, "year": 2020}


def many(workspace, count):
    path = workspace.path.with_name("many.txt")
    text = "".join(
        f"PMID- {n}\nTI  - Paper {n}\nAB  - Invented abstract {n}.\n\n" for n in range(1, count + 1)
    )
    path.write_text(text, encoding="utf-8")
    return path


def test_importing_again_duplicates_nothing_and_keeps_decisions(sample):
    sample.review.decide(1, [sample.review.page(1).highlights[0].span], Verdict.ACCEPT)
    before, step = sample.review.page(1), sample.upcoming()
    report = sample.import_file(kpdesk_resources.SAMPLE)
    assert (report.new, report.duplicates, sample.review.count()) == (0, 12, 12)
    assert (sample.review.page(1), sample.upcoming()) == (before, step)


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ({"pmid": "1"}, {"pmid": "1", "title": "[Translated]"}),
        ({"pmid": "1", "doi": "10.1000/a"}, {"doi": "https://doi.org/10.1000/A", "year": 2023}),
        ({"pmid": "1"}, {"doi": "10.1000/a", "title": TITLE.upper() + "."}),
        ({}, {"abstract": f"BACKGROUND: {ABSTRACT} © 2021 A publisher.", "year": 2021}),
        ({"abstract": ""}, {}),
        ({"year": None}, {"year": None}),
    ],
)
def test_the_same_article_from_two_sources_is_one_record(empty, first, second):
    add(empty, ARTICLE | first)
    assert add(empty, ARTICLE | second).duplicates == 1


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ({"pmid": "1"}, {"pmid": "2"}),
        ({"doi": "10.1000/a"}, {"doi": "10.1000/b"}),
        ({"pmid": "1", "doi": "10.1000/a"}, {"pmid": "2", "doi": "10.1000/a"}),
        ({"doi": "10.1000/a"}, {"doi": "10.1000/a", "title": "Dosing calculators", "abstract": OTHER}),
        ({"pmid": "1"}, {"pmid": "1", "title": "Dosing calculators", "abstract": OTHER}),
        ({}, {"abstract": OTHER}),
        ({}, {"year": 2015}),
        ({"title": "Editorial"}, {"title": "Editorial", "abstract": ""}),
    ],
)
def test_two_articles_never_become_one(empty, first, second):
    add(empty, ARTICLE | first, ARTICLE | second)
    assert add(empty, ARTICLE | second, ARTICLE | first).duplicates == 2
    assert empty.review.count() == 2


def test_a_fuller_copy_fills_what_was_missing_and_moves_no_decision(empty):
    add(empty, {"pmid": "1", "title": TITLE}, ARTICLE | {"pmid": "2", "title": "Another paper"})
    complete(empty.highlighting.highlight())
    empty.review.decide(1, [span_of(empty, 1, "intensive care")], Verdict.KEEP)
    empty.review.finish(1)
    vouched = empty.review.keyphrases(1)
    assert add(empty, ARTICLE | {"pmid": "1", "title": "A longer " + TITLE}).completed == 1
    page = empty.review.page(1)
    assert (page.record.title, page.record.abstract, page.record.year) == (TITLE, ABSTRACT, 2020)
    assert [(d.start, d.end) for d in empty.review.decisions(1)] == vouched
    assert not page.is_finished and not page.is_highlighted
    assert empty.review.find("overrode") == [1, 2]
    empty.undo()
    assert (empty.review.find("overrode"), empty.review.keyphrases(1)) == ([2], vouched)


def test_the_counts_add_up(empty):
    path = empty.path.with_name("mixed.jsonl")
    lines = ['{"pmid": "1", "title": "A", "abstract": "B"}'] * 2 + ['{"pmid": "2", "title": "C"}', "{broken"]
    path.write_text("\n".join([*lines, '{"pmid": "3", "title": "D", "abstract": "E"}']), encoding="utf-8")
    report = complete(empty.import_files([path]))
    assert str(report) == "5 records read: 2 new, 1 duplicate, 1 without abstract, 1 unreadable."
    assert (report.skipped[0].file, report.skipped[0].line) == ("mixed.jsonl", 4)


def test_an_import_can_be_undone_and_redone(sample):
    sample.import_file(many(sample, 3))
    sample.undo()
    assert (sample.review.count(), sample.review.find("Paper 2")) == (12, [])
    sample.redo()
    assert sample.review.find("Paper 2") == [14]


def test_an_import_after_an_undone_one_keeps_none_of_it(empty):
    empty.import_file(many(empty, 3))
    empty.undo()
    add(empty, ARTICLE)
    assert (empty.review.find(), empty.review.find("invented"), empty.redo()) == ([1], [], None)
    assert empty.highlighting.pending() == 1


def test_a_bad_file_among_good_ones_changes_nothing(sample):
    bad = sample.path.with_name("paper.pdf")
    bad.write_bytes(b"%PDF-1.7\n\0\1\2")
    step = sample.upcoming()
    with pytest.raises(UserError, match=r"paper\.pdf"):
        complete(sample.import_files([many(sample, 450), bad]))
    assert (sample.review.count(), sample.upcoming(), sample.review.find("Paper 7")) == (12, step, [])


def test_reviewing_goes_on_during_an_import_and_cancelling_leaves_no_record(sample):
    with Workspace.open(sample.path) as other:
        work = other.import_files([many(sample, 450)])
        next(work), next(work)
        sample.accept_term("alert fatigue")
        with pytest.raises(UserError, match="Another import"):
            add(sample, ARTICLE)
        work.close()
    assert (sample.review.count(), sample.ontology.count()) == (12, 1)
    assert complete(sample.import_files([many(sample, 450)])).new == 450


def test_highlighting_starts_at_the_open_record_and_resumes(empty):
    complete(empty.import_files([many(empty, 60)]))
    empty.remember("record", 40)
    work = empty.highlighting.highlight()
    next(work)
    work.close()
    assert empty.review.page(40).is_highlighted and not empty.review.page(1).is_highlighted
    assert complete(empty.highlighting.highlight()) == 44
    assert empty.highlighting.pending() == 0
