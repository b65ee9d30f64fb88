"""`train`: a model from nothing."""

import argparse
from collections.abc import Callable
from dataclasses import replace
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

from kpdesk.cli.console import Commands, follow, say
from kpdesk.cli.tagging import LABELS_HELP, read_examples, read_files
from kpdesk.errors import UserError
from kpdesk_ml.training.settings import RECIPES, Recipe
from kpdesk_resources import MODEL

if TYPE_CHECKING:
    from kpdesk_ml.training.teachers import Teacher


def register(commands: Commands) -> None:
    parser = commands.add_parser("train", help="train a model from nothing")
    add = parser.add_argument
    add("labels", metavar="LABELS", type=Path, help=LABELS_HELP)
    add("--out", metavar="DIR", type=Path, required=True, help="a new folder for the model")
    add("--recipe", metavar="NAME", choices=RECIPES, default=Recipe().name, help="default: %(default)s")
    add("--unlabelled", metavar="FILE", type=Path, nargs="+", default=[], help="more abstracts of the field")
    add(
        "--teacher",
        help="what makes synthetic labels: `bundled`, a model folder, labels, or a (sci)spaCy pipeline",
    )
    add("--experts-per-100", metavar="N", type=_whole(1), help="records of LABELS to 100 synthetic ones")
    add("--epochs", metavar="N", type=_whole(1), help="passes over the labels (default: by their number)")
    add("--seed", metavar="N", type=_whole(0), default=0, help="default: %(default)s")
    add("--name", default="", help="what the Models view calls it (default: the folder's name)")
    parser.set_defaults(run=_train)


def require_training() -> None:
    if missing := [name for name in ("torch", "torchcrf", "gensim", "onnx", "spacy") if not find_spec(name)]:
        raise UserError(
            f'Training needs {", ".join(missing)}. In kpdesk\'s source folder, run: pip install ".[train]"'
        )


def _whole(least: int) -> Callable[[str], int]:
    def convert(text: str) -> int:
        if not (text.isdecimal() and least <= int(text) < 2**32):
            raise argparse.ArgumentTypeError(f"give a whole number from {least} up")
        return int(text)

    return convert


def _train(arguments: argparse.Namespace) -> None:
    from kpdesk_ml.folders import require_vacant

    require_training()
    require_vacant(arguments.out)
    examples = read_examples(arguments.labels)
    unlabelled = [record.text for record in read_files(arguments.unlabelled)]
    teacher = _teacher(arguments.teacher, arguments.seed) if arguments.teacher else None
    if teacher and not (unlabelled or teacher.texts):
        raise UserError("The teacher has nothing to label. Give it abstracts with --unlabelled FILE.")

    from kpdesk_ml.training.pipeline import train

    manifest = follow(train(examples, arguments.out, _recipe(arguments), unlabelled, teacher, arguments.name))
    print(f"Wrote {arguments.out}, trained on {manifest.data}")
    if scores := manifest.scores:
        print(
            f"On {scores['documents']:.0f} records kept aside: P {scores['precision']:.3f}"
            f"  R {scores['recall']:.3f}  F1 {scores['f1']:.3f}"
            f" ({scores['f1_low']:.3f}-{scores['f1_high']:.3f})"
        )
    else:
        say("There were too few records to keep some aside, so the model is neither scored nor calibrated.")


def _recipe(arguments: argparse.Namespace) -> Recipe:
    recipe = RECIPES[arguments.recipe]
    schedule = replace(recipe.schedule, seed=arguments.seed)
    if arguments.experts_per_100:
        schedule = replace(schedule, experts_per_100=arguments.experts_per_100)
    if arguments.epochs:
        recipe, schedule = replace(recipe, most_repeats=1), replace(schedule, epochs=arguments.epochs)
    return replace(recipe, schedule=schedule)


def _teacher(name: str, seed: int) -> "Teacher":
    from kpdesk_ml.manifest import MANIFEST
    from kpdesk_ml.training.spacy_teacher import spacy_teacher
    from kpdesk_ml.training.teachers import file_teacher, model_teacher

    path = MODEL if name == "bundled" else Path(name)
    if (path / MANIFEST).exists():
        return model_teacher(path)
    if (path / "config.cfg").exists() or (not path.exists() and name.isidentifier()):
        return spacy_teacher(name, seed)
    return file_teacher(path.name, read_examples(path))
