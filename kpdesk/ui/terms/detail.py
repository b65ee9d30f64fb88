"""The selected term: what can be done with it, its variants, and its sentences."""

import html
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from itertools import islice

from PySide6.QtCore import Qt, QTimer, QUrl
from PySide6.QtGui import QAction, QTextCursor
from PySide6.QtWidgets import QGridLayout, QMenu, QTextBrowser, QWidget

from kpdesk.terms.values import Term, Variant
from kpdesk.ui import theme
from kpdesk.ui.session import Session
from kpdesk.ui.terms.table import status_words
from kpdesk.ui.widgets import STRETCH, ActionButton, button, caption, column, label, row, styled
from kpdesk.wording import counted
from kpdesk.workspace.terms import Context

_PAGE = 8  # Sentences are read a few at a time, as the curator scrolls.
_MOST_VARIANTS = 8


class TermDetail(QWidget):
    def __init__(self, session: Session, actions: Mapping[str, QAction]) -> None:
        super().__init__()
        self._session, self._workspace = session, session.workspace
        self._term: Term | None = None
        self._waiting: Iterator[Context] = iter(())
        self.contexts: list[Context] = []

        self._heading = label(role="heading", wrap=True)
        self._about = label(role="muted")
        self._variants = label(wrap=True)
        self._variants.setAlignment(Qt.AlignmentFlag.AlignTop)
        self._variants.setFixedHeight(3 * self.fontMetrics().lineSpacing() + 2)
        self.split_menu = QMenu(self)
        self._split = button("Split off…", self.offer_split, "link", "Make a variant a term of its own.")
        buttons = QGridLayout()
        buttons.setSpacing(6)
        for place, name in enumerate(("accept", "synonym", "defer", "never", "join", "back")):
            buttons.addWidget(
                ActionButton(actions[name], "primary" if name == "accept" else ""), *divmod(place, 2)
            )
        self.sentences = styled(QTextBrowser(), "bare", "Sentences that mention the term")
        self.sentences.setOpenLinks(False)
        self.sentences.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.sentences.document().setDocumentMargin(0)
        self.sentences.anchorClicked.connect(lambda url: self.jump(int(QUrl(url).fragment())))
        self.sentences.verticalScrollBar().valueChanged.connect(self._read_on)
        self._pause = QTimer(self, interval=60, singleShot=True)  # So a held key never waits.
        self._pause.timeout.connect(self._read_on)
        variants = row(label("Variants", "section"), STRETCH, self._split)
        parts = (self._heading, self._about, variants, self._variants, label("In context", "section"))
        self.setLayout(column(buttons, 6, *parts, self.sentences, margins=14, gap=6))

    def show_terms(self, terms: Sequence[Term], count: int) -> None:
        """`count` terms are selected, and `terms` has at least the first."""
        term = terms[0] if count == 1 else None
        variants = self._workspace.terms.variants(term.key) if term else []
        self._heading.setText(
            term.label if term else f"{count:,} terms selected" if count else "No term selected"
        )
        status = status_words(self._workspace, term.key) if term else ""
        several = "An action applies to all of them, as one step." if count else ""
        self._about.setText(f"{counted(term.records, 'record')}  ·  {status}" if term else several)
        self._split.setEnabled(len(variants) > 1)
        self._variants.setText("  ·  ".join(self._name(v, variants) for v in variants[:_MOST_VARIANTS]))
        if term != self._term:
            self._term, self.contexts = term, []
            self._waiting = self._workspace.terms.contexts(variants)
            self.sentences.clear()
            self._pause.start()

    def _name(self, variant: Variant, among: Sequence[Variant]) -> str:
        is_twin = not variant.phrase.meaning and sum(v.phrase.form == variant.phrase.form for v in among) > 1
        return f"{variant.text}{', undefined' * is_twin} ({len(variant.records):,})"

    def offer_split(self) -> None:
        if (term := self._term) is None:
            return
        self.split_menu.clear()
        variants = self._workspace.terms.variants(term.key)
        for variant in variants:
            split = partial(self._workspace.terms.split, term, variant)
            self.split_menu.addAction(
                caption(self._name(variant, variants)), partial(self._session.act, split)
            )
        self.split_menu.popup(self._split.mapToGlobal(self._split.rect().bottomLeft()))

    def _read_on(self) -> None:
        bar, colours = self.sentences.verticalScrollBar(), theme.colours()
        if bar.value() < bar.maximum() - bar.pageStep():
            return
        cursor = QTextCursor(self.sentences.document())
        cursor.movePosition(QTextCursor.MoveOperation.End)
        for context in islice(self._waiting, _PAGE):
            before, mention, after = map(
                html.escape, (context.before[-300:], context.mention, context.after[:300])
            )
            if self.contexts:
                cursor.insertBlock()
            cursor.insertHtml(
                f'<a href="#{len(self.contexts)}" style="color: {colours.ink}; text-decoration: none">'
                f'{before}<b style="background: {colours.selected}">{mention}</b>{after}'
                f' <span style="color: {colours.accent}">Open&nbsp;›</span></a>'
            )
            block = cursor.blockFormat()
            block.setBottomMargin(12)
            block.setLineHeight(118, block.LineHeightTypes.ProportionalHeight.value)
            cursor.setBlockFormat(block)
            self.contexts.append(context)
            self._pause.start()  # Until the pane is full.

    def jump(self, number: int = 0) -> None:
        self._read_on()
        if number < len(self.contexts):
            context = self.contexts[number]
            self._session.go_to.emit({"view": "review", "record": context.record_id, "span": context.span})
