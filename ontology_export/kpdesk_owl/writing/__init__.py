"""Write a release to a file: whole and checked, or not at all."""

import csv
import os
import secrets
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO, NamedTuple

from kpdesk_owl.errors import OntologyError
from kpdesk_owl.values import Release
from kpdesk_owl.writing import rdf, robot
from kpdesk_owl.writing.tidy import tidy


class _Syntax(NamedTuple):
    write: Callable[[Release, BinaryIO], int]  # Returns how many statements or rows it wrote.
    count: Callable[[Path], int]  # How many a parser finds in the file.


_RDF_XML = _Syntax(rdf.write_rdf_xml, rdf.count_rdf_xml)
_BY_SUFFIX = {
    ".ttl": _Syntax(rdf.write_turtle, rdf.count_turtle),
    ".tsv": _Syntax(robot.write_template, robot.count_rows),
}


def write(release: Release, target: Path) -> None:
    """Write Turtle for .ttl, a ROBOT template for .tsv, and otherwise RDF/XML.

    On OntologyError the previous file is as it was.
    """
    syntax = _BY_SUFFIX.get(target.suffix.lower(), _RDF_XML)
    release = tidy(release)
    try:
        with _replacing(target.resolve()) as draft:
            with draft.open("xb") as file:
                written = syntax.write(release, file)
                file.flush()
                os.fsync(file.fileno())
            if (found := syntax.count(draft)) != written:
                raise SyntaxError(f"{found} of its {written} statements were found")
    except OSError as error:
        raise OntologyError(
            f"{target.name} could not be written: {error.strerror or error}. Nothing was changed. "
            "Check that the disk has room and no other program holds the file, or export to another folder."
        ) from error
    except (SyntaxError, csv.Error) as error:
        raise OntologyError(
            f"The export did not read back whole ({error}), so {target.name} was not changed. "
            "Try another format or another disk."
        ) from error


@contextmanager
def _replacing(target: Path) -> Iterator[Path]:
    """A path beside the target, which takes its place if the block succeeds."""
    # A rename asks only the folder's permission, and would replace a read-only file or a device.
    if target.exists() and not (target.is_file() and os.access(target, os.W_OK)):
        raise OntologyError(f"{target.name} is read-only or is not a file. Export under another name.")
    draft = target.parent / f".export-{secrets.token_hex(8)}.tmp"
    try:
        yield draft
        with suppress(OSError):  # There may be no previous file, and some file systems have no modes.
            shutil.copymode(target, draft)
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)
    # Makes the rename survive a power cut. Windows and some network drives cannot sync a folder.
    with suppress(OSError):
        folder = os.open(target.parent, os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)
