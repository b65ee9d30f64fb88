"""Training from nothing: word vectors, language model, synthetic labels, tagger (Goli et al., 3.1.2)."""

from collections.abc import Collection, Generator, Sequence
from dataclasses import asdict, replace
from pathlib import Path

from kpdesk_ml.errors import ModelError
from kpdesk_ml.folders import require_vacant
from kpdesk_ml.manifest import Manifest, fingerprint
from kpdesk_ml.preprocessing import Preprocessing
from kpdesk_ml.scoring import score
from kpdesk_ml.spans import Example, Step
from kpdesk_ml.training.calibration import calibrate
from kpdesk_ml.training.fitting import fit
from kpdesk_ml.training.language_model import pretrain
from kpdesk_ml.training.model import Model
from kpdesk_ml.training.settings import Recipe
from kpdesk_ml.training.targets import Labelled
from kpdesk_ml.training.teachers import Teacher, tag_in_steps
from kpdesk_ml.training.word_vectors import learn_word_vectors

_HELD_OUT_SHARE = 0.1
_LEAST_HELD_OUT = 4  # Fewer say nothing, and are better spent on training.
_LEAST_EXPERTS_PER_100 = 4.0  # The paper's best rates are 2 to 4.
_AMPLE_TEXTS = 1000


def is_held_out(text: str, share: float = _HELD_OUT_SHARE) -> bool:
    """Fixed by the text alone, so a record stays on its side however many more are labelled."""
    return int(fingerprint(text), 16) < share * 16**16


def split(examples: Sequence[Example], seen: Collection[str] = ()) -> tuple[list[Example], list[Example]]:
    """Those to train on and those to score on. Records with a fingerprint in `seen` are never scored."""
    held = [e for e in examples if is_held_out(e.text) and fingerprint(e.text) not in seen]
    texts = {example.text for example in held}
    rest = [example for example in examples if example.text not in texts]
    return (rest, held) if len(held) >= _LEAST_HELD_OUT and rest else (list(examples), [])


def train(
    examples: Sequence[Example],
    out: Path,
    recipe: Recipe,
    unlabelled: Sequence[str] = (),
    teacher: Teacher | None = None,
    name: str = "",
) -> Generator[Step, None, Manifest]:
    """Writes a new model to `out`, as its very last act. A tenth of the records calibrate and score it."""
    require_vacant(out)
    if not any(example.spans for example in examples):
        raise ModelError("The labels hold no keyphrases, so there is nothing to learn. Label some records.")
    inherited = teacher.fingerprints if teacher else frozenset()
    training, held_out = split(examples, inherited)
    labelled = {fingerprint(example.text) for example in examples}
    offered = {fingerprint(text): text for text in [*unlabelled, *(teacher.texts if teacher else ())]}
    others = [text for key, text in offered.items() if key not in labelled and text.strip()]

    model = yield from start_model([example.text for example in training] + others, recipe)
    synthetic = (yield from teacher.label(others)) if teacher and others else []
    yield from train_tagger(model, training, synthetic, recipe, held_out)

    scores = {}
    if held_out:
        texts = [example.text for example in held_out]
        candidates = yield from tag_in_steps(model.tagger().candidates, texts, "Calibrating")
        model.calibration, model.threshold = calibrate(held_out, candidates)
        scores = score(held_out, (yield from tag_in_steps(model.tagger().tag, texts, "Scoring"))).summary()

    data = [f"{len(training):,} labelled records"]
    if teacher and synthetic:
        data.append(f"{len(synthetic):,} labelled by {teacher.name}")
    if len(others) > len(synthetic):
        data.append(f"{len(others) - len(synthetic):,} unlabelled")
    # A teacher's own texts came with their answers, so a score on them would mean nothing either.
    taught = [example.text for example in training] + list(
        set(others) & set(teacher.texts if teacher else ())
    )
    manifest = Manifest(
        name=name or out.resolve().name,
        recipe=recipe.name,
        data=", ".join(data) + ".",
        scores=scores,
        fingerprints=inherited | set(map(fingerprint, taught)),
    )
    yield Step("Saving", 0, 1)
    return model.save(out, manifest)


def start_model(texts: Sequence[str], recipe: Recipe) -> Generator[Step, None, Model]:
    """The stages that need no labels: word vectors, then the language model."""
    seed = recipe.schedule.seed
    epochs = scaled_epochs(recipe.vector_epochs, len(texts), recipe)
    as_read = list(map(Preprocessing.of(asdict(recipe.network)).rewrite, texts))
    vocabulary = yield from learn_word_vectors(as_read, recipe.vector_size, epochs, seed)
    model = Model.new(recipe.network, vocabulary, seed)
    if recipe.language and len(texts) > 1:  # One text is needed to measure perplexity, and one to learn.
        yield from pretrain(model, texts, replace(recipe.language, seed=seed))
    return model


def train_tagger(
    model: Model,
    expert: Sequence[Example],
    synthetic: Sequence[Labelled],
    recipe: Recipe,
    held_out: Sequence[Example] = (),
) -> Generator[Step, None, None]:
    """The last stage. Each epoch's final step carries the hard F1 on `held_out`, if there are any."""
    schedule = recipe.schedule
    schedule = replace(schedule, epochs=scaled_epochs(schedule.epochs, len(expert) + len(synthetic), recipe))
    if synthetic and schedule.experts_per_100 is None:
        rate = max(100 * len(expert) / len(synthetic), _LEAST_EXPERTS_PER_100)
        schedule = replace(schedule, experts_per_100=rate)
    yield from fit(model, expert, synthetic, schedule, held_out)


def scaled_epochs(epochs: int, texts: int, recipe: Recipe) -> int:
    return round(epochs * min(max(_AMPLE_TEXTS / texts, 1), recipe.most_repeats))
