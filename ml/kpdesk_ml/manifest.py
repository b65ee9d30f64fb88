"""What a model folder says about itself. Light: the window reads it without loading the model."""

import hashlib
import json
import re
import unicodedata
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from kpdesk_ml.errors import ModelError

FORMAT = 1
MANIFEST = "manifest.json"
MAX_FILE_BYTES = 200 * 2**20

_NOT_A_LETTER = re.compile(r"[\W_]+")
_FILE_NAME = re.compile(r"[a-z0-9_]+\.[a-z0-9]+")  # No separators, so it cannot lead out of the folder.


def fingerprint(text: str) -> str:
    """Names a text by its letters and digits alone, so that spacing, case and punctuation do not matter."""
    letters = _NOT_A_LETTER.sub("", unicodedata.normalize("NFKD", text).casefold())
    return hashlib.blake2b(letters.encode(), digest_size=8).hexdigest()


def damaged(folder: Path, cause: object) -> ModelError:
    return ModelError(f"The model in {folder} is damaged ({cause}). Copy it again, or choose another model.")


def _now() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")


@dataclass(frozen=True, slots=True, kw_only=True)
class Manifest:
    name: str
    recipe: str
    data: str  # A sentence on what it was trained on.
    id: str = ""  # A digest of the files and settings, given when the folder is written.
    format: int = FORMAT
    kind: str = "neural"  # Which loader reads the folder.
    parent: str | None = None  # The id of the model that it was fine-tuned from.
    created: str = field(default_factory=_now)  # ISO 8601, UTC.
    threshold: float = 0.5
    scores: Mapping[str, float] = field(default_factory=dict)  # Never from records that it was trained on.
    settings: Mapping[str, Any] = field(default_factory=dict)  # The kind's own.
    files: Mapping[str, str] = field(default_factory=dict)  # Each other file's name and SHA-256.
    # The records whose given labels it, its parent or its teacher learnt from. Texts that it only read, or
    # that a model labelled for it, gave no answers away, so it can still be scored on those.
    fingerprints: frozenset[str] = field(default=frozenset(), repr=False)

    def to_json(self) -> str:
        return json.dumps({**asdict(self), "fingerprints": sorted(self.fingerprints)}, indent=1) + "\n"

    @classmethod
    def read(cls, folder: Path) -> "Manifest":
        if not folder.is_dir():
            raise ModelError(
                f"There is no model folder at {folder}. Check the path, or choose another model."
            )
        foreign = ModelError(f"{folder} is not a kpdesk model. Choose a folder that kpdesk's training wrote.")
        if not (folder / MANIFEST).is_file():
            raise foreign
        try:
            values = json.loads(read_file(folder, MANIFEST))
        except (ValueError, RecursionError) as error:
            raise damaged(folder, f"{MANIFEST} cannot be read") from error
        if not isinstance(values, dict) or not isinstance(values.get("format"), int):
            raise foreign
        if values["format"] > FORMAT:
            raise ModelError(f"The model in {folder} was made by a later kpdesk. Update kpdesk to use it.")
        if not _well_formed(values):
            raise damaged(folder, f"{MANIFEST} has missing or wrong entries")
        known = {name: values[name] for name in cls.__dataclass_fields__}
        return cls(**{**known, "fingerprints": frozenset(values["fingerprints"])})


def read_file(folder: Path, name: str) -> bytes:
    path = folder / name
    try:
        if not path.is_file():
            raise damaged(folder, f"{name} is missing")
        if path.stat().st_size > MAX_FILE_BYTES:
            raise damaged(folder, f"{name} is over {MAX_FILE_BYTES >> 20} MB")
        return path.read_bytes()
    except OSError as error:
        raise damaged(folder, f"{name}: {error.strerror}") from error


def _well_formed(values: dict[str, Any]) -> bool:
    match values:
        case {
            "id": str(),
            "name": str(),
            "recipe": str(),
            "data": str(),
            "kind": str(),
            "parent": str() | None,
            "created": str(),
            "threshold": float() | int() as threshold,
            "scores": dict(scores),
            "settings": dict(),
            "files": dict(files),
            "fingerprints": list(fingerprints),
        }:
            return (
                0 <= threshold <= 1
                and values["id"].isalnum()
                and all(isinstance(score, float | int) for score in scores.values())
                and all(map(_FILE_NAME.fullmatch, files))
                and all(isinstance(item, str) for item in fingerprints)
            )
    return False
