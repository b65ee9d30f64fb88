from kpdesk.ordering import most_useful
from kpdesk_ml.spans import Span
from kpdesk_ml.usefulness import Pool
from kpdesk_ml.work import complete


def order(*records, reviewed=()):
    """Each record is its words and the model's confidence in every one of them."""
    pool = Pool()
    for id, (text, confidence) in enumerate(records, 1):
        spans = [Span(start, start + 2, confidence) for start in range(0, len(text), 3)]
        pool.add(id, text, spans, is_reviewed=id in reviewed)
    return pool.order()


def test_doubt_comes_before_certainty():
    assert order(("aa bb", 0.99), ("cc dd", 0.5)) == [2, 1]


def test_a_record_like_a_reviewed_one_waits():
    assert order(("aa bb", 0.5), ("aa bb", 0.5), ("cc dd", 0.5), reviewed=[1]) == [3, 2]


def test_twins_are_not_offered_one_after_the_other():
    assert order(("aa bb", 0.5), ("aa bb", 0.5), ("cc dd", 0.6)) == [1, 3, 2]


def test_a_common_phrase_is_worth_more_than_a_rare_one():
    assert order(("zz", 0.5), ("aa", 0.5), ("aa", 0.5))[0] == 2


def test_records_without_suggestions_come_last_in_their_own_order():
    assert order(("", 0), ("aa", 0.9), ("", 0)) == [2, 1, 3]
    assert order(("", 0)) == [1]
    assert order() == []


def test_every_record_is_listed_once_beyond_those_picked_one_by_one():
    records = [(f"{number % 97:02} {number % 89:02}", 0.2 + number % 7 / 10) for number in range(1200)]
    assert sorted(order(*records, reviewed=[5])) == [id for id in range(1, 1201) if id != 5]


def test_a_project_lists_its_unfinished_records(sample):
    sample.review.finish(3)
    ids = complete(most_useful(sample.path))
    assert sorted(ids) == sample.review.find(progress="to review") != ids
