"""What the commands share: messages and progress bars on standard error."""

import argparse
import sys
from collections.abc import Generator
from typing import TYPE_CHECKING, TypeAlias, TypeVar

from kpdesk_ml.spans import Step
from kpdesk_ml.work import complete

if TYPE_CHECKING:
    Commands: TypeAlias = argparse._SubParsersAction[argparse.ArgumentParser]
else:
    Commands = argparse._SubParsersAction

T = TypeVar("T")


def say(message: str) -> None:
    print(message, file=sys.stderr)


def follow(work: Generator[Step, None, T]) -> T:
    """Runs long work to its end, with a progress bar on a terminal. Notes are printed anywhere."""
    from tqdm import tqdm

    stage = None

    def show(step: Step) -> None:
        nonlocal stage
        if step.stage != stage:
            stage = step.stage
            bar.set_description(stage, refresh=False)
            bar.reset(step.total or None)
        bar.update(step.done - bar.n)
        if step.note:
            bar.write(step.note, file=sys.stderr)

    with tqdm(disable=None, leave=False, unit="") as bar:
        return complete(work, show)
