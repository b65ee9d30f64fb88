"""A feature CRF as plain weights. CRFsuite only trains it: its own files are never stored or read back."""

from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass, field, replace
from functools import lru_cache
from itertools import groupby
from pathlib import Path

import numpy as np

from kpdesk_ml import folders
from kpdesk_ml.choice import Calibration, choose
from kpdesk_ml.manifest import Manifest
from kpdesk_ml.neural import read_spans
from kpdesk_ml.passages import Passage, Reader, batches, split_passages
from kpdesk_ml.spans import Span
from kpdesk_ml.tags import SCHEMES
from kpdesk_ml.tokens import Floats

KIND = "linear"
GAP_FEATURES: tuple[str, ...] = ("gap",)
WINDOW = (-1, 0, 1)  # A word's tag depends on the features at these distances.
_PLACES_A_BATCH = 16384

Features = tuple[str, ...]
Describer = Callable[[Passage], list[Features]]


@lru_cache(maxsize=1 << 16)
def word_features(word: str) -> Features:
    """Nine of them. A saved model relies on these, so they must not change."""
    lower = word.lower()
    kinds = ("X" if c.isupper() else "x" if c.isalpha() else "0" if c.isdigit() else c for c in word)
    return (
        f"word={lower}",
        f"prefix3={lower[:3]}",
        f"prefix5={lower[:5]}",
        f"suffix2={lower[-2:]}",
        f"suffix3={lower[-3:]}",
        f"shape={''.join(kind for kind, _ in groupby(kinds))}",
        f"upper={word.isupper()}",
        f"title={word.istitle()}",
        f"length={min(len(word), 12) // 2}",
    )


def spelling(passage: Passage) -> list[Features]:
    return list(map(word_features, passage.words))


def along_row(passage: Passage, describe: Describer) -> list[Features]:
    """The features at each place, gaps included."""
    row: list[Features] = [GAP_FEATURES] * passage.width
    for place, features in zip(passage.places.tolist(), describe(passage), strict=True):
        row[place] = features
    return row


@dataclass(slots=True)
class LinearTagger:
    rows: dict[str, int]  # Each feature's row of `weights`.
    weights: Floats  # (features, window, tags)
    transitions: Floats  # (from, to)
    scheme: str
    calibration: Calibration = field(default_factory=Calibration)
    threshold: float = 0.4
    describe: Describer = spelling
    read: Reader = split_passages

    def tag(self, texts: Sequence[str], floor: float | None = None) -> list[list[Span]]:
        floor = self.threshold if floor is None else floor
        pairs = zip(texts, self.candidates(texts), strict=True)
        return [choose(text, spans, self.calibration, floor) for text, spans in pairs]

    def candidates(self, texts: Sequence[str]) -> list[list[Span]]:
        owned = [(owner, passage) for owner, text in enumerate(texts) for passage in self.read(text)]
        scheme = SCHEMES[self.scheme]
        transitions = self.transitions + scheme.constraints()
        found: list[list[Span]] = [[] for _ in texts]
        for group in batches([passage.width for _, passage in owned], _PLACES_A_BATCH):
            passages = [owned[index][1] for index in group]
            results = read_spans(passages, self.emissions(passages), transitions, scheme)
            for index, spans in zip(group, results, strict=True):
                found[owned[index][0]] += spans
        return found

    def emissions(self, passages: Sequence[Passage]) -> Floats:
        """(passages, width, tags). Weights are added up once for each distinct word."""
        distinct = {GAP_FEATURES: 0}
        numbers = np.zeros((len(passages), max(passage.width for passage in passages)), np.int64)
        for row, passage in enumerate(passages):
            described = self.describe(passage)
            numbers[row, passage.places] = [distinct.setdefault(word, len(distinct)) for word in described]
        pairs = [(n, self.rows[name]) for word, n in distinct.items() for name in word if name in self.rows]
        word, feature = np.array(pairs, np.int64).reshape(-1, 2).T
        totals = np.zeros((len(distinct), *self.weights.shape[1:]), np.float32)
        np.add.at(totals, word, self.weights[feature])
        # Rows begin and end with a gap, so what rolls around the edge never reaches a word.
        shifted = [totals[np.roll(numbers, -distance, axis=1), slot] for slot, distance in enumerate(WINDOW)]
        return np.asarray(np.sum(shifted, axis=0))

    def save(self, folder: Path, manifest: Manifest) -> Manifest:
        if self.describe is not spelling or self.read is not split_passages:
            raise ValueError("only a CRF on the words' own spelling can be saved")
        names = np.frombuffer("\n".join(self.rows).encode(errors="replace"), np.uint8)
        arrays = {"features": names, "weights": self.weights, "transitions": self.transitions}
        settings = {"scheme": self.scheme, "calibration": asdict(self.calibration)}
        manifest = replace(manifest, kind=KIND, threshold=self.threshold, settings=settings)
        return folders.write_folder(folder, manifest, {folders.WEIGHTS: folders.pack_arrays(arrays)})


def load_linear(folder: Path, manifest: Manifest) -> LinearTagger:
    arrays = folders.read_arrays(folder, manifest, folders.WEIGHTS)
    with folders.reading(folder):
        names = arrays["features"].tobytes().decode().split("\n")
        weights, transitions = (arrays[name].astype(np.float32) for name in ("weights", "transitions"))
        scheme = manifest.settings["scheme"]
        tags = SCHEMES[scheme].size
        line = {name: float(value) for name, value in manifest.settings["calibration"].items()}
        if weights.shape != (len(names), len(WINDOW), tags) or transitions.shape != (tags, tags):
            raise ValueError("the shapes differ")
        # Trained values stay under 20. Far larger ones, or NaN, would overflow in the lattice.
        if not all((np.abs(values) < 100).all() for values in (weights, transitions, list(line.values()))):
            raise ValueError("a weight is out of range")
        rows = {name: row for row, name in enumerate(names)}
        return LinearTagger(rows, weights, transitions, scheme, Calibration(**line), manifest.threshold)
