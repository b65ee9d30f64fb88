"""The accuracy and calibration of models that were trained without the expert abstracts.

    python benchmarks/accuracy.py DATA build/model/stand-in-* build/model/no-*

`recipes/bundled_model.py --study` writes those folders. Folders named NAME-SEED are averaged by NAME.
Only records that a model was not trained on are scored.
"""

import argparse
from collections import defaultdict
from itertools import pairwise
from pathlib import Path
from statistics import mean

from kpdesk.cli.tagging import read_examples
from kpdesk_ml.choice import choose
from kpdesk_ml.loading import load_tagger
from kpdesk_ml.manifest import Manifest, fingerprint
from kpdesk_ml.scoring import evaluate, score
from kpdesk_ml.spans import Example, Span
from kpdesk_ml.training.calibration import calibrate

BINS = (0.15, 0.3, 0.45, 0.6, 0.75, 0.85, 1.001)


def cross_fitted(examples: list[Example], candidates: list[list[Span]]) -> list[tuple[list[Span], float]]:
    """Each abstract's spans and threshold, calibrated on the other abstracts alone."""
    results = []
    for index, example in enumerate(examples):
        others = (items[:index] + items[index + 1 :] for items in (examples, candidates))
        calibration, threshold = calibrate(*others)
        results.append((choose(example.text, candidates[index], calibration, BINS[0]), threshold))
    return results


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("models", type=Path, nargs="+")
    arguments = parser.parse_args()
    expert, others = (read_examples(arguments.data / f"cdss/{n}.jsonl") for n in ("expert", "model_labelled"))

    print("| Model | Expert P | R | F1 | Soft F1 | F1 at its own threshold | Model-labelled F1 |")
    print("|---" * 7 + "|")
    figures, outcomes = defaultdict(list), defaultdict(list)
    for folder in arguments.models:
        tagger, trained = load_tagger(folder), Manifest.read(folder).fingerprints
        if any(fingerprint(example.text) in trained for example in expert):
            raise SystemExit(f"{folder} was trained on the expert abstracts, so it cannot be scored on them.")
        fitted = cross_fitted(expert, tagger.candidates([example.text for example in expert]))
        scores = score(
            expert, [[s for s in spans if s.confidence >= threshold] for spans, threshold in fitted]
        )
        own = evaluate(tagger, expert).hard.f1.value
        aside = evaluate(tagger, [e for e in others if fingerprint(e.text) not in trained]).hard.f1
        hard = scores.hard
        print(
            f"| {folder.name} | {hard.precision.value:.3f} | {hard.recall.value:.3f} | {hard.f1}"
            f" | {scores.soft.f1.value:.3f} | {own:.3f} | {aside} |"
        )
        name = folder.name.rpartition("-")[0] or folder.name
        row = (hard.precision, hard.recall, hard.f1, scores.soft.f1)
        figures[name].append([*(estimate.value for estimate in row), own, aside.value])
        for example, (spans, _) in zip(expert, fitted, strict=True):
            outcomes[name] += [(span.confidence, span[:2] in example.spans) for span in spans]
    for name, rows in figures.items():
        means = " | ".join(f"{mean(column):.3f}" for column in zip(*rows, strict=True))
        print(f"| {name}, mean of {len(rows)} | {means} |")

    name, first = next(iter(outcomes.items()))
    print(f"\n| Confidence ({name}) | Phrases | Mean confidence | Right |\n" + "|---" * 4 + "|")
    for low, high in pairwise(BINS):
        if within := [outcome for outcome in first if low <= outcome[0] < high]:
            confidence, right = map(mean, zip(*within, strict=True))
            print(f"| {low:.2f}-{high:.2f} | {len(within)} | {confidence:.2f} | {right:.2f} |")


if __name__ == "__main__":
    main()
