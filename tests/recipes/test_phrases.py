import pytest

from kpdesk_ml.scoring import hard_f1
from kpdesk_ml.spans import Example
from kpdesk_ml.training.methods.features import Rarity
from kpdesk_ml.training.methods.hybrid import merge, pick_phrases
from kpdesk_ml.training.methods.rankers import rank
from tests.ml.corpus import invent

RANKERS = ["positionrank", "topicrank", "multipartiterank"]
TEXT = (
    "The alert engine in clinics\nNurses liked the alert engine. People built the alert engine in days."
    " The slow engine was in the north ward. It was a thing that they never once took for a dashboard."
)


def phrases(text, spans):
    return [text[start:end] for start, end in spans]


def test_noun_phrases_keep_compounds_whole_and_end_at_a_line_break(parse):
    text = "A slow drug-dose checker\ndashboard was slow in the well-built ward - people"
    found = [text[words[0].start : words[-1].end] for words in parse(text).noun_phrases()]
    assert found == ["slow drug-dose checker", "dashboard", "well-built ward", "people"]


@pytest.mark.parametrize("name", RANKERS)
def test_a_ranker_prefers_the_early_and_frequent_phrase_and_marks_each_mention(name, parse):
    assert phrases(TEXT, rank(name, parse(TEXT), count=1)) == ["alert engine"] * 3
    assert "dashboard" not in phrases(TEXT, rank(name, parse(TEXT), count=4))
    assert [rank(name, parse(text)) for text in ("", "It was.", "reminder")] == [[], [], [(0, 8)]]


def test_only_topicrank_takes_one_phrase_of_a_topic(parse):
    has_both = ["slow engine" in phrases(TEXT, rank(name, parse(TEXT))) for name in RANKERS]
    assert has_both == [True, False, True]


def test_the_svm_learns_which_noun_phrases_count(parse):
    training, unseen = invent(30), invent(10, seed=1)
    parses = {example.text: parse(example.text) for example in training + unseen}
    texts, rarity = [example.text for example in unseen], Rarity([example.text for example in training])
    assert hard_f1(unseen, pick_phrases(training, texts, parses, rarity)) > 0.95
    unmarked = [Example(example.text, ()) for example in training]
    assert pick_phrases(unmarked, texts, parses, rarity) == [[]] * 10


def test_merging_keeps_both_sources_and_filters_them():
    tagged, picked = (
        ["alert engine", "the rule", "42", "ward (north", "IT"],
        ["engine", "Zn(II)", "dose,", "x"],
    )
    text = " ".join(tagged + picked)
    spans = [[(text.rindex(p), text.rindex(p) + len(p)) for p in source] for source in (tagged, picked)]
    assert phrases(text, merge(text, *spans)) == ["alert engine", "IT", "engine", "Zn(II)"]
