import pytest

from kpdesk_ml.choice import Calibration, choose
from kpdesk_ml.echo import echo, suits
from kpdesk_ml.spans import Example, Span

TEXT = "Huntington disease (HD) and polymerase chain reaction (PCR). HD is rare. PCR finds HD genes, not HDL."


def span(phrase, probability, nth=0):
    start = -1
    for _ in range(nth + 1):
        start = TEXT.index(phrase, start + 1)
    return Span(start, start + len(phrase), probability)


def shown(*candidates):
    return [TEXT[start:end] for start, end, _ in choose(TEXT, echo(TEXT, candidates), Calibration(), 0.5)]


def test_an_abbreviation_follows_its_long_form_both_ways():
    found = shown(span("Huntington disease", 0.9), span("PCR", 0.9), span("PCR", 0.8, 1))
    assert found == ["Huntington disease", "HD", "HD", "HD"]


def test_an_abbreviation_does_not_break_up_a_longer_span():
    assert shown(span("Huntington disease", 0.99), span("HD genes", 0.7))[1:] == ["HD", "HD", "HD genes"]


def test_repeats_of_a_phrase_agree():
    text = "asthma, asthma, asthma; cough, cough, cough"
    candidates = [Span(0, 6, 0.9), Span(8, 14, 0.9), Span(24, 29, 0.7)]
    spans = choose(text, echo(text, candidates), Calibration(), 0.5)
    assert [text[start:end] for start, end, _ in spans] == ["asthma"] * 3


@pytest.mark.parametrize(("marks_short", "count", "expected"), [(1, 3, True), (0, 3, False), (1, 2, None)])
def test_labels_tell_whether_abbreviations_follow(marks_short, count, expected):
    spans = [span("Huntington disease", 1), *[span("HD", 1, nth) for nth in range(3)] * marks_short]
    assert suits([Example(TEXT, tuple(found[:2] for found in spans))] * count) is expected
