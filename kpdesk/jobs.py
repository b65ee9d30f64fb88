"""Runs long work in a process of its own. A thread would share Python's lock with the key presses."""

import multiprocessing
import os
import signal
import threading
import time
import traceback
from collections.abc import Callable, Generator, Iterator
from contextlib import closing, suppress
from dataclasses import dataclass
from multiprocessing.connection import Connection
from typing import Any

from kpdesk.errors import EXPECTED, explain
from kpdesk_ml.spans import Step

Work = Callable[..., Generator[Step, None, Any]]

_GRACE = 1.2  # seconds that cancelled work gets to tidy up


@dataclass(frozen=True, slots=True)
class Done:
    result: Any


@dataclass(frozen=True, slots=True)
class Failed:
    message: str
    details: str = ""  # A traceback, where the cause is a bug.


def _serve(pipe: Connection, work: Work, arguments: tuple[object, ...]) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if hasattr(os, "nice"):
        os.nice(10)
    cancelled = threading.Event()

    def watch() -> None:
        """The parent cancels by closing the pipe, which also happens when it is killed."""
        with suppress(EOFError, OSError):
            pipe.recv()
        cancelled.set()
        time.sleep(_GRACE)
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()
    outcome: Done | Failed
    try:
        with closing(work(*arguments)) as steps:
            while not cancelled.is_set():
                pipe.send(next(steps))
        return
    except StopIteration as end:
        outcome = Done(end.value)
    except EXPECTED as error:
        outcome = Failed(explain(error))
    except Exception as error:
        outcome = Failed(repr(error), traceback.format_exc())
    with suppress(OSError):
        pipe.send(outcome)


class Job:
    """`work` is a module-level generator function. It gets plain values, never a widget or a workspace."""

    def __init__(self, work: Work, *arguments: object) -> None:
        context = multiprocessing.get_context("spawn")
        self._pipe, theirs = context.Pipe()
        self._process = context.Process(target=_serve, args=(theirs, work, arguments))
        self._process.start()
        theirs.close()

    @property
    def pid(self) -> int | None:
        return self._process.pid

    @property
    def is_alive(self) -> bool:
        return self._process.is_alive()

    def news(self) -> Iterator[Step | Done | Failed]:
        """What has happened since the last call. It never waits. `Done` or `Failed` comes last."""
        while not self._pipe.closed:
            is_alive = self.is_alive  # Asked first, so that its last words are not missed.
            event: Step | Done | Failed
            event = Failed("The work stopped unexpectedly, perhaps for lack of memory. Try it again.")
            with suppress(EOFError, OSError):
                if self._pipe.poll():
                    event = self._pipe.recv()
                elif is_alive:
                    return
            if not isinstance(event, Step):
                self._pipe.close()
            yield event

    def cancel(self) -> None:
        self._pipe.close()

    def wait(self) -> None:
        """After `cancel`, returns once the process has gone."""
        self._process.join(_GRACE + 0.5)
        self._process.kill()
        self._process.join()
