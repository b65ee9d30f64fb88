from dataclasses import replace

import pytest

from kpdesk.concepts import NewConcept, Synonym, checked_orcid
from kpdesk.errors import UserError
from kpdesk.terms.values import Status
from kpdesk.workspace.ontology import NeedsConfirmation
from tests.ontology.files import EX, LABEL, PARENT, SYNONYM, classes_in, clinic


def standing(workspace, phrase):
    found = workspace.terms.standing(workspace.terms.key_for(phrase))
    return found.status, found.concept


def test_a_merge_hands_over_names_and_children_and_restore_takes_the_names_back(empty):
    ontology = empty.ontology
    top, alert = ontology.add("signal"), ontology.add("alert")
    warning = ontology.add("warning", [top])
    child = ontology.add("dose warning", [warning])
    ontology.set_synonyms(warning, [Synonym("caution")])
    ontology.describe(warning, definition="A prompt.")
    ontology.merge([warning], alert)
    assert ontology.get(alert).definition == "A prompt."
    assert [s.text for s in ontology.get(alert).synonyms] == ["warning", "caution"]
    assert (ontology.get(child).parents, ontology.get(alert).parents) == ((alert,), (top,))
    assert standing(empty, "warnings") == (Status.SYNONYM, alert)
    ontology.restore(warning)
    assert [ontology.get(id).definition for id in (alert, warning)] == ["", "A prompt."]
    assert (ontology.get(alert).synonyms, ontology.get(warning).parents) == ((), (top,))
    assert standing(empty, "warnings") == (Status.ACCEPTED, warning)


@pytest.mark.parametrize("label", ["Alert", "aids", "MESSAGE", "obsolete thing", " ?! ", "x" * 301])
def test_a_label_that_a_release_would_fail_on_is_refused(empty, tmp_path, label):
    ontology = empty.ontology
    ontology.attach(clinic(tmp_path))
    ontology.add("alert")
    ontology.add("AIDS")
    other = ontology.add("order")
    for attempt in (lambda: ontology.add(label), lambda: ontology.rename(other, label)):
        with pytest.raises(UserError):
            attempt()
    assert [concept.label for concept in ontology.own()] == ["alert", "AIDS", "order"]


def test_adding_parents_makes_new_ones_once_skips_circles_and_is_one_undo(empty):
    ontology = empty.ontology
    one, other = ontology.add("dose alert"), ontology.add("drug alert")
    before, new = ontology.own(), NewConcept("alert")
    assert ontology.add_parents([(one, new), (other, new), (one, other), (other, one)]) == 1
    assert [(c.label, c.parents) for c in ontology.own()] == [
        ("dose alert", (other,)),
        ("drug alert", (3,)),
        ("alert", ()),
    ]
    empty.undo()
    assert ontology.own() == before


def test_an_undone_concept_that_was_exported_can_be_restored_with_its_id(empty, tmp_path):
    alert = empty.ontology.add("alert")
    empty.export_owl(tmp_path / "out.owl")
    empty.undo()
    assert [(c.id, c.retired) for c in empty.ontology.withdrawn()] == [(alert, True)]
    assert empty.export_owl(tmp_path / "out.owl").retired == [(alert, "alert")]
    empty.ontology.restore(alert)
    assert empty.ontology.withdrawn() == []
    assert empty.export_owl(tmp_path / "out.owl").changed == [(alert, "alert")]


def test_exported_iris_change_only_when_confirmed_and_never_by_undo(empty, tmp_path):
    ontology = empty.ontology
    ontology.add("alert")
    ontology.configure(replace(ontology.settings, base_iri="https://example.org/mine/"))
    empty.export_owl(tmp_path / "out.owl")
    with pytest.raises(NeedsConfirmation):
        ontology.configure(replace(ontology.settings, prefix="NEW"))
    while empty.undo():
        pass
    assert ontology.settings.iri(1) == "https://example.org/mine/CDSS_0000001"
    ontology.configure(replace(ontology.settings, prefix="NEW"), change_iris=True)
    assert ontology.settings.iri(1) == "https://example.org/mine/NEW_0000001"


def test_ids_stay_within_their_range(empty):
    ontology = empty.ontology
    ontology.configure(replace(ontology.settings, first_id=500, last_id=501))
    assert [ontology.add("alert"), ontology.add("order")] == [500, 501]
    with pytest.raises(UserError, match="used up"):
        ontology.add("note")


def test_own_concepts_are_recognised_inside_the_attached_ontology(empty, tmp_path):
    ontology, out = empty.ontology, tmp_path / "out.owl"
    alert = ontology.add("alert")
    empty.export_owl(out)
    iri = ontology.settings.iri(alert)
    edited_elsewhere = f"""
    <{iri}> a owl:Class ; rdfs:label "alert" ; <{SYNONYM}> "red flag" .
    :Siren a owl:Class ; rdfs:label "siren" ; rdfs:subClassOf <{iri}> .
    """
    ontology.attach(clinic(tmp_path, edited_elsewhere))
    assert iri not in ontology.base.classes
    assert ontology.get(EX + "Siren").parents == (alert,)
    assert standing(empty, "alerts") == (Status.ACCEPTED, alert)
    assert standing(empty, "red flags") == (Status.IN_BASE, alert)
    assert empty.accept_term("red flag") == alert
    with pytest.raises(UserError, match="circle"):
        ontology.set_parents({alert: [EX + "Siren"]})
    report = empty.export_owl(out)
    assert (report.added, report.changed) == ([], [])
    assert [facts[LABEL] for facts in classes_in(out).values()] == [{"alert"}]
    ontology.retire([alert])
    assert standing(empty, "red flags") == (Status.NEW, None)


def test_attached_classes_are_used_by_their_own_iri_even_after_detaching(empty, tmp_path):
    ontology, file = empty.ontology, clinic(tmp_path)
    original = file.read_bytes()
    assert ontology.attach(file) == 3
    assert ontology.base.unfollowed_imports == ("https://example.org/upper.owl",)
    alert = ontology.add("alert", [EX + "Message"])
    ontology.set_synonyms(EX + "Thing", [Synonym("gadget")])
    for forbidden in (lambda: ontology.rename(EX + "Thing", "it"), lambda: ontology.retire([EX + "Thing"])):
        with pytest.raises(UserError, match="attached"):
            forbidden()
    ontology.detach()
    empty.export_owl(tmp_path / "out.owl")
    classes = classes_in(tmp_path / "out.owl")
    assert classes[ontology.settings.iri(alert)][PARENT] == {EX + "Message"}
    assert classes[EX + "Thing"][SYNONYM] == {"gadget"}
    assert file.read_bytes() == original


def test_an_orcid_is_tidied_and_checked():
    assert checked_orcid(" https://orcid.org/0000-0002-1825-0097/ ") == "0000-0002-1825-0097"
    assert checked_orcid("000000021694233x") == "0000-0002-1694-233X"
    assert checked_orcid(" ") == ""
    for wrong in ("0000-0002-1825-0098", "0000-0002-1825", "me"):
        with pytest.raises(UserError):
            checked_orcid(wrong)
