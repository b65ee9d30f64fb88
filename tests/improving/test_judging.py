import pytest

from kpdesk.improving import advice
from kpdesk_ml import judging
from kpdesk_ml.judging import Verdict
from kpdesk_ml.manifest import fingerprint
from kpdesk_ml.spans import Example, Span, Step
from kpdesk_ml.work import complete
from tests.ml.corpus import invent

RECORDS = judging.distinct(invent(120))


def right(examples):
    return [[Span(start, end, 1) for start, end in example.spans] for example in examples]


def test_a_record_stays_on_its_side_however_many_are_added():
    early, late = judging.split(RECORDS[:40], ()), judging.split(RECORDS[::-1], ())
    assert set(early.held_out) == set(late.held_out) & set(RECORDS[:40])
    assert not set(late.held_out) & set(late.training)
    assert 0.15 < len(late.held_out) / len(RECORDS) < 0.35


def test_what_the_old_model_learnt_is_never_held_out():
    held = judging.split(RECORDS, ()).held_out
    seen = {fingerprint(example.text) for example in held[2:]}
    assert judging.split(RECORDS, seen).held_out == held[:2]


def test_nothing_is_held_out_if_no_keyphrase_would_be_left_to_learn():
    parts = judging.split(RECORDS, ())
    examples = [*parts.held_out, *(Example(example.text, ()) for example in parts.training)]
    assert judging.split(examples, ()) == (examples, [])


def test_a_record_saved_twice_counts_once():
    twin = Example(RECORDS[0].text.upper().replace(" ", "  "), ())
    assert judging.distinct([RECORDS[0], twin, Example("\n", ())]) == [RECORDS[0]]


def test_cross_validation_scores_each_unseen_record_once_and_never_with_its_answer():
    def trial(parts):
        yield Step("Learning", 0, 1)
        assert sorted([*parts.training, *parts.held_out], key=RECORDS.index) == RECORDS
        return right(parts.held_out)

    seen = {fingerprint(example.text) for example in RECORDS[:30]}
    scored, found = complete(judging.cross_validate(RECORDS, seen, trial))
    assert sorted(scored, key=RECORDS.index) == RECORDS[30:]
    assert found == right(scored)


TEXT = "alerts and rules in Oslo or Lima"
SAME = [Example(TEXT, ((0, 6), (11, 16)))] * 12
BOTH, ONE = [Span(0, 6, 1), Span(11, 16, 1)], [Span(0, 6, 1)]


@pytest.mark.parametrize(
    ("old", "new", "verdict", "words"),
    [
        ([ONE] * 12, [BOTH] * 12, Verdict.BETTER, "rose by 33 points"),
        ([BOTH] * 12, [ONE] * 12, Verdict.WORSE, "fell by 33 points"),
        ([ONE] * 12, [ONE] * 12, Verdict.UNCLEAR, "hardly changed"),
        ([BOTH] * 3 + [ONE] * 9, [ONE] * 3 + [BOTH] * 4 + [ONE] * 5, Verdict.UNCLEAR, "from a loss of"),
        ([BOTH] + [ONE] * 11, [ONE] + [BOTH] * 4 + [ONE] * 7, Verdict.PROBABLY_BETTER, "from a loss of"),
        ([ONE] * 5, [BOTH] * 5, Verdict.TOO_FEW, "Only 5 records"),
    ],
)
def test_the_new_model_is_recommended_only_if_it_is_better(old, new, verdict, words):
    comparison = judging.compare(SAME[: len(old)], old, new)
    assert comparison.verdict == verdict
    assert comparison.is_better == (verdict in (Verdict.BETTER, Verdict.PROBABLY_BETTER))
    assert words in advice.uncertainty(comparison, unseen=40)


def test_examples_tell_right_phrases_from_wrong_ones():
    found = judging.compare(
        SAME[:1], [[Span(0, 6, 1), Span(20, 24, 1)]], [[Span(11, 16, 1), Span(28, 32, 1)]]
    )
    assert (found.gained, found.lost, found.mended, found.spoilt) == (
        ("rules",),
        ("alerts",),
        ("Oslo",),
        ("Lima",),
    )


def test_cross_validation_is_offered_only_where_it_can_settle_something():
    few, clear = (judging.compare(SAME[:n], [ONE] * n, [BOTH] * n) for n in (3, 12))
    assert advice.would_cross_validation_help(few, unseen=12)
    assert not advice.would_cross_validation_help(few, unseen=5)
    assert not advice.would_cross_validation_help(clear, unseen=48)
    assert "at least 2 more records" in advice.uncertainty(None, unseen=4)
