import csv
import errno
import os
import subprocess
import sys
from dataclasses import replace
from pathlib import Path
from xml.etree import ElementTree

import pyhornedowl
import pyoxigraph
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kpdesk_owl.errors import OntologyError
from kpdesk_owl.iris import check_iri
from kpdesk_owl.reading import read_ontology
from kpdesk_owl.text import one_line, paragraphs
from kpdesk_owl.values import OwlClass, Synonym
from kpdesk_owl.writing import rdf, write
from tests.owl.examples import ALERT, AWKWARD, BASE, FOREIGN, HEADER, MERGED, RELEASE, iri, release_of

SUFFIXES = [".owl", ".ttl", ".tsv"]
PREFIXES = {
    "": BASE,
    "dcterms": "http://purl.org/dc/terms/",
    "obo": "http://purl.obolibrary.org/obo/",
    "oio": "http://www.geneontology.org/formats/oboInOwl#",
    "owl": "http://www.w3.org/2002/07/owl#",
    "rdfs": "http://www.w3.org/2000/01/rdf-schema#",
    "xsd": "http://www.w3.org/2001/XMLSchema#",
}


def asker(release, path):
    write(release, path)
    store = pyoxigraph.Store()
    store.load(
        path=path, format=getattr(pyoxigraph.RdfFormat, "TURTLE" if path.suffix == ".ttl" else "RDF_XML")
    )
    return lambda pattern: bool(store.query(f"ASK {{ {pattern} }}", prefixes=PREFIXES))


@pytest.fixture(params=[".owl", ".ttl"])
def target(request, tmp_path):
    return tmp_path / f"out{request.param}"


@pytest.fixture
def holds(target):
    return asker(RELEASE, target)


def template_rows(release, path):
    write(release, path)
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file, delimiter="\t"))


def test_the_header_keeps_its_iri_and_is_dated(holds):
    assert holds(f"""<{BASE}> a owl:Ontology; dcterms:title "Alerts"; owl:versionInfo "2030-05-17";
        dcterms:description "An invented ontology."; dcterms:license <https://example.org/licence>;
        owl:versionIRI <{BASE}releases/2030-05-17>""")


def test_a_class_follows_the_obo_conventions(holds):
    assert holds(f""":CDSS_0000001 a owl:Class; rdfs:label "alert"; rdfs:subClassOf <{FOREIGN}>;
        obo:IAO_0000115 "A message that interrupts.\\nIt asks for a decision.";
        obo:IAO_0000112 "An alert fired."; oio:hasExactSynonym "AL", "warning";
        oio:hasBroadSynonym "message"; oio:hasNarrowSynonym "pop-up"; oio:hasRelatedSynonym "reminder";
        dcterms:contributor <https://orcid.org/0000-0000-0000-0001>;
        dcterms:created "2030-05-17T00:00:00Z"^^xsd:dateTime""")


def test_sources_annotate_the_label_or_synonym_and_never_the_class(holds):
    assert holds("""[] a owl:Axiom; owl:annotatedSource :CDSS_0000001; owl:annotatedProperty rdfs:label;
        owl:annotatedTarget "alert"; oio:hasDbXref "PMID:1", "PMID:2" """)
    assert holds("""[] owl:annotatedTarget "AL"; oio:hasDbXref "PMID:3"; oio:hasSynonymType obo:OMO_0003000 .
        obo:OMO_0003000 rdfs:subPropertyOf oio:SynonymTypeProperty""")
    assert not holds("[] a owl:Class; oio:hasDbXref []")


def test_a_retired_class_has_no_parents_and_names_its_replacement(target):
    holds = asker(release_of(ALERT, replace(MERGED, parents=(iri(1),))), target)
    assert holds(""":CDSS_0000003 rdfs:label "obsolete warning"; owl:deprecated true;
        obo:IAO_0100001 :CDSS_0000001; obo:IAO_0000231 obo:IAO_0000227""")
    assert not holds(":CDSS_0000003 rdfs:subClassOf []")


def test_a_borrowed_class_gets_only_its_new_synonyms(holds):
    assert holds(f'<{FOREIGN}> a owl:Class; oio:hasExactSynonym "workflow"')
    assert not holds(f"<{FOREIGN}> rdfs:label []")
    assert not holds("[] owl:imports []")


def test_a_bare_orcid_becomes_its_iri(target):
    holds = asker(release_of(replace(ALERT, contributor="0000-0000-0000-001x")), target)
    assert holds("[] dcterms:contributor <https://orcid.org/0000-0000-0000-001X>")


@pytest.mark.parametrize("base", ["https://example.org/a.owl#", "https://example.org/R&D/é/", "urn:uuid:1#"])
def test_iris_are_written_as_they_are(target, base):
    check_iri(base)
    release = replace(release_of(OwlClass(base + "X_1", "x")), header=replace(HEADER, iri=base))
    assert asker(release, target)(f"<{base}> a owl:Ontology . <{base}X_1> a owl:Class")


def test_an_owl_parser_finds_the_classes_and_axioms(tmp_path):
    write(RELEASE, tmp_path / "out.owl")
    ontology = pyhornedowl.open_ontology_from_file(str(tmp_path / "out.owl"), "rdf")
    assert ontology.get_classes() == {iri(1), iri(2), iri(3), FOREIGN}
    assert ontology.get_superclasses(iri(2)) == {iri(1)}
    assert ontology.get_annotations(iri(2), PREFIXES["rdfs"] + "label") == [AWKWARD]


def test_an_export_reads_back_as_it_was(target):
    write(RELEASE, target)
    ontology = read_ontology(target)
    assert (ontology.iri, ontology.title) == (BASE, "Alerts")
    assert ontology.classes[1:] == RELEASE.classes


@settings(derandomize=True, max_examples=60, deadline=None, database=None)
@given(st.text(st.characters() | st.sampled_from("\0\x0b\r\n\"'<&\\\ud800\uffff\u2028")))
def test_any_text_gives_a_well_formed_file(tmp_path_factory, text):
    folder = tmp_path_factory.mktemp("text")
    release = release_of(OwlClass(iri(1), "x" + text, (text,), text, synonyms=(Synonym(text),)))
    for suffix in SUFFIXES:
        write(release, folder / f"out{suffix}")
    ElementTree.parse(folder / "out.owl")
    for name in ["out.owl", "out.ttl"]:
        [found] = read_ontology(folder / name).classes
        assert (found.label, found.definition) == (one_line("x" + text), paragraphs(text))


def test_the_bytes_depend_on_neither_the_process_nor_the_order(tmp_path):
    script = """if True:
        import sys, pathlib
        from dataclasses import replace
        from kpdesk_owl.writing import write
        from tests.owl.examples import RELEASE
        flip = slice(None, None, int(sys.argv[2]))
        classes = [
            replace(c, sources=c.sources[flip], synonyms=c.synonyms[flip]) for c in RELEASE.classes
        ]
        for suffix in [".owl", ".ttl", ".tsv"]:
            write(replace(RELEASE, classes=tuple(classes[flip])), pathlib.Path(sys.argv[1] + suffix))
    """
    for seed, step in [("1", "1"), ("2", "-1")]:
        command = [sys.executable, "-c", script, tmp_path / seed, step]
        subprocess.run(
            command, env={**os.environ, "PYTHONHASHSEED": seed}, cwd=Path(__file__).parents[2], check=True
        )
    for suffix in SUFFIXES:
        assert (tmp_path / f"1{suffix}").read_bytes() == (tmp_path / f"2{suffix}").read_bytes()


def test_a_template_gives_each_synonym_its_own_row(tmp_path):
    templates, *rows = template_rows(RELEASE, tmp_path / "out.TSV")
    assert (templates["ID"], templates["Label"], templates["Parents"]) == ("ID", "LABEL", "SC % SPLIT=|")
    exact = {row["Exact synonym"]: row["Exact synonym sources"] for row in rows if row["Exact synonym"]}
    assert exact == {"AL": "PMID:3", "warning": "PMID:4", "workflow": "PMID:6"}
    assert [row["Label"] for row in rows if row["Label"]] == ["alert", AWKWARD, "obsolete warning"]


def test_a_template_is_safe_in_a_spreadsheet(tmp_path):
    sources = tuple(f"PMID:{number}" for number in range(10_000_000, 10_006_000))
    risky = OwlClass(iri(1), "=1+1", sources, "\t+1", "@x", synonyms=(Synonym(" -1"),))
    _, *rows = template_rows(release_of(risky), tmp_path / "out.tsv")
    cells = [cell for row in rows for cell in row.values()]
    assert {"'=1+1", "'+1", "'@x", "'-1"} <= set(cells)
    assert max(map(len, cells)) <= 32_767
    assert "|".join(row["Label sources"] for row in rows if row["Label"]) == "|".join(sources)


@pytest.fixture(params=SUFFIXES)
def previous(request, tmp_path):
    path = tmp_path / f"out{request.param}"
    path.write_text("previous")
    return path


def assert_fails_and_changes_nothing(release, previous, message):
    with pytest.raises(OntologyError, match=message):
        write(release, previous)
    assert list(previous.parent.iterdir()) == [previous]
    assert previous.read_text() == "previous"


def test_running_out_of_room_while_writing_leaves_the_previous_file(previous):
    resource = pytest.importorskip("resource")
    large = release_of(*(OwlClass(iri(number), "x" * 100) for number in range(500)))
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (20_000, limits[1]))
    try:
        assert_fails_and_changes_nothing(large, previous, "could not be written")
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)


def test_a_disk_that_reports_being_full_only_at_sync_leaves_the_previous_file(previous, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    assert_fails_and_changes_nothing(RELEASE, previous, "No space left")


def test_a_draft_that_does_not_read_back_whole_leaves_the_previous_file(previous, monkeypatch):
    monkeypatch.setattr(os, "fsync", lambda file: os.ftruncate(file, os.fstat(file).st_size // 2))
    assert_fails_and_changes_nothing(RELEASE, previous, "did not read back whole")


def test_an_invalid_iri_is_refused_by_the_label_of_its_class(previous):
    release = release_of(replace(ALERT, parents=('https://example.org/a"b',)))
    assert_fails_and_changes_nothing(release, previous, "“alert” uses")


def test_a_missing_folder_or_a_folder_as_target_is_explained(tmp_path):
    for target in [tmp_path / "absent" / "out.owl", tmp_path]:
        with pytest.raises(OntologyError, match=target.name):
            write(RELEASE, target)


@pytest.mark.skipif(sys.platform == "win32", reason="needs symbolic links and modes")
def test_replacing_keeps_a_link_and_the_files_mode(tmp_path):
    real, link = tmp_path / "real.owl", tmp_path / "link.owl"
    real.touch(0o600)
    link.symlink_to(real)
    write(RELEASE, link)
    assert link.is_symlink()
    assert real.stat().st_mode & 0o777 == 0o600
    assert rdf.count_rdf_xml(real) > 0


@pytest.mark.parametrize(
    "base",
    [
        "",
        "example.org/",
        "https://",
        "https://example.org/a b/",
        "https://example.org/a\u00a0b/",
        'https://example.org/"/',
        "https://example.org/a#b#",
        "https://example.org/cdss",
        "http://www.w3.org/2002/07/owl#",
    ],
)
def test_an_unusable_base_iri_is_refused(base):
    with pytest.raises(OntologyError):
        check_iri(base)
