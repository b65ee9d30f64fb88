"""Labelled records from and to files."""

from pathlib import Path

from kpdesk.formats.errors import UnknownFormat
from kpdesk.formats.labels import brat, json_labels, pubtator
from kpdesk.formats.labels.spans import mark
from kpdesk.formats.source import open_source
from kpdesk.records import LabelledRecord

__all__ = ["mark", "read_labels"]

_KINDS = "Choose JSON lines with “keyphrases” or “spans”, a brat folder or a PubTator file."


def read_labels(path: Path) -> list[LabelledRecord]:
    """Reads JSON lines, a PubTator file, a brat folder or one `.ann` file of it."""
    if path.is_dir():
        if files := brat.annotation_files(path):
            return list(brat.read(files))
        raise UnknownFormat(f"{path.name} is a folder without brat's .ann files. {_KINDS}")
    if path.suffix.lower() == ".ann":
        return list(brat.read([path]))
    with open_source(path) as source:
        start = source.head.lstrip()
        if start.startswith("{"):
            return list(json_labels.read(source))
        if pubtator.TEXT_LINE.match(start):
            return list(pubtator.read(source))
    raise UnknownFormat(f"{path.name} is not a file of labels. {_KINDS}")
