"""Model folders on disk: written whole or not at all, and checked when they are read."""

import io
import json
import shutil
import uuid
import zipfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from hashlib import sha256
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from kpdesk_ml.errors import ModelError
from kpdesk_ml.manifest import MANIFEST, MAX_FILE_BYTES, Manifest, damaged, read_file
from kpdesk_ml.vocabulary import Vocabulary

WORDS = "words.npz"
WEIGHTS = "weights.npz"
GRAPH = "network.onnx"


def require_vacant(folder: Path) -> None:
    """Refuses a place where a model cannot be written. Call it before training, not only after."""
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise ModelError(f"{folder} exists already, and a model never replaces anything. Name a new folder.")
    nearest = next(parent for parent in folder.resolve().parents if parent.exists())
    trial = nearest / f".{uuid.uuid4().hex}"
    try:
        trial.mkdir()
        trial.rmdir()
    except OSError as error:
        raise ModelError(f"Cannot write in {nearest}: {error.strerror}. Name another folder.") from error


def write_folder(folder: Path, manifest: Manifest, files: Mapping[str, bytes]) -> Manifest:
    """Writes a model of any kind, and returns its manifest with `id` and `files` filled in."""
    require_vacant(folder)
    digests = {name: sha256(content).hexdigest() for name, content in files.items()}
    identity = json.dumps([digests, manifest.settings, manifest.threshold], sort_keys=True)
    manifest = replace(manifest, id=sha256(identity.encode()).hexdigest()[:16], files=digests)
    folder = folder.resolve()
    draft = folder.with_name(f".{uuid.uuid4().hex}.partial")
    try:
        draft.mkdir(parents=True)
        for name, content in {**files, MANIFEST: manifest.to_json().encode()}.items():
            (draft / name).write_bytes(content)
        if folder.exists():
            folder.rmdir()  # Windows does not rename over a folder, even an empty one.
        draft.rename(folder)
    except OSError as error:
        raise ModelError(f"Cannot write {folder}: {error.strerror}. Name another folder.") from error
    finally:
        shutil.rmtree(draft, ignore_errors=True)
    return manifest


def read_checked(folder: Path, manifest: Manifest, name: str) -> bytes:
    content = read_file(folder, name)
    if sha256(content).hexdigest() != manifest.files.get(name):
        raise damaged(folder, f"{name} has changed since it was written")
    return content


@contextmanager
def reading(folder: Path) -> Iterator[None]:
    """Whatever goes wrong while interpreting a model's files is the files' fault."""
    try:
        yield
    except ModelError:
        raise
    except Exception as error:  # onnxruntime's errors share no narrower base.
        raise damaged(folder, "its files do not fit together") from error


def pack_arrays(arrays: Mapping[str, Any]) -> bytes:
    buffer = io.BytesIO()
    np.savez(buffer, **arrays)
    return buffer.getvalue()


def read_arrays(folder: Path, manifest: Manifest, name: str) -> dict[str, NDArray[Any]]:
    content = io.BytesIO(read_checked(folder, manifest, name))
    with reading(folder):
        if sum(entry.file_size for entry in zipfile.ZipFile(content).infolist()) > MAX_FILE_BYTES:
            raise damaged(folder, f"{name} unpacks to over {MAX_FILE_BYTES >> 20} MB")
        content.seek(0)
        return dict(np.load(content, allow_pickle=False))


def pack_vocabulary(vocabulary: Vocabulary) -> bytes:
    words = np.frombuffer("\n".join(vocabulary.words).encode(errors="replace"), np.uint8)
    return pack_arrays({"words": words, "vectors": vocabulary.vectors.astype(np.float16)})


def read_vocabulary(folder: Path, manifest: Manifest) -> Vocabulary:
    arrays = read_arrays(folder, manifest, WORDS)
    with reading(folder):
        return Vocabulary(arrays["words"].tobytes().decode().split("\n"), arrays["vectors"])
