"""A model as one file, to hand to a colleague: a ZIP of its folder, which is checked as it is unpacked."""

import shutil
import zipfile
import zlib
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from kpdesk_ml.errors import ModelError
from kpdesk_ml.folders import read_checked, write_folder
from kpdesk_ml.loading import load_tagger
from kpdesk_ml.manifest import MANIFEST, MAX_FILE_BYTES, Manifest, read_file

MAX_BYTES = 2 * MAX_FILE_BYTES  # Packed or unpacked. The bundled model has about a twentieth of this.

_MAX_ENTRIES = 16
_MAX_MANIFEST_BYTES = 16 * 2**20  # Over half a million fingerprints.
_MAX_DIRECTORY_BYTES = 2**16
_END_RECORD = 22  # Bytes of a ZIP's last record, when it has no comment.


def pack(folder: Path, target: Path) -> None:
    """If it fails, whatever was at `target` is as it was."""
    manifest = Manifest.read(folder)
    if target.exists() and not zipfile.is_zipfile(target):
        raise ModelError(f"{target.name} exists and is not a model file. Choose another name.")
    with TemporaryDirectory(prefix=".model-", dir=target.parent) as scratch:
        draft = Path(scratch, target.name)
        with zipfile.ZipFile(draft, "w") as archive:  # Weights hardly compress.
            archive.writestr(MANIFEST, read_file(folder, MANIFEST))
            for name in manifest.files:
                archive.writestr(name, read_checked(folder, manifest, name))
        draft.replace(target)


def unpack(source: Path, folder: Path) -> Manifest:
    """Writes `folder` only for a model that is whole and runs. Its id is worked out again, never trusted."""
    with TemporaryDirectory(prefix=".model-", dir=folder.parent) as scratch:
        draft = Path(scratch)
        try:
            manifest = _extract(source, draft)
            files = {name: read_checked(draft, manifest, name) for name in manifest.files}
            load_tagger(draft, threads=1)
        except ModelError as error:  # The curator knows the file, and not this folder.
            raise ModelError(str(error).replace(str(draft), source.name)) from error
    return write_folder(folder, replace(manifest, id=""), files)


def _extract(source: Path, draft: Path) -> Manifest:
    foreign = ModelError(
        f"{source.name} is not a kpdesk model file, or is cut short. Export the model again under Models."
    )
    too_large = ModelError(f"{source.name} is larger than a model can be ({MAX_BYTES >> 20} MB unpacked).")
    size = source.stat().st_size
    if size > MAX_BYTES:
        raise too_large
    with source.open("rb") as file:
        # zipfile reads the whole list of entries at once, so the list's size is checked before it does.
        file.seek(max(size - _END_RECORD - 20, 0))
        tail = file.read()
        end = tail[-_END_RECORD:]
        is_plain = end.startswith(b"PK\5\6") and not tail.startswith(b"PK\6\7")  # ZIP64 overrides the size.
        if not is_plain or int.from_bytes(end[12:16], "little") > _MAX_DIRECTORY_BYTES:
            raise foreign
        try:
            with zipfile.ZipFile(file) as archive:
                entries = archive.infolist()
                # Python unpacks the other methods without a bound on memory.
                methods = {entry.compress_type for entry in entries} - {
                    zipfile.ZIP_STORED,
                    zipfile.ZIP_DEFLATED,
                }
                if len(entries) > _MAX_ENTRIES or methods:
                    raise foreign
                if sum(entry.file_size for entry in entries) > MAX_BYTES:
                    raise too_large
                if archive.getinfo(MANIFEST).file_size > _MAX_MANIFEST_BYTES:
                    raise too_large
                _copy(archive, MANIFEST, draft)
                manifest = Manifest.read(draft)  # It allows only names that stay inside the folder.
                if sorted(archive.namelist()) != sorted([MANIFEST, *manifest.files]):
                    raise foreign
                for name in manifest.files:
                    _copy(archive, name, draft)
        except (zipfile.BadZipFile, zlib.error, EOFError, KeyError, RuntimeError, ValueError) as error:
            raise foreign from error
    return manifest


def _copy(archive: zipfile.ZipFile, name: str, folder: Path) -> None:
    with archive.open(name) as packed, (folder / name).open("wb") as unpacked:
        shutil.copyfileobj(packed, unpacked)  # zipfile stops at the size that the entry declares.
