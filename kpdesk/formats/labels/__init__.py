"""Labelled records from and to files."""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path

from kpdesk.formats import jsonl, pubtator
from kpdesk.formats.errors import FormatError, UnknownFormat
from kpdesk.formats.labels import brat, json_labels
from kpdesk.formats.labels.spans import Mention, from_mentions, mark, require_record
from kpdesk.formats.source import SQLITE, Source, open_source, visible_files
from kpdesk.records import LabelledRecord
from kpdesk.scratch import draft_of

__all__ = ["LABEL_KINDS", "mark", "read_labels", "write_labels"]

LABEL_KINDS = ("jsonl", "brat", "conll")
_READABLE = "Choose JSON lines with “keyphrases” or “spans”, a brat folder or a PubTator file."


def read_labels(path: Path) -> list[LabelledRecord]:
    """Reads JSON lines, a PubTator file, a brat folder or one `.ann` file of it."""
    if path.is_dir():
        if files := [file for file in visible_files(path) if file.suffix.lower() == ".ann"]:
            return list(brat.read(files))
        raise UnknownFormat(f"{path.name} is a folder without brat's .ann files. {_READABLE}")
    if path.suffix.lower() == ".ann":
        return list(brat.read([path]))
    with open_source(path, remedy=_READABLE) as source:
        start = source.head.lstrip()
        if jsonl.START.match(start):
            return list(json_labels.read(source))
        if pubtator.TEXT_LINE.match(start):
            return list(_read_pubtator(source))
    raise UnknownFormat(f"{path.name} is not a file of labels. {_READABLE}")


def _read_pubtator(source: Source) -> Iterator[LabelledRecord]:
    for document in pubtator.documents(source):
        yield from_mentions(
            require_record(document.entry(source.name)),
            f"{document.title} {document.abstract}",
            map(Mention._make, document.mentions),
        )


def write_labels(records: Iterable[LabelledRecord], path: Path, kind: str) -> None:
    """Writes a file, or for brat a folder. If it fails, whatever was at `path` is as it was."""
    if kind not in LABEL_KINDS:
        raise FormatError(f"Labels cannot be written as “{kind}”. Choose one of {', '.join(LABEL_KINDS)}.")
    _check_target(path, kind)
    path = path.resolve()
    with draft_of(path) as draft:
        if kind == "brat":
            draft.mkdir()
            for name, content in brat.files(list(records)):
                (draft / name).write_bytes(content.encode())
            if path.exists():
                path.rmdir()  # It is empty, and Windows renames onto no folder.
        else:
            from kpdesk.formats.labels import conll  # Its tokenizer needs numpy, which is slow to import.

            with draft.open("w", encoding="utf-8", newline="\n") as file:
                file.writelines(json_labels.lines(records) if kind == "jsonl" else conll.lines(records))
                file.flush()
                os.fsync(file.fileno())
        draft.replace(path)


def _check_target(path: Path, kind: str) -> None:
    if not path.parent.is_dir():
        raise FormatError(f"There is no folder {path.parent} to write {path.name} in. Choose another.")
    if not path.exists():
        return
    if kind == "brat":
        # It may hold labels that someone has since edited in brat.
        if not path.is_dir() or any(path.iterdir()):
            raise FormatError(f"{path.name} is already in use. Choose a new or empty folder for brat files.")
    elif not path.is_file():
        raise FormatError(f"{path.name} is not a file. Give the name of a file to write the labels to.")
    else:
        with path.open("rb") as file:
            if file.read(len(SQLITE)) == SQLITE:
                raise FormatError(f"{path.name} is a project or a database. Choose another name.")
