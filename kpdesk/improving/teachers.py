"""A teacher, from what the user calls it."""

from pathlib import Path
from typing import TYPE_CHECKING

from kpdesk.labelled import load_labels
from kpdesk_ml.manifest import MANIFEST
from kpdesk_ml.spans import Example
from kpdesk_resources import MODEL

if TYPE_CHECKING:
    from kpdesk_ml.training.teachers import Teacher


def find_teacher(name: str, seed: int) -> "Teacher":
    """`bundled`, a model folder, a spaCy pipeline by name or folder, or labels."""
    from kpdesk_ml.training.spacy_teacher import spacy_teacher
    from kpdesk_ml.training.teachers import file_teacher, model_teacher

    path = MODEL if name == "bundled" else Path(name)
    if (path / MANIFEST).exists():
        return model_teacher(path)
    if (path / "config.cfg").exists() or (not path.exists() and name.isidentifier()):
        return spacy_teacher(name, seed)
    return file_teacher(path.name, [Example(item.record.text, item.spans) for item in load_labels(path)])
