"""Labels as JSON lines: a record with `spans` (offsets) or `keyphrases` (strings)."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import asdict

from kpdesk.formats import jsonl
from kpdesk.formats.errors import Damaged, UnknownFormat
from kpdesk.formats.fields import clean
from kpdesk.formats.labels.spans import Mention, from_mentions, from_phrases, require_record
from kpdesk.formats.source import Source
from kpdesk.records import LabelledRecord, Skipped


def read(source: Source) -> Iterator[LabelledRecord]:
    for line, item in jsonl.objects(source):
        record = require_record(
            item if isinstance(item, Skipped) else jsonl.to_entry(source.name, line, item)
        )
        assert not isinstance(item, Skipped)
        where = f"{source.name}, line {line:,}"
        labels = item.get("spans")
        if labels is None:
            labels = item.get("keyphrases")
        if not isinstance(labels, list):
            raise UnknownFormat(
                f"{where} has no labels. Give each record a list of “keyphrases” (strings) "
                "or of “spans” ([start, end])."
            )
        curator = clean(jsonl.string(item, "curator"))
        if all(isinstance(label, str) for label in labels):
            yield from_phrases(record, labels, curator)
        else:
            raw = "\n".join(jsonl.title_and_abstract(item))
            if "abstract" not in item and not jsonl.string(item, "title"):
                raw = jsonl.string(item, "text")
            yield from_mentions(record, raw, [_mention(where, label) for label in labels], curator)


def _mention(where: str, label: object) -> Mention:
    match label:
        case {"start": int(start), "end": int(end), "text": str(phrase)}:
            return Mention(start, end, phrase)
        case [int(start), int(end), *_] | {"start": int(start), "end": int(end)}:
            return Mention(start, end)
    raise Damaged(f"{where} has a label that is not a span. Write each as [start, end], in whole numbers.")


def lines(records: Iterable[LabelledRecord]) -> Iterator[str]:
    for labelled in records:
        item = asdict(labelled.record) | {"curator": labelled.curator, "spans": labelled.spans}
        yield json.dumps(item, ensure_ascii=False) + "\n"
