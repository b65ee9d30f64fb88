"""Any bytes give records or a clear error. FUZZ_EXAMPLES=20000 searches for longer."""

import os

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from kpdesk.formats import read_records
from kpdesk.formats.errors import FormatError
from kpdesk.formats.fields import clean
from kpdesk.formats.labels import read_labels
from kpdesk.records import Record
from tests.formats.samples import FORMATS, PUBTATOR

fuzz = settings(
    max_examples=int(os.environ.get("FUZZ_EXAMPLES", 60)),
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)
SYNTAX = [
    *b'\n|\r|\t|\x00|"|,|;|<|>|&|[|]|{|}|:|-|\\|\\ud800|\n\n|ER  -\n|PMID- |1. |null|1e999|-1'.split(b"|"),
    *(character.encode() for character in "\ufeff\u2028\x85İ²𝛼"),
    b"9" * 5000,
]
BRAT_TEXT = "A title\nAlert fatigue is common.\n"
LABELS = {
    "a.jsonl": '{"title": "A", "abstract": "b c", "spans": [[2, 3], {"start": 4, "end": 5, "text": "c"}]}\n'
    '{"text": "A b", "keyphrases": ["b"], "mesh": ["M"], "curator": "Ann"}\n',
    "a.pubtator": PUBTATOR,
    "a.ann": "T1\tK 8 21\tAlert fatigue\nT2\tK 2 7;8 13\ttitle Alert\n*\tSame T1 T2\n",
}


@st.composite
def damaged(draw, text):
    data = text.encode()
    for _ in range(draw(st.integers(1, 4))):
        start = draw(st.integers(0, len(data)))
        end = start + draw(st.sampled_from([0, 0, 1, 5, 40, 400]))
        patch = draw(st.sampled_from([b"", data[start:end] * 2, *SYNTAX]) | st.binary(max_size=3))
        data = data[:start] + patch + data[end:]
    return data


def assert_normalised(record):
    assert record.title or record.abstract
    for text in (record.title, record.abstract, record.journal, record.doi or "", *record.mesh):
        assert text == " ".join(text.split())
        assert min(text.encode(), default=32) >= 32
    assert record.pmid is None or record.pmid == str(int(record.pmid))


@pytest.mark.parametrize("name", [*FORMATS, "noise"])
@fuzz
@given(data=st.data())
def test_records_or_a_clear_error(save, name, data):
    path = save(data.draw(damaged(FORMATS[name][0]) if name in FORMATS else st.binary()))
    try:
        entries = list(read_records(path))
    except FormatError as error:
        assert path.name in str(error)
        return
    assert entries
    for entry in entries:
        if isinstance(entry, Record):
            assert_normalised(entry)
        else:
            assert entry.line >= 1


@pytest.mark.parametrize("name", LABELS)
@fuzz
@given(data=st.data())
def test_labels_or_a_clear_error(save, name, data):
    save(BRAT_TEXT, "a.txt")
    try:
        records = read_labels(save(data.draw(damaged(LABELS[name])), name))
    except FormatError as error:
        assert name in str(error)
        return
    for labelled in records:
        assert_normalised(labelled.record)
        text = labelled.record.text
        assert all(0 <= start < end <= len(text) for start, end in labelled.spans)
        assert all(text[start:end] == text[start:end].strip() for start, end in labelled.spans)


@fuzz
@given(st.text(st.characters(exclude_categories=["C"]) | st.sampled_from(" \n\r\t\x1c\x85\xa0\u2028\xad")))
def test_ordinary_text_changes_only_in_white_space(text):
    assert clean(text) == " ".join(text.split())
