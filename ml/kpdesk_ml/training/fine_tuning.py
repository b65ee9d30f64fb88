"""Teaches a model a curator's labels, and finds out whether that helped."""

from collections.abc import Collection, Generator, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import torch

from kpdesk_ml import judging
from kpdesk_ml.choice import choose
from kpdesk_ml.errors import ModelError
from kpdesk_ml.folders import require_vacant
from kpdesk_ml.judging import Comparison, Split
from kpdesk_ml.manifest import Manifest, fingerprint
from kpdesk_ml.scoring import hard_f1
from kpdesk_ml.spans import Example, Step
from kpdesk_ml.training.calibration import calibrate
from kpdesk_ml.training.model import Model
from kpdesk_ml.training.teachers import tag_in_steps
from kpdesk_ml.training.tuning import FINE_TUNED, RETAUGHT, SCORING_PARENT, Tuning, measure_distance
from kpdesk_ml.training.tutor import Tutor

_THRESHOLDS = (0.2, 0.8)


@contextmanager
def _one_thread() -> Iterator[None]:
    """These batches are too small to share out, and threads that wait for a busy core are far slower."""
    before = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        yield
    finally:
        torch.set_num_threads(before)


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
    """Writes a model that has learnt from every example. The comparison is with a trial that has not."""
    require_vacant(out)
    origin, old = Manifest.read(parent), Model.load(parent)
    examples, seen = judging.distinct(examples), origin.fingerprints
    if not any(example.spans for example in examples):
        raise ModelError("The labels hold no keyphrases, so there is nothing to learn. Label some records.")
    labelled = {fingerprint(example.text) for example in examples}
    others = _spread(unlabelled, labelled, tuning.unlabelled)
    with _one_thread():
        texts = [example.text for example in examples]
        tagged = yield from tag_in_steps(old.tagger().tag, texts, SCORING_PARENT)
        tutor = Tutor(old, others, tuning, measure_distance(examples, tagged, origin))
        model, comparison = yield from _learn(tutor, examples, tagged, seen, cross_validate)

    scores = {}
    if comparison and comparison.records >= judging.LEAST_RECORDS:
        scores = {**comparison.new.summary(), "parent_f1": round(comparison.old.hard.f1.value, 4)}
    data = f"{len(examples):,} labelled record{'s' * (len(examples) > 1)}"
    manifest = Manifest(
        name=name or out.resolve().name,
        recipe=RETAUGHT if tutor.is_far or origin.recipe == RETAUGHT else FINE_TUNED,
        data=f"{data} and {len(others):,} unlabelled." if others else f"{data}.",
        parent=origin.id,
        scores=scores,
        fingerprints=seen | labelled,
    )
    yield Step("Saving", 0, 1)
    return model.save(out, manifest), comparison


def _learn(
    tutor: Tutor,
    examples: Sequence[Example],
    tagged: judging.Spans,
    seen: Collection[str],
    cross_validate: bool,
) -> Generator[Step, None, tuple[Model, Comparison | None]]:
    """`tagged` holds the parent's spans for each example."""
    parts, before = judging.split(examples, seen), dict(zip(examples, tagged, strict=True))
    if held_out := parts.held_out:
        yield Step(SCORING_PARENT, 1, 1, score=hard_f1(held_out, [before[example] for example in held_out]))
    yield from tutor.prepare([example.text for example in examples])
    trial = yield from judging.restated(tutor.teach(parts), stage="Learning from your records")

    def candidates(fold: Split) -> Generator[Step, None, judging.Spans]:
        tagger = (trial if fold == parts else (yield from tutor.teach(fold))).tagger()
        return (yield from tag_in_steps(tagger.candidates, [e.text for e in fold.held_out], "Comparing"))

    found: judging.Spans
    if cross_validate:
        held_out, found = yield from judging.cross_validate(examples, seen, candidates)
    else:
        found = yield from candidates(parts)
    pairs = zip(held_out, found, strict=True)
    after = [choose(example.text, spans, trial.calibration, trial.threshold) for example, spans in pairs]
    comparison = judging.compare(held_out, [before[e] for e in held_out], after) if held_out else None

    model = yield from tutor.finish(trial, parts)
    if len(held_out) >= judging.LEAST_RECORDS:
        # The threshold moves with the confidences, so that spans are shown as they were in the comparison.
        calibration, _ = calibrate(held_out, found)
        if _THRESHOLDS[0] <= (threshold := round(calibration(model.threshold), 2)) <= _THRESHOLDS[1]:
            model.calibration, model.threshold = calibration, threshold
    return model, comparison


def _spread(texts: Sequence[str], labelled: set[str], most: int) -> list[str]:
    """By fingerprint, which is as good as at random, and the same whatever the order of the files."""
    offered = {fingerprint(text): text for text in texts if text.strip()}
    return [offered[key] for key in sorted(offered.keys() - labelled)[:most]]
