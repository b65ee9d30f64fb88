"""A file as a stream of text, whatever its compression and line ends."""

import gzip
import io
import os
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import chain
from pathlib import Path

import webencodings  # type: ignore[import-untyped]

from kpdesk.formats.errors import HOW_TO_SAVE, Damaged, TooLarge, UnknownFormat
from kpdesk.formats.limits import MAX_ENTRY, MAX_GZIP_RATIO

CHUNK = 1 << 18
SQLITE = b"SQLite format 3"
_BINARY = {
    b"%PDF": "a PDF",
    b"PK\x03\x04": "an Office document, or a ZIP archive that needs unpacking",
    b"\xd0\xcf\x11\xe0": "a Word or Excel document",
    SQLITE: "a project or another database",
    b"{\\rtf": "a rich text document",
    b"\x89PNG": "a picture",
    b"\xff\xd8\xff": "a picture",
}
_SAVE_AS_TEXT = f"{HOW_TO_SAVE} In Excel, save as “CSV UTF-8”."


class Source:
    """Text with `\\n` line ends. `head` is its start; the whole can be read once."""

    def __init__(self, name: str, chunks: Iterator[str]) -> None:
        rest = _with_plain_line_ends(chunks)
        self.name = name
        self.ends_mid_line = False  # True once `lines` has reached a last line that has no end.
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
            self.ends_mid_line = True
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


def visible_files(folder: Path) -> list[Path]:
    """The files at any depth, by name, without hidden ones."""
    files: list[Path] = []
    for parent, folders, names in os.walk(folder, onerror=_raise):
        folders[:] = [name for name in folders if not name.startswith(".")]
        files += (Path(parent, name) for name in names if not name.startswith("."))
    return sorted(filter(Path.is_file, files))


def _raise(error: OSError) -> None:
    raise error


@contextmanager
def open_source(
    path: Path, on_read: Callable[[int], None] | None = None, name: str = "", remedy: str = _SAVE_AS_TEXT
) -> Iterator[Source]:
    """`on_read` is told how many of the file's bytes have been read; `remedy` is for a binary file."""
    name = name or path.name
    with path.open("rb") as file:
        yield Source(name, _decode(name, _refuse_binary(name, _unpack(name, file, on_read), remedy), remedy))


def _with_plain_line_ends(chunks: Iterator[str]) -> Iterator[str]:
    newlines = io.IncrementalNewlineDecoder(None, translate=True)
    for chunk in chunks:
        text = newlines.decode(chunk)
        # Files joined end to end carry a byte order mark at each seam.
        yield text.removeprefix("\ufeff").replace("\n\ufeff", "\n") if "\ufeff" in text else text
    yield newlines.decode("", final=True)


def _unpack(name: str, file: io.BufferedReader, on_read: Callable[[int], None] | None) -> Iterator[bytes]:
    stream = gzip.GzipFile(fileobj=file) if file.peek(2).startswith(b"\x1f\x8b") else file
    unpacked = 0
    try:
        while chunk := stream.read(CHUNK):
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


def _refuse_binary(name: str, chunks: Iterator[bytes], remedy: str) -> Iterator[bytes]:
    start = next(chunks, b"")
    for signature, kind in _BINARY.items():
        if start.startswith(signature):
            raise UnknownFormat(f"{name} is {kind}, not plain text. {remedy}")
    return chain([start], chunks)


def _decode(name: str, chunks: Iterator[bytes], remedy: str) -> Iterator[str]:
    try:
        yield from webencodings.iter_decode(chunks, "utf-8", errors="strict")[0]
    except UnicodeDecodeError as error:
        raise Damaged(
            f"{name} is not Unicode text: it is binary, damaged, or saved in an older encoding such as "
            f"ANSI (Windows-1252). If it is text, save it again as UTF-8. {remedy}"
        ) from error
