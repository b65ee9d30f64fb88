"""brat's standoff format: NAME.txt holds a text and NAME.ann its labels."""

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import asdict, replace
from pathlib import Path

from kpdesk.formats import jsonl
from kpdesk.formats.errors import Damaged
from kpdesk.formats.fields import clean
from kpdesk.formats.labels.spans import Mention, from_mentions, require_record
from kpdesk.formats.source import open_source
from kpdesk.records import LabelledRecord, Skipped

# brat has no place for a document's identifiers or its curator, and ignores this file.
DETAILS = "records.jsonl"
_CONFIGURATION = "[entities]\nKeyphrase\n\n[relations]\n\n[events]\n\n[attributes]\n"
_TEXT_BOUND = re.compile(r"T\S*\s+\S+ ([0-9]{1,9} [0-9]{1,9}(?:;[0-9]{1,9} [0-9]{1,9})*)(?:\s(.*))?")


def read(files: list[Path]) -> Iterator[LabelledRecord]:
    details = {folder: _details(folder) for folder in {path.parent for path in files}}
    for path in files:
        yield _document(path, details[path.parent].get(path.stem))


def _details(folder: Path) -> dict[str, jsonl.Object]:
    if not (folder / DETAILS).is_file():
        return {}
    with open_source(folder / DETAILS) as source:
        items = [item for _, item in jsonl.objects(source) if not isinstance(item, Skipped)]
    return {jsonl.string(item, "file"): item for item in items}


def _document(path: Path, details: jsonl.Object | None) -> LabelledRecord:
    text_path = path.with_suffix(".TXT" if path.suffix.isupper() else ".txt")
    if not text_path.is_file():
        raise Damaged(f"{path.name} has no {text_path.name} beside it. Copy the whole brat folder.")
    with open_source(text_path) as source:
        raw = source.text()
    title, _, abstract = raw.partition("\n")
    if details is None and not abstract.strip():
        title, abstract = "", title
    item = (details or {}) | {"title": title, "abstract": abstract}
    record = require_record(jsonl.to_entry(text_path.name, 1, item))
    # Whether offsets count a Windows line end as two depends on the tool, so the phrases decide.
    readings = [(text, *_mentions(path, text)) for text in dict.fromkeys((raw, raw.replace("\n", "\r\n")))]
    raw, mentions, scattered = max(readings, key=lambda r: sum(r[0][a:b] == phrase for a, b, phrase in r[1]))
    labelled = from_mentions(record, raw, mentions, clean(jsonl.string(item, "curator")))
    return replace(labelled, unmatched=labelled.unmatched + tuple(scattered))


def _mentions(path: Path, raw: str) -> tuple[list[Mention], list[str]]:
    """The labels that are one stretch of text, and the phrases of those with words left out."""
    mentions, scattered = [], []
    with open_source(path) as source:
        for line, text in enumerate(source.lines(), start=1):
            if not text.startswith("T"):
                continue
            if not (match := _TEXT_BOUND.fullmatch(text)):
                raise Damaged(
                    f"{path.name}, line {line:,} is not a brat label. "
                    "Write it as “T1, a tab, Type start end, a tab, the phrase”."
                )
            offsets = [int(number) for number in match[1].replace(";", " ").split()]
            if any(raw[a:b].strip() for a, b in zip(offsets[1:-1:2], offsets[2::2], strict=True)):
                scattered.append(clean(match[2] or match[1]))
            else:
                mentions.append(Mention(offsets[0], offsets[-1], match[2]))
    return mentions, scattered


def files(records: Sequence[LabelledRecord]) -> Iterator[tuple[str, str]]:
    """The name and content of each file of a brat folder."""
    details = []
    for number, labelled in enumerate(records, start=1):
        record = labelled.record
        # Numbered first, so that the folder reads back in this order.
        stem = f"{number:0{len(str(len(records)))}}" + (f"_PMID{record.pmid}" if record.pmid else "")
        yield f"{stem}.txt", record.text + "\n"
        yield f"{stem}.ann", "".join(_annotations(labelled))
        item = {key: value for key, value in asdict(record).items() if key not in ("title", "abstract")}
        details.append(json.dumps({"file": stem, **item, "curator": labelled.curator}, ensure_ascii=False))
    yield DETAILS, "".join(f"{line}\n" for line in details)
    yield "annotation.conf", _CONFIGURATION


def _annotations(labelled: LabelledRecord) -> Iterator[str]:
    text, title_end = labelled.record.text, len(labelled.record.title)
    for number, (start, end) in enumerate(labelled.spans, start=1):
        # brat wants a label that crosses a line break in two fragments.
        gap = f" {title_end};{title_end + 1} " if start < title_end < end else " "
        yield f"T{number}\tKeyphrase {start}{gap}{end}\t{clean(text[start:end])}\n"
