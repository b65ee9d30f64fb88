"""What fine-tuning and retraining achieve with default settings, and how long they take.

    python benchmarks/finetuning.py taste TRAIN TEST [--records 50] [--model DIR]
    python benchmarks/finetuning.py field LABELS UNLABELLED --model DIR... [--picky]
    python benchmarks/finetuning.py retrain LABELS UNLABELLED

`taste` runs the whole command on a random draw from TRAIN, with 400 more as unlabelled, and scores on TEST.
`field` cross-validates on LABELS, from models that never saw them. `retrain` runs the wizard's other route.
"""

import argparse
import os
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import mean

from kpdesk.cli.tagging import read_examples, read_files
from kpdesk.formats.labels import read_labels, write_labels
from kpdesk_ml.loading import load_tagger
from kpdesk_ml.scoring import evaluate
from kpdesk_ml.spans import Example
from kpdesk_ml.training.tuning import Tuning
from kpdesk_ml.work import complete
from kpdesk_resources import MODEL


def run(*words: object) -> tuple[float, float, float]:
    """Seconds, CPU seconds and peak megabytes of one command. Unix only."""
    start = time.perf_counter()
    process = subprocess.Popen([sys.executable, "-m", "kpdesk", *map(str, words)], stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"kpdesk {words[0]} failed")
    peak = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    return time.perf_counter() - start, usage.ru_utime + usage.ru_stime, peak


def report(title: str, rows: list[tuple[float, ...]], template: str) -> None:
    print(title, template.format(*map(mean, zip(*rows, strict=True))), flush=True)


def taste(arguments: argparse.Namespace, scratch: Path) -> None:
    pool, test, parent = read_labels(arguments.first), read_examples(arguments.second), arguments.model[0]
    before, rows = evaluate(load_tagger(parent), test).hard.f1.value, []
    template = "F1 {:.3f} -> {:.3f}, {:.0f} s, {:.0f} CPU s, {:.0f} MB"
    for seed in range(arguments.seeds):
        drawn = random.Random(seed).sample(pool, len(pool))
        labels, others, out = scratch / "labels.jsonl", scratch / "others.jsonl", scratch / str(seed)
        write_labels(drawn[: arguments.records], labels, "jsonl")
        write_labels(drawn[arguments.records :][:400], others, "jsonl")  # Read as records, without labels.
        cost = run(
            "finetune", labels, "--out", out, "--unlabelled", others, "--model", parent, "--seed", seed
        )
        rows.append((before, evaluate(load_tagger(out), test).hard.f1.value, *cost))
        report(f"seed {seed}:", rows[-1:], template)
    report("mean:", rows, template)


def field(arguments: argparse.Namespace, scratch: Path) -> None:
    from kpdesk_ml.training.fine_tuning import fine_tune

    examples, others = read_examples(arguments.first), [r.text for r in read_files([arguments.second])]
    if arguments.picky:
        examples = [Example(e.text, tuple(s for s in e.spans if " " in e.text[slice(*s)])) for e in examples]
    template, rows = "F1 {:.3f} -> {:.3f}, gain {:+.3f} ({:+.3f} to {:+.3f}) on {:.0f} records", []
    for seed in range(arguments.seeds):
        parent = arguments.model[seed % len(arguments.model)]
        work = fine_tune(
            parent, examples, scratch / str(seed), others, Tuning(seed=seed), cross_validate=True
        )
        if (found := complete(work)[1]) is None:
            raise SystemExit(f"{parent} was trained on these labels. Give a --model that was not.")
        rows.append((found.old.hard.f1.value, found.new.hard.f1.value, *found.gain, found.records))
        report(f"seed {seed}:", rows[-1:], template)
    report("mean:", rows, template)


def retrain(arguments: argparse.Namespace, scratch: Path) -> None:
    others = scratch / "others.jsonl"
    others.write_bytes(b"\n".join(arguments.second.read_bytes().split(b"\n")[:3000]))
    options = ("--out", scratch / "model", "--unlabelled", others, "--teacher", arguments.model[0])
    report("3,000 abstracts:", [run("train", arguments.first, *options)], "{:.0f} s, {:.0f} CPU s, {:.0f} MB")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    benchmarks = {benchmark.__name__: benchmark for benchmark in (taste, field, retrain)}
    parser.add_argument("benchmark", choices=benchmarks)
    parser.add_argument("first", type=Path)
    parser.add_argument("second", type=Path)
    parser.add_argument("--model", type=Path, nargs="+", default=[MODEL])
    parser.add_argument("--records", type=int, default=50)
    parser.add_argument("--picky", action="store_true", help="keep only labels of several words")
    parser.add_argument("--seeds", type=int, default=3)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        benchmarks[arguments.benchmark](arguments, Path(scratch))


if __name__ == "__main__":
    main()
