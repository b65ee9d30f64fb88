"""Moves through records and phrases, and turns keys into decisions."""

from collections.abc import Callable
from functools import partial
from typing import Any

from PySide6.QtCore import QEvent, Signal
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QApplication, QStackedLayout, QStackedWidget

from kpdesk import highlights
from kpdesk.concepts import ConceptId
from kpdesk.decisions import Offsets, Verdict
from kpdesk.highlights import Highlight, State
from kpdesk.terms.values import Status
from kpdesk.ui.picker import ConceptPicker
from kpdesk.ui.review import marks
from kpdesk.ui.review.panel import PhrasePanel
from kpdesk.ui.review.reader import Reader
from kpdesk.ui.review.record_list import RecordList
from kpdesk.ui.session import Session
from kpdesk.ui.view import View
from kpdesk.ui.widgets import EmptyState, action, button, key_name, splitter
from kpdesk.wording import counted
from kpdesk.workspace import Changes
from kpdesk.workspace.review import Page
from kpdesk_owl.values import Scope

_VERDICTS = {
    "accept": ("Accept", "A", Verdict.ACCEPT, "Make it a concept of the ontology."),
    "reject": ("Reject", "X", Verdict.REJECT, "It is not a keyphrase in this record."),
    "keep": ("Keep", "K", Verdict.KEEP, "It is a keyphrase, but no concept."),
    "never": ("Never", "Shift+X", Verdict.NEVER, "Never suggest this term, in any record."),
}


class ReviewView(View):
    import_wanted = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.page: Page | None = None
        self.current: Offsets | None = None  # A highlight, or text that the curator has selected.
        self._skipped: set[str] = set()
        self.keys = self._make_actions()
        self.records = RecordList(session)
        self.reader = Reader(self.keys["finish"], self.workspace.preferences.text_size)
        self.panel = PhrasePanel(self.keys)
        self._middle = QStackedWidget()
        self._middle.addWidget(self.reader)
        self._middle.addWidget(EmptyState("No record matches", "Try other words, or list all records."))
        self._stack = QStackedLayout(self)
        self._stack.addWidget(splitter((self.records, 290), (self._middle, 740), (self.panel, 310), grows=1))
        how = (
            "In PubMed, choose Save, then Format: PubMed, and drop the file on this window. "
            "RIS, XML, CSV and plain text work too."
        )
        start = button("Import a file…", self.import_wanted.emit, "primary")
        self._stack.addWidget(EmptyState("No abstracts yet", how, start))

        self.setFocusProxy(self.reader.text)
        self.reader.text.addActions([self.keys[name] for name in (*_VERDICTS, "synonym", "copy")])
        self.records.chosen.connect(self._open)
        self.records.done.connect(self.setFocus)
        self.reader.text.clicked.connect(self._on_click)
        self.reader.text.selected.connect(self._on_selection)
        self.reader.slider.valueChanged.connect(self._on_slider)
        self.panel.chosen.connect(self._on_list_choice)
        self.panel.term_wanted.connect(
            lambda: session.go_to.emit({"view": "terms", "term": self._term_key()})
        )
        session.tasks_changed.connect(self.records.rank_if_stale)

    def _make_actions(self) -> dict[str, QAction]:
        def stop(highlight: Highlight) -> bool:
            return not highlight.is_quiet and highlight.state != State.ABBREVIATION

        table: dict[str, tuple[str, Callable[[], object], *tuple[str, ...]]] = {
            "skip": ("Skip", self._skip, "Space"),
            "synonym": ("Synonym of…", self._pick_synonym, "S"),
            "finish": ("Finish", self._finish, "Ctrl+Return", "Ctrl+Enter"),
            "next": ("Next phrase", partial(self._move, 1, stop), "Right"),
            "previous": ("Previous phrase", partial(self._move, -1, stop), "Left"),
            "next any": ("Next highlight", partial(self._move, 1, bool), "Ctrl+Right"),
            "previous any": ("Previous highlight", partial(self._move, -1, bool), "Ctrl+Left"),
            "next word": ("Select the next word", partial(self._select_word, 1), "Shift+Right"),
            "previous word": ("Select the previous word", partial(self._select_word, -1), "Shift+Left"),
            "next record": ("Next record", lambda: self.records.step(1), "Down"),
            "previous record": ("Previous record", lambda: self.records.step(-1), "Up"),
            "start left": ("Start a word earlier", partial(self._resize, -1, 0), "Alt+Shift+Left"),
            "start right": ("Start a word later", partial(self._resize, 1, 0), "Alt+Shift+Right"),
            "end left": ("End a word earlier", partial(self._resize, 0, -1), "Alt+Left"),
            "end right": ("End a word later", partial(self._resize, 0, 1), "Alt+Right"),
            "all": ("Select all suggestions", lambda: self.panel.select_suggestions(), "Ctrl+A"),
            "more": ("More suggestions", partial(self._nudge_slider, -5), "["),
            "fewer": ("Fewer suggestions", partial(self._nudge_slider, 5), "]"),
            "copy": ("Copy", lambda: QApplication.clipboard().setText(self._current_text()), "Ctrl+C"),
            "back": ("Back to the abstract", self._back, "Esc"),
        }
        keys = {name: action(self, *entry) for name, entry in table.items()}
        for made in keys.values():
            made.setToolTip(f"{made.text()} ({key_name(made)})")
        for name, (text, key, verdict, tip) in _VERDICTS.items():
            keys[name] = action(self, text, partial(self.decide, verdict), key, tip=tip)
        for name in (*_VERDICTS, "finish", "synonym"):
            keys[name].setAutoRepeat(False)  # A key held too long must not decide on what nobody read.
        keys["finish"].setToolTip("Vouch for this record as shown, so that the model can learn from it.")
        return keys

    # Showing

    def follow(self, changes: Changes) -> None:
        self._stack.setCurrentIndex(0 if self.workspace.review.count() else 1)
        self.reader.show_threshold(self.workspace.highlighting.threshold)
        if changes.everything:
            self.records.reload()
        elif self.page and (changes.terms or changes.highlights or self.page.id in changes.records):
            self._open(self.page.id)
        self.records.follow(changes)

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.PaletteChange and self.page:
            self.panel.show_phrases(self.page.highlights)
            self.panel.point_at(self.current)

    def _open(self, record_id: int | None) -> None:
        old = self.page
        self.page = page = None if record_id is None else self.workspace.review.page(record_id)
        self._middle.setCurrentIndex(page is None)
        # Finishing a record whose highlights are about to come would teach that it has no keyphrases.
        can_be_bare = bool(self.session.model_problem) or (page is not None and page.is_finished)
        self.keys["finish"].setEnabled(page is not None and (page.is_highlighted or can_be_bare))
        is_same = old is not None and old.id == record_id
        if is_same and old == page:
            self._describe()  # The term's counts may be new.
            return
        self.panel.show_phrases(page.highlights if page else ())
        if page is None:
            self._point_at(None)
            return
        self.reader.show_page(page)
        finish = f"Finish, keeping {counted(len(page.standing), 'highlight')}"
        self.keys["finish"].setText("Reopen this record" if page.is_finished else finish)
        if not is_same:
            self._skipped.clear()
            self.session.remember("record", page.id)
        is_settled = is_same and old is not None and old.is_highlighted
        self._point_at(self.current if is_settled else self._next_undecided(-1))

    def _highlight(self) -> Highlight | None:
        return next((h for h in self.page.highlights if h.span == self.current), None) if self.page else None

    def _current_text(self) -> str:
        return self.page.record.text[slice(*self.current)] if self.page and self.current else ""

    def _term_key(self) -> str:
        highlight = self._highlight()
        return highlight.term if highlight else self.workspace.terms.key_for(self._current_text())

    def _point_at(self, span: Offsets | None) -> None:
        self.current = span
        self.panel.point_at(span)
        self._describe()

    def _targets(self) -> list[Offsets]:
        chosen = self.panel.chosen_spans()
        return chosen if len(chosen) > 1 else [self.current] if self.current else []

    def _describe(self) -> None:
        page, count = self.page, len(self._targets())
        self.reader.text.show_highlights(page.highlights if page else (), self.current)
        for name, (text, *_) in _VERDICTS.items():
            self.keys[name].setText(f"{text} {count}" if count > 1 else text)
        for name in (*_VERDICTS, "synonym"):
            self.keys[name].setEnabled(count > 0)
        if page is None:
            self.panel.describe("", "")
        elif count > 1:
            self.panel.describe(
                f"{count} phrases selected", "A decision applies to all of them, as one step."
            )
        elif self.current:
            term = self.workspace.terms.get(self._term_key())
            records = f"In {counted(term.records, 'record')} ›" if term else ""
            self.panel.describe(self._current_text(), self._detail(), records)
        elif page.is_finished:
            self.panel.describe("Finished", "The model can learn from this record. You can still change it.")
        elif page.is_highlighted:
            finish = key_name(self.keys["finish"])
            advice = f"Select any phrase that was missed. Then finish with {finish}, or move on with Space."
            self.panel.describe("Nothing more to decide", advice)
        else:
            self.panel.describe("Not highlighted yet", self.session.model_problem or "This takes a moment.")

    def _detail(self) -> str:
        highlight = self._highlight()
        standing = self.workspace.terms.standing(self._term_key())
        concept = None if standing.concept is None else self.workspace.ontology.get(standing.concept)
        parts = [marks.look_of(highlight).name if highlight else "selected text"]
        if standing.status in (Status.DEFERRED, Status.NEVER, Status.RETIRED):
            parts = (
                [standing.status.words]
                if highlight and highlight.is_quiet
                else [*parts, standing.status.words]
            )
        elif concept:
            parts[0] += f" as {'a synonym of ' * (standing.status == Status.SYNONYM)}“{concept.label}”"
            if not highlight or highlight.state not in (State.KNOWN, State.ACCEPTED):
                parts = [parts[0].replace(" as ", "; in the ontology as ", 1)]
        if highlight and highlight.confidence and not concept:
            parts.append(f"confidence {highlight.confidence:.2f}")
        text = "  ·  ".join(parts)
        return text[0].upper() + text[1:]

    def show_place(self, place: dict[str, Any]) -> None:
        if place.get("record", 0) <= self.workspace.review.count():
            self.records.select(place["record"])
            if span := place.get("span"):
                around = (h.span for h in self.page.highlights if h.start == span[0]) if self.page else ()
                self._point_at(next(iter(around), (span[0], span[1])))

    def focus_search(self) -> None:
        self.records.search.setFocus()
        self.records.search.selectAll()

    # Moving

    def _back(self) -> None:
        self.setFocus()
        self._point_at(self.current)

    def _next_undecided(self, after: int) -> Offsets | None:
        shown = self.page.highlights if self.page else ()
        return next(
            (h.span for h in shown if h.start > after and h.wants_decision and h.term not in self._skipped),
            None,
        )

    def _move(self, direction: int, stops_at: Callable[[Highlight], bool]) -> None:
        shown = [h for h in (self.page.highlights if self.page else ()) if stops_at(h)][::direction]
        ahead = [h for h in shown if self.current is None or direction * (h.start - self.current[0]) > 0]
        if ahead:
            self._point_at(ahead[0].span)

    def _skip(self) -> None:
        if self.current is None:
            self.records.step(1)
        else:
            self._skipped.add(self._term_key())
            self._point_at(self._next_undecided(self.current[0]))

    def _select_word(self, direction: int) -> None:
        if self.page and (word := highlights.word_beside(self.page.record.text, self.current, direction)):
            self._point_at(word)

    def _on_click(self, offset: int) -> None:
        shown = self.page.highlights if self.page else ()
        if under := [h.span for h in shown if h.start <= offset <= h.end]:
            self._point_at(under[-1])

    def _on_selection(self, start: int, end: int) -> None:
        if self.page and (span := highlights.snap(self.page.record.text, start, end)):
            self._point_at(span)

    def _on_list_choice(self) -> None:
        self.current = next(iter(self.panel.chosen_spans()), None)
        self._describe()
        self.setFocus()

    def _nudge_slider(self, by: int) -> None:
        self.reader.slider.setValue(self.reader.slider.value() + by)

    def _on_slider(self, value: int) -> None:
        was_highlight = self._highlight() is not None
        self.session.act(lambda: setattr(self.workspace.highlighting, "threshold", value / 100))
        self.follow(Changes(highlights=True))
        if self._highlight() is None and (was_highlight or self.current is None):
            self._point_at(self._next_undecided(self.current[0] if self.current else -1))

    # Deciding

    def decide(
        self, verdict: Verdict, synonym_of: ConceptId | None = None, scope: Scope = Scope.EXACT
    ) -> None:
        page, spans, decide = self.page, self._targets(), self.workspace.review.decide
        if page and spans and self.session.act(partial(decide, page.id, spans, verdict, synonym_of, scope)):
            self._point_at(self._next_undecided(spans[0][0]))

    def _pick_synonym(self) -> None:
        spans, text, chosen = self._targets(), self._current_text(), partial(self.decide, Verdict.SYNONYM)
        prompt = f"“{text}” is a synonym of" if len(spans) == 1 else f"{len(spans)} phrases are synonyms of"
        ConceptPicker(self, self.workspace.ontology, prompt, chosen, near=text, with_scope=True).open()

    def _resize(self, start_by: int, end_by: int) -> None:
        page, span = self.page, self.current
        if page is None or span is None:
            return
        new = highlights.moved(page.record.text, span, start_by, end_by)
        is_only_selected = self._highlight() is None
        move = partial(self.workspace.review.move_boundary, page.id, span, start_by, end_by)
        if new and (is_only_selected or self.session.act(move)):
            self._point_at(new)

    def _finish(self) -> None:
        if (page := self.page) is None:
            return
        if page.is_finished:
            self.session.act(partial(self.workspace.review.reopen, page.id))
        elif self.session.act(partial(self.workspace.review.finish, page.id, page.standing)):
            self._point_at(None)
            self.records.step(1)
