"""The stages that build the bundled model. Each keeps its result in the work folder and is not run twice."""

import gzip
import json
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain
from pathlib import Path
from typing import Any

from variations import vary

from kpdesk.cli.console import follow
from kpdesk.formats import read_records
from kpdesk.formats.labels import read_labels
from kpdesk.records import Record
from kpdesk_ml.manifest import Manifest, fingerprint
from kpdesk_ml.spans import Example, Span
from kpdesk_ml.training.calibration import calibrate
from kpdesk_ml.training.fitting import fit
from kpdesk_ml.training.language_model import pretrain
from kpdesk_ml.training.model import Model
from kpdesk_ml.training.settings import NetworkSettings, Recipe, Schedule
from kpdesk_ml.training.targets import SoftExample
from kpdesk_ml.training.word_vectors import learn_word_vectors

NETWORK = NetworkSettings(hidden=48, context_size=15, dropout=0.1, word_dropout=0.05)
LANGUAGE = Schedule(epochs=6, rate=1e-2, batch_places=16384)
DISTILLING = Schedule(epochs=7, rate=1e-2, batch_places=16384)
TEACHERS = [
    ("google-bert/bert-base-uncased", Schedule(epochs=4, rate=8e-5, weight_decay=0.01, batch_places=2600)),
    ("intfloat/e5-small-v2", Schedule(epochs=5, rate=2e-4, weight_decay=0.01, batch_places=2600, seed=1)),
    ("intfloat/e5-small-v2", Schedule(epochs=5, rate=2e-4, weight_decay=0.01, batch_places=2600, seed=2)),
]
_SLICE = 16  # One model-labelled abstract in this many is kept aside.
_COPIES, _COPIES_ON_TOPIC = 5, 12


@dataclass
class Stages:
    """No weight is learnt from the expert abstracts or the slice kept aside, not even as plain text."""

    data: Path
    work: Path
    encoders: Path | None = None  # Holds the teachers' encoders, where they cannot be downloaded.

    @cached_property
    def expert(self) -> list[Example]:
        return self._labels("expert.jsonl")

    @cached_property
    def model_labelled(self) -> list[Example]:
        return self._labels("model_labelled.jsonl")

    @property
    def kept_aside(self) -> list[Example]:
        return self.model_labelled[::_SLICE]

    @property
    def training(self) -> list[Example]:
        return [example for index, example in enumerate(self.model_labelled) if index % _SLICE]

    @cached_property
    def texts(self) -> list[str]:
        """The real abstracts, the labelled ones first."""

        def make() -> list[str]:
            entries = chain(*map(read_records, [self.data / "cdss/unlabelled.jsonl", self.data / "exports"]))
            # Told apart by their openings, because two databases seldom agree on a whole abstract.
            others = {
                fingerprint(e.text[:60]): e.text for e in entries if isinstance(e, Record) and e.abstract
            }
            labelled = {fingerprint(example.text[:60]) for example in self.expert + self.model_labelled}
            return [text for key, text in others.items() if key not in labelled]

        return [example.text for example in self.training] + self._values("unlabelled", make)

    def vectors(self) -> Model:
        def make() -> Model:
            recipe = Recipe()
            words = follow(learn_word_vectors(self.texts, recipe.vector_size, recipe.vector_epochs, seed=0))
            return Model.new(NetworkSettings(piece_size=0), words)

        return self._model("vectors", make)

    def questions(self) -> list[str]:
        """What the teachers label: the real abstracts, then reworded copies, mostly on decision support."""

        def make() -> list[str]:
            sources = [
                example
                for example in self.training
                for _ in range(_COPIES_ON_TOPIC if "decision support" in example.text.lower() else _COPIES)
            ]
            return vary(sources, self.vectors().vocabulary, seed=0)

        return self.texts + self._values("variations", make)

    def answers(self, number: int) -> list[list[list[int]]]:
        """A teacher's candidates as [start, length, per cent], for the questions, then the test sets."""

        def make() -> list[list[list[int]]]:
            from encoder_teacher import EncoderTeacher

            name, schedule = TEACHERS[number]
            teacher = EncoderTeacher(str(self.encoders / name) if self.encoders else name, schedule.seed)
            follow(teacher.learn(self.training, schedule))
            texts = self.questions() + [example.text for example in self.expert + self.kept_aside]
            found = follow(teacher.candidates(texts))
            return [[[start, end - start, round(100 * p)] for start, end, p in spans] for spans in found]

        return self._values(f"teacher-{number}", make)

    def consensus(self) -> list[SoftExample]:
        """The teachers' mean opinion, in the order of `answers`. A given label counts as one more teacher."""
        given = [[[start, end - start, 100] for start, end in example.spans] for example in self.training]
        texts = self.questions() + [example.text for example in self.expert + self.kept_aside]
        answers = zip(texts, *map(self.answers, range(len(TEACHERS))), strict=True)
        return [
            SoftExample(text, _mean(opinions + given[index : index + 1]))
            for index, (text, *opinions) in enumerate(answers)
        ]

    def language(self) -> Model:
        def make() -> Model:
            model = Model.new(NETWORK, self.vectors().vocabulary)
            follow(pretrain(model, self.texts, LANGUAGE))
            return model

        return self._model("language", make)

    def pupil(
        self, seed: int, name: str = "stand-in", network: NetworkSettings = NETWORK, language: bool = True
    ) -> Model:
        """The small network, taught by the consensus."""

        def make() -> Model:
            model = Model.new(network, self.vectors().vocabulary, seed)
            if language:
                lower = self.language().network
                model.network.words, model.network.first = lower.words, lower.first
            follow(fit(model, [], self.consensus()[: len(self.questions())], replace(DISTILLING, seed=seed)))
            candidates = model.tagger().candidates([example.text for example in self.kept_aside])
            model.calibration, model.threshold = calibrate(self.kept_aside, candidates)
            return model

        return self._model(f"{name}-{seed}", make, self.training)

    def _labels(self, name: str) -> list[Example]:
        return [Example(item.record.text, item.spans) for item in read_labels(self.data / "cdss" / name)]

    def _model(self, name: str, make: Callable[[], Model], learnt: Sequence[Example] = ()) -> Model:
        if not (self.work / name).exists():
            data = f"{len(learnt):,} model-labelled abstracts, and no expert's."
            seen = frozenset(fingerprint(example.text) for example in learnt)
            make().save(
                self.work / name, Manifest(name=name, recipe=Recipe().name, data=data, fingerprints=seen)
            )
        return Model.load(self.work / name)

    def _values(self, name: str, make: Callable[[], list[Any]]) -> list[Any]:
        path = self.work / f"{name}.json.gz"
        if not path.exists():
            draft = path.with_suffix(".partial")
            content = gzip.compress(json.dumps(make(), separators=(",", ":")).encode(), compresslevel=6)
            self.work.mkdir(parents=True, exist_ok=True)
            draft.write_bytes(content)
            draft.replace(path)
        return json.loads(gzip.decompress(path.read_bytes()))


def _mean(opinions: Sequence[Sequence[Sequence[int]]]) -> tuple[Span, ...]:
    total: Counter[tuple[int, int]] = Counter()
    for opinion in opinions:
        for start, length, per_cent in opinion:
            total[start, start + length] += per_cent
    return tuple(Span(*span, per_cent / 100 / len(opinions)) for span, per_cent in total.items())
