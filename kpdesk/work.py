"""Long work is a generator of steps, so that the window, the command line and the tests share it."""

from collections.abc import Generator
from typing import TypeVar

from kpdesk_ml.spans import Step

T = TypeVar("T")


def complete(work: Generator[Step, None, T]) -> T:
    """Runs work to its end without showing progress."""
    while True:
        try:
            next(work)
        except StopIteration as end:
            result: T = end.value
            return result
