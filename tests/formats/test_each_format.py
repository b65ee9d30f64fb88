import textwrap

import pytest

from kpdesk.formats import read_pasted
from kpdesk.formats.errors import Damaged, UnknownFormat
from kpdesk.records import Record, Skipped
from tests.formats.samples import ABSTRACT_TEXT, BOTH, FIRST, MEDLINE, RIS, WITHOUT_MESH, table


@pytest.mark.parametrize("gap", ["      \n", "\n"])
def test_medline_continues_after_an_empty_line(read, gap):
    assert read(MEDLINE.replace("      2. 5", f"{gap}      2. 5").replace("AU  -", f"{gap}AU  -")) == BOTH


def test_medline_needs_no_blank_line_between_records(read):
    assert read(MEDLINE.replace("\n\n", "\n")) == BOTH


def test_medline_does_not_break_a_line_at_u2028(read):
    assert read("PMID- 1\nTI  - One\u2028PMID- 2\nAB  - Two\u2028three\n") == [
        Record("One PMID- 2", "Two three", "1")
    ]


def test_medline_from_pmc_books_and_other_languages(read):
    assert read(
        "\nPMC - PMC9\nPMID- 1\nTI  - One\nAB  - \n"
        "OAB - Publisher: Abstract available from the publisher.\n\n"
        "PMC - PMC8\nPMID- 2\nTI  - [Not Available].\nTT  - Zwei\nOAB - Other.\n\n"
        "PMID- 3\nBTI - A book\n\nPMID- 4\nTI  - A chapter\nBTI - A book\n\n"
        "DP  - 2020\nTI  - No identifier\n\nPMID- 6\nAU  - Roe A\n"
    ) == [
        Record("One", pmid="1"),
        Record("Zwei", "Other.", "2"),
        Record("A book", pmid="3"),
        Record("A chapter", pmid="4", journal="A book"),
        Record("No identifier", year=2020),
        Skipped("export.txt", 24, "It has neither a title nor an abstract."),
    ]


def test_only_a_leading_star_leaves_a_mesh_heading(read):
    assert read("PMID- 1\nTI  - A\nMH  - *A * B/*use\nMH  - A * B\n")[0].mesh == ("A * B",)


def test_xml_books_and_deletions(read):
    book, deleted = read(
        "<PubmedArticleSet><PubmedBookArticle><BookDocument><PMID>3</PMID><Book><BookTitle>A book</BookTitle>"
        "<PubDate><Year>2002</Year></PubDate></Book><ArticleTitle>A chapter</ArticleTitle>"
        '<Abstract><AbstractText Label="UNLABELLED">Text.</AbstractText></Abstract>'
        "<ContributionDate><Year>2018</Year></ContributionDate></BookDocument></PubmedBookArticle>\n"
        "<DeleteCitation><PMID>4</PMID></DeleteCitation></PubmedArticleSet>"
    )
    assert book == Record("A chapter", "Text.", "3", year=2002, journal="A book")
    assert deleted == Skipped("export.txt", 2, "It is a notice that PubMed has deleted record 4.")


def test_ris_lists_a_stray_line_but_not_a_database_s_numbering(read):
    text = "My search\n1.\n" + RIS.replace("ER  -\n\n", "ER  -\nNL  - Inv\n\nRecord #2 of 2\noops\n", 1)
    stray = Skipped("export.txt", 16, "It is a stray line that belongs to no record.")
    assert read(text) == [WITHOUT_MESH[0], stray, WITHOUT_MESH[1]]


@pytest.mark.parametrize("lost", ["ER  -\n\n", "\nTY  - JOUR"])
def test_ris_records_stay_apart_without_one_of_the_lines_between_them(read, lost):
    assert read(RIS.replace(lost, "", 1)) == WITHOUT_MESH


@pytest.mark.parametrize(
    ("lines", "pmid"),
    [
        ("AN  - 123", "123"),
        ("AN  - 123\nDB  - PubMed", "123"),
        ("AN  - MEDLINE:123", "123"),
        ("N1  - PMID: 123", "123"),
        ("C2  - 123\nDB  - Scopus", "123"),
        ("AN  - 456\nC5  - 123\nDB  - Embase\nDB  - Medline", "123"),
        ("ID  - 123\nDB  - Ovid MEDLINE(R)", "123"),
        ("AN  - 123\nDB  - Embase", None),
        ("AN  - 123\nDB  - CINAHL", None),
        ("AN  - 123\nUR  - http://ovidsp.ovid.com/?D=emed", None),
        ("AN  - 623456789", None),
        ("AN  - WOS:000123", None),
        ("ID  - 123\nC2  - 123\nN1  - 123", None),
        ("N1  - Comment on PMID: 123", None),
    ],
)
def test_ris_trusts_a_number_only_where_it_is_a_pmid(read, lines, pmid):
    assert read(f"TY  - JOUR\nTI  - A\n{lines}\nER  - \n")[0].pmid == pmid


@pytest.mark.parametrize(
    ("cell", "doi"),
    [
        ("doi:10.5555/A(1)<2>;3.", "10.5555/a(1)<2>;3"),
        ("http://dx.doi.org/10.5555%2FAb", "10.5555/ab"),
        ("10.1", None),
        ("NA", None),
    ],
)
def test_dois_are_normalised_or_dropped(read, cell, doi):
    assert read(f"title,abstract,doi\nA,B,{cell}\n")[0].doi == doi


def test_abstract_text_keeps_numbered_paragraphs_in_their_record(read):
    assert read(ABSTRACT_TEXT.replace("None.\n", "None.\n\n7. Roe owns shares.\n")) == WITHOUT_MESH


def test_abstract_text_lists_a_record_that_lost_its_start(read):
    text = ABSTRACT_TEXT.replace("2. Invented Letters. 1998;2:2.\n", "")
    record, skipped = read(text)
    assert (record, skipped.line) == (WITHOUT_MESH[0], text.count("\n"))


def test_abstract_text_of_one_record_has_no_number(read):
    assert read(ABSTRACT_TEXT[3 : ABSTRACT_TEXT.index("\n\n\n")]) == WITHOUT_MESH[:1]


def test_abstract_text_of_a_book(read):
    text = (
        "1. A chapter.\n\nRoe A(1).\nIn: A Book [Internet]. Nowhere: Invented Press; 2020 Jan.\n\n"
        "Author information:\n(1)Nowhere.\n\nIts text.\n\nPMID: 3\n"
    )
    assert read(text) == [Record("A chapter.", "Its text.", "3", year=2020)]


def test_a_table_may_have_a_title_empty_rows_and_other_headings(read):
    text = table(";").replace("Title;Abstract;PMID", " ARTICLE TITLE ;abstract_note;PubMed ID")
    assert read("sep=;\nMy search;;\n;;\n" + text.replace(";101;", ";101.0;") + ";;;\n\n") == BOTH


def test_a_row_number_is_no_pmid(read):
    assert read("id,record_id,title,abstract\n1,2,A,NA\n") == [Record("A")]


def test_a_cell_may_hold_lines_that_look_like_another_format(read):
    assert read('title,abstract\nA,"B\nPMID- 1\n\nPMID: 2\n"\n') == [Record("A", "B PMID- 1 PMID: 2")]


def test_broken_rows_are_listed_by_line(read):
    entries = read('title,abstract\nA,"two\nlines"\nB,one, two\n"C" c,d\nE,e\n')
    assert [getattr(entry, "line", entry) for entry in entries] == [
        Record("A", "two lines"),
        4,
        5,
        Record("E", "e"),
    ]


def test_an_unclosed_quotation_mark_does_not_swallow_rows(read):
    with pytest.raises(Damaged, match="line 2 is never closed"):
        read('title,abstract\nA,"a\nB,b\nC,"c"\n')


def test_unquoted_tsv_keeps_its_quotation_marks(read):
    assert read('TI\tAB\n"Quiet" alerts\tB\n') == [Record('"Quiet" alerts', "B")]


def test_empty_tsv_cells_keep_their_columns(read):
    assert read("year\ttitle\tabstract\n\t\tB\n") == [Record("", "B")]


def test_json_lines_lists_broken_lines(read):
    entries = read('{"Title": "A", "id": 5, "year": NaN}\n{"title": \n[1]\n{"text": "B\\nC", "pmid": 7}\n')
    assert [getattr(entry, "line", entry) for entry in entries] == [Record("A"), 2, 3, Record("B", "C", "7")]


def test_json_lines_may_stand_in_a_code_fence(read):
    assert read('```json\n{"title": "A", "pmid": 7.0}\n```\n') == [Record("A", pmid="7")]


def test_ris_with_single_spaces(read):
    assert read(RIS.replace("  -", " -")) == WITHOUT_MESH


@pytest.mark.parametrize("number", ["", "1. "])
def test_notes_that_end_in_a_pmid_keep_their_abstract(read, number):
    [record] = read(f"{number}{FIRST.title}\n\n{FIRST.abstract}\n\nPMID: 101\n")
    assert (record.title, record.abstract.removesuffix(" PMID: 101")) == (FIRST.title, FIRST.abstract)


PROSE = "We screened each author, title, abstract, and text for alerts. Two wards then tested the new rules."


@pytest.mark.parametrize(
    ("text", "title"),
    [
        (PROSE, ""),
        (textwrap.fill(PROSE, 40), ""),
        (f"Abstract\n{PROSE}", ""),
        (f"A review\n{PROSE}", "A review"),
        (f"A review\n{textwrap.fill(PROSE, 40)}", "A review"),
        (f"A\nreview\n\nABSTRACT\n\n{PROSE}", "A review"),
        (f"Title: A review\nAbstract: {PROSE}", "A review"),
    ],
)
def test_plain_text_has_a_title_only_where_one_stands_apart(read, text, title):
    assert read(text) == [Record(title, PROSE)]


def test_prose_is_an_abstract_only_in_a_text_file(read):
    with pytest.raises(UnknownFormat, match=r"ends in \.txt"):
        read(FIRST.text, "README.md")


def test_one_pasted_sentence_is_enough():
    assert list(read_pasted("Alert fatigue\ud83d is common.")) == [Record("", "Alert fatigue is common.")]
