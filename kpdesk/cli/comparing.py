"""`compare`: several recipes, trained and scored on the same labels."""

import argparse
import os
from collections.abc import Sequence
from pathlib import Path

from kpdesk.cli.console import Commands, follow, say
from kpdesk.cli.tagging import LABELS_HELP, read_examples, read_files
from kpdesk.cli.training import whole
from kpdesk.errors import UserError
from kpdesk.improving import require_training
from kpdesk_ml.training.methods.catalogue import METHODS, find_method

_AMPLE_TEXTS = 1000


def register(commands: Commands) -> None:
    parser = commands.add_parser("compare", help="train and score several recipes on the same labels")
    parser.set_defaults(run=_compare)
    add = parser.add_argument
    add("labels", metavar="LABELS", type=Path, nargs="?", help=LABELS_HELP)
    add("--list", action="store_true", help="print the recipes' names")
    add(
        "--recipe",
        metavar="NAME",
        nargs="+",
        action="extend",
        help="default: all that can run, but slow ones",
    )
    add("--pipeline", help="a (sci)spaCy pipeline by name or folder (default: one that is installed)")
    add("--encoder", help="a Hugging Face encoder by folder, or by name, which downloads it")
    add("--csv", metavar="FILE", type=Path, help="also save every figure with its interval")
    add("--chart", metavar="FILE", type=Path, help="also save a chart: .png, .svg or .pdf")

    data = parser.add_argument_group("data")
    tested = data.add_mutually_exclusive_group()
    tested.add_argument("--test", metavar="LABELS", type=Path, help="default: a quarter of LABELS")
    tested.add_argument("--folds", metavar="N", type=whole(2), help="cross-validate on LABELS")
    add = data.add_argument
    add("--dev", metavar="LABELS", type=Path, help="sets thresholds and stops training (default: a tenth)")
    add("--synthetic", metavar="LABELS", type=Path, help="a model's labels, to mix LABELS into")
    add("--unlabelled", metavar="FILE", type=Path, nargs="+", default=[], help="more abstracts of the field")
    add("--limit", metavar="N", type=whole(1), help="train on N records of LABELS, and N synthetic ones")
    add("--seeds", metavar="N", type=whole(1), default=1, help="train N times, and pool the counts")

    add = parser.add_argument_group("options that the papers test (each value gets a row)").add_argument
    add("--scheme", nargs="+", type=str.upper, choices=("BIO", "BILOU"), default=["BIO"], help="default: BIO")
    add("--stemming", nargs="+", choices=("off", "on"), default=["off"], help="default: off")
    add("--experts-per-100", metavar="N", nargs="+", type=whole(0), help="of LABELS to 100 synthetic ones")
    add("--hybrid", action="store_true", help="also merge each recipe's spans with an SVM's noun phrases")


def _compare(arguments: argparse.Namespace) -> None:
    if arguments.list:
        print(*METHODS, sep="\n")
        return
    _check(arguments)
    require_training()

    from kpdesk_ml.training.methods.comparison import Plan, carry_out, usable
    from kpdesk_ml.training.methods.parses import installed_pipeline
    from kpdesk_ml.training.methods.results import table, to_chart, to_csv
    from kpdesk_ml.training.methods.splits import Labels
    from kpdesk_ml.training.methods.supplies import Supplies

    labels = Labels(
        read_examples(arguments.labels),
        test=read_examples(arguments.test) if arguments.test else None,
        dev=read_examples(arguments.dev) if arguments.dev else (),
        synthetic=read_examples(arguments.synthetic) if arguments.synthetic else (),
        unlabelled=[record.text for record in read_files(arguments.unlabelled)],
        limit=arguments.limit,
        folds=arguments.folds,
    )
    first = labels.splits(0)[0]
    pipeline = arguments.pipeline or installed_pipeline()
    plan = Plan(
        arguments.recipe or usable(pipeline, arguments.encoder),
        schemes=arguments.scheme,
        stems=[choice == "on" for choice in arguments.stemming],
        rates=arguments.experts_per_100 or [None],
        hybrid=arguments.hybrid,
        seeds=arguments.seeds,
    )
    if not arguments.recipe:
        _name_the_absent(plan.names)
    if labels.leaked:
        say(f"{labels.leaked:,} of the test records are among the other labels too. They are not trained on.")
    networks = any(entry.method.family == "network" for entry in plan.entries)
    if networks and not arguments.unlabelled and len(labels.corpus) < _AMPLE_TEXTS:
        say("Networks learn better word vectors from more text. You can add abstracts with --unlabelled.")
    rows = follow(carry_out(plan, labels, Supplies(labels.corpus, pipeline, arguments.encoder)))

    synthetic = f" and {len(first.synthetic):,} synthetic" if first.synthetic else ""
    folds = f" in {labels.folds} folds" if labels.folds else ""
    print(
        f"Records: {len(first.training):,}{synthetic} to train on, {len(first.held_out):,} for thresholds,"
        f" {len(labels.scored):,} scored{folds}. Seeds: {plan.seeds}."
    )
    print(table(rows))
    if arguments.csv:
        arguments.csv.write_bytes(to_csv(rows))
    if arguments.chart:
        arguments.chart.write_bytes(to_chart(rows, arguments.chart.suffix.lower()))


def _check(arguments: argparse.Namespace) -> None:
    """Mistakes that should not wait for torch to load, let alone for the training to end."""
    from kpdesk_ml.training.methods.results import CHART_TYPES

    if not arguments.labels:
        raise UserError("Name the labels to compare on, as in: kpdesk compare LABELS --recipe crf bilstm-crf")
    for name in arguments.recipe or ():
        find_method(name)
    if arguments.experts_per_100 and not arguments.synthetic:
        raise UserError("--experts-per-100 mixes LABELS into synthetic labels. Give those with --synthetic.")
    for path, suffixes in ((arguments.csv, (".csv",)), (arguments.chart, CHART_TYPES)):
        if path is None:
            continue
        if path.suffix.lower() not in suffixes:
            raise UserError(f"{path.name} should end in {' or '.join(suffixes)}. Choose another name.")
        if path.is_dir() or not path.parent.is_dir() or not os.access(path.parent, os.W_OK):
            raise UserError(
                f"Cannot write {path}. Name a file in a folder that exists and can be written to."
            )
        if path.resolve() in {source.resolve() for source in arguments.unlabelled}:
            raise UserError(f"{path.name} is one of the files to read. Choose another name.")


def _name_the_absent(names: Sequence[str]) -> None:
    absent = [method for method in METHODS.values() if method.name not in names]
    reasons = {
        "a spaCy pipeline (--pipeline; `python -m spacy download en_core_web_sm` installs one)": [
            method.name for method in absent if method.needs_pipeline
        ],
        "an encoder (--encoder)": [method.name for method in absent if method.needs_encoder],
        "time (name it with --recipe)": [method.name for method in absent if method.slow],
    }
    for need, left_out in reasons.items():
        if left_out:
            say(f"Left out for want of {need}: {', '.join(left_out)}.")
