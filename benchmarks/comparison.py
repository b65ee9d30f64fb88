"""The tables of docs/methods.md: the runs of its `kpdesk compare` commands, side by side and resumable.

    python benchmarks/comparison.py DATA WORK --pipeline en_core_web_md [--jobs N] [--only PATTERN] [--report]

DATA holds cdss/ and scienceie/. WORK keeps each run as a pickle, so give it a folder that only you write to.
"""

import argparse
import json
import multiprocessing
import pickle
import re
import time
from dataclasses import dataclass, replace
from functools import cache, cached_property
from hashlib import sha256
from pathlib import Path

import torch
from filelock import FileLock

from kpdesk.formats import read_records
from kpdesk.formats.labels import mark, read_labels
from kpdesk.records import Record
from kpdesk_ml.scoring import f1_gain
from kpdesk_ml.spans import Example
from kpdesk_ml.training.methods.catalogue import DEFAULT, METHODS
from kpdesk_ml.training.methods.comparison import HYBRID, Plan
from kpdesk_ml.training.methods.results import make_row
from kpdesk_ml.training.methods.runs import Entry, run, with_hybrid
from kpdesk_ml.training.methods.splits import Labels
from kpdesk_ml.training.methods.supplies import Supplies
from kpdesk_ml.training.model import best_device
from kpdesk_ml.vocabulary import Vocabulary
from kpdesk_ml.work import complete

SMALL, LARGE = "sentence-transformers/all-MiniLM-L6-v2", "google-bert/bert-base-uncased"
EVERY = [*Plan(list(METHODS)).entries, Entry(METHODS[DEFAULT], "BILOU"), Entry(METHODS[DEFAULT], stem=True)]
CONTEXTUAL = [
    *Plan(["res-bilstm-contextual", "attn-res-bilstm-contextual"]).entries,
    Entry(METHODS["res-bilstm-contextual-crf"], "BILOU"),  # The best on ScienceIE's dev split.
]
MIXING = Plan([DEFAULT], rates=(0, 2, 4, 12)).entries
CLAIMS = [  # What is claimed to be better, and than what.
    (DEFAULT, "stacked-bilstm-crf"),
    (DEFAULT, "bilstm-crf"),
    (DEFAULT, f"{DEFAULT} BILOU"),
    (DEFAULT, f"{DEFAULT} stemmed"),
    ("bilstm-char-crf", "bilstm-crf"),
    ("bilstm-char-features-crf", "bilstm-char-crf"),
    ("res-bilstm-contextual", "res-bilstm"),
    ("attn-res-bilstm-contextual", "res-bilstm-contextual"),
    ("enriched-crf", "crf"),
    ("bilstm", "res-bilstm"),
    ("bilstm", "bilstm-char"),
    ("enriched-crf", "attn-res-bilstm-contextual"),
    *((name + HYBRID, name) for name in ("enriched-crf", "attn-res-bilstm-contextual")),
    *((entry.name, MIXING[0].name) for entry in MIXING[1:]),
]


class KeptSupplies(Supplies):
    """Kept on disk, so that processes share them."""

    work: Path

    @cached_property
    def _corpus_digest(self):
        return _digest(self.corpus)

    def path(self, kind, key):
        tools = {"parse": self.pipeline, "entities": self.pipeline, "encoding": self.encoder}
        depends_on = Path(tools[kind]).name if kind in tools else self._corpus_digest
        return self.work / kind / _digest((depends_on, key))

    def keep(self, kind, key, make):
        path = self.path(kind, key)
        if not path.exists():
            path.parent.mkdir(parents=True, exist_ok=True)
            with FileLock(path.with_suffix(".lock")):
                if not path.exists():
                    value = yield from make()
                    plain = (value.words, value.vectors.astype("float16")) if kind == "vectors" else value
                    path.with_suffix(".partial").write_bytes(pickle.dumps(plain))
                    path.with_suffix(".partial").replace(path)
        value = pickle.loads(path.read_bytes())
        return Vocabulary(*value) if kind == "vectors" else value


@dataclass(frozen=True)
class Experiment:
    labels: Labels
    entries: list[Entry]
    encoder: str = SMALL
    seeds: int = 3


@dataclass(frozen=True)
class Benchmark:
    data: Path
    work: Path
    pipeline: str

    @cache  # noqa: B019 (one lives as long as its process)
    def experiments(self):
        cdss, science = self.data / "cdss", self.data / "scienceie"
        expert, modelled = (_examples(cdss / f"{name}.jsonl") for name in ("expert", "model_labelled"))
        unlabelled = [r.text for r in read_records(cdss / "unlabelled.jsonl") if isinstance(r, Record)]
        train, dev, test = (_examples(science / name) for name in ("train", "dev", "test"))
        few, scienceie = Labels(modelled, expert, unlabelled=unlabelled, limit=50), Labels(train, test, dev)
        mixed = Labels(expert, synthetic=modelled, unlabelled=unlabelled, limit=400, folds=2)
        return {
            "cdss-50": Experiment(few, EVERY),
            "cdss-400": Experiment(replace(few, limit=400), EVERY),
            "scienceie": Experiment(scienceie, EVERY),
            "scienceie-bert": Experiment(scienceie, CONTEXTUAL, LARGE),
            "mixing": Experiment(mixed, MIXING),
        }

    @cache  # noqa: B019
    def supplies(self, name):
        experiment = self.experiments()[name]
        supplies = KeptSupplies(experiment.labels.corpus, self.pipeline, experiment.encoder)
        supplies.work = self.work
        return supplies

    def trials(self):
        """Seed by seed, so that a run that is cut short still fills a table."""
        every = [(n, e, s) for n, x in self.experiments().items() for e in x.entries for s in range(x.seeds)]
        return sorted(every, key=lambda trial: trial[2])

    def is_done(self, name, entry, seed):
        return self.supplies(name).path("run", (name, entry.name, entry.recipe(seed))).exists()

    def result(self, name, entry, seed):
        """The spans found, the seconds that it took, and on what."""

        def make():
            found, started = [], time.perf_counter()
            for split in self.experiments()[name].labels.splits(seed):
                found += yield from run(entry, split, seed, self.supplies(name))
            seconds = time.perf_counter() - started
            print(f"{name} {entry.name}, seed {seed}: {seconds:.0f} s", flush=True)
            return found, seconds, best_device().type if entry.method.family == "network" else "cpu"

        torch.set_num_threads(1)
        return complete(self.supplies(name).keep("run", (name, entry.name, entry.recipe(seed)), make))

    def rows(self, name):
        experiment, rows = self.experiments()[name], {}
        labels = experiment.labels
        splits = [labels.splits(seed) for seed in range(experiment.seeds)]
        for entry in experiment.entries:
            if seeds := [seed for seed in range(experiment.seeds) if self.is_done(name, entry, seed)]:
                found, seconds, devices = zip(*(self.result(name, entry, s) for s in seeds), strict=True)
                rows[entry.name] = make_row(entry.name, labels.scored, found, min(seconds)), set(devices)
                if not labels.folds:
                    pairs = zip(found, seeds, strict=True)
                    merged = [complete(with_hybrid(f, splits[s][0], self.supplies(name))) for f, s in pairs]
                    rows[entry.name + HYBRID] = make_row(entry.name + HYBRID, labels.scored, merged), set()
        return rows

    def published(self):
        records = [item.record for item in read_labels(self.data / "cdss" / "expert.jsonl")]
        lines = (self.data / "cdss" / "expert.jsonl").read_text(encoding="utf-8").splitlines()
        ids = [json.loads(line)["id"] for line in lines]
        outputs = json.loads((self.data / "cdss" / "published_outputs.json").read_bytes())
        for system, phrases in outputs.items():
            found = [mark(record.text, phrases[key]) for record, key in zip(records, ids, strict=True)]
            yield make_row(f"published {system}", self.experiments()["cdss-50"].labels.scored, [found])


def _examples(path):
    return [Example(item.record.text, item.spans) for item in read_labels(path)]


def _digest(value):
    return sha256(repr(value).encode()).hexdigest()[:24]


def _line(row, *more):
    hard = row.hard
    figures = (hard.precision, hard.recall, row.soft.f1, row.accuracy, row.specificity)
    cells = [row.name, str(hard.f1), *(f"{figure.value:.3f}" for figure in figures), *more]
    return f"| {' | '.join(cells)} |"


def report(benchmark):
    heads = "| Recipe | Hard F1 | P | R | Soft F1 | Accuracy | Specificity | Hybrid | By seed | Seconds |"
    for name in benchmark.experiments():
        rows = benchmark.rows(name)
        print(f"\n## {name}\n\n{heads}\n{'|---' * 10}|")
        for title, (row, devices) in rows.items():
            if devices:
                hybrid = f"{rows[title + HYBRID][0].hard.f1.value:.3f}" if title + HYBRID in rows else ""
                seeds = " ".join(f"{f1:.3f}" for f1 in row.by_seed)
                print(_line(row, hybrid, seeds, f"{row.seconds:.0f} {'+'.join(sorted(devices))}"))
        print()
        for better, worse in CLAIMS:
            if better in rows and worse in rows:
                print(f"- {better} less {worse}: {f1_gain(rows[worse][0].counts, rows[better][0].counts)}")
    print("\n## Published outputs\n", *map(_line, benchmark.published()), sep="\n")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("--pipeline", required=True)
    parser.add_argument("--jobs", type=int, default=1)
    parser.add_argument("--only", default="", help="a pattern over “EXPERIMENT RECIPE SEED”")
    parser.add_argument("--report", action="store_true", help="print what is there, and run nothing")
    arguments = parser.parse_args()
    benchmark = Benchmark(arguments.data, arguments.work, arguments.pipeline)
    if not arguments.report:
        trials = [t for t in benchmark.trials() if re.search(arguments.only, f"{t[0]} {t[1].name} {t[2]}")]
        with multiprocessing.get_context("spawn").Pool(arguments.jobs) as pool:
            pool.starmap(benchmark.result, trials, chunksize=1)
    report(benchmark)


if __name__ == "__main__":
    main()
