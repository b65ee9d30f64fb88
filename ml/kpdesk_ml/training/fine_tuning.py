"""Teaches a model a curator's labels, and finds out whether that helped."""

from collections.abc import Generator, Iterator, Sequence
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
from kpdesk_ml.spans import Example, Span, Step
from kpdesk_ml.training.calibration import calibrate
from kpdesk_ml.training.model import Model
from kpdesk_ml.training.teachers import tag_in_steps
from kpdesk_ml.training.tuning import SCORING_PARENT, Tuning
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
    parts = judging.split(examples, seen)

    with _one_thread():
        texts = [example.text for example in examples]
        before = dict(
            zip(examples, (yield from tag_in_steps(old.tagger().tag, texts, SCORING_PARENT)), strict=True)
        )

        def parent_f1(records: Sequence[Example]) -> float:
            return hard_f1(records, [before[record] for record in records])

        if parts.held_out:
            yield Step(SCORING_PARENT, 1, 1, score=parent_f1(parts.held_out))
        unseen = [example for example in examples if fingerprint(example.text) not in seen]
        tutor = Tutor(
            old, others, tuning, parent_f1(unseen if len(unseen) >= judging.LEAST_RECORDS else examples)
        )
        yield from tutor.prepare(texts)
        trial = yield from judging.restated(tutor.teach(parts), stage="Learning from your records")

        def candidates(fold: Split) -> Generator[Step, None, list[list[Span]]]:
            model = trial if fold == parts else (yield from tutor.teach(fold))
            return (
                yield from tag_in_steps(
                    model.tagger().candidates, [e.text for e in fold.held_out], "Comparing"
                )
            )

        held_out, found = parts.held_out, list[Sequence[Span]]()
        if cross_validate:
            held_out, found = yield from judging.cross_validate(examples, seen, candidates)
        else:
            found += yield from candidates(parts)
        after = [
            choose(e.text, spans, trial.calibration, trial.threshold)
            for e, spans in zip(held_out, found, strict=True)
        ]
        comparison = judging.compare(held_out, [before[e] for e in held_out], after) if held_out else None
        model = yield from tutor.finish(trial, parts)

    scores = {}
    if comparison and comparison.records >= judging.LEAST_RECORDS:
        scores = {**comparison.new.summary(), "parent_f1": round(comparison.old.hard.f1.value, 4)}
        # The threshold moves with the confidences, so that the same spans are shown as in the comparison.
        calibration, _ = calibrate(held_out, found)
        if _THRESHOLDS[0] <= (threshold := round(calibration(model.threshold), 2)) <= _THRESHOLDS[1]:
            model.calibration, model.threshold = calibration, threshold
    manifest = Manifest(
        name=name or out.resolve().name,
        recipe=origin.recipe,
        data=f"{len(examples):,} labelled records{f' and {len(others):,} other abstracts' * bool(others)}.",
        parent=origin.id,
        scores=scores,
        fingerprints=seen | labelled,
    )
    yield Step("Saving", 0, 1)
    return model.save(out, manifest), comparison


def _spread(texts: Sequence[str], labelled: set[str], most: int) -> list[str]:
    """By fingerprint, which is as good as at random, and the same whatever the order of the files."""
    offered = {fingerprint(text): text for text in texts if text.strip()}
    return [offered[key] for key in sorted(offered.keys() - labelled)[:most]]
