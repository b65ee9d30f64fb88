from hypothesis import given, settings
from hypothesis import strategies as st

from kpdesk_ml.passages import MAX_PASSAGE, batches, split_passages
from kpdesk_ml.tokens import sentences, tokenize

TEXTS = st.text(st.sampled_from("aB1 .?\n\t-(”\u0301\u00a0\x1c😀é_"), max_size=40) | st.text(max_size=40)


@settings(derandomize=True, max_examples=200)
@given(TEXTS)
def test_tokens_and_sentences_hold_everything_but_white_space(text):
    words, starts, ends = tokenize(text)
    assert [text[start:end] for start, end in zip(starts, ends, strict=True)] == words
    assert "".join(words) == "".join(text.split())
    parts = [text[start:end] for start, end in sentences(text)]
    assert all(part and part == part.strip() for part in parts)
    assert [word for part in parts for word in tokenize(part).words] == words
    assert [word for passage in split_passages(text) for word in passage.words] == words


def test_sentences_end_at_stops_and_lines_but_not_at_abbreviations():
    expected = [
        "A title without a stop",
        "Smith et al. (2020) compared alerts vs. Reminders, e.g. FHIR ones, in E. coli care (p = 0.05).",
        "Did it work?",
        "“It did.”",
        "42 nurses agreed.",
    ]
    text = f"{expected[0]}\n{' '.join(expected[1:])}"
    assert [text[start:end] for start, end in sentences(text)] == expected


def test_a_text_without_stops_is_cut_into_bounded_passages():
    lengths = [len(passage.words) for passage in split_passages("word " * 5000)]
    assert sum(lengths) == 5000
    assert max(lengths) <= MAX_PASSAGE


def test_batches_hold_each_item_once_within_the_budget():
    widths = [5, 90, 7, 300, 6, 40, 45]
    groups = list(batches(widths, 100))
    assert groups == [[0, 4, 2], [5, 6], [1], [3]]
