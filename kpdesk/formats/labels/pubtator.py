"""PubTator: `ID|t|title`, `ID|a|abstract`, then one tab-separated mention a line."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from kpdesk.formats.errors import Damaged
from kpdesk.formats.fields import make_record
from kpdesk.formats.labels.spans import Mention, from_mentions, require_record
from kpdesk.formats.source import Source
from kpdesk.records import LabelledRecord

TEXT_LINE = re.compile(r"([^|\s]+)\|([ta])\|(.*)")
_MENTION = re.compile(r"(\S+)\t([0-9]{1,9})\t([0-9]{1,9})\t([^\t]*)")


@dataclass
class _Document:
    id: str
    line: int
    title: str = ""
    abstract: str = ""
    mentions: list[Mention] = field(default_factory=list)


def read(source: Source) -> Iterator[LabelledRecord]:
    for document in _documents(source):
        entry = make_record(source.name, document.line, document.title, document.abstract, pmid=document.id)
        yield from_mentions(require_record(entry), f"{document.title} {document.abstract}", document.mentions)


def _documents(source: Source) -> Iterator[_Document]:
    document = None
    for line, text in enumerate(source.lines(), start=1):
        if match := TEXT_LINE.match(text):
            if document is None or match[2] == "t" or match[1] != document.id:
                if document:
                    yield document
                document = _Document(match[1], line)
            if match[2] == "t":
                document.title = match[3]
            else:
                document.abstract = match[3]
        elif document and text.startswith(f"{document.id}\t"):
            # Other lines of a document are relations between concepts, which mark no text.
            if match := _MENTION.match(text):
                document.mentions.append(Mention(int(match[2]), int(match[3]), match[4]))
        elif text.strip():
            raise Damaged(
                f"{source.name}, line {line:,} is neither a title, an abstract nor a mention of the "
                "abstract above it. Correct it; PubTator separates a mention's fields with tabs."
            )
    if document:
        yield document
