"""A colleague's labels, kept beside the curator's own. Those change only when the curator says so."""

from collections.abc import Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher

from kpdesk.agreement import Disagreement, Pair
from kpdesk.decisions import Offsets, Verdict
from kpdesk.errors import UserError
from kpdesk.identity import Register
from kpdesk.records import LabelledRecord
from kpdesk.store import records
from kpdesk.wording import counted
from kpdesk.workspace.project import Project
from kpdesk.workspace.review import Review


@dataclass(frozen=True, slots=True)
class LabelReport:
    curators: tuple[str, ...]
    matched: int
    unknown: int  # Records that the project does not hold.
    lost: int  # Labels that are not in the project's copy of the text.

    def __str__(self) -> str:
        parts = [f"Labels of {', '.join(self.curators)} were read for {counted(self.matched, 'record')}."]
        if self.unknown:
            parts.append(f"Left out: {counted(self.unknown, 'record')} that this project does not hold.")
        if self.lost:
            parts.append(f"Not found in the text: {counted(self.lost, 'label')}.")
        return " ".join(parts)


def _carried(spans: Sequence[Offsets], source: str, target: str) -> list[Offsets]:
    """Spans in another copy of the text, where their words are still there."""
    if source == target:
        return list(spans)
    blocks = SequenceMatcher(None, source, target, autojunk=False).get_matching_blocks()
    return [
        (start - old + new, end - old + new)
        for start, end in spans
        for old, new, size in blocks
        if old <= start and end <= old + size
    ]


class Colleagues:
    def __init__(self, project: Project, review: Review) -> None:
        self._project, self._database, self._review = project, project.database, review

    def add(self, labelled: Sequence[LabelledRecord], unnamed: str) -> LabelReport:
        """Stores labels under their curator's name, or as `unnamed`'s where the file gives none."""
        register = Register(self._review.record)
        for record_id, record in records.every(self._database):
            register.add(record_id, record)
        found = [(id, entry) for entry in labelled if (id := register.find(entry.record))]
        if not found:
            raise UserError(
                "None of these labelled records is in this project. Import the same abstracts first."
            )
        rows, lost = [], 0
        for id, entry in found:
            spans = _carried(entry.spans, entry.record.text, self._review.record(id).text)
            lost += len(entry.spans) - len(spans) + len(entry.unmatched)
            rows.append({"record_id": id, "curator": entry.curator or unnamed, "spans": spans})
        curators = tuple(sorted({entry.curator or unnamed for _, entry in found}))
        with self._project.edit(f"Import the labels of {', '.join(curators)}") as edit:
            for row in rows:
                edit.put("colleague_labels", **row)
        return LabelReport(curators, len(found), len(labelled) - len(found), lost)

    def names(self) -> list[str]:
        return sorted({row["curator"] for row in self._database.rows("colleague_labels")})

    def _labels(self, curator: str) -> dict[int, list[Offsets]]:
        rows = self._database.rows("colleague_labels", curator=curator)
        return {row["record_id"]: [(start, end) for start, end in row["spans"]] for row in rows}

    def pairs(self, curator: str) -> list[Pair]:
        """The records that are finished here and labelled by the colleague."""
        return [
            Pair(id, self._review.record(id).text, mine, theirs)
            for id, theirs in self._labels(curator).items()
            if (mine := self._review.keyphrases(id)) is not None
        ]

    def untouched(self, curator: str) -> list[int]:
        """The records that only the colleague has worked on."""
        touched = records.finished_ids(self._database) | records.started_ids(self._database)
        return [id for id in self._labels(curator) if id not in touched]

    def adopt(self, curator: str) -> None:
        """Finishes the `untouched` records with the colleague's labels, in the colleague's name."""
        with self._project.edit("") as edit:
            labels, ids = self._labels(curator), self.untouched(curator)
            for id in ids:
                edit.put(
                    "finishes",
                    record_id=id,
                    spans=labels[id],
                    **self._project.signature() | {"curator": curator},
                )
            edit.description = f"Adopt {counted(len(ids), 'record')} from {curator}"

    def settled(self, curator: str) -> set[tuple[int, ...]]:
        """The disagreements in which the curator kept their own labels, as (record, start, end)."""
        return set(map(tuple, self._database.setting(f"settled with {curator}", [])))

    def settle(self, curator: str, disagreement: Disagreement, *, take_theirs: bool) -> None:
        id, text, mine, theirs = disagreement
        phrase, place = (
            text[slice(*disagreement.span)],
            {"view": "review", "record": id, "span": disagreement.span},
        )
        whose = f"{curator}'s" if take_theirs else "my"
        with self._project.edit(f"Take {whose} label for “{phrase}”", place) as edit:
            if not take_theirs:
                edit.set(
                    f"settled with {curator}", sorted({*self.settled(curator), (id, *disagreement.span)})
                )
            else:
                self._review.write(
                    edit, self._review.page(id), theirs or mine, Verdict.KEEP if theirs else Verdict.REJECT
                )
