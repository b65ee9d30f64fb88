"""The sentences that attest a concept. They arrive one at a time, between key presses."""

import html
from collections.abc import Callable, Iterator

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QLabel, QSizePolicy, QWidget

from kpdesk.concepts import Concept
from kpdesk.terms.values import Variant
from kpdesk.ui.ontology.fields import Rows, order_tabs
from kpdesk.ui.session import Session
from kpdesk.ui.widgets import STRETCH, button, column, label, panel, row
from kpdesk.wording import counted
from kpdesk.workspace.terms import Context

_PAGE = 5
_PAUSE = 80  # ms, so that an arrow key held down fetches nothing
_AROUND = 130  # characters shown on each side of a mention


class Evidence(QWidget):
    def __init__(self, session: Session, use_as_example: Callable[[str], object]) -> None:
        super().__init__()
        self._session, self._workspace, self._use = session, session.workspace, use_as_example
        self._concept: Concept | None = None
        self._waiting: Iterator[Context | None] | None = None
        self._wanted = self._total = 0
        self._rejections: dict[str, list[int]] | None = None
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self._fetch)
        self.heading, self.cards = label("Evidence", "section"), Rows(gap=6)
        self.nothing = label(
            "No mention of it has been found. Add a synonym, or import more abstracts.", "muted", wrap=True
        )
        self.more = button("Show more", self._show_more, "link")
        self.setLayout(column(self.heading, self.nothing, self.cards, self.more, gap=6))

    def show_concept(self, concept: Concept | None) -> None:
        if (concept and concept.id) != (self._concept and self._concept.id):
            self._wanted = _PAGE
            self.cards.fill(None)
            self.heading.setText("Evidence")
            self.nothing.hide()
            self.more.hide()
        self._concept, self._waiting = concept, None
        self._timer.start(_PAUSE)

    def forget_decisions(self) -> None:
        self._rejections = None

    def stop(self) -> None:
        self._timer.stop()

    def _show_more(self) -> None:
        self._wanted += 2 * _PAGE
        self._timer.start(0)

    def _start(self, concept: Concept) -> Iterator[Context | None]:
        ontology, terms = self._workspace.ontology, self._workspace.terms
        variants: list[Variant] = ontology.variants(concept)
        if self._rejections is None:
            self._rejections = terms.rejections()
        ids = terms.evidence(variants, self._rejections, ontology.record_count())
        self._total = len(ids)
        self.heading.setText(f"Evidence · {counted(len(ids), 'abstract')}" if len(ids) else "Evidence")
        self.nothing.setVisible(not len(ids))
        self.cards.fill(
            (concept.id, concept.retired, [variant.phrase for variant in variants], ids.tobytes())
        )
        for place in range(len(self.cards.rows), len(ids)):
            yield next(terms.contexts(variants, ids[place : place + 1]), None)

    def _fetch(self) -> None:
        if self._concept is None:
            return
        self._waiting = self._waiting or self._start(self._concept)
        try:
            if context := next(self._waiting):
                self.cards.add(self._card(context, self._concept))
        except StopIteration:
            self.more.hide()
            return
        if len(self.cards.rows) < self._wanted:
            self._timer.start(0)
        else:
            self.more.setVisible(len(self.cards.rows) < self._total)
            order_tabs(self)

    def _card(self, context: Context, concept: Concept) -> QWidget:
        before, after = context.before, context.after
        if len(before) > _AROUND:
            before = "…" + before[-_AROUND:].partition(" ")[2]
        if len(after) > _AROUND:
            after = after[:_AROUND].rpartition(" ")[0] + "…"
        sentence = QLabel(f"{html.escape(before)}<b>{html.escape(context.mention)}</b>{html.escape(after)}")
        sentence.setTextFormat(Qt.TextFormat.RichText)
        sentence.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        sentence.setWordWrap(True)
        place = {"view": "review", "record": context.record_id, "span": list(context.span)}
        links = [button("Open in Review", lambda: self._session.go_to.emit(place), "link")]
        if isinstance(concept.id, int) and not concept.retired:
            whole = context.before + context.mention + context.after
            tip = "The sentence is then exported. Abstracts may be under copyright."
            links.append(button("Use as example", lambda: self._use(whole), "link", tip))
        return panel(
            column(row(7, sentence, 4), row(*links, STRETCH, gap=0), margins=(4, 9, 4, 4), gap=2), "card"
        )
