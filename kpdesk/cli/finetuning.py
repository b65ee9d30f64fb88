"""`finetune`: teach an existing model a curator's labels, and compare it with what it was."""

import argparse
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from kpdesk.cli.console import Commands, follow, say
from kpdesk.cli.tagging import LABELS_HELP, read_examples, read_files
from kpdesk.improving import require_training
from kpdesk_resources import MODEL

if TYPE_CHECKING:
    from kpdesk_ml.judging import Comparison


def register(commands: Commands) -> None:
    parser = commands.add_parser("finetune", help="teach a model your labels, and compare old with new")
    add = parser.add_argument
    add("labels", metavar="LABELS", type=Path, help=LABELS_HELP)
    add("--out", metavar="DIR", type=Path, required=True, help="a new folder for the model")
    add("--model", metavar="DIR", type=Path, default=MODEL, help="where to start (default: the bundled one)")
    add(
        "--unlabelled",
        metavar="FILE",
        type=Path,
        nargs="+",
        default=[],
        help="more abstracts of the field (default: a project's unfinished records)",
    )
    add("--cross-validate", action="store_true", help="compare on every record: slower, and surer")
    add("--name", default="", help="what the Models view calls it (default: the folder's name)")
    add("--mix", metavar="N", type=int, help="the most unlabelled abstracts to use (default: 400)")
    add("--effort", metavar="X", type=float, help="multiplies the number of passes (default: 1)")
    add("--rate", metavar="X", type=float, help="the step size, tripled for a far taste (default: 0.002)")
    add("--seed", metavar="N", type=int, help="default: 0")
    parser.set_defaults(run=_finetune)


def _finetune(arguments: argparse.Namespace) -> None:
    from kpdesk.improving import advice
    from kpdesk.labelled import is_project
    from kpdesk_ml.folders import require_vacant
    from kpdesk_ml.judging import count_unseen
    from kpdesk_ml.manifest import Manifest
    from kpdesk_ml.training.tuning import Tuning

    require_training()
    given = {
        "effort": arguments.effort,
        "rate": arguments.rate,
        "unlabelled": arguments.mix,
        "seed": arguments.seed,
    }
    tuning = replace(Tuning(), **{name: value for name, value in given.items() if value is not None})
    require_vacant(arguments.out)
    seen = Manifest.read(arguments.model).fingerprints
    examples = read_examples(arguments.labels)
    unlabelled = [record.text for record in read_files(arguments.unlabelled)]
    if not arguments.unlabelled and is_project(arguments.labels):
        unlabelled = _unfinished(arguments.labels, tuning.unlabelled)

    from kpdesk_ml.training.fine_tuning import fine_tune

    work = fine_tune(
        arguments.model,
        examples,
        arguments.out,
        unlabelled,
        tuning,
        arguments.name,
        cross_validate=arguments.cross_validate,
    )
    manifest, comparison = follow(work)
    unseen = count_unseen(examples, seen)
    print(f"Wrote {arguments.out}, trained on {manifest.data}")
    print(f"{advice.headline(comparison)}. {advice.uncertainty(comparison, unseen)}")
    if comparison:
        _print(comparison)
        print(advice.ON_THE_TRIAL)
    if not arguments.cross_validate and advice.would_cross_validation_help(comparison, unseen):
        say(f"For a surer answer, add --cross-validate, which tests on {unseen:,} records.")


def _unfinished(labels: Path, most: int) -> list[str]:
    """A project's other abstracts, as in the wizard."""
    from kpdesk.improving.data import other_abstracts
    from kpdesk.workspace import Workspace

    with Workspace.open(labels) as workspace:
        return other_abstracts(workspace, most)


def _print(comparison: "Comparison") -> None:
    from kpdesk.improving.advice import CHANGES

    for name, scores in (("old", comparison.old.hard), ("new", comparison.new.hard)):
        print(f"{name}: P {scores.precision}  R {scores.recall}  F1 {scores.f1}")
    for change, title in CHANGES.items():
        if phrases := getattr(comparison, change):
            print(f"{title}: {'; '.join(phrases)}")
