import pytest

from kpdesk.decisions import Verdict
from kpdesk.errors import UserError
from kpdesk.terms.queue import Query
from kpdesk.terms.values import Status, union
from kpdesk.workspace import Workspace
from kpdesk_ml.work import complete
from tests.projects import fill, rows, shown, span_of

SYSTEM = "clinical decision support system"
PHRASES = [
    SYSTEM,
    "clinical decision support systems (CDSSs)",
    "use",
    "alert fatigue",
    "developed",
    "developing",
]


@pytest.fixture
def project(empty):
    abstracts = [
        "We use clinical decision support systems (CDSSs). Each CDSS was developed to cut alert fatigue.",
        "A Clinical Decision Support System is in use. We are developing it.",
        "Nurses use the CDSS. They develop alert fatigue.",
    ]
    fill(empty, abstracts, PHRASES)
    return empty


def evidence(workspace, concept_id):
    return union(workspace.ontology.variants(workspace.ontology.get(concept_id))).tolist()


def test_case_plural_inflection_and_abbreviation_make_one_row(project):
    counts = {label: (term.records, term.mentions) for label, term in rows(project).items()}
    assert counts == {SYSTEM: (3, 4), "alert fatigue": (2, 2), "develop": (3, 3), "use": (3, 3)}


def test_specific_terms_come_before_generic_words(project):
    assert set(list(rows(project))[:2]) == {SYSTEM, "alert fatigue"}


def test_filters_and_orders(project):
    def labels(**query):
        return [term.label for term in project.terms.queue(Query(**query))]

    assert labels(search="cdss") == [SYSTEM]
    assert labels(multi_word=True, order="label", descending=False) == ["alert fatigue", SYSTEM]
    assert labels(order="mentions")[0] == SYSTEM
    assert labels(confidence=0.95) == labels(search="%") == []


def test_an_abbreviation_with_two_meanings_follows_each_records_definition(empty):
    abstracts = [
        "Clinical decision support (CDS) helps. The CDS fired.",
        "A common data set (CDS) helps. The CDS grew.",
        "Nobody says what CDS means.",
    ]
    fill(empty, abstracts, ["clinical decision support", "common data set", "CDS"])
    assert {label: term.records for label, term in rows(empty).items()} == dict.fromkeys(
        ["clinical decision support", "common data set", "CDS"], 1
    )
    concept = empty.accept_term("clinical decision support")
    assert [synonym.text for synonym in empty.ontology.get(concept).synonyms] == ["CDS"]
    assert evidence(empty, concept) == [1]
    assert {state for id in (2, 3) for _, state in shown(empty, id)} == {"suggested"}


def test_closed_and_open_spellings_meet(empty):
    fill(
        empty,
        ["A health care record.", "A healthcare record.", "Health-care records."],
        ["health care record"],
    )
    fill(empty, ["One more healthcare record."], ["healthcare record"])
    assert [term.records for term in rows(empty).values()] == [4]


def test_an_accepted_term_is_marked_where_the_model_missed_it_and_in_later_imports(project):
    concept = project.accept_term("CDSS")
    assert project.ontology.get(concept).label == SYSTEM
    fill(project, ["Two clinical decision-support systems failed."], [])
    assert ("CDSS", "known") in shown(project, 3)
    assert shown(project, 4) == [("clinical decision-support systems", "known")]
    assert evidence(project, concept) == [1, 2, 3, 4]


def test_a_phrase_that_nobody_suggested_gets_its_evidence(project):
    concept = project.accept_term("Nurse")
    assert project.highlighting.needs_counting()
    complete(project.highlighting.count_terms())
    assert evidence(project, concept) == [3]
    assert rows(project)[SYSTEM].records == 3


def test_a_phrase_that_occurs_nowhere_is_looked_for_only_once(project):
    project.accept_term("order set")
    complete(project.highlighting.count_terms())
    assert not project.highlighting.needs_counting()
    assert rows(project)["order set"].records == 0


def test_a_decision_on_a_term_is_no_training_label(project):
    project.terms.accept(list(rows(project).values()))
    assert project.review.labelled() == []
    assert project.review.find(progress="started") == []


def test_many_terms_are_one_undo_step(project):
    project.terms.accept(list(rows(project).values()))
    assert project.ontology.count() == 4
    project.undo()
    assert project.ontology.count() == 0


def test_never_suggest_hides_everywhere_and_is_reversible(project):
    project.review.decide(1, [span_of(project, 1, "alert fatigue")], Verdict.NEVER)
    assert all(text != "alert fatigue" for id in (1, 3) for text, _ in shown(project, id))
    (listed,) = project.terms.queue(Query(frozenset({Status.NEVER})))
    project.terms.bring_back([listed])
    assert ("alert fatigue", "suggested") in shown(project, 3)


def test_a_concept_cannot_be_set_aside(project):
    project.accept_term("alert fatigue")
    with pytest.raises(UserError, match="in the ontology already"):
        project.terms.set_aside([rows(project)["alert fatigue"]], Status.NEVER)


def test_a_split_variant_is_a_term_of_its_own_even_after_a_recount(project):
    term = rows(project)["develop"]
    project.terms.split(term, next(v for v in project.terms.variants(term.key) if v.text == "developing"))
    fill(project, ["Developing countries."], [])
    assert (rows(project)["develop"].records, rows(project)["developing"].records) == (2, 2)
    project.terms.accept([rows(project)["developing"]])
    assert ("developing", "known") in shown(project, 2)
    assert ("developed", "suggested") in shown(project, 1)


def test_an_abbreviation_can_be_split_from_its_long_form_where_it_is_undefined(project):
    term = rows(project)[SYSTEM]
    bare = next(v for v in project.terms.variants(term.key) if v.text == "CDSS" and not v.phrase.meaning)
    project.terms.split(term, bare)
    assert (rows(project)[SYSTEM].records, rows(project)["CDSS"].records) == (2, 1)
    assert evidence(project, project.accept_term(SYSTEM)) == [1, 2]


def test_joined_terms_are_one_row_until_they_are_split(project):
    before = rows(project)
    main = project.terms.join([before["use"], before["alert fatigue"]])
    assert len(rows(project)) == 3
    joined = project.terms.get(main.key)
    assert joined.mentions == 5
    project.terms.split(
        joined, next(v for v in project.terms.variants(main.key) if v.text == "alert fatigue")
    )
    assert rows(project) == before


def test_contexts_are_the_sentences_that_mention_a_term(project):
    contexts = project.terms.contexts(project.terms.variants(rows(project)["alert fatigue"].key))
    assert [(c.record_id, c.before + c.mention + c.after) for c in contexts] == [
        (1, "Each CDSS was developed to cut alert fatigue."),
        (3, "They develop alert fatigue."),
    ]


def test_a_damaged_index_is_counted_again(project):
    before = rows(project)
    project._database.connection.exec_driver_sql("UPDATE caches SET data = substr(data, 1, 900)")
    with Workspace.open(project.path) as reopened:
        complete(reopened.highlighting.count_terms())
        assert rows(reopened) == before


def test_a_stray_spelling_does_not_become_the_label(empty):
    abstracts = [
        "An ai system.",
        "AI Systems.",
        "An AI system.",
        "Our AI system.",
        "Arden Syntax.",
        "Arden Syntax. " * 2,
    ]
    fill(empty, abstracts, ["AI system", "AI systems", "Arden Syntax"])
    assert set(rows(empty)) == {"AI system", "Arden Syntax"}
