"""A scispaCy or spaCy pipeline as the teacher, adapted to the field once (Goli et al., section 4.3.1)."""

import random
from collections.abc import Generator, Sequence
from importlib.util import find_spec
from typing import TYPE_CHECKING

from kpdesk_ml.errors import ModelError
from kpdesk_ml.spans import Example, Step
from kpdesk_ml.training.targets import Labelled
from kpdesk_ml.training.teachers import STAGE, Teacher

if TYPE_CHECKING:
    from spacy.language import Language
    from spacy.tokens import Doc

_ADAPTING = "Adapting the teacher"
_BATCH = 8
# spaCy's general pipelines also mark amounts, which are never keyphrases.
_AMOUNTS = {"CARDINAL", "DATE", "MONEY", "ORDINAL", "PERCENT", "QUANTITY", "TIME"}


def load_pipeline(name: str) -> "Language":
    """By package name or folder."""
    import spacy

    try:
        return spacy.load(name)
    except (OSError, ValueError, ImportError, AttributeError) as error:
        raise ModelError(
            f"{name} is not a spaCy pipeline that can be loaded here. Install one, such as scispaCy's"
            " en_core_sci_lg from allenai.github.io/scispacy, and give its name or folder."
        ) from error


def spacy_teacher(name: str, seed: int = 0, adapt: bool = True) -> Teacher:
    nlp = load_pipeline(name)
    if "ner" not in nlp.pipe_names:
        raise ModelError(f"The pipeline {name} recognises no entities. Choose one with an `ner` component.")
    feeding = [key for key, pipe in nlp.pipeline if "ner" in getattr(pipe, "listening_components", ())]
    nlp.select_pipes(enable=[*feeding, "ner"])
    if find_spec("scispacy"):  # It does not install on every Python.
        from scispacy.custom_tokenizer import combined_rule_tokenizer

        nlp.tokenizer = combined_rule_tokenizer(nlp)

    def label(texts: Sequence[str]) -> Generator[Step, None, list[Labelled]]:
        if adapt:
            yield from _adapt(nlp, texts, seed)
        labelled: list[Labelled] = []
        for text, doc in zip(texts, nlp.pipe(texts, batch_size=_BATCH), strict=True):
            spans = tuple((e.start_char, e.end_char) for e in doc.ents if e.label_ not in _AMOUNTS)
            labelled.append(Example(text, spans))
            yield Step(STAGE, len(labelled), len(texts))
        return labelled

    return Teacher(f"the spaCy pipeline {nlp.meta['lang']}_{nlp.meta['name']}", label)


def _adapt(nlp: "Language", texts: Sequence[str], seed: int) -> Generator[Step, None, None]:
    """One round of training on its own labels. The paper found that a second round overfits."""
    from spacy.training import Example as Lesson
    from thinc.api import fix_random_seed

    fix_random_seed(seed)
    docs: list[Doc] = []
    for doc in nlp.pipe(texts, batch_size=_BATCH):
        docs.append(doc)
        yield Step(_ADAPTING, len(docs), 2 * len(texts))
    random.Random(seed).shuffle(docs)
    optimizer = nlp.resume_training()
    for start in range(0, len(docs), _BATCH):
        lessons = [Lesson(nlp.make_doc(doc.text), doc) for doc in docs[start : start + _BATCH]]
        nlp.update(lessons, sgd=optimizer, drop=0.2)
        yield Step(_ADAPTING, len(docs) + start + len(lessons), 2 * len(docs))
