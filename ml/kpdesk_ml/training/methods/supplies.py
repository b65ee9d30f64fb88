"""What recipes need besides labels. Each thing is made once, and shared by all the runs of a comparison."""

import warnings
from collections.abc import Callable, Generator, Sequence
from dataclasses import replace
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any, TypeVar

from kpdesk_ml.preprocessing import Preprocessing
from kpdesk_ml.spans import Step
from kpdesk_ml.tokens import Floats
from kpdesk_ml.training.methods.parses import Parse, load_parser, to_parse
from kpdesk_ml.training.settings import Recipe
from kpdesk_ml.training.spacy_teacher import spacy_teacher
from kpdesk_ml.training.teachers import Teacher
from kpdesk_ml.vocabulary import Vocabulary

if TYPE_CHECKING:
    from spacy.language import Language

    from kpdesk_ml.training.methods.encoder import Encoder
    from kpdesk_ml.training.methods.features import Rarity
    from kpdesk_ml.training.model import Model

T = TypeVar("T")
Work = Generator[Step, None, T]


class Supplies:
    def __init__(
        self, corpus: Sequence[str], pipeline: str | None = None, encoder: str | None = None
    ) -> None:
        self.corpus = corpus  # Texts that any recipe may read without their labels.
        self.pipeline = pipeline
        self.encoder = encoder
        self._kept: dict[tuple[str, object], Any] = {}

    def keep(self, kind: str, key: object, make: Callable[[], Work[T]]) -> Work[T]:
        if (kind, key) not in self._kept:
            self._kept[kind, key] = yield from make()
        value: T = self._kept[kind, key]
        return value

    @cached_property
    def parser(self) -> "Language":
        return load_parser(str(self.pipeline))

    @cached_property
    def recogniser(self) -> Teacher:
        with warnings.catch_warnings(action="ignore", category=FutureWarning):  # Of scispaCy's patterns.
            return spacy_teacher(str(self.pipeline), adapt=False)

    @cached_property
    def encode(self) -> "Encoder":
        from kpdesk_ml.training.methods.encoder import Encoder

        return Encoder(str(self.encoder))

    @cached_property
    def rarity(self) -> "Rarity":
        from kpdesk_ml.training.methods.features import Rarity

        return Rarity(self.corpus)

    def parses(self, texts: Sequence[str]) -> Work[dict[str, Parse]]:
        return self._each("parse", "Finding parts of speech", texts, lambda text: to_parse(self.parser(text)))

    def encodings(self, texts: Sequence[str]) -> Work[dict[str, Floats]]:
        return self._each("encoding", "Running the encoder", texts, lambda text: self.encode(text))

    def vocabulary(self, recipe: Recipe) -> Work[Vocabulary]:
        from kpdesk_ml.training.pipeline import scaled_epochs
        from kpdesk_ml.training.word_vectors import learn_word_vectors

        reading = Preprocessing(recipe.network.stem, recipe.network.content_only)
        size, epochs = recipe.vector_size, scaled_epochs(recipe.vector_epochs, len(self.corpus), recipe)

        def make() -> Work[Vocabulary]:
            return learn_word_vectors(list(map(reading.rewrite, self.corpus)), size, epochs, seed=0)

        return self.keep("vectors", (reading, size, epochs), make)

    def start_model(self, recipe: Recipe) -> Work["Model"]:
        """As `pipeline.start_model`, but the vectors and the language model are those of seed 0."""
        import torch

        from kpdesk_ml.training.language_model import pretrain
        from kpdesk_ml.training.model import Model

        vocabulary = yield from self.vocabulary(recipe)
        model = Model.new(recipe.network, vocabulary, recipe.schedule.seed)
        if (language := recipe.language) and len(self.corpus) > 1:
            settings = replace(recipe.network, hierarchy=False, scheme="BIO")  # Neither reaches these layers.

            def make() -> Work[dict[str, Floats]]:
                taught = Model.new(settings, vocabulary)
                yield from pretrain(taught, self.corpus, language)
                weights = taught.network.state_dict().items()
                return {name: w.cpu().numpy() for name, w in weights if name.startswith(("words.", "first."))}

            lower = yield from self.keep("language", (settings, recipe.vector_size, language), make)
            model.network.load_state_dict({n: torch.from_numpy(w) for n, w in lower.items()}, strict=False)
        return model

    def _each(self, kind: str, stage: str, texts: Sequence[str], make: Callable[[str], Any]) -> Work[Any]:
        def work(done: int, text: str) -> Work[Any]:
            yield Step(stage, done, len(texts))
            return make(text)

        values = {}
        for done, text in enumerate(texts):
            values[text] = yield from self.keep(kind, text, partial(work, done, text))
        return values
