"""How long training will take: from the amount of text, corrected by this computer's last run."""

import json
import math
from contextlib import suppress

from kpdesk import home
from kpdesk.improving.data import Survey
from kpdesk.improving.plans import MOST_ABSTRACTS, Plan
from kpdesk.wording import counted
from kpdesk_ml.judging import FOLDS
from kpdesk_ml.training.methods.catalogue import METHODS
from kpdesk_ml.training.tuning import Tuning

_CHARACTERS = 1500  # Of a typical abstract.
_START = 4.0  # Seconds to load torch and to save. All are for two cores; see benchmarks/finetuning.py.


def _reference_seconds(plan: Plan, survey: Survey) -> float:
    method, labelled = plan.method, survey.characters / _CHARACTERS
    if isinstance(method, Tuning):
        others = min(survey.others, method.unlabelled)
        run = 0.012 * labelled * method.passes(survey.records, survey.distance) * (1 + (survey.distance == 0))
        trials = 0.75 * run * (FOLDS if plan.cross_validate else 1)
        if survey.distance < 1:
            return _START + 0.006 * (labelled + others) + trials + run
        return _START + 0.022 * (labelled + others) + trials + (0.009 * others + 0.3 * run if others else run)
    recipe, others = method.recipe, min(survey.others, MOST_ABSTRACTS)
    runs = FOLDS + 1 if plan.cross_validate else 1
    if METHODS[recipe.name].family == "crf":
        return _START + 0.1 * labelled * runs
    taught = labelled + (others if method.teacher else 0)

    def repeats(texts: float) -> float:
        return min(max(1000 / max(texts, 1), 1), recipe.most_repeats)

    read = labelled + others
    run = 0.003 * read * recipe.vector_epochs * repeats(read)
    run += 0.015 * read * (recipe.language.epochs if recipe.language else 0)
    run += 0.009 * taught * recipe.schedule.epochs * repeats(taught)
    return _START + run * runs


def _paces() -> dict[str, float]:
    with suppress(OSError, ValueError, TypeError, AttributeError):
        stored = json.loads((home.folder() / "pace.json").read_bytes())
        return {name: min(10.0, max(0.2, float(pace))) for name, pace in stored.items()}
    return {}


def seconds(plan: Plan, survey: Survey) -> float:
    return _reference_seconds(plan, survey) * _paces().get(type(plan.method).__name__, 1.0)


def note(plan: Plan, survey: Survey, took: float) -> None:
    paces, route = _paces(), type(plan.method).__name__
    # Only half-way, because the computer may have been busy with something else.
    paces[route] = math.sqrt(paces.get(route, 1.0) * took / _reference_seconds(plan, survey))
    with suppress(OSError):  # It only sharpens an estimate.
        (home.folder() / "pace.json").write_text(json.dumps(paces), encoding="utf-8")


def in_words(duration: float) -> str:
    if duration < 55:
        return f"{max(round(duration / 10), 1) * 10} seconds"
    if duration < 5400:
        minutes = round(duration / 60)
        return counted(minutes if minutes < 15 else 5 * round(minutes / 5), "minute")
    return counted(round(duration / 3600), "hour")
