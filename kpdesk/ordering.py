"""The record list in the order "most useful to review"."""

from collections.abc import Generator
from itertools import islice
from pathlib import Path

from kpdesk.workspace import Workspace
from kpdesk_ml.spans import Step
from kpdesk_ml.usefulness import Pool

IS_DEFAULT = True  # It beats a random order in benchmarks/ordering.py.

_PAGE = 500


def most_useful(project: Path) -> Generator[Step, None, list[int]]:
    """Every unfinished record. Those that are not highlighted yet come last."""
    pool = Pool()
    with Workspace.open(project) as workspace:
        review = workspace.review
        finished, total, texts = set(review.find(progress="finished")), review.count(), review.texts()
        while page := dict(islice(texts, _PAGE)):
            suggestions = review.suggestions(list(page))
            for id, text in page.items():
                pool.add(id, text, suggestions.get(id, ()), is_reviewed=id in finished)
            yield Step("Ordering the records", max(page), total)
    return pool.order()
