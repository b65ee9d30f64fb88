"""Reading records and deciding on their spans."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass
from typing import Literal, NamedTuple

from kpdesk import highlights
from kpdesk.concepts import ConceptId
from kpdesk.decisions import Decision, Offsets, Verdict, keyphrases, overlap
from kpdesk.errors import UserError
from kpdesk.highlights import Highlight, State
from kpdesk.records import LabelledRecord, Progress, Record
from kpdesk.store import records, suggestions
from kpdesk.store.history import Edit
from kpdesk.terms.phrases import Passage, parse
from kpdesk.terms.values import SPLIT, Status
from kpdesk.terms.words import LONGEST_TERM
from kpdesk.wording import counted, named
from kpdesk.workspace.drafts import Draft, drafting, name_term
from kpdesk.workspace.highlighting import Highlighting
from kpdesk.workspace.project import Project
from kpdesk_ml.spans import Span
from kpdesk_owl.values import Scope

_DOING = {
    Verdict.ACCEPT: "Accept {}",
    Verdict.SYNONYM: "Make {} a synonym",
    Verdict.KEEP: "Keep {}",
    Verdict.REJECT: "Reject {}",
    Verdict.NEVER: "Never suggest {}",
}


@dataclass(frozen=True, slots=True)
class Page:
    """A record as the curator sees it."""

    id: int
    record: Record
    highlights: tuple[Highlight, ...]
    is_finished: bool
    is_highlighted: bool

    @property
    def standing(self) -> list[Offsets]:
        """What Finish would vouch for."""
        return [highlight.span for highlight in self.highlights if highlight.state != State.REJECTED]


class Listing(NamedTuple):
    """A record in a list."""

    record: Record
    progress: Literal["new", "started", "finished"]
    suggestions: int | None


class Review:
    def __init__(self, project: Project, highlighting: Highlighting) -> None:
        self._project, self._database, self._highlighting = project, project.database, highlighting

    def count(self) -> int:
        return records.last_id(self._database)

    def finished_count(self) -> int:
        return records.finished_count(self._database)

    def find(self, search: str = "", progress: Progress = "all") -> list[int]:
        return records.find(self._database, search, progress)

    def record(self, record_id: int) -> Record:
        return records.get(self._database, record_id)

    def texts(self) -> Iterator[tuple[int, str]]:
        return records.texts(self._database, self.count())

    def suggestions(self, record_ids: Sequence[int]) -> dict[int, list[Span]]:
        """The stored suggestions of up to a few thousand records. Those not yet highlighted are left out."""
        return suggestions.of(self._database, record_ids)

    def decisions(self, record_id: int) -> list[Decision]:
        rows = self._database.rows("decisions", record_id=record_id)
        return [Decision(**{**row, "verdict": Verdict(row["verdict"])}) for row in rows]

    def _vouched(self, record_id: int) -> list[Offsets] | None:
        row = self._database.row("finishes", record_id=record_id)
        return None if row is None else [(start, end) for start, end in row["spans"]]

    def listing(self, record_id: int) -> Listing:
        spans, threshold = suggestions.get(self._database, record_id), self._highlighting.threshold
        count = None if spans is None else sum(span.confidence >= threshold for span in spans)
        if self._vouched(record_id) is not None:
            return Listing(self.record(record_id), "finished", count)
        return Listing(self.record(record_id), "started" if self.decisions(record_id) else "new", count)

    def page(self, record_id: int) -> Page:
        if not 1 <= record_id <= self.count():
            raise UserError("That record is no longer in the project: its import was undone.")
        record, vouched = self.record(record_id), self._vouched(record_id)
        spans = suggestions.get(self._database, record_id)
        shown = highlights.compose(
            Passage(record.text),
            spans or [],
            self.decisions(record_id),
            vouched,
            self._highlighting.threshold,
            self._project.grouping,
            self._project.lexicon,
        )
        return Page(record_id, record, tuple(shown), vouched is not None, spans is not None)

    def keyphrases(self, record_id: int) -> list[Offsets] | None:
        """A record's training labels. None unless it is finished."""
        vouched = self._vouched(record_id)
        return None if vouched is None else keyphrases(vouched, self.decisions(record_id))

    def labelled(self) -> list[LabelledRecord]:
        """The training data: finished records only."""
        with self._database.reading():
            curators = {row["record_id"]: row["curator"] for row in self._database.rows("finishes")}
            return [
                LabelledRecord(self.record(id), tuple(self.keyphrases(id) or ()), name)
                for id, name in curators.items()
            ]

    def write(self, edit: Edit, page: Page, spans: Iterable[Offsets], verdict: Verdict) -> None:
        """Stores decisions, in place of any that they overlap."""
        spans, earlier = list(spans), self.decisions(page.id)
        for old in earlier:
            if any(overlap((old.start, old.end), span) for span in spans):
                edit.delete("decisions", record_id=page.id, start=old.start)
        standing = {(old.start, old.end): old for old in earlier if old.verdict == verdict}
        for start, end in spans:
            new = Decision(
                page.id, start, end, page.record.text[start:end], verdict, **self._project.signature()
            )
            edit.put("decisions", **asdict(standing.get((start, end), new)))

    def _covered(self, page: Page, passage: Passage, span: Offsets, verdict: Verdict) -> list[Offsets]:
        """The span and the same phrase elsewhere in the record, so that the curator is not asked twice."""
        phrase = passage.phrase(*span)
        term = self._project.grouping.term_of(phrase)
        covered = [span]
        same = [h.span for h in page.highlights if h.term == term and parse(h.text).key == phrase.key]
        if verdict.is_keyphrase:  # Also where the model missed it, unless that is inside another highlight.
            same += [
                other
                for other in highlights.find_phrases(passage, [phrase])
                if all(_within(h.span, other) for h in page.highlights if overlap(h.span, other))
            ]
        for other in same:
            if not any(overlap(other, taken) for taken in covered):
                covered.append(other)
        return covered

    def _settle_term(
        self,
        draft: Draft,
        passage: Passage,
        span: Offsets,
        verdict: Verdict,
        target: ConceptId | None,
        scope: Scope,
    ) -> None:
        phrase, text = passage.phrase(*span), passage.text[slice(*span)]
        key = self._project.grouping.term_of(phrase)
        # Of an abbreviation and its long form, either one stands for both.
        for definition in passage.definitions:
            if parse(definition.long).key == (phrase.meaning or phrase.key) and not key.startswith(SPLIT):
                text = f"{definition.long} ({definition.short})"
        label, abbreviation = name_term(self._project, key, text)
        if verdict == Verdict.ACCEPT:
            draft.accept(key, label, abbreviation)
        elif verdict == Verdict.SYNONYM and target is not None:
            draft.add_synonym(key, label, target, scope, abbreviation)
        elif verdict == Verdict.NEVER:
            draft.set_verdict(key, label, Status.NEVER)

    def decide(
        self,
        record_id: int,
        spans: Sequence[Offsets],
        verdict: Verdict,
        synonym_of: ConceptId | None = None,
        scope: Scope = Scope.EXACT,
    ) -> None:
        """Decides on spans of one record, highlighted or not, as one undo step."""
        with drafting(self._project, "", {"view": "review", "record": record_id, "span": spans[0]}) as draft:
            page = self.page(record_id)
            passage = Passage(page.record.text)
            covered: list[Offsets] = []
            for span in spans:
                key = passage.phrase(*span).key
                if not (0 <= span[0] < span[1] <= len(passage.text) and 0 < len(key.split()) <= LONGEST_TERM):
                    raise UserError(f"Select a phrase of 1 to {LONGEST_TERM} words.")
                same = self._covered(page, passage, span, verdict)
                covered += [other for other in same if not any(overlap(other, taken) for taken in covered)]
                self._settle_term(draft, passage, span, verdict, synonym_of, scope)
            self.write(draft.edit, page, covered, verdict)
            phrases = [passage.text[start:end] for start, end in spans]
            draft.edit.description = _DOING[verdict].format(named(phrases, "phrase"))

    def move_boundary(
        self, record_id: int, span: Offsets, start_by: int = 0, end_by: int = 0
    ) -> Offsets | None:
        """Moves a span's start or end by words and keeps the result. Its twins in the record follow."""
        with self._project.edit("") as edit:
            page = self.page(record_id)
            text = page.record.text
            if (new := highlights.moved(text, span, start_by, end_by)) is None:
                return None
            before, after = text[slice(*span)].lower(), text[slice(*new)].lower()
            moves = [new]
            for twin in (h.span for h in page.highlights if h.text.lower() == before):
                move = highlights.moved(text, twin, start_by, end_by)
                if move and text[slice(*move)].lower() == after and not any(overlap(move, m) for m in moves):
                    moves.append(move)
            self.write(edit, page, moves, Verdict.KEEP)
            edit.description = f"Change “{text[slice(*span)]}” to “{text[slice(*new)]}”"
            edit.place = {"view": "review", "record": record_id, "span": span}
        return new

    def finish(self, record_id: int, spans: Sequence[Offsets] | None = None) -> None:
        """Vouches for a record. The window passes the `spans` on screen, which may be a moment old."""
        with self._project.edit("", {"view": "review", "record": record_id}) as edit:
            page = self.page(record_id)
            if spans is None:
                spans = page.standing
            edit.put("finishes", record_id=record_id, spans=spans, **self._project.signature())
            edit.description = f"Finish the record, keeping {counted(len(spans), 'highlight')}"

    def reopen(self, record_id: int) -> None:
        with self._project.edit("Reopen the record", {"view": "review", "record": record_id}) as edit:
            edit.delete("finishes", record_id=record_id)


def _within(inner: Offsets, outer: Offsets) -> bool:
    return outer[0] <= inner[0] and inner[1] <= outer[1]
