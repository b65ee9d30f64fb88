"""Trains and scores several recipes on the same labels."""

import time
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import product

from kpdesk_ml.errors import ModelError
from kpdesk_ml.spans import Example
from kpdesk_ml.training.methods.catalogue import METHODS, find_method
from kpdesk_ml.training.methods.parses import HOW_TO_GET_ONE
from kpdesk_ml.training.methods.results import Found, Row, make_row
from kpdesk_ml.training.methods.runs import Entry, run, with_hybrid
from kpdesk_ml.training.methods.splits import Labels
from kpdesk_ml.training.methods.supplies import Supplies, T, Work
from kpdesk_ml.work import relay

HYBRID = " + hybrid"


@dataclass(frozen=True, slots=True)
class Plan:
    """Each trained recipe is run with every combination of the options."""

    names: Sequence[str]
    schemes: Sequence[str] = ("BIO",)
    stems: Sequence[bool] = (False,)
    rates: Sequence[int | None] = (None,)  # Expert records to 100 synthetic ones.
    hybrid: bool = False  # Each row gets a second, merged with the SVM's phrases.
    seeds: int = 1

    @property
    def entries(self) -> list[Entry]:
        options = list(product(self.schemes, self.stems, self.rates))
        methods = map(find_method, self.names)
        entries = (Entry(m, *chosen) if m.trained else Entry(m) for m in methods for chosen in options)
        return list(dict.fromkeys(entries))


def usable(pipeline: str | None, encoder: str | None) -> list[str]:
    """What is compared when no recipe is named."""
    return [
        name
        for name, method in METHODS.items()
        if not method.slow
        and (pipeline or not method.needs_pipeline)
        and (encoder or not method.needs_encoder)
    ]


def compare(
    examples: Sequence[Example], names: Sequence[str], unlabelled: Sequence[str] = ()
) -> Work[list[Row]]:
    """With no options: a quarter of the records is the test set."""
    labels = Labels(examples, unlabelled=unlabelled)
    return (yield from carry_out(Plan(names), labels, Supplies(labels.corpus)))


def carry_out(plan: Plan, labels: Labels, supplies: Supplies) -> Work[list[Row]]:
    entries = plan.entries
    splits = [labels.splits(seed) for seed in range(plan.seeds)]
    _check(plan, supplies)
    rows = []
    for number, entry in enumerate(entries, start=1):
        title, started = f"{entry.name} ({number} of {len(entries)})", time.perf_counter()
        alone: list[Found] = [[] for _ in splits]
        merged: list[Found] = [[] for _ in splits]
        for seed, folds in enumerate(splits):
            for split in folds:
                found = yield from _titled(title, run(entry, split, seed, supplies))
                alone[seed] += found
                if plan.hybrid:
                    merged[seed] += yield from _titled(title, with_hybrid(found, split, supplies))
        seconds = (time.perf_counter() - started) / plan.seeds
        rows.append(make_row(entry.name, labels.scored, alone, seconds))
        if plan.hybrid:
            rows.append(make_row(entry.name + HYBRID, labels.scored, merged, seconds))
    return rows


def _check(plan: Plan, supplies: Supplies) -> None:
    """Whatever is missing should show now, not after an hour of training."""
    methods = [entry.method for entry in plan.entries]
    if parsing := ["The hybrid"] * plan.hybrid + [method.name for method in methods if method.needs_pipeline]:
        if not supplies.pipeline:
            raise ModelError(f"{parsing[0]} needs a spaCy pipeline. {HOW_TO_GET_ONE}")
        if plan.hybrid or any(method.needs_pipeline and method.family != "pipeline" for method in methods):
            _ = supplies.parser
        if "spacy" in parsing:
            _ = supplies.recogniser
    if encoding := [method.name for method in methods if method.needs_encoder]:
        if not supplies.encoder:
            raise ModelError(
                f"{encoding[0]} needs a Hugging Face encoder. Give a folder with --encoder, or a name such as"
                " sentence-transformers/all-MiniLM-L6-v2, which is then downloaded (90 MB)."
            )
        _ = supplies.encode


def _titled(title: str, work: Work[T]) -> Work[T]:
    return relay(work, lambda step: replace(step, stage=f"{title}: {step.stage}", note=""))
