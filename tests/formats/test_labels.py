import json
import re
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kpdesk.formats.errors import Damaged, FormatError, UnknownFormat
from kpdesk.formats.labels import LABEL_KINDS, mark, read_labels, write_labels
from kpdesk.records import LabelledRecord, Record
from tests.formats.samples import FIRST, MEDLINE, SECOND

LABELLED = [
    LabelledRecord(FIRST, ((0, 14), (8, 14), (30, 44)), curator="Zoë Roe"),
    LabelledRecord(SECOND, ((12, 21),)),
    LabelledRecord(Record("", "𝛼 alerts"), ((3, 9),), curator="Ann"),
    *(LabelledRecord(Record(f"Title {n}", "NA"), ()) for n in range(9)),
]


def phrases(labelled):
    return [labelled.record.text[start:end] for start, end in labelled.spans]


def test_mark_takes_whole_words_and_the_longest_phrase():
    text = "Alert\nfatigue: an ALERT, alerts, a non-alert"
    assert mark(text, ["alert", " alert fatigue", ""]) == [(0, 13), (18, 23)]


@settings(derandomize=True, database=None, deadline=None, max_examples=300)
@given(st.text("aAb -\n.ςΣ", max_size=20), st.lists(st.text("ab -.σ", min_size=1, max_size=4), max_size=4))
def test_mark_agrees_with_regular_expressions(text, wanted):
    spans = []
    for phrase in sorted({p.strip() for p in wanted} - {""}, key=lambda p: (-len(p), p)):
        words = r"\s+".join(map(re.escape, phrase.split()))
        for match in re.finditer(rf"(?i)(?<![\w-]){words}(?![\w-])", text):
            if all(match.end() <= start or end <= match.start() for start, end in spans):
                spans.append(match.span())
    assert mark(text, wanted) == sorted(spans)


def test_keyphrases_that_are_not_in_the_text_are_reported(save):
    item = {"title": "Alert fatigue", "abstract": "Alerts.", "keyphrases": ["alert fatigue", "alert", "dose"]}
    [labelled] = read_labels(save(json.dumps(item)))
    assert (labelled.spans, labelled.unmatched) == (((0, 13),), ("dose",))


def test_offsets_are_carried_through_normalisation(save):
    title, abstract = "  𝛼  a\ufeff rule ", "\r\n An\x00 alert\u00a0 fatigue  study"
    raw = f"{title}\n{abstract}"
    spans = [[raw.index("rule"), len(title)], [raw.index("alert"), raw.index("study")], [90, 95]]
    item = json.dumps({"title": title, "abstract": abstract, "spans": spans}, ensure_ascii=False)
    [labelled] = read_labels(save(item))
    assert (phrases(labelled), labelled.unmatched) == (["rule", "alert fatigue"], ("offsets 90-95",))


def test_the_output_of_extract_reads_as_labels(save):
    item = {"pmid": None, "text": "A\nAn alert", "keyphrases": [{"start": 5, "end": 10, "text": "alert"}]}
    assert read_labels(save(json.dumps(item))) == [LabelledRecord(Record("A", "An alert"), ((5, 10),))]


def test_brat_without_a_title_with_nested_wrong_and_scattered_labels(save):
    save("An  alert fatigue study of alert rules.\n", "brat/a.txt")
    path = save(
        "T1\tTask 4 17\talert fatigue\nT2\tTask 4 9\talert\nT3\tTask 25 30\talert\nT4\tTask 0 2\tdose\n"
        "T5\tTask 4 9;18 23\talert study\nT6\tTask 10 17;18 23\tfatigue study\n*\tSynonym-of T1 T2\n",
        "brat/a.ann",
    )
    [labelled] = read_labels(path.parent)
    assert labelled.record == Record("", "An alert fatigue study of alert rules.")
    assert labelled.spans == ((4, 9), (4, 17), (10, 23), (27, 32))
    assert labelled.unmatched == ("dose", "alert study")


@pytest.mark.parametrize("line_end", [1, 2], ids=["resaved since", "labelled so"])
def test_brat_with_windows_line_ends(save, line_end):
    save("A\r\n" * 9 + "a b a b a b a b a b\r\n", "a.txt")
    start = 9 * (1 + line_end) + 2
    [labelled] = read_labels(save(f"T1\tK {start} {start + 1}\tb\r\n", "a.ann"))
    assert labelled.spans == ((20, 21),)


def test_pubtator_mentions_and_relations(save):
    text = (
        '7|t|A  "hot" rule\n7|a|Its alert.\n7\t4\t13\thot  rule\tK\t-\n7\t18\t23\talert\tK\n7\tCID\tD1\tD2\n'
    )
    [labelled] = read_labels(save(text))
    assert (labelled.record.pmid, phrases(labelled)) == ("7", ['hot" rule', "alert"])


@pytest.mark.parametrize(
    ("error", "cause", "content", "name"),
    [
        (UnknownFormat, "not a file of labels", MEDLINE, "a.txt"),
        (UnknownFormat, "line 1 has no labels", '{"title": "A", "abstract": "B"}', "a.jsonl"),
        (Damaged, "line 2: It is not a complete", '{"title": "A", "spans": []}\n{"ti\n', "a.jsonl"),
        (Damaged, "not a span", '{"title": "A", "spans": [[1]]}', "a.jsonl"),
        (Damaged, "line 2 is neither", "1|t|A\n1 0 1 A", "a.txt"),
        (Damaged, "no a.txt beside it", "T1\tK 0 1\tA", "a.ann"),
    ],
)
def test_bad_labels_name_the_cause(save, error, cause, content, name):
    with pytest.raises(error, match=cause):
        read_labels(save(content, name))


@pytest.mark.parametrize("kind", ["jsonl", "brat"])
def test_labels_read_back_without_loss_also_after_windows_resaves_them(tmp_path, kind):
    write_labels(iter(LABELLED), tmp_path / "out", kind)
    assert read_labels(tmp_path / "out") == LABELLED
    assert [path.name for path in tmp_path.iterdir()] == ["out"]
    for encoding in ("utf-8-sig", "utf-16"):
        for path in filter(lambda path: path.is_file(), tmp_path.rglob("*")):
            path.write_text(path.read_text("utf-8-sig"), encoding, newline="\r\n")
        assert read_labels(tmp_path / "out") == LABELLED


def test_conll_keeps_outer_spans_and_sentences(tmp_path):
    record = Record("Alert fatigue", "Rules fire. Prealerts too")
    write_labels([LabelledRecord(record, ((0, 5), (0, 13), (29, 35)))], tmp_path / "out", "conll")
    assert (tmp_path / "out").read_text().replace("\t", " ").split("\n\n") == [
        "-DOCSTART- O",
        "Alert B-KP\nfatigue I-KP",
        "Rules O\nfire O\n. O",
        "Pre O\nalerts B-KP\ntoo O",
        "",
    ]


@pytest.mark.parametrize("kind", LABEL_KINDS)
def test_a_failed_write_leaves_what_was_there(save, tmp_path, kind):
    old = save("old", "out")
    unwritable = replace(LABELLED[0], record=replace(FIRST, title="\ud800"))
    with pytest.raises(UnicodeEncodeError):
        write_labels([*LABELLED, unwritable], tmp_path / "new" if kind == "brat" else old, kind)
    assert (list(tmp_path.iterdir()), old.read_text()) == ([old], "old")


def test_writing_spares_a_project_and_a_folder_in_use(save, tmp_path):
    project = save(b"SQLite format 3\x00", "a.kpdesk")
    with pytest.raises(FormatError, match="project"):
        write_labels(LABELLED, project, "jsonl")
    with pytest.raises(FormatError, match="new or empty folder"):
        write_labels(LABELLED, tmp_path, "brat")
    assert project.read_bytes() == b"SQLite format 3\x00"
