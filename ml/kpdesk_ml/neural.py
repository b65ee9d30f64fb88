"""The tagger around a network, whether onnxruntime or torch runs it."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

import numpy as np

from kpdesk_ml.choice import LEAST_PROBABILITY, Calibration, choose
from kpdesk_ml.echo import echo
from kpdesk_ml.lattice import span_probabilities
from kpdesk_ml.passages import Inputs, Passage, Reader, batches, lay_out, split_passages
from kpdesk_ml.spans import Span
from kpdesk_ml.tags import Scheme
from kpdesk_ml.tokens import Floats
from kpdesk_ml.vocabulary import Vocabulary

_PLACES_A_BATCH = 3072  # Larger batches no longer fit in the processor's cache, and are slower.


@dataclass(frozen=True, slots=True)
class NeuralTagger:
    emissions: Callable[[Inputs], Floats]  # To (passages, width, tags).
    transitions: Floats  # (from, to)
    scheme: Scheme
    vocabulary: Vocabulary
    calibration: Calibration
    threshold: float
    threads: int = 1
    read: Reader = split_passages
    echoes: bool = False  # See `echo`.

    def tag(self, texts: Sequence[str], floor: float | None = None) -> list[list[Span]]:
        floor = self.threshold if floor is None else floor
        return [
            choose(text, candidates, self.calibration, floor)
            for text, candidates in zip(texts, self.candidates(texts), strict=True)
        ]

    def candidates(self, texts: Sequence[str]) -> list[list[Span]]:
        """Every span that the CRF finds at all likely, overlapping ones too, with its own probability."""
        owned = [(owner, passage) for owner, text in enumerate(texts) for passage in self.read(text)]
        groups = list(batches([passage.width for _, passage in owned], _PLACES_A_BATCH))
        work = [[owned[index][1] for index in group] for group in groups]
        if self.threads > 1 and len(work) > 1:
            # A batch a thread: the network releases Python's lock, so one decodes while another computes.
            with ThreadPoolExecutor(self.threads) as pool:
                results = list(pool.map(self._read, work))
        else:
            results = list(map(self._read, work))
        found: list[list[Span]] = [[] for _ in texts]
        for group, result in zip(groups, results, strict=True):
            for index, spans in zip(group, result, strict=True):
                found[owned[index][0]] += spans
        return list(map(echo, texts, found)) if self.echoes else found

    def _read(self, passages: Sequence[Passage]) -> list[list[Span]]:
        inputs = lay_out(passages, self.vocabulary)
        return read_spans(passages, self.emissions(inputs), self.transitions, self.scheme)


def read_spans(
    passages: Sequence[Passage], emissions: Floats, transitions: Floats, scheme: Scheme
) -> list[list[Span]]:
    """Each passage's candidates, with offsets into its text."""
    gaps = np.ones(emissions.shape[:2], np.bool_)
    for index, passage in enumerate(passages):
        gaps[index, passage.places] = False
    row, first, last, probability = span_probabilities(
        emissions, gaps, transitions, scheme, LEAST_PROBABILITY
    )
    starts, ends = np.zeros((2, *gaps.shape), np.int64)
    starts[~gaps] = np.concatenate([passage.starts for passage in passages])
    ends[~gaps] = np.concatenate([passage.ends for passage in passages])
    spans = map(Span, starts[row, first].tolist(), ends[row, last].tolist(), probability.tolist())
    found: list[list[Span]] = [[] for _ in passages]
    for index, span in zip(row.tolist(), spans, strict=True):
        found[index].append(span)
    return found
