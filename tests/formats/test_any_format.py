import gzip
import re
from importlib.resources import files

import pytest

from kpdesk.formats import read_pasted, read_records, source
from kpdesk.formats.errors import Damaged, NoAbstracts, UnknownFormat
from kpdesk.records import Record, Skipped
from tests.formats import samples
from tests.formats.samples import FORMATS

SAVED_AS = {
    "it is": str.encode,
    "BOM": lambda text: text.encode("utf-8-sig"),
    "CRLF": lambda text: text.replace("\n", "\r\n").encode(),
    "CR": lambda text: text.replace("\n", "\r").encode(),
    "UTF-16": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "UTF-16 BE": lambda text: f"\ufeff{text}".encode("utf-16-be"),
    "blank lines around": lambda text: f"\n\n{text}\n\n".encode(),
    "no last line end": lambda text: text.rstrip("\n").encode(),
    "trailing spaces": lambda text: text.replace("\n", "  \n").encode(),
    "gzip": lambda text: gzip.compress(text.encode()),
}


@pytest.mark.parametrize("name", FORMATS)
def test_the_way_a_file_was_saved_changes_nothing(read, name):
    text, expected = FORMATS[name]
    assert {way: read(encode(text)) for way, encode in SAVED_AS.items()} == dict.fromkeys(SAVED_AS, expected)


@pytest.mark.parametrize("name", ["medline", "ris"])
def test_tags_survive_a_word_processor(read, name):
    text, expected = FORMATS[name]
    assert read(text.replace(" ", "\xa0")) == expected
    assert read(text.replace("  - ", "  – ")) == expected


@pytest.mark.parametrize("name", FORMATS)
def test_pasting_gives_what_the_file_gives(name):
    text, expected = FORMATS[name]
    assert list(read_pasted(text.replace("\n", "\r\n"))) == expected


@pytest.mark.parametrize("name", [n for n in FORMATS if n != "plain"])
def test_the_format_is_told_by_content(read, name):
    text, expected = FORMATS[name]
    for suffix in (".nbib", ".ris", ".xml", ".csv", ".gz", ""):
        assert read(text, f"export{suffix}") == expected


@pytest.mark.parametrize("name", ["medline", "ris", "abstract text", "csv", "json lines"])
def test_joined_files_read_alike_wherever_the_chunks_end(read, monkeypatch, name):
    text, expected = FORMATS[name]
    content = text.replace("\n", "\r\n").encode("utf-8-sig") * 12
    for size in range(701, 760):
        monkeypatch.setattr(source, "CHUNK", size)
        assert read(content) == expected * 12


@pytest.mark.parametrize("name", FORMATS)
def test_windows_1252_is_refused_not_garbled(read, name):
    with pytest.raises(Damaged, match=r"export\.txt.*Windows-1252.*UTF-8"):
        read(FORMATS[name][0].encode("cp1252", errors="replace"))


@pytest.mark.parametrize(
    "content",
    [
        samples.MEDLINE[: samples.MEDLINE.index("reminders")],
        samples.XML[:-200],
        samples.RIS[:-30],
        samples.WEB_OF_SCIENCE[:-20],
        samples.ABSTRACT_TEXT[:-15],
        samples.table()[:150],
        samples.table()[:-35],
        samples.JSON_LINES[:-20],
        gzip.compress(samples.MEDLINE.encode())[:-20],
    ],
    ids=["medline", "xml", "ris", "web of science", "abstract text", "csv cell", "csv row", "json", "gzip"],
)
def test_a_file_cut_short_is_refused(read, content):
    with pytest.raises(Damaged, match=r"export\.txt.*cut short"):
        read(content)


NOT_ABSTRACTS = [
    (NoAbstracts, "PubMed's CSV", "PMID,Title,Authors,Journal/Book,NIHMS ID,DOI\n1,A title,Roe A,J,,\n"),
    (NoAbstracts, "no column headed “Abstract”", "title,year\nA title,2020\n"),
    (NoAbstracts, "Summary", "1: Roe A. A title. Inv Lett. 1998;2:2. doi: 10.5555/x.\nPMID: 102.\n\n"),
    (NoAbstracts, "Summary", "Roe A. A title. Inv Lett. 1998;2:2. PMID: 102; PMCID:\nPMC1."),
    (NoAbstracts, "list of PMIDs", "101\n102\n"),
    (NoAbstracts, "no records", "title,abstract\n"),
    (NoAbstracts, "no records", "<PubmedArticleSet/>"),
    (UnknownFormat, "empty", b""),
    (UnknownFormat, "empty", " \n\n"),
    (UnknownFormat, "PDF", b"%PDF-1.7\n\xe2\xe3"),
    (UnknownFormat, "Office", b"PK\x03\x04\x14\x00"),
    (UnknownFormat, "project", b"SQLite format 3\x00\x10"),
    (UnknownFormat, "binary", samples.PLAIN.encode("ascii", "ignore").decode().encode("utf-16-le")),
    (UnknownFormat, "ontology", '<?xml version="1.0"?><!DOCTYPE rdf:RDF [<!ENTITY a "b">]><rdf:RDF/>'),
    (UnknownFormat, "ontology", f"format-version: 1.2\n\n[Term]\ndef: {samples.PLAIN}"),
    (UnknownFormat, "web page", f"<!doctype html><html><p>{samples.PLAIN}"),
    (UnknownFormat, "XML of another kind", "<notes><PMID>1</PMID></notes>"),
    (UnknownFormat, "BibTeX", f"@article{{roe,\nabstract = {{{samples.PLAIN}}}}}"),
    (UnknownFormat, "JSON", '[{"title": "A", "abstract": "B"}]'),
    (UnknownFormat, "JSON", '{\n  "title": "A"\n}'),
    (UnknownFormat, "JSON", '[\n  {\n    "keys": [\n      "title",\n      "abstract"]}]'),
    (UnknownFormat, "code", f'"""{samples.PLAIN}"""\nimport os\n'),
    (UnknownFormat, "not a PubMed export", "hello world\n"),
    (UnknownFormat, "not a PubMed export", "milk\neggs\nbread\n" * 20),
    (UnknownFormat, "not a PubMed export", "name,age,town\n" + "Ann Roe,31,New Town\n" * 20),
    (UnknownFormat, "not a PubMed export", "2024-01-01 12:00:01 INFO worker started the job\n" * 20),
]


@pytest.mark.parametrize(("error", "cause", "content"), NOT_ABSTRACTS, ids=[row[1] for row in NOT_ABSTRACTS])
def test_other_files_are_named_before_anything_is_yielded(save, error, cause, content):
    with pytest.raises(error, match=rf"export\.txt.*{re.escape(cause)}.*(Format: PubMed|one object a line)"):
        next(read_records(save(content)))


def test_a_folder_lists_the_files_that_it_could_not_read(save, tmp_path):
    save(b"%PDF-1.7", "a.pdf")
    save(samples.PLAIN, "b/one.txt")
    save(samples.MEDLINE, "c.nbib")
    save(b"\xff\x00", ".hidden/d.txt")
    steps = []
    skipped, *records = read_records(tmp_path, lambda *step: steps.append(step))
    assert (skipped.file, "PDF" in skipped.reason) == ("a.pdf", True)
    assert records == FORMATS["plain"][1] + samples.BOTH
    total = 8 + len((samples.PLAIN + samples.MEDLINE).encode())
    assert steps == sorted(steps)
    assert steps[-1] == (total, total)


def test_a_folder_without_abstracts_is_refused(save, tmp_path):
    save(b"%PDF-1.7", "a.pdf")
    with pytest.raises(NoAbstracts, match=r"a\.pdf is a PDF"):
        next(read_records(tmp_path))


def test_records_come_before_the_file_has_been_read(save):
    steps = []
    path = save((samples.MEDLINE + "\n") * 3000)
    entries = read_records(path, lambda done, total: steps.append(done / total))
    assert next(entries) == samples.FIRST
    assert max(steps, default=0) < 0.5
    assert len(list(entries)) == 5999
    assert steps[-1] == 1


def test_text_is_normalised_without_changing_what_is_visible(read):
    line = r'{"title": " A\u00a0\tﬁne\u0000title\ud800 ", "abstract": "m²\u2028𝛼\r\n\u0085e\ufeffnd"}'
    assert read(line) == [Record("A ﬁne title", "m² 𝛼 end")]


def test_an_oversized_record_is_skipped(read):
    entries = read(f"PMID- 1\nTI  - A\nAB  - {'a' * 99_999}\n\nPMID- 2\nTI  - A\nAB  - {'a' * 100_000}\n")
    assert entries[0].pmid == "1"
    assert entries[1] == Skipped(
        "export.txt", 5, "Its title and abstract are longer than 100,000 characters."
    )


def test_the_sample_is_marked_as_invented_and_cites_nothing():
    records = list(read_records(files("kpdesk_resources") / "sample.txt"))
    assert len(records) == 12
    assert {(r.journal, r.pmid, r.doi) for r in records} == {
        ("Invented sample, not a real article", None, None)
    }
    assert all(150 <= len(record.abstract.split()) <= 250 for record in records)
