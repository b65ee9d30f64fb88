"""Where synthetic labels come from (Goli et al., section 3.2)."""

from collections.abc import Callable, Generator, Sequence
from dataclasses import dataclass
from pathlib import Path

from kpdesk_ml.loading import load_tagger
from kpdesk_ml.manifest import Manifest
from kpdesk_ml.spans import Example, Span, Step
from kpdesk_ml.training.targets import Labelled, SoftExample

STAGE = "Making synthetic labels"
_TEXTS_A_STEP = 100
_FLOOR = 0.05


@dataclass(frozen=True, slots=True)
class Teacher:
    name: str  # Completes "labelled by".
    label: Callable[[Sequence[str]], Generator[Step, None, list[Labelled]]]
    texts: tuple[str, ...] = ()  # Its own, which are read beside the unlabelled ones.
    fingerprints: frozenset[str] = frozenset()  # Of the records whose answers it knows.


def tag_in_steps(
    tag: Callable[[Sequence[str]], list[list[Span]]], texts: Sequence[str], stage: str
) -> Generator[Step, None, list[list[Span]]]:
    found: list[list[Span]] = []
    for start in range(0, len(texts), _TEXTS_A_STEP):
        found += tag(texts[start : start + _TEXTS_A_STEP])
        yield Step(stage, len(found), len(texts))
    return found


def model_teacher(folder: Path) -> Teacher:
    """A kpdesk model. The pupil learns its confidences, doubts included."""
    manifest, tagger = Manifest.read(folder), load_tagger(folder)

    def label(texts: Sequence[str]) -> Generator[Step, None, list[Labelled]]:
        found = yield from tag_in_steps(lambda some: tagger.tag(some, _FLOOR), texts, STAGE)
        return [SoftExample(text, tuple(spans)) for text, spans in zip(texts, found, strict=True)]

    return Teacher(f"the model “{manifest.name}”", label, fingerprints=manifest.fingerprints)


def file_teacher(name: str, examples: Sequence[Example]) -> Teacher:
    """Labels that something else has made. It labels its own texts and no others."""
    by_text = {example.text: example for example in examples}

    def label(texts: Sequence[str]) -> Generator[Step, None, list[Labelled]]:
        yield Step(STAGE, len(texts), len(texts))
        return [by_text[text] for text in texts if text in by_text]

    return Teacher(name, label, texts=tuple(by_text))
