"""A place to make a file whole before it takes its name."""

import shutil
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


@contextmanager
def draft_of(target: Path) -> Iterator[Path]:
    """A path of the same name on the same disk. Whatever has not been moved from it is deleted."""
    # Not `tempfile`: on Windows a file from one of its folders stays unreadable to colleagues.
    folder = target.with_name(f".kpdesk-{uuid.uuid4().hex[:8]}")
    folder.mkdir()
    try:
        yield folder / target.name
    finally:
        shutil.rmtree(folder, ignore_errors=True)
