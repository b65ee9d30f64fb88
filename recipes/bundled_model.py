"""Rebuilds the bundled model. docs/model-card.md explains the stages.

    python recipes/bundled_model.py DATA --out NEW_FOLDER [--work build/model] [--study]

DATA holds cdss/ and exports/. It needs the `train` and `encoder` extras, and downloads two encoders.
It uses a GPU if there is one. An interrupted run carries on from the last stage that it finished.
"""

import argparse
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from stages import NETWORK, Stages

from kpdesk.cli.console import follow
from kpdesk_ml.choice import choose
from kpdesk_ml.folders import require_vacant
from kpdesk_ml.manifest import Manifest, fingerprint
from kpdesk_ml.scoring import score
from kpdesk_ml.spans import Example, Span
from kpdesk_ml.training.calibration import calibrate
from kpdesk_ml.training.fitting import fit
from kpdesk_ml.training.model import Model
from kpdesk_ml.training.settings import Recipe, Schedule
from kpdesk_ml.training.targets import Labelled

FINISHING = Schedule(epochs=2, rate=1e-3, weight_decay=0, batch_places=2048, experts_per_100=20)
FOLDS = 5
_REHEARSED = 400  # Abstracts labelled by the teachers, so that the last stage forgets nothing.


def finish(pupil: Model, expert: Sequence[Example], synthetic: Sequence[Labelled]) -> Model:
    model = pupil.copy()
    follow(fit(model, expert, synthetic, FINISHING))
    return model


def build(stages: Stages, out: Path) -> Manifest:
    pupil, expert = stages.pupil(seed=0), stages.expert
    synthetic = [*stages.kept_aside, *stages.consensus()[: len(stages.training) : 4][:_REHEARSED]]

    # The final model learns from every expert abstract, so its siblings, each short of a fifth, speak for it.
    unseen: list[list[Span]] = [[] for _ in expert]
    for fold in range(FOLDS):
        sibling = finish(pupil, [e for index, e in enumerate(expert) if index % FOLDS != fold], synthetic)
        unseen[fold::FOLDS] = sibling.tagger().candidates([example.text for example in expert[fold::FOLDS]])
    calibration, threshold = calibrate(expert, unseen)
    shown = [choose(e.text, spans, calibration, threshold) for e, spans in zip(expert, unseen, strict=True)]

    model = replace(finish(pupil, expert, synthetic), calibration=calibration, threshold=threshold)
    manifest = Manifest(
        name="Bundled CDSS model",
        recipe=Recipe().name,
        data=f"{len(expert)} abstracts labelled by experts, {len(stages.model_labelled):,} model-labelled"
        f" and {len(stages.texts) - len(stages.training):,} unlabelled.",
        scores=score(expert, shown).summary(),
        fingerprints=frozenset(fingerprint(example.text) for example in expert + stages.model_labelled),
    )
    return model.save(out, manifest)


def study(stages: Stages) -> None:
    """More pupils for benchmarks/accuracy.py: other seeds, and each of two parts left out."""
    for seed in range(3):
        stages.pupil(seed)
    stages.pupil(0, "no-hierarchy", replace(NETWORK, hierarchy=False))
    stages.pupil(0, "no-language-model", language=False)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--out", type=Path, required=True)
    parser.add_argument("--work", type=Path, default=Path("build/model"))
    parser.add_argument("--encoders", type=Path, help="a folder that holds them under their hub names")
    parser.add_argument("--study", action="store_true", help="also train what the model card compares")
    arguments = parser.parse_args()
    require_vacant(arguments.out)
    stages = Stages(arguments.data, arguments.work, arguments.encoders)
    print(build(stages, arguments.out).scores)
    if arguments.study:
        study(stages)


if __name__ == "__main__":
    main()
