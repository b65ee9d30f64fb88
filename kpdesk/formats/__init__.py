"""Files and pasted text in, records out. Nothing here knows the database."""

from collections.abc import Callable, Iterator
from pathlib import Path

from kpdesk.formats import detect
from kpdesk.formats.source import Source, open_source
from kpdesk.records import Record, Skipped


def read_records(
    path: Path, progress: Callable[[int, int], None] | None = None
) -> Iterator[Record | Skipped]:
    total = path.stat().st_size
    with open_source(path, progress and (lambda done: progress(done, total))) as source:
        yield from detect.read(source)


def read_pasted(text: str) -> Iterator[Record | Skipped]:
    return detect.read(Source("The pasted text", iter([text])))
