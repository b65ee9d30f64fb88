"""Telling a file's format from its content."""

import re
from collections.abc import Iterator

from kpdesk.formats import medline
from kpdesk.formats.errors import HOW_TO_SAVE, UnknownFormat
from kpdesk.formats.fields import Entry
from kpdesk.formats.source import Source

_MEDLINE = re.compile(r"^(PMID|TI  |AB  )- ", re.MULTILINE)


def read(source: Source) -> Iterator[Entry]:
    if _MEDLINE.search(source.head):
        return medline.read(source)
    raise UnknownFormat(f"{source.name} is not an export of abstracts. {HOW_TO_SAVE}")
