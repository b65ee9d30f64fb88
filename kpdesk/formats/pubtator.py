"""PubTator: `ID|t|title`, `ID|a|abstract`, then one tab-separated mention a line."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from kpdesk.formats.errors import Damaged
from kpdesk.formats.fields import Entry, make_record
from kpdesk.formats.source import Source

TEXT_LINE = re.compile(r"([^|\s]+)\|([ta])\|(.*)")
_MENTION = re.compile(r"\S+\t([0-9]{1,9})\t([0-9]{1,9})\t([^\t]*)")


@dataclass
class Document:
    id: str
    line: int
    title: str = ""
    abstract: str = ""
    mentions: list[tuple[int, int, str]] = field(default_factory=list)

    def entry(self, file: str) -> Entry:
        return make_record(file, self.line, self.title, self.abstract, pmid=self.id)


def read(source: Source) -> Iterator[Entry]:
    return (document.entry(source.name) for document in documents(source))


def documents(source: Source) -> Iterator[Document]:
    document = None
    size = 0
    for line, text in enumerate(source.lines(), start=1):
        if match := TEXT_LINE.match(text.lstrip()):
            if document is None or match[2] == "t" or match[1] != document.id:
                if document:
                    yield document
                document, size = Document(match[1], line), 0
            if match[2] == "t":
                document.title = match[3]
            else:
                document.abstract = match[3]
        elif document and text.startswith(f"{document.id}\t"):
            # A document's other lines are relations between concepts, which mark no text.
            if match := _MENTION.match(text):
                document.mentions.append((int(match[1]), int(match[2]), match[3]))
                source.check_size(size := size + len(text))
        elif text.strip():
            raise Damaged(
                f"{source.name}, line {line:,} is neither a title, an abstract nor a mention in the "
                "abstract above it. Correct it; PubTator separates a mention's fields with tabs."
            )
    if document:
        yield document
