import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from kpdesk.errors import UserError
from kpdesk.jobs import Done, Failed, Job
from kpdesk_ml.spans import Step


def work(ending, note=None):
    try:
        yield Step("Working", os.getpid(), 0)
        while ending == "never":
            time.sleep(0.01)
            yield Step("Working", os.getpid(), 0)
    finally:
        if note:
            Path(note).write_text("tidied")
    if ending == "hang":
        time.sleep(600)
    if isinstance(ending, Exception):
        raise ending
    return ending


def start(*arguments):
    from tests.core import test_jobs  # Under the name by which the worker can import it.

    return Job(test_jobs.work, *arguments)


def until(condition):
    deadline = time.monotonic() + 60
    while not (result := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.02)
    return result


def outcome(job):
    return until(lambda: [event for event in job.news() if not isinstance(event, Step)])[0]


def test_a_result_a_refusal_and_a_bug_each_come_back():
    done, refused, broken = start(7), start(UserError("Do this instead.")), start(KeyError("x"))
    assert outcome(done) == Done(7)
    assert outcome(refused) == Failed("Do this instead.")
    assert "KeyError" in outcome(broken).details


def test_cancelled_work_tidies_up_and_stuck_work_ends_all_the_same(tmp_path):
    jobs = [start("never", tmp_path / "note"), start("hang")]
    for job in jobs:
        until(lambda job=job: list(job.news()))
        job.cancel()
    until(lambda: not any(job.is_alive for job in jobs))
    assert (tmp_path / "note").read_text() == "tidied"


def test_a_killed_worker_is_reported():
    job = start("hang")
    until(lambda: list(job.news()))
    os.kill(job.pid, signal.SIGTERM)
    assert "stopped unexpectedly" in outcome(job).message


@pytest.mark.skipif(sys.platform == "win32", reason="the worker does not inherit the pipe there")
def test_no_worker_outlives_a_killed_parent():
    script = (
        "import time; from tests.core.test_jobs import *; job = start('hang');"
        "until(lambda: list(job.news())); print('working', flush=True); time.sleep(600)"
    )
    root = Path(__file__).parents[2]
    with subprocess.Popen([sys.executable, "-c", script], stdout=subprocess.PIPE, cwd=root) as parent:
        assert parent.stdout.readline() == b"working\n"
        parent.kill()
        parent.communicate(timeout=60)  # The output ends only when the worker, which shares it, has gone.
