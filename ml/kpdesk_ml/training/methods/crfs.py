"""Trains a feature CRF with CRFsuite (Wu et al., section 3.2), and keeps its weights as arrays."""

from collections.abc import Generator, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pycrfsuite

from kpdesk_ml.linear import WINDOW, Describer, LinearTagger, along_row, spelling
from kpdesk_ml.passages import Reader, split_passages
from kpdesk_ml.spans import Example, Step
from kpdesk_ml.tags import SCHEMES
from kpdesk_ml.training.targets import make_targets

_SETTINGS = {"c1": 0.1, "c2": 2.0, "max_iterations": 100, "feature.possible_transitions": True}


def fit_crf(
    examples: Sequence[Example], scheme: str, describe: Describer = spelling, read: Reader = split_passages
) -> Generator[Step, None, LinearTagger]:
    trainer = pycrfsuite.Trainer("lbfgs", _SETTINGS, verbose=False)
    # CRFsuite sees only numbers, because it reports its weights as lines of text that a word could garble.
    rows: dict[str, int] = {}
    for done, example in enumerate(examples):
        for target in make_targets(example, SCHEMES[scheme], expert=True, read=read):
            row = [
                [rows.setdefault(f, len(rows)) for f in word] for word in along_row(target.passage, describe)
            ]
            items = [
                [
                    str(feature * len(WINDOW) + slot)
                    for slot, distance in enumerate(WINDOW)
                    for feature in row[(place + distance) % len(row)]
                ]
                for place in range(len(row))
            ]
            trainer.append(items, list(map(str, target.tags.argmax(axis=1))))
        yield Step("Reading the labels", done + 1, len(examples))

    yield Step("Training the CRF", 0, 0)
    with TemporaryDirectory() as scratch:
        path = str(Path(scratch, "crf"))
        trainer.train(path)
        with pycrfsuite.Tagger().open(path) as trained:
            learnt = trained.info()

    tags = SCHEMES[scheme].size
    weights = np.zeros((len(rows), len(WINDOW), tags), np.float32)
    for (attribute, tag), weight in learnt.state_features.items():
        weights[*divmod(int(attribute), len(WINDOW)), int(tag)] = weight
    transitions = np.zeros((tags, tags), np.float32)
    for (before, after), weight in learnt.transitions.items():
        transitions[int(before), int(after)] = weight
    # The L1 penalty leaves most features without any weight. Row 0, the gap, stays so that there is one.
    used = [(name, row) for name, row in rows.items() if row == 0 or weights[row].any()]
    kept = {name: number for number, (name, _) in enumerate(used)}
    weights = weights[[row for _, row in used]]
    return LinearTagger(kept, weights, transitions, scheme, describe=describe, read=read)
