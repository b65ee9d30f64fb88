"""A file as a stream of text, whatever its compression and line ends."""

import gzip
import io
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import chain
from pathlib import Path

import webencodings  # type: ignore[import-untyped]

from kpdesk.formats.errors import HOW_TO_SAVE, Damaged, TooLarge, UnknownFormat
from kpdesk.formats.limits import MAX_ENTRY, MAX_GZIP_RATIO

CHUNK = 1 << 18
_BINARY = {
    b"%PDF": "a PDF",
    b"PK\x03\x04": "a ZIP archive or an Office document",
    b"\xd0\xcf\x11\xe0": "a Word or Excel document",
    b"SQLite format 3": "a project or another database",
    b"{\\rtf": "a rich text document",
    b"\x89PNG": "a picture",
    b"\xff\xd8\xff": "a picture",
}


class Source:
    """Text with `\\n` line ends. `head` is its start; the whole can be read once."""

    def __init__(self, name: str, chunks: Iterator[str]) -> None:
        newlines = io.IncrementalNewlineDecoder(None, translate=True)
        # Files joined end to end carry byte order marks in the middle.
        rest = (newlines.decode(chunk).replace("\ufeff", "") for chunk in chunks)
        self.name = name
        self.head = next(rest, "")
        self.chunks = chain([self.head], rest)

    def lines(self) -> Iterator[str]:
        """Without their ends. Unlike `str.splitlines`, it does not break at U+2028."""
        pending = ""
        for chunk in self.chunks:
            *complete, pending = (pending + chunk).split("\n")
            yield from complete
            self.check_size(len(pending))
        if pending:
            yield pending

    def text(self) -> str:
        """All of it, for formats that hold one entry."""
        text = ""
        for chunk in self.chunks:
            text += chunk
            self.check_size(len(text))
        return text

    def check_size(self, characters: int) -> None:
        if characters > MAX_ENTRY:
            raise TooLarge(
                f"{self.name} has a line or an entry of more than {MAX_ENTRY:,} characters, "
                "which no article has. Export the records again."
            )


@contextmanager
def open_source(path: Path, on_read: Callable[[int], None] | None = None) -> Iterator[Source]:
    """`on_read` is told how many of the file's bytes have been read."""
    with path.open("rb") as file:
        yield Source(path.name, _decode(path.name, _unpack(path.name, file, on_read)))


def _unpack(name: str, file: io.BufferedReader, on_read: Callable[[int], None] | None) -> Iterator[bytes]:
    stream = gzip.GzipFile(fileobj=file) if file.peek(2).startswith(b"\x1f\x8b") else file
    unpacked = 0
    try:
        while chunk := stream.read(CHUNK):
            if not unpacked:
                _refuse_binary(name, chunk)
            unpacked += len(chunk)
            position = file.tell() if file.seekable() else unpacked
            if unpacked > MAX_ENTRY + MAX_GZIP_RATIO * position:
                raise TooLarge(
                    f"{name} unpacks to more than {MAX_GZIP_RATIO} times its size, which no real "
                    "export does. If you trust it, unpack it yourself and import the result."
                )
            yield chunk
            if on_read:
                on_read(position)
    except (EOFError, zlib.error, gzip.BadGzipFile) as error:
        raise Damaged(f"{name} is a gzip file that is cut short or corrupt. Download it again.") from error


def _refuse_binary(name: str, start: bytes) -> None:
    for signature, kind in _BINARY.items():
        if start.startswith(signature):
            raise UnknownFormat(
                f"{name} is {kind}, not an export of abstracts. {HOW_TO_SAVE} "
                "From a spreadsheet, save as CSV UTF-8; from an archive, unpack the files first."
            )


def _decode(name: str, chunks: Iterator[bytes]) -> Iterator[str]:
    try:
        yield from webencodings.iter_decode(chunks, "utf-8", errors="strict")[0]
    except UnicodeDecodeError as error:
        raise Damaged(
            f"{name} is not Unicode text: it is binary, damaged, or saved in an older encoding such as "
            "ANSI (Windows-1252). Save it again as UTF-8 (in Excel, “CSV UTF-8”), or export it again."
        ) from error
