"""Real exports and corpora, against independent readers or counts."""

import csv
import gzip
import json
import re
import runpy
from xml.etree import ElementTree

import pytest
import rispy
from Bio import Medline

from kpdesk.formats import read_records
from kpdesk.formats.errors import FormatError
from kpdesk.formats.labels import read_labels
from kpdesk.records import Record
from tests.formats.samples import DATA, needs_data

pytestmark = needs_data

FILES = sorted(p for folder in ("exports", "format_tests") for p in (DATA / folder).rglob("*") if p.is_file())
REFUSED = {
    "pubmed_csv_no_abstracts.csv": "PubMed's CSV",
    "generic_labels_no_abs.csv": "no column headed",
    "pone.0000217.nxml": "full-text article",
    "LICENSE": "not an export of abstracts",
    "LICENSE.rst": "not an export of abstracts",
}


def squeeze(text):
    return " ".join((text or "").split())


def by_biopython(path):
    with path.open(encoding="utf-8-sig") as file:
        for r in Medline.parse(file):
            title = r.get("TI", "[Not Available].")
            if title == "[Not Available].":
                title = r.get("TT") or " ".join(r["BTI"])
            yield {
                "pmid": r["PMID"],
                "title": squeeze(title),
                "abstract": squeeze(r.get("AB")),
                "year": int(r["DP"][:4]),
                "mesh": tuple(dict.fromkeys(squeeze(h.split("/")[0].lstrip("*")) for h in r.get("MH", []))),
            }


def by_element_tree(path):
    def text(element):
        label = element.get("Label", "UNLABELLED")
        return squeeze(("" if label == "UNLABELLED" else f"{label}: ") + "".join(element.itertext()))

    with (gzip.open if path.suffix == ".gz" else open)(path, "rb") as file:
        root = ElementTree.parse(file).getroot()
    for entry in root:
        titles = entry.findall(".//ArticleTitle") + entry.findall(".//BookTitle")
        sections = entry.findall(".//Abstract/AbstractText") or entry.findall(".//OtherAbstract/AbstractText")
        yield entry.tag != "DeleteCitation" and {
            "pmid": entry.findtext(".//PMID"),
            "title": text(titles[0]),
            "abstract": squeeze(" ".join(map(text, sections))),
            "year": int(text(entry.find(".//PubDate")[0])[:4]),
            "mesh": tuple(dict.fromkeys(map(text, entry.iter("DescriptorName")))),
        }


def by_rispy(path):
    parser = rispy.WokParser if path.name == "example_wos.ris" else rispy.RisParser
    for r in rispy.load(path, encoding="utf-8-sig", implementation=parser):
        title = squeeze(r.get("title") or r.get("primary_title") or r.get("document_title"))
        abstract = squeeze(r.get("abstract") or r.get("notes_abstract"))
        yield (title or abstract) and {"title": title, "abstract": abstract}


def by_csv(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        delimiter = max(",;\t", key=file.readline().count)
        file.seek(0)
        for row in csv.DictReader(file, delimiter=delimiter):
            cells = {heading.strip().lower(): squeeze(cell) for heading, cell in row.items()}
            fields = {"title": cells.get("title", ""), "abstract": cells["abstract"], "pmid": None}
            yield any(fields.values()) and fields


def by_counting(path):
    return ({"pmid": pmid} for pmid in re.findall(r"(?m)^PMID: (\d+)", path.read_text("utf-8")))


def independent_reader(path):
    if path.name == "pubmed_abstract_text.txt":
        return by_counting
    if ".xml" in path.suffixes:
        return by_element_tree
    if path.suffix in (".csv", ".tsv", ".tab"):
        return by_csv
    return by_biopython if b"PMID- " in path.read_bytes()[:100] else by_rispy


@pytest.mark.parametrize("path", [p for p in FILES if p.name not in REFUSED], ids=lambda path: path.name)
def test_entries_agree_with_an_independent_reader(path):
    theirs = list(independent_reader(path)(path))
    assert theirs
    for entry, fields in zip(read_records(path), theirs, strict=True):
        assert isinstance(entry, Record) == bool(fields)
        assert {name: getattr(entry, name) for name in fields or ()} == (fields or {})


@pytest.mark.parametrize("path", [p for p in FILES if p.name in REFUSED], ids=lambda path: path.name)
def test_other_files_are_refused_with_the_cause(path):
    with pytest.raises(FormatError, match=REFUSED[path.name]):
        next(read_records(path))


def test_ontologies_are_named_as_such():
    for path in (DATA / "ontologies").iterdir():
        with pytest.raises(FormatError, match="is an ontology"):
            next(read_records(path))


def test_expert_labels_and_text_agree_with_the_reference_scorer(read):
    scorer = runpy.run_path(str(DATA.parent / "score.py"))
    path = DATA / "cdss" / "expert.jsonl"
    documents = [json.loads(line) for line in path.read_text("utf-8").split("\n") if line]
    records = read(scorer["to_medline"](documents))
    for labelled, record, document in zip(read_labels(path), records, documents, strict=True):
        assert record.text.split() == f"{document['title']} {document['abstract']}".split()
        assert list(labelled.spans) == scorer["mark"](record.text, document["keyphrases"])


def test_every_pubtator_mention_lands_on_its_phrase():
    path = DATA / "ncbi_disease" / "test" / "NCBItestset_corpus.txt"
    expected = [squeeze(line.split("\t")[3]) for line in path.read_text().split("\n") if "\t" in line]
    found = [labelled.record.text[a:b] for labelled in read_labels(path) for a, b in labelled.spans]
    assert sorted(found) == sorted(expected)


def test_every_brat_label_lands_on_its_phrase():
    folder = DATA / "scienceie" / "train"
    for labelled, path in zip(read_labels(folder), sorted(folder.glob("*.ann")), strict=True):
        lines = path.read_text("utf-8").split("\n")
        expected = {squeeze(line.split("\t")[2]) for line in lines if line.startswith("T")}
        assert {labelled.record.text[a:b] for a, b in labelled.spans} == expected
