import pytest

from kpdesk.terms.abbreviations import definitions, split_off
from kpdesk.terms.naming import is_generic, label_for
from kpdesk.terms.phrases import parse


@pytest.mark.parametrize(
    "variants",
    [
        ("develop", "developed", "Developing", "develops"),
        ("model", "modelling", "modeling", "models"),
        ("decision support system", "Decision-Support Systems", "decision support systems (DSSs)"),
        ("diagnosis", "diagnoses"),
        ("decision criterion", "decision criteria"),
        ("health professional", "health professionals"),
        ("eHealth", "e-health", "E-Health"),
        ("FHIR", "fhir"),
        ("EHR", "EHRs", "ehrs"),
        ("electronic health record data", "electronic health record (EHR) data"),
        ("physician order", "physician's orders", "physicians' orders"),
    ],
)
def test_variants_share_a_key(variants):
    assert len({parse(variant).key for variant in variants}) == 1


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("AIDS", "aids"),
        ("IT", "it"),
        ("CDS", "CDSS"),
        ("adherence", "non-adherence"),
        ("training data", "trained data"),
        ("rated", "rat"),
        ("develop", "development"),
        ("type 1 error", "type 2 error"),
    ],
)
def test_different_terms_keep_apart(one, other):
    assert parse(one).key != parse(other).key


@pytest.mark.parametrize(
    ("phrase", "label"),
    [
        ("Clinical Decision Support Systems", "clinical decision support system"),
        ("Monte Carlo Simulations", "Monte Carlo simulation"),
        ("FHIR Resources", "FHIR resource"),
        ("machine learning", "machine learning"),
        ("medical informatics", "medical informatics"),
        ("clinical data", "clinical data"),
        ("vitamin D", "vitamin D"),
        ("EHRs", "EHR"),
    ],
)
def test_labels_are_singular_and_lower_case_except_for_names(phrase, label):
    assert label_for(phrase) == label


def test_only_everyday_single_words_are_generic():
    assert all(map(is_generic, ["use", "Developed", "implementing", "systems"]))
    assert not any(map(is_generic, ["interoperability", "alerts", "use case", "FHIR"]))


DEFINED = (
    "We built a clinical decision support system (CDSS) for intensive care units (ICUs). "
    "It reads Health Level 7 (HL7) messages (n = 40) through computerized provider order entry (CPOE). "
    "Alerts fell (p < 0.05) at two sites (Boston)."
)


def test_finds_the_abbreviations_that_a_text_defines():
    assert {found.short: found.long for found in definitions(DEFINED)} == {
        "CDSS": "clinical decision support system",
        "ICU": "intensive care units",
        "HL7": "Health Level 7",
        "CPOE": "computerized provider order entry",
    }


def test_abbreviations_agree_with_scispacy():
    abbreviation = pytest.importorskip("scispacy.abbreviation")
    import spacy

    pipeline = spacy.blank("en")
    document = abbreviation.AbbreviationDetector(pipeline)(pipeline(DEFINED))
    theirs = {(short.text.removesuffix("s"), short._.long_form.text) for short in document._.abbreviations}
    assert {(found.short, found.long) for found in definitions(DEFINED)} == theirs


def test_a_bracketed_abbreviation_is_split_off():
    assert split_off("medical logic modules (MLMs)") == ("medical logic modules", "MLM")
    assert split_off("alerts (interruptive)") == ("alerts (interruptive)", "")
