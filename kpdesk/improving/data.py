"""What there is to learn from: a project's finished records, files of labels, and its other abstracts."""

from collections.abc import Generator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from kpdesk import models
from kpdesk.errors import EXPECTED, explain
from kpdesk.labelled import load_labels
from kpdesk.records import LabelledRecord
from kpdesk.workspace import Workspace
from kpdesk_ml import judging
from kpdesk_ml.loading import load_tagger
from kpdesk_ml.manifest import fingerprint
from kpdesk_ml.spans import Example, Step
from kpdesk_ml.training.tuning import measure_distance

READING = "Reading the labels"

_MOST_UNMATCHED = 20
_MOST_TRIED = 100


@dataclass(frozen=True, slots=True)
class Source:
    path: Path | None  # None for the project itself.
    records: int = 0
    keyphrases: int = 0
    repeats: int = 0  # Records left out, because an earlier source has them.
    unmatched: int = 0
    some_unmatched: tuple[str, ...] = ()
    problem: str = ""


@dataclass(frozen=True, slots=True)
class Survey:
    sources: tuple[Source, ...]
    characters: int  # Of all the labelled records.
    unseen: int  # Labelled records that the current model has not learnt from.
    held_out: int
    others: int  # The project's unfinished records.
    distance: float  # Of the labels from the current model's taste.

    @property
    def records(self) -> int:
        return sum(source.records for source in self.sources)

    @property
    def keyphrases(self) -> int:
        return sum(source.keyphrases for source in self.sources)


def _add(examples: dict[str, Example], path: Path | None, labelled: Sequence[LabelledRecord]) -> Source:
    added = []
    for item in labelled:
        if (key := fingerprint(item.record.text)) not in examples:
            examples[key] = Example(item.record.text, item.spans)
            added.append(item)
    unmatched = [phrase for item in added for phrase in item.unmatched]
    some = tuple(dict.fromkeys(unmatched))[:_MOST_UNMATCHED]
    keyphrases = sum(len(item.spans) for item in added)
    return Source(path, len(added), keyphrases, len(labelled) - len(added), len(unmatched), some)


def gather(
    workspace: Workspace, files: Sequence[Path]
) -> Generator[Step, None, tuple[list[Example], list[Source]]]:
    """Where a record is labelled twice, the project's labels win, and then those of the earlier file."""
    examples: dict[str, Example] = {}
    sources = [_add(examples, None, workspace.review.labelled())]
    for done, path in enumerate(files):
        yield Step(READING, done, len(files))
        try:
            sources.append(_add(examples, path, load_labels(path)))
        except EXPECTED as error:
            sources.append(Source(path, problem=explain(error)))
    return list(examples.values()), sources


def other_abstracts(workspace: Workspace, most: int) -> list[str]:
    """Unfinished records, from all over the project if there are more than `most`."""
    ids = workspace.review.find(progress="to review")
    count = min(most, len(ids))
    return [workspace.review.record(ids[number * len(ids) // count]).text for number in range(count)]


def survey(project: Path, files: Sequence[Path]) -> Generator[Step, None, Survey]:
    with Workspace.open(project) as workspace:
        examples, sources = yield from gather(workspace, files)
        current = models.look_up(workspace.highlighting.model_id)
        others = workspace.review.count() - workspace.review.finished_count()
    seen = current.manifest.fingerprints if current.manifest else frozenset()
    distance, sample = 1.0, examples[:: len(examples) // _MOST_TRIED + 1]
    with suppress(*EXPECTED):  # It only serves the time estimate, and training will name the fault.
        if sample and current.manifest:
            found = load_tagger(models.folder_of(current.id), threads=1).tag([e.text for e in sample])
            distance = measure_distance(sample, found, current.manifest)
    return Survey(
        tuple(sources),
        sum(len(example.text) for example in examples),
        judging.count_unseen(examples, seen),
        len(judging.split(examples, seen).held_out),
        others,
        distance,
    )
