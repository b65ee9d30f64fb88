"""Trains any recipe that can be saved, and writes it as a model folder."""

from collections.abc import Generator, Sequence
from pathlib import Path

from kpdesk_ml.errors import ModelError
from kpdesk_ml.folders import require_vacant
from kpdesk_ml.manifest import Manifest, fingerprint
from kpdesk_ml.scoring import evaluate
from kpdesk_ml.spans import Example, Step
from kpdesk_ml.training.calibration import calibrate
from kpdesk_ml.training.methods.catalogue import find_savable
from kpdesk_ml.training.methods.crfs import fit_crf
from kpdesk_ml.training.pipeline import split, train
from kpdesk_ml.training.settings import Recipe
from kpdesk_ml.training.teachers import Teacher


def train_method(
    name: str,
    examples: Sequence[Example],
    out: Path,
    unlabelled: Sequence[str] = (),
    title: str = "",
    recipe: Recipe | None = None,
    teacher: Teacher | None = None,
) -> Generator[Step, None, Manifest]:
    """`recipe` takes the place of the method's own, for another schedule or tag scheme."""
    method = find_savable(name)
    recipe = recipe or method.recipe
    if method.family == "network":
        return (yield from train(examples, out, recipe, unlabelled, teacher, title))

    if teacher:
        raise ModelError(f"{name} learns from the given labels alone. Drop the teacher, or choose a network.")
    require_vacant(out)
    training, held_out = split(examples)
    if not any(example.spans for example in training):
        raise ModelError("The labels hold no keyphrases, so there is nothing to learn. Label some records.")
    tagger = yield from fit_crf(training, recipe.network.scheme)
    scores = {}
    if held_out:
        tagger.calibration, tagger.threshold = calibrate(
            held_out, tagger.candidates([e.text for e in held_out])
        )
        scores = evaluate(tagger, held_out).summary()
    manifest = Manifest(
        name=title or out.resolve().name,
        recipe=name,
        data=f"{len(training):,} labelled records.",
        scores=scores,
        fingerprints=frozenset(fingerprint(example.text) for example in training),
    )
    yield Step("Saving", 0, 1)
    return tagger.save(out, manifest)
