"""A simulated curator: the learning curve in the order "most useful first" against a random order.

    python benchmarks/ordering.py POOL TEST [--seeds 3]

Each seed takes a project of up to 450 records from POOL, whose labels stand for the curator. The curator
reviews up to the next size, fine-tunes the bundled model, and orders the rest by the new model's suggestions.
Both orders share the study of the project's language, which needs no labels.
"""

import argparse
import random
import time
from collections import defaultdict
from itertools import cycle, islice
from pathlib import Path
from statistics import mean

import torch

from kpdesk.cli.tagging import read_examples
from kpdesk.workspace.highlighting import FLOOR
from kpdesk_ml.judging import Split
from kpdesk_ml.manifest import Manifest
from kpdesk_ml.scoring import hard_f1
from kpdesk_ml.spans import Example
from kpdesk_ml.training.model import Model
from kpdesk_ml.training.tuning import Tuning, measure_distance
from kpdesk_ml.training.tutor import Tutor
from kpdesk_ml.usefulness import Pool
from kpdesk_ml.work import complete
from kpdesk_resources import MODEL

SIZES = (10, 25, 50, 100)


def f1(model: Model, examples: list[Example]) -> float:
    return hard_f1(examples, model.tagger().tag([example.text for example in examples]))


def most_useful(model: Model, project: list[Example], reviewed: list[int], size: int = 0) -> list[int]:
    """With `size`, the project is repeated up to so many records, and only the time is of interest."""
    texts = [example.text for example in project]
    records = list(zip(texts, model.tagger().tag(texts, FLOOR), strict=True))
    start, pool = time.process_time(), Pool()
    for id, (text, spans) in enumerate(islice(cycle(records), size or len(records))):
        pool.add(id, text, spans, is_reviewed=id in reviewed)
    order = pool.order()
    if size:
        print(f"Ordering {size:,} records: {time.process_time() - start:.1f} CPU s")
    return order


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("pool", type=Path)
    parser.add_argument("test", type=Path)
    parser.add_argument("--seeds", type=int, default=3)
    arguments = parser.parse_args()
    torch.set_num_threads(1)
    pool, test, bundled = read_examples(arguments.pool), read_examples(arguments.test), Model.load(MODEL)
    most_useful(bundled, pool[:200], [], 100_000)

    scores, words = defaultdict(list), defaultdict(list)
    for seed in range(arguments.seeds):
        project = random.Random(seed).sample(pool, min(len(pool), 450))
        texts = [example.text for example in project]
        distance = measure_distance(project[:25], bundled.tagger().tag(texts[:25]), Manifest.read(MODEL))
        tutor = Tutor(bundled, [], Tuning(seed=seed), distance)
        complete(tutor.prepare(texts))
        for order in ("useful", "random"):
            model, reviewed = bundled, []
            for size in SIZES:
                ahead = (
                    most_useful(model, project, reviewed) if order == "useful" else range(len(reviewed), size)
                )
                reviewed += ahead[: size - len(reviewed)]
                model = complete(tutor.teach(Split([project[id] for id in reviewed], [])))
                scores[order, size].append(f1(model, test))
                words[order, size].append(sum(len(project[id].text.split()) for id in reviewed))
            print(f"seed {seed}, {order}:", *(f"{scores[order, size][-1]:.3f}" for size in SIZES), flush=True)
    for (order, size), figures in scores.items():
        spread = f"{min(figures):.3f}-{max(figures):.3f}"
        print(
            f"{order} {size}: F1 {mean(figures):.3f} ({spread}), {mean(words[order, size]):,.0f} words read"
        )


if __name__ == "__main__":
    main()
