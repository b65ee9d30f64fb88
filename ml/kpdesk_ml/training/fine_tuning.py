"""Teaches a model a curator's taste (Goli et al., section 4.4.2), and checks whether that helped."""

from collections.abc import Generator, Sequence
from pathlib import Path

from kpdesk_ml import judging
from kpdesk_ml.choice import Calibration
from kpdesk_ml.folders import require_vacant
from kpdesk_ml.judging import Comparison, Split
from kpdesk_ml.manifest import Manifest, fingerprint
from kpdesk_ml.spans import Example, Span, Step
from kpdesk_ml.training.fitting import fit
from kpdesk_ml.training.model import Model
from kpdesk_ml.training.settings import Schedule
from kpdesk_ml.training.tuning import Tuning


def fine_tune(
    parent: Path,
    examples: Sequence[Example],
    out: Path,
    unlabelled: Sequence[str],
    tuning: Tuning,
    name: str = "",
    *,
    cross_validate: bool = False,
) -> Generator[Step, None, tuple[Manifest, Comparison | None]]:
    require_vacant(out)
    origin, start = Manifest.read(parent), Model.load(parent)

    def learn(parts: Split) -> Generator[Step, None, Model]:
        model = start.copy()
        model.calibration = Calibration()
        yield from fit(model, parts.training, [], Schedule(rate=5e-3, seed=tuning.seed), parts.held_out)
        return model

    def trial(parts: Split) -> Generator[Step, None, list[list[Span]]]:
        return (yield from learn(parts)).tagger().tag([example.text for example in parts.held_out])

    parts = judging.split(examples, origin.fingerprints)
    held_out, comparison = parts.held_out, None
    found: judging.Spans = []
    if cross_validate:
        held_out, found = yield from judging.cross_validate(examples, origin.fingerprints, trial)
    elif held_out:
        found = yield from trial(parts)
    if held_out:
        comparison = judging.compare(held_out, start.tagger().tag([e.text for e in held_out]), found)
    model = yield from learn(Split(list(examples), []))
    manifest = Manifest(
        name=name or out.resolve().name,
        recipe=origin.recipe,
        data=f"{len(examples):,} labelled records.",
        parent=origin.id,
        fingerprints=origin.fingerprints | {fingerprint(example.text) for example in examples},
    )
    return model.save(out, manifest), comparison
