"""A comparison's rows, and their table, CSV and chart. Light: it imports no torch."""

import csv
import io
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from kpdesk_ml.scoring import Counts, Estimate, Measures, hard_counts, hard_f1, measure, soft_counts
from kpdesk_ml.spans import Example
from kpdesk_ml.tokens import tokenize

Found = list[list[tuple[int, int]]]  # Each test record's spans.
Counter = Callable[[Example, list[tuple[int, int]]], Counts]

CHART_TYPES = (".png", ".svg", ".pdf")


@dataclass(frozen=True, slots=True)
class Row:
    """Counts are added up over the seeds. An interval shows the luck of the test records, not of a seed."""

    name: str
    hard: Measures
    soft: Measures
    accuracy: Estimate  # Tokens rightly in or out of a keyphrase (Goli et al., Table 3).
    specificity: Estimate  # Of the tokens outside keyphrases, those left alone.
    by_seed: tuple[float, ...]  # Hard F1.
    counts: tuple[Counts, ...]  # Hard, for `scoring.f1_gain` against another row.
    seconds: float = 0.0  # A seed, with whatever this row was the first to need, such as word vectors.

    @property
    def documents(self) -> int:
        return len(self.counts)


def make_row(name: str, test: Sequence[Example], seeds: Sequence[Found], seconds: float = 0.0) -> Row:
    def pooled(count: Counter) -> list[Counts]:
        table = [[count(*pair) for pair in zip(test, found, strict=True)] for found in seeds]
        return [Counts(*totals) for totals in np.sum(table, axis=0).tolist()]

    hard = pooled(hard_counts)
    return Row(
        name,
        measure(hard),
        measure(pooled(soft_counts)),
        accuracy=measure(pooled(_agreeing_tokens)).recall,
        specificity=measure(pooled(_outside_tokens)).recall,
        by_seed=tuple(hard_f1(test, found) for found in seeds),
        counts=tuple(hard),
        seconds=seconds,
    )


def table(rows: Sequence[Row]) -> str:
    """Columns of text, the best hard F1 first."""
    several = any(len(row.by_seed) > 1 for row in rows)
    heads = ["recipe", "hard P", "R", "F1 (95% interval)", *["over seeds"] * several, "soft P", "R"]
    lines = [[*heads, "F1 (95% interval)", "accuracy", "specificity", "seconds"]]
    for row in _ranked(rows):
        hard, soft = (
            [f"{m.precision.value:.3f}", f"{m.recall.value:.3f}", str(m.f1)] for m in (row.hard, row.soft)
        )
        seeds = [f"{min(row.by_seed):.3f}-{max(row.by_seed):.3f}"] * several
        tokens = [f"{row.accuracy.value:.3f}", f"{row.specificity.value:.3f}"]
        lines.append([row.name, *hard, *seeds, *soft, *tokens, f"{row.seconds:.0f}"])
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    return "\n".join(
        "  ".join([name.ljust(widths[0]), *map(str.rjust, cells, widths[1:])]) for name, *cells in lines
    )


def to_csv(rows: Sequence[Row]) -> bytes:
    """Every figure with its interval."""
    names = [f"{kind}_{figure}" for kind in ("hard", "soft") for figure in ("precision", "recall", "f1")]
    heads = [name + end for name in [*names, "accuracy", "specificity"] for end in ("", "_low", "_high")]
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(["recipe", *heads, "records", "seeds", "seconds"])
    for row in _ranked(rows):
        estimates = [e for m in (row.hard, row.soft) for e in (m.precision, m.recall, m.f1)]
        figures = [f"{figure:.4f}" for e in [*estimates, row.accuracy, row.specificity] for figure in e]
        writer.writerow([row.name, *figures, row.documents, len(row.by_seed), f"{row.seconds:.1f}"])
    return text.getvalue().encode()


def to_chart(rows: Sequence[Row], suffix: str) -> bytes:
    """Hard and soft F1 with their intervals. `suffix` is one of `CHART_TYPES`."""
    from matplotlib.figure import Figure

    rows, places = _ranked(rows), np.arange(len(rows))
    figure = Figure(figsize=(8, 1.3 + 0.34 * len(rows)), dpi=150, layout="constrained")
    axes = figure.subplots()
    for kind, shift, marker in (("hard", -0.15, "o"), ("soft", 0.15, "s")):
        value, low, high = np.array([getattr(row, kind).f1 for row in rows]).T
        bars = axes.hlines(places + shift, low, high, color="C0" if kind == "hard" else "C1")
        axes.scatter(value, places + shift, marker=marker, color=bars.get_color(), label=kind, zorder=3)
    axes.set_yticks(places, [row.name for row in rows])
    axes.set(ylim=(len(rows) - 0.4, -0.6), xlabel=f"F1 on {rows[0].documents:,} records, with 95% intervals")
    axes.set_xlim(left=0)
    axes.grid(axis="x", alpha=0.3)
    figure.legend(loc="outside upper right", ncols=2, frameon=False)
    image = io.BytesIO()
    figure.savefig(image, format=suffix.removeprefix("."))
    return image.getvalue()


def _ranked(rows: Sequence[Row]) -> list[Row]:
    return sorted(rows, key=lambda row: -row.hard.f1.value)


def _inside(example: Example, found: Sequence[tuple[int, int]]) -> list[list[bool]]:
    """Whether each token is in a labelled span, and whether it is in a found one."""
    _, starts, ends = tokenize(example.text)
    inside = np.zeros((2, len(starts)), np.bool_)
    for row, spans in enumerate((example.spans, found)):
        for start, end in spans:
            inside[row, ends.searchsorted(start, side="right") : starts.searchsorted(end)] = True
    return list(inside.tolist())


def _agreeing_tokens(example: Example, found: Sequence[tuple[int, int]]) -> Counts:
    gold, marked = _inside(example, found)
    return Counts(sum(a == b for a, b in zip(gold, marked, strict=True)), len(marked), len(gold))


def _outside_tokens(example: Example, found: Sequence[tuple[int, int]]) -> Counts:
    gold, marked = _inside(example, found)
    neither = sum(not (a or b) for a, b in zip(gold, marked, strict=True))
    return Counts(neither, marked.count(False), gold.count(False))
