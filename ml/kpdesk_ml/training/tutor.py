"""How a model learns a curator's taste. It depends on how far that is from the model's own.

Near, the model is nudged, and its own labels on other abstracts keep it from forgetting (Goli et al., section
4.4.2). Far, those labels would hold it back. It then drops its opinion, studies the project's language,
learns from the curator alone, and only after that mixes in other abstracts, labelled as it now sees them.
"""

from collections.abc import Generator, Sequence
from dataclasses import dataclass

from kpdesk_ml import echo
from kpdesk_ml.choice import Calibration
from kpdesk_ml.judging import Split, restated
from kpdesk_ml.spans import Example, Span, Step
from kpdesk_ml.training import adaptation
from kpdesk_ml.training.fitting import fit
from kpdesk_ml.training.language_model import pretrain
from kpdesk_ml.training.model import Model
from kpdesk_ml.training.settings import Schedule
from kpdesk_ml.training.targets import SoftExample
from kpdesk_ml.training.teachers import tag_in_steps
from kpdesk_ml.training.tuning import Tuning

_LANGUAGE_PASSES = 3
_NEAR_THRESHOLD, _FAR_THRESHOLD = 0.45, 0.5
_MOST_STUDIED = 600  # Texts, beyond which the language model makes fewer passes.
_CATCH_UP = 3  # Times as often that the held-out records are read at the end, for the passes they missed.
# A model learns nothing from labels that only repeat its own doubts. From so few records it also misses more
# than it invents, so a probability of 0.3 is taken as even odds.
_SHARPEN = Calibration(slope=2, intercept=1.7)


@dataclass(slots=True)
class Tutor:
    start: Model
    others: Sequence[str]
    tuning: Tuning
    distance: float  # As `measure_distance` gives it.
    opinions: Sequence[SoftExample] = ()  # The parent's, where they are worth keeping.

    @property
    def is_far(self) -> bool:
        return self.distance == 1

    def prepare(self, labelled: Sequence[str]) -> Generator[Step, None, None]:
        """What needs no labels, and so is done once for every trial. The parent is left as it was."""
        parent, texts, seed = self.start, [*self.others, *labelled], self.tuning.seed
        model = adaptation.without_taste(parent) if self.is_far else parent.copy()
        model.calibration = Calibration()
        model.threshold = _FAR_THRESHOLD if self.is_far else _NEAR_THRESHOLD
        # Each piece is met too seldom to learn anything but the record that it stands in.
        model.network.words.pieces.requires_grad_(False)
        model.vocabulary = yield from adaptation.learn_words(
            parent.vocabulary, texts, seed, revise=self.is_far
        )
        self.start = model
        if self.is_far and len(texts) > 1:
            passes = max(round(_LANGUAGE_PASSES * self.tuning.effort * min(_MOST_STUDIED / len(texts), 1)), 1)
            for step in pretrain(model, texts, Schedule(passes, rate=1e-2, batch_places=2048, seed=seed)):
                yield Step("Studying the project's language", step.done, step.total)
        elif self.distance == 0:
            self.opinions = yield from _label(parent, self.others[: len(labelled)], Calibration())

    def teach(self, parts: Split) -> Generator[Step, None, Model]:
        """A new model. Each pass reports its F1 on the held-out records, which change nothing."""
        model, count = self.start.copy(), len(parts.training)
        self._settle_echo(model, parts.training)
        passes = round(self.tuning.passes(count, self.distance))
        schedule = self._schedule(passes, batches=8 if self.opinions else 16)
        yield from fit(model, parts.training, self.opinions[:count], schedule, parts.held_out)
        return model

    def finish(self, trial: Model, parts: Split) -> Generator[Step, None, Model]:
        """The model to keep, which has learnt from the held-out records too. It may be `trial`, changed."""
        examples, stage = [*parts.training, *parts.held_out], "Learning from all your records"
        if not (self.is_far and self.others):
            if not parts.held_out:
                return trial
            return (yield from restated(self.teach(Split(examples, [])), stage=stage))
        # Going on from the trial scores as well as starting again, in half the time.
        self._settle_echo(trial, examples)
        synthetic = yield from _label(trial, self.others, _SHARPEN)
        repeats = max(round(self.tuning.passes(len(examples), self.distance) / 4), 1)
        lessons = [*parts.training, *parts.held_out * _CATCH_UP] * repeats
        yield from restated(fit(trial, lessons, synthetic, self._schedule(1, batches=64)), stage=stage)
        return trial

    def _schedule(self, passes: int, batches: int) -> Schedule:
        rate, seed = self.tuning.rate * (1 + 2 * self.distance), self.tuning.seed
        return Schedule(passes, rate, batch_places=1536, least_batches=batches, seed=seed)

    @staticmethod
    def _settle_echo(model: Model, examples: Sequence[Example]) -> None:
        if (echoes := echo.suits(examples)) is not None:
            model.echoes = echoes


def _label(
    model: Model, texts: Sequence[str], scale: Calibration
) -> Generator[Step, None, list[SoftExample]]:
    found = yield from tag_in_steps(model.tagger().candidates, texts, "Labelling other abstracts")
    return [
        SoftExample(text, tuple(Span(start, end, scale(probability)) for start, end, probability in spans))
        for text, spans in zip(texts, found, strict=True)
    ]
