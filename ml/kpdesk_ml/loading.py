"""A model folder to a tagger."""

import os
from collections.abc import Callable
from pathlib import Path

from kpdesk_ml.errors import ModelError
from kpdesk_ml.manifest import Manifest
from kpdesk_ml.spans import Tagger

_MOST_THREADS = 4  # Beyond this they only queue for Python's lock, and each holds a batch in memory.


def load_tagger(folder: Path, threads: int | None = None) -> Tagger:
    """Raises `ModelError` for a folder that is missing, damaged, foreign or from a later kpdesk."""
    manifest = Manifest.read(folder)
    if manifest.kind not in _LOADERS:
        raise ModelError(
            f"The model in {folder} is of a kind that this kpdesk lacks. Update kpdesk to use it."
        )
    return _LOADERS[manifest.kind](folder, manifest, threads or default_threads())


def default_threads() -> int:
    return min(os.cpu_count() or 1, _MOST_THREADS)


def _load_neural(folder: Path, manifest: Manifest, threads: int) -> Tagger:
    from kpdesk_ml.runtime import load_network

    return load_network(folder, manifest, threads)


def _load_linear(folder: Path, manifest: Manifest, threads: int) -> Tagger:
    from kpdesk_ml.linear import load_linear

    return load_linear(folder, manifest)


_LOADERS: dict[str, Callable[[Path, Manifest, int], Tagger]] = {
    "neural": _load_neural,
    "linear": _load_linear,
}
