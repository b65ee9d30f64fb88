"""JSON lines: one object a line, with `title` and `abstract`, or `text`."""

import json
import re
from collections.abc import Iterator
from typing import Any

from kpdesk.formats.errors import Damaged, UnknownFormat
from kpdesk.formats.fields import Entry, make_record
from kpdesk.formats.source import Source
from kpdesk.records import Skipped

Object = dict[str, Any]

# A comment or a code fence may come first, but not the bracket of one big JSON array.
START = re.compile(r'(?:(?:#|//|```).*+\s++){0,5}\{\s*["}]')
_RECORD_LINE = re.compile(r'^[ \t]*\{.*"(?:title|abstract|text) ?" *:', re.IGNORECASE | re.MULTILINE)


def _number(text: str) -> float:
    """pandas writes whole numbers as 12.0."""
    number = float(text)
    return int(number) if number.is_integer() else number


_DECODER = json.JSONDecoder(strict=False, parse_float=_number)


def read(source: Source) -> Iterator[Entry]:
    if not _RECORD_LINE.search(source.head):
        raise UnknownFormat(
            f"{source.name} is JSON, but not JSON lines of abstracts. "
            "Write one object a line, each with a “title” and an “abstract”."
        )
    for line, item in objects(source):
        yield item if isinstance(item, Skipped) else to_entry(source.name, line, item)


def objects(source: Source) -> Iterator[tuple[int, Object | Skipped]]:
    """Each line's object, its keys in lower case."""
    for line, text in enumerate(source.lines(), start=1):
        if not text.strip() or text.startswith(("#", "//", "```")):
            continue
        try:
            item = _DECODER.decode(text)
        except (ValueError, RecursionError):
            item = None
        if isinstance(item, dict):
            yield line, {key.strip().lower(): value for key, value in item.items()}
        elif source.ends_mid_line and not text.rstrip().endswith("}"):
            raise Damaged(f"{source.name} is cut short at line {line:,}. Export it again.")
        else:
            yield line, Skipped(source.name, line, "It is not a complete JSON object.")


def string(item: Object, key: str) -> str:
    value = item.get(key)
    # pandas writes a missing value as NaN, which is unequal to itself.
    return str(value) if type(value) in (str, int, float) and value == value else ""


def title_and_abstract(item: Object) -> tuple[str, str]:
    title, abstract = string(item, "title"), string(item, "abstract")
    if "abstract" in item:
        return title, abstract
    text = string(item, "text")
    if title or "\n" not in text:
        return title, text
    title, _, abstract = text.partition("\n")
    return title, abstract


def to_entry(file: str, line: int, item: Object) -> Entry:
    mesh = item.get("mesh")
    return make_record(
        file,
        line,
        *title_and_abstract(item),
        pmid=string(item, "pmid"),
        doi=string(item, "doi"),
        year=string(item, "year"),
        journal=string(item, "journal"),
        mesh=[heading for heading in mesh if isinstance(heading, str)] if isinstance(mesh, list) else (),
    )
