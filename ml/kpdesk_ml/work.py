"""Long work is a generator of steps, so that the window, the command line and the tests share it."""

from collections.abc import Callable, Generator
from contextlib import closing
from typing import TypeVar

from kpdesk_ml.spans import Step

T = TypeVar("T")


def relay(work: Generator[Step, None, T], change: Callable[[Step], Step]) -> Generator[Step, None, T]:
    """The same work, with each step changed. Closing it cancels the work."""
    with closing(work):
        while True:
            try:
                step = next(work)
            except StopIteration as end:
                result: T = end.value
                return result
            yield change(step)


def complete(work: Generator[Step, None, T], show: Callable[[Step], object] = lambda step: None) -> T:
    """Runs work to its end."""
    results: list[T] = []

    def steps() -> Generator[Step, None, None]:
        results.append((yield from work))

    with closing(steps()) as running:
        for step in running:
            show(step)
    return results[0]
