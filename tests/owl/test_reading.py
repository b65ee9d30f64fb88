import codecs
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pyhornedowl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kpdesk_owl.errors import OntologyError
from kpdesk_owl.reading import limits, read_ontology
from kpdesk_owl.values import Ontology, OwlClass, Scope, Synonym
from tests.owl import syntaxes
from tests.owl.syntaxes import OBO, TURTLE_PREFIXES, XMLNS

SHARED = Path(__file__).parents[3] / "shared" / "data" / "ontologies"
needs_shared = pytest.mark.skipif(not SHARED.is_dir(), reason="../shared/data is absent")

TEXTS = {
    "rdf/xml": syntaxes.RDF_XML,
    "owl/xml": pyhornedowl.open_ontology_from_string(syntaxes.FUNCTIONAL, "ofn").save_to_string("owx"),
    "functional": syntaxes.FUNCTIONAL,
    "turtle": syntaxes.TURTLE,
    "obo": syntaxes.OBO_FORMAT,
}
SYNONYMS = (Synonym("warning", Scope.BROAD), Synonym("DA", abbreviation=True, sources=("PMID:1",)))
TOY = Ontology(
    OBO + "toy.owl",
    "Toy",
    (
        OwlClass(OBO + "TOY_1", "alert", definition='A "naïve" message (short).'),
        OwlClass(OBO + "TOY_2", "drug alert", synonyms=SYNONYMS, parents=(OBO + "TOY_1",)),
        OwlClass(OBO + "TOY_3", "pop-up", retired=True, replaced_by=OBO + "TOY_1"),
    ),
    (syntaxes.IMPORT,),
)


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    path = tmp_path_factory.mktemp("reading") / "base.owl"

    def read(content):
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_ontology(path)

    return read


def rdf_xml(dtd, label):
    body = f'<owl:Class rdf:about="urn:a"><rdfs:label>{label}</rdfs:label></owl:Class>'
    return f"<!DOCTYPE rdf:RDF {dtd}><rdf:RDF {XMLNS}>{body}</rdf:RDF>"


def nested(syntax, depth):
    if syntax == "functional":
        return f"Ontology(SubClassOf(<urn:a> {'ObjectComplementOf(' * depth}<urn:b>{')' * depth}))"
    if syntax == "owl/xml":
        inner = f'{"<ObjectComplementOf>" * depth}<Class IRI="urn:b"/>{"</ObjectComplementOf>" * depth}'
        axiom = f'<SubClassOf><Class IRI="urn:a"/>{inner}</SubClassOf>'
        return f'<Ontology xmlns="http://www.w3.org/2002/07/owl#">{axiom}</Ontology>'
    if syntax == "turtle":
        inner = "<<(<urn:s> <urn:p> " * depth + "1" + " )>>" * depth
        return f"{TURTLE_PREFIXES}<urn:a> a owl:Class; <urn:p> {inner} ."
    inner = "<owl:complementOf><owl:Class>" * depth + "</owl:Class></owl:complementOf>" * depth
    return f'<rdf:RDF {XMLNS}><owl:Class rdf:about="urn:a">{inner}</owl:Class></rdf:RDF>'


@pytest.mark.parametrize("syntax", TEXTS)
def test_every_syntax_gives_the_same_ontology_however_it_was_saved(read, syntax):
    text = TEXTS[syntax]
    assert read(text) == TOY
    assert read(codecs.BOM_UTF8 + ("\n" + text).replace("\n", "\r\n").encode()) == TOY


def test_xml_is_read_in_the_encoding_that_it_declares(read):
    assert read(syntaxes.RDF_XML.replace('"1.0"', '"1.0" encoding="ISO-8859-1"').encode("latin-1")) == TOY


def test_owl_xml_may_have_short_iris_and_empty_values(read):
    [found] = read("""<Ontology xmlns="http://www.w3.org/2002/07/owl#" xml:base="https://example.org/o">
        <Prefix name="" IRI="https://example.org/o#"/>
        <SubClassOf><Class IRI="/A"/><Class abbreviatedIRI=":B"/></SubClassOf>
        <AnnotationAssertion><AnnotationProperty abbreviatedIRI="rdfs:label"/><IRI>/A</IRI>
            <Literal>R&amp;D</Literal></AnnotationAssertion>
        <AnnotationAssertion><AnnotationProperty abbreviatedIRI="rdfs:comment"/><IRI>/A</IRI>
            <Literal/></AnnotationAssertion>
        <AnnotationAssertion><AnnotationProperty abbreviatedIRI="rdfs:comment"/><IRI/><IRI/>
        </AnnotationAssertion></Ontology>""").classes
    assert found == OwlClass("https://example.org/o/A", "R&D", parents=("https://example.org/o#B",))


def test_functional_syntax_need_not_declare_the_standard_prefixes(read):
    text = 'Ontology(SubClassOf(<urn:a> owl:Thing) AnnotationAssertion(rdfs:label <urn:a> "alert"))'
    assert read(text).classes == (OwlClass("urn:a", "alert"),)


def test_a_panic_in_a_native_parser_becomes_a_message(read):
    with pytest.raises(OntologyError, match="damaged"):
        read(f"Ontology(SubClassOf(<urn:a> ObjectMinCardinality({10**20} <urn:b>)))")


@pytest.mark.parametrize(
    ("statements", "label", "synonyms"),
    [
        ('rdfs:label "Alarm"@de, "alert"@en-GB', "alert", []),
        ('rdfs:label "Alarm"@de; skos:prefLabel "alert"@en', "alert", []),
        ('rdfs:label "Alarm"@de; skos:altLabel "Warnung"@de, "alerte"@fr', "Alarm", ["Warnung"]),
        ('rdfs:label "drug_alert"; skos:prefLabel "drug alert"', "drug_alert", ["drug alert"]),
        ('rdfs:label "alert"; obo:IAO_0000118 "alarm"; skos:altLabel "flag"', "alert", ["alarm", "flag"]),
        ('rdfs:label "obsolete device"', "obsolete device", []),
        ('rdfs:label " "', "EHR Drug Alert rule", []),
    ],
)
def test_the_label_is_english_where_it_can_be(read, statements, label, synonyms):
    [found] = read(f"{TURTLE_PREFIXES}<urn:x#EHRDrugAlert_rule> a owl:Class; {statements} .").classes
    assert (found.label, [synonym.text for synonym in found.synonyms]) == (label, synonyms)


@pytest.mark.parametrize("syntax", TEXTS)
def test_a_file_that_is_cut_short_is_refused(read, syntax):
    text = TEXTS[syntax]
    with pytest.raises(OntologyError, match=r"base\.owl is damaged or cut short"):
        read(text[: text.index("drug alert") + 4])


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "not an ontology"),
        ("PMID- 1\nTI  - A title.\n", "not an ontology"),
        (b"\x1f\x8b\x08\x00\xff", "not an ontology"),
        ('<?xml version="1.0"?><PubmedArticleSet></PubmedArticleSet>', "not an ontology"),
        ("<!DOCTYPE html>\n<html lang='en'>", "web page"),
        ("Prefix: : <urn:x>\nOntology: <urn:x>\nClass: A\n", "Manchester"),
        ("<urn:a> <urn:b> <urn:c> .", "neither an ontology nor any class"),
        (syntaxes.TURTLE.encode("utf-16"), "UTF-8"),
        (syntaxes.OBO_FORMAT.encode("cp1252"), "UTF-8"),
    ],
    ids=lambda value: repr(value[:20]),
)
def test_other_files_get_a_message_that_names_the_cause(read, content, message):
    with pytest.raises(OntologyError, match=message):
        read(content)


def test_a_missing_oversized_or_irregular_file_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "MAX_BYTES", 1_000_000)
    (tmp_path / "large").write_bytes(b" " * 1_000_001)
    for name, message in [("absent", "could not be read"), ("large", "larger than 1 MB"), ("", "not a file")]:
        with pytest.raises(OntologyError, match=message):
            read_ontology(tmp_path / name)


def test_entities_cannot_blow_a_file_up(read):
    laughs = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(12))
    for dtd, label in [
        (f'[<!ENTITY e0 "ha">{laughs}]', "unused"),
        (f'[<!ENTITY e "{"x" * 3000}">]', "&e;" * 9000),
    ]:
        with pytest.raises(OntologyError, match="XML entit"):
            read(rdf_xml(dtd, label))
    assert read(rdf_xml(f'[<!-- <!ENTITY e0 "ha">{laughs} -->]', "alert")).classes[0].label == "alert"


def test_no_other_file_is_opened(read, tmp_path):
    other = tmp_path / "other.dtd"
    other.write_text('<!ENTITY leak "leaked">')
    with pytest.raises(OntologyError, match="another file"):
        read(rdf_xml(f'[<!ENTITY e SYSTEM "{other.as_uri()}">]', "&e;"))
    assert read(rdf_xml(f'SYSTEM "{other.as_uri()}"', "alert&leak;")).classes[0].label == "alert"


def test_an_import_is_named_and_not_read(read, tmp_path):
    other = tmp_path / "other.ttl"
    other.write_text(f"{TURTLE_PREFIXES}<urn:other> a owl:Class .")
    for text in TEXTS.values():
        ontology = read(text.replace(syntaxes.IMPORT, other.as_uri()))
        assert (ontology.classes, ontology.unfollowed_imports) == (TOY.classes, (other.as_uri(),))


@pytest.mark.parametrize("syntax", ["rdf/xml", "owl/xml", "functional", "turtle"])
def test_nesting_is_read_up_to_the_limit_on_a_small_stack_and_refused_beyond(read, syntax):
    limit = limits.MAX_XML_DEPTH if "xml" in syntax else limits.MAX_DEPTH
    depth = limit // 2 - 1 if syntax in ("rdf/xml", "turtle") else limit - 3  # Those nest twice a step.
    usual = threading.stack_size(512 * 1024)  # What macOS gives a worker thread.
    try:
        with ThreadPoolExecutor() as pool:
            assert pool.submit(read, nested(syntax, depth)).result().classes[0].iri == "urn:a"
    finally:
        threading.stack_size(usual)
    with pytest.raises(OntologyError, match="levels deep"):
        read(nested(syntax, 100_000))


@settings(derandomize=True, max_examples=300, deadline=None, database=None)
@given(st.sampled_from(sorted(TEXTS)), st.integers(0, 999), st.integers(0, 40), st.binary(max_size=4))
def test_a_damaged_file_gives_an_ontology_or_a_message(read, syntax, permille, length, junk):
    data = TEXTS[syntax].encode()
    start = len(data) * permille // 1000
    try:
        ontology = read(data[:start] + junk + data[start + length :])
    except OntologyError as error:
        assert str(error).startswith("base.owl ")
    else:
        assert len(ontology.classes) <= len(TOY.classes) + 2


@needs_shared
@pytest.mark.parametrize(
    ("name", "count"),
    [
        ("EDAM_dev.owl", 3539),
        ("bfo-temporalized-relations.owlxml.owl", 36),
        ("dideo.owl", 416),
        ("hp.obo", 19484),
        ("iao.owl", 263),
        ("ogms-edit.owl", 129),
        ("ogms.owl", 186),
        ("pizza.owl", 99),
    ],
)
def test_published_ontologies_load(name, count):
    assert len(read_ontology(SHARED / name).classes) == count


@needs_shared
@pytest.mark.parametrize(
    ("first", "second"),
    [("ogms.owl", "ogms.obo"), ("bfo-core.owl", "bfo-core.ofn"), ("bfo-core.owl", "bfo-core.ttl")],
)
def test_a_published_ontology_is_the_same_in_each_of_its_syntaxes(first, second):
    assert read_ontology(SHARED / first).classes == read_ontology(SHARED / second).classes
