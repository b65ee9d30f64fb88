"""`train`: a model from nothing."""

import argparse
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from kpdesk.cli.console import Commands, follow, say
from kpdesk.cli.tagging import LABELS_HELP, read_examples, read_files
from kpdesk.errors import UserError
from kpdesk.improving import require_training
from kpdesk_ml.training.methods.catalogue import DEFAULT, METHODS, find_savable
from kpdesk_ml.training.settings import Recipe


def register(commands: Commands) -> None:
    parser = commands.add_parser("train", help="train a model from nothing")
    add = parser.add_argument
    add("labels", metavar="LABELS", type=Path, help=LABELS_HELP)
    add("--out", metavar="DIR", type=Path, required=True, help="a new folder for the model")
    savable = ", ".join(name for name, method in METHODS.items() if method.savable)
    add("--recipe", metavar="NAME", default=DEFAULT, help=f"{savable} (default: the first)")
    add("--scheme", type=str.upper, choices=("BIO", "BILOU"), default="BIO", help="default: %(default)s")
    add("--unlabelled", metavar="FILE", type=Path, nargs="+", default=[], help="more abstracts of the field")
    add(
        "--teacher",
        help="what makes synthetic labels: `bundled`, a model folder, labels, or a (sci)spaCy pipeline",
    )
    add("--experts-per-100", metavar="N", type=whole(1), help="records of LABELS to 100 synthetic ones")
    add("--epochs", metavar="N", type=whole(1), help="passes over the labels (default: by their number)")
    add("--seed", metavar="N", type=whole(0), default=0, help="default: %(default)s")
    add("--name", default="", help="what the Models view calls it (default: the folder's name)")
    parser.set_defaults(run=_train)


def whole(least: int) -> Callable[[str], int]:
    def convert(text: str) -> int:
        if not (text.isdecimal() and least <= int(text) < 2**32):
            raise argparse.ArgumentTypeError(f"give a whole number from {least} up")
        return int(text)

    return convert


def _train(arguments: argparse.Namespace) -> None:
    from kpdesk.improving.teachers import find_teacher
    from kpdesk_ml.folders import require_vacant

    method = find_savable(arguments.recipe)
    if method.family == "crf" and (arguments.unlabelled or arguments.epochs):
        say("A CRF has neither word vectors nor epochs, so --unlabelled and --epochs change nothing.")
    require_training()
    require_vacant(arguments.out)
    examples = read_examples(arguments.labels)
    unlabelled = [record.text for record in read_files(arguments.unlabelled)]
    teacher = find_teacher(arguments.teacher, arguments.seed) if arguments.teacher else None
    if teacher and not (unlabelled or teacher.texts):
        raise UserError("The teacher has nothing to label. Give it abstracts with --unlabelled FILE.")

    from kpdesk_ml.training.methods.saving import train_method

    recipe = _adjusted(method.recipe, arguments)
    manifest = follow(
        train_method(method.name, examples, arguments.out, unlabelled, arguments.name, recipe, teacher)
    )
    print(f"Wrote {arguments.out}, trained on {manifest.data}")
    if scores := manifest.scores:
        print(
            f"On {scores['documents']:.0f} records kept aside: P {scores['precision']:.3f}"
            f"  R {scores['recall']:.3f}  F1 {scores['f1']:.3f}"
            f" ({scores['f1_low']:.3f}-{scores['f1_high']:.3f})"
        )
    else:
        say("There were too few records to keep some aside, so the model is neither scored nor calibrated.")


def _adjusted(recipe: Recipe, arguments: argparse.Namespace) -> Recipe:
    schedule = replace(recipe.schedule, seed=arguments.seed)
    if arguments.experts_per_100:
        schedule = replace(schedule, experts_per_100=arguments.experts_per_100)
    if arguments.epochs:
        recipe, schedule = replace(recipe, most_repeats=1), replace(schedule, epochs=arguments.epochs)
    return replace(recipe, network=replace(recipe.network, scheme=arguments.scheme), schedule=schedule)
