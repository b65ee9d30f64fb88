"""The wizard's choices, and the work that carries them out."""

from collections.abc import Generator, Sequence
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from kpdesk import models
from kpdesk.errors import UserError
from kpdesk.improving import require_training
from kpdesk.improving.data import READING, gather, other_abstracts
from kpdesk.improving.teachers import find_teacher
from kpdesk.workspace import Workspace
from kpdesk_ml import judging
from kpdesk_ml.judging import Comparison, Split
from kpdesk_ml.manifest import Manifest, fingerprint
from kpdesk_ml.spans import Example, Span, Step
from kpdesk_ml.training.methods.results import Row
from kpdesk_ml.training.settings import Recipe
from kpdesk_ml.training.tuning import SCORING_PARENT, Tuning

MOST_ABSTRACTS = 5000  # That retraining reads beside the labelled ones.
_MOST_COMPARED = 500
_TESTED = 10  # Records that a retrained model is tested on, if there are so many to spare.


@dataclass(frozen=True, slots=True)
class Retraining:
    recipe: Recipe
    teacher: str = ""  # As `find_teacher` takes it. Empty for none.


@dataclass(frozen=True, slots=True)
class Plan:
    name: str
    current: str | None  # The model to beat, and to start from when fine-tuning.
    method: Tuning | Retraining
    files: tuple[Path, ...] = ()
    cross_validate: bool = False


@dataclass(frozen=True, slots=True)
class Outcome:
    model_id: str | None
    is_new: bool  # Or else the library had this very model already, and discarding it must leave it there.
    comparison: Comparison | None
    unseen: int  # The records that cross-validation would score.


def _read(
    project: Path, files: Sequence[Path], most: int
) -> Generator[Step, None, tuple[list[Example], list[str]]]:
    """The labelled records, and up to `most` other abstracts."""
    require_training()
    yield Step(READING, 0, 0)
    with Workspace.open(project) as workspace:
        examples, sources = yield from gather(workspace, files)
        if problem := next((source.problem for source in sources if source.problem), ""):
            raise UserError(problem)
        return examples, other_abstracts(workspace, most)


def compare_recipes(
    project: Path, files: Sequence[Path], names: Sequence[str]
) -> Generator[Step, None, list[Row]]:
    examples, others = yield from _read(project, files, _MOST_COMPARED)
    from kpdesk_ml.training.methods.comparison import compare

    return (yield from compare(examples, names, others))


def improve(project: Path, plan: Plan) -> Generator[Step, None, Outcome]:
    """Adds a model to the library, as its very last act. The project is only read."""
    method, current = plan.method, models.folder_of(plan.current)
    most = method.unlabelled if isinstance(method, Tuning) else MOST_ABSTRACTS
    examples, others = yield from _read(project, plan.files, most)
    seen = Manifest.read(current).fingerprints
    with models.drafting() as draft:
        if isinstance(method, Tuning):
            from kpdesk_ml.training.fine_tuning import fine_tune

            _, comparison = yield from fine_tune(
                current, examples, draft, others, method, plan.name, cross_validate=plan.cross_validate
            )
        else:
            comparison = yield from _retrain(current, examples, draft, others, method, plan)
        yield Step("Saving", 1, 1)  # The last chance to notice a cancel.
        model_id, is_new = models.adopt(draft)
    return Outcome(model_id, is_new, comparison, judging.count_unseen(examples, seen))


def _retrain(
    current: Path,
    examples: Sequence[Example],
    out: Path,
    others: Sequence[str],
    method: Retraining,
    plan: Plan,
) -> Generator[Step, None, Comparison | None]:
    from kpdesk_ml.loading import load_tagger
    from kpdesk_ml.scoring import hard_f1
    from kpdesk_ml.training import pipeline
    from kpdesk_ml.training.methods.saving import train_method
    from kpdesk_ml.training.teachers import tag_in_steps

    seen = Manifest.read(current).fingerprints
    teacher = find_teacher(method.teacher, method.recipe.schedule.seed) if method.teacher else None
    taught = teacher.fingerprints | set(map(fingerprint, teacher.texts)) if teacher else frozenset()

    def tag(folder: Path, records: Sequence[Example]) -> Generator[Step, None, list[list[Span]]]:
        return tag_in_steps(load_tagger(folder).tag, [record.text for record in records], "Comparing")

    def train(records: Sequence[Example], folder: Path) -> Generator[Step, None, Manifest]:
        return train_method(method.recipe.name, records, folder, others, plan.name, method.recipe, teacher)

    def trial(parts: Split) -> Generator[Step, None, list[list[Span]]]:
        with TemporaryDirectory(dir=out.parent) as scratch:
            yield from train(parts.training, Path(scratch))
            return (yield from tag(Path(scratch), parts.held_out))

    _, watched = pipeline.split(examples, teacher.fingerprints if teacher else ())
    if watched and seen.isdisjoint(fingerprint(example.text) for example in watched):
        yield Step(SCORING_PARENT, 1, 1, score=hard_f1(watched, (yield from tag(current, watched))))
    # Training keeps a tenth aside. Where that is too few for a verdict, some more are kept from it.
    testable = judging.split(examples, seen | taught).held_out
    spare = sorted((e for e in testable if e not in watched), key=lambda e: fingerprint(e.text))
    lacking = max(_TESTED - (len(testable) - len(spare)), 0)
    withheld = spare[:lacking] if len(testable) >= judging.LEAST_RECORDS and not plan.cross_validate else []
    manifest = yield from train([example for example in examples if example not in withheld], out)
    if plan.cross_validate:
        held_out, new = yield from judging.cross_validate(examples, seen | taught, trial)
    else:
        known = seen | manifest.fingerprints
        held_out = [example for example in examples if fingerprint(example.text) not in known]
        new = list((yield from tag(out, held_out)))
    return judging.compare(held_out, (yield from tag(current, held_out)), new) if held_out else None
