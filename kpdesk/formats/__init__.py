"""Files and pasted text in, records out. Nothing here knows the database."""

from collections.abc import Callable, Iterator
from pathlib import Path

from kpdesk.formats import detect
from kpdesk.formats.errors import HOW_TO_SAVE, FormatError, NoAbstracts
from kpdesk.formats.source import CHUNK, Source, open_source, visible_files
from kpdesk.records import Record, Skipped

Progress = Callable[[int, int], None]


def read_records(path: Path, progress: Progress | None = None) -> Iterator[Record | Skipped]:
    """One Record or Skipped for each entry of a file, or of a folder's files, in order.

    A file in none of our formats raises `FormatError` before anything is yielded, and a damaged one
    when the damage is met. `progress` gets the bytes done and the bytes in all.
    """
    if path.is_dir():
        return _read_folder(path, progress)
    return _read_file(path, path.name, progress, 0, path.stat().st_size)


def read_pasted(text: str) -> Iterator[Record | Skipped]:
    text = text.encode(errors="ignore").decode()  # A clipboard can hold lone surrogates.
    return detect.read(Source(detect.PASTED, (text[i : i + CHUNK] for i in range(0, len(text), CHUNK))))


def _read_file(
    path: Path, name: str, progress: Progress | None, before: int, total: int
) -> Iterator[Record | Skipped]:
    on_read = (lambda done: progress(min(before + done, total), total)) if progress else None
    with open_source(path, on_read, name) as source:
        yield from detect.read(source)


def _read_folder(folder: Path, progress: Progress | None) -> Iterator[Record | Skipped]:
    sizes = {path: path.stat().st_size for path in visible_files(folder)}
    done, total = 0, sum(sizes.values())
    # Held back until some file proves readable, so that a wrong folder is refused as a whole.
    refused: list[Skipped] = []
    any_read = False
    for path, size in sizes.items():
        name = path.relative_to(folder).as_posix()
        entries = _read_file(path, name, progress, done, total)
        done += size
        try:
            first = next(entries)
        except FormatError as error:
            refused.append(Skipped(name, 1, str(error)))
            continue
        yield from refused
        refused, any_read = [], True
        yield first
        yield from entries
    if not any_read:
        advice = f"For one: {refused[0].reason}" if refused else HOW_TO_SAVE
        raise NoAbstracts(f"The folder {folder.name} has no file of abstracts. {advice}")
    yield from refused
    if progress:
        progress(total, total)
