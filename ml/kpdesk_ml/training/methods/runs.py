"""One run: a recipe with its options is trained on a split, and marks the test records."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import cycle, islice

from kpdesk_ml.choice import Calibration, choose
from kpdesk_ml.linear import spelling
from kpdesk_ml.passages import Passage, Reader
from kpdesk_ml.preprocessing import Preprocessing
from kpdesk_ml.spans import Span
from kpdesk_ml.tokens import Floats, tokenize
from kpdesk_ml.training.calibration import calibrate
from kpdesk_ml.training.methods import hybrid, rankers
from kpdesk_ml.training.methods.catalogue import Method
from kpdesk_ml.training.methods.crfs import fit_crf
from kpdesk_ml.training.methods.features import enriched_features, text_features
from kpdesk_ml.training.methods.results import Found
from kpdesk_ml.training.methods.splits import Split
from kpdesk_ml.training.methods.supplies import Supplies, Work
from kpdesk_ml.training.pipeline import train_tagger
from kpdesk_ml.training.settings import Recipe
from kpdesk_ml.training.teachers import tag_in_steps

_UNCALIBRATED = Calibration(), 0.4  # What a saved model has when too few records can be held out.
_PATIENCE = 8  # Epochs without a gain.
_LEAST_TO_STOP_BY = 20  # Held-out records. On fewer, the best epoch is a matter of luck.

Candidates = Callable[[Sequence[str]], list[list[Span]]]


@dataclass(frozen=True, slots=True)
class Entry:
    """A recipe with the options that the papers test."""

    method: Method
    scheme: str = "BIO"
    stem: bool = False
    experts_per_100: int | None = None

    @property
    def name(self) -> str:
        rate = self.experts_per_100
        options = [
            self.scheme * (self.scheme != "BIO"),
            "stemmed" * self.stem,
            f"{rate}/100" * (rate is not None),
        ]
        return " ".join(filter(None, [self.method.name, *options]))

    def recipe(self, seed: int) -> Recipe:
        recipe = self.method.recipe
        return replace(
            recipe,
            network=replace(recipe.network, scheme=self.scheme, stem=self.stem),
            schedule=replace(recipe.schedule, seed=seed, experts_per_100=self.experts_per_100),
        )


def run(entry: Entry, split: Split, seed: int, supplies: Supplies) -> Work[Found]:
    method, texts = entry.method, [example.text for example in split.test]
    if method.family == "ranker":
        parses = yield from supplies.parses(texts)
        return [rankers.rank(method.name, parses[text]) for text in texts]
    if method.family == "pipeline":
        return (yield from supplies.keep("entities", tuple(texts), partial(_entities, texts, supplies)))

    train = _train_crf if method.family == "crf" else _train_network
    candidates = yield from train(method, entry.recipe(seed), split, supplies)
    held_out = yield from tag_in_steps(candidates, [e.text for e in split.held_out], "Calibrating")
    calibration, threshold = calibrate(split.held_out, held_out) if held_out else _UNCALIBRATED
    pairs = zip(texts, (yield from tag_in_steps(candidates, texts, "Scoring")), strict=True)
    return [[span[:2] for span in choose(text, spans, calibration, threshold)] for text, spans in pairs]


def with_hybrid(found: Found, split: Split, supplies: Supplies) -> Work[Found]:
    """The SVM is the same beside every tagger, as in the paper."""
    training, texts = split.training + split.synthetic, [example.text for example in split.test]

    def pick() -> Work[Found]:
        parses = yield from supplies.parses([example.text for example in training] + texts)
        return hybrid.pick_phrases(training, texts, parses, supplies.rarity)

    picked = yield from supplies.keep("svm", (tuple(training), tuple(texts)), pick)
    return [hybrid.merge(*parts) for parts in zip(texts, found, picked, strict=True)]


def _entities(texts: Sequence[str], supplies: Supplies) -> Work[Found]:
    labelled = yield from supplies.recogniser.label(texts)
    return [[(span[0], span[1]) for span in example.spans] for example in labelled]


def _texts(split: Split) -> list[str]:
    return [example.text for example in split.training + split.synthetic + split.held_out + split.test]


def _train_crf(method: Method, recipe: Recipe, split: Split, supplies: Supplies) -> Work[Candidates]:
    parses = yield from supplies.parses(_texts(split) if method.needs_pipeline else [])
    describe = partial(enriched_features, parses) if method.needs_pipeline else spelling
    expert, rate = split.training, recipe.schedule.experts_per_100
    if split.synthetic and rate is not None:
        expert = list(islice(cycle(expert), math.ceil(len(split.synthetic) * rate / 100)))
    read = Preprocessing(recipe.network.stem)
    tagger = yield from fit_crf(expert + split.synthetic, recipe.network.scheme, describe, read)
    return tagger.candidates


def _train_network(method: Method, recipe: Recipe, split: Split, supplies: Supplies) -> Work[Candidates]:
    extras: dict[str, Floats] = {}
    if method.needs_encoder:
        extras = yield from supplies.encodings(_texts(split))
    elif method.needs_pipeline:
        parses = yield from supplies.parses(_texts(split))
        extras = {text: text_features(parse, supplies.rarity) for text, parse in parses.items()}
    size = next((values.shape[1] for values in extras.values()), 0)
    recipe = replace(recipe, network=replace(recipe.network, extras=size))
    if len(split.held_out) >= _LEAST_TO_STOP_BY:
        recipe = replace(recipe, schedule=replace(recipe.schedule, patience=_PATIENCE))

    model = yield from supplies.start_model(recipe)
    if extras:
        model.read = partial(_read_with, model.read, extras)
    watched = split.held_out if recipe.schedule.patience else []
    yield from train_tagger(model, split.training, split.synthetic, recipe, watched)
    return model.tagger().candidates


def _read_with(read: Reader, extras: Mapping[str, Floats], text: str) -> list[Passage]:
    starts = tokenize(text).starts
    return [
        replace(passage, extras=extras[text][starts.searchsorted(passage.starts)]) for passage in read(text)
    ]
