"""Exchanging labels with colleagues, and settling where they differ."""

import html
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import QEvent, Qt
from PySide6.QtWidgets import QDialog, QFileDialog, QLineEdit, QTextBrowser

from kpdesk import agreement
from kpdesk.agreement import Disagreement
from kpdesk.decisions import Offsets
from kpdesk.formats.labels import write_labels
from kpdesk.ui import dialogs, theme
from kpdesk.ui.desk import Desk
from kpdesk.ui.session import Session
from kpdesk.ui.widgets import STRETCH, ActionButton, action, button, choice, column, label, row, styled, tell
from kpdesk.wording import counted
from kpdesk.workspace import tasks
from kpdesk.workspace.colleagues import LabelReport

_KINDS = {
    "JSON lines, for kpdesk or scripts": ("jsonl", ".jsonl"),
    "brat, as a new folder": ("brat", ""),
    "CoNLL BIO, which kpdesk cannot read back": ("conll", ".conll"),
}
_AROUND = 160  # characters of context


class Colleagues:
    def __init__(self, session: Session, desk: Desk) -> None:
        self._session, self._workspace, self._desk = session, session.workspace, desk

    def export_labels(self) -> None:
        if not (count := self._workspace.review.finished_count()):
            tell(
                self._desk, "Only finished records are labels, and there are none yet. Finish some in Review."
            )
            return
        kinds = choice("Format", list(_KINDS))
        name = styled(QLineEdit(self._workspace.preferences.name), name="Your name")
        name.setPlaceholderText("Your name, as your colleague should see it")

        def ask_where() -> None:
            kind, suffix = _KINDS[kinds.currentText()]
            if name.text().strip():
                self._workspace.set_curator(name.text().strip(), self._workspace.preferences.orcid)
            path = self._workspace.path
            proposed = path.with_name(f"{path.stem} labels{suffix}")
            write = partial(self._write, kind)
            dialogs.choose_paths(
                self._desk, "Export labels", proposed, write, mode=QFileDialog.FileMode.AnyFile
            )

        what = label(f"{counted(count, 'finished record')}, with their abstracts.", "muted")
        dialogs.show(self._desk, "Export my labels", what, kinds, name, verb="Export…", then=ask_where)

    def _write(self, kind: str, paths: Sequence[Path]) -> None:
        if self._session.act(lambda: write_labels(self._workspace.review.labelled(), paths[0], kind)):
            self._desk.notify(f"Your labels are in {paths[0]}.")

    def import_labels(self) -> None:
        title = "A colleague's labels: JSON lines, a project, PubTator, or any file of a brat folder"
        dialogs.choose_paths(
            self._desk, title, self._workspace.path.parent, lambda paths: self.read(paths[0])
        )

    def read(self, path: Path) -> None:
        def show(report: LabelReport) -> None:
            self._desk.notify(str(report))
            self.show_agreement(report.curators[0])

        source = path.parent if path.with_suffix(".ann").is_file() else path
        self._session.run("Reading labels", tasks.import_labels, source, then=show)

    def show_agreement(self, curator: str = "") -> None:
        if self._workspace.colleagues.names():
            AgreementDialog(self._session, self._desk, curator).show()
        else:
            tell(self._desk, "There is nobody to compare with yet. Import a colleague's labels first.")


class AgreementDialog(QDialog):
    def __init__(self, session: Session, parent: Desk, curator: str) -> None:
        super().__init__(parent)
        self.setWindowTitle("Agreement")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.resize(760, 480)
        self._session, self._colleagues = session, session.workspace.colleagues
        self._open: list[Disagreement] = []
        self._position = 0
        self._who = choice("Colleague", self._colleagues.names())
        self._who.setCurrentText(curator)
        self._who.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self._who.activated.connect(self._measure)
        self.figures, self._progress = label(wrap=True), label(role="section")
        self._adopt = button(
            "", lambda: session.act(partial(self._colleagues.adopt, self._who.currentText()))
        )
        self._adopt.setAccessibleName("Adopt the records that only the colleague finished")
        self._sides = [styled(QTextBrowser(), "card", name) for name in ("My labels", "Their labels")]
        for side in self._sides:
            side.document().setDocumentMargin(10)
            side.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.keys = [
            action(self, "Keep mine", partial(self._settle, False), "M"),
            action(self, "Take theirs", partial(self._settle, True), "T"),
            action(self, "Skip", self._skip, "Space"),
        ]
        action(self, "Undo", lambda: parent.step_through_history(redo=False), "Ctrl+Z")
        mine, theirs, skip = map(ActionButton, self.keys)
        sides = row(column(self._sides[0], mine), column(self._sides[1], theirs), gap=12)
        head = row(label("Agreement with", "heading"), self._who, STRETCH)
        foot = row(self._adopt, STRETCH, skip, button("Close", self.close))
        self.setLayout(column(head, self.figures, 4, self._progress, sides, 4, foot, margins=18, gap=10))
        session.changed.connect(self._follow)
        self._measure()

    def _follow(self) -> None:
        if self.isActiveWindow():  # Otherwise it catches up when it is turned to, and review is not slowed.
            self._measure()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.ActivationChange:
            self._follow()

    def _measure(self) -> None:
        curator = self._who.currentText()
        pairs, settled = self._colleagues.pairs(curator), self._colleagues.settled(curator)
        self._open = [d for d in agreement.disagreements(pairs) if (d.record_id, *d.span) not in settled]
        self.figures.setText(str(agreement.measure(pairs)))
        untouched = len(self._colleagues.untouched(curator))
        self._adopt.setText(f"Adopt {counted(untouched, 'record')} that only they finished")
        self._adopt.setVisible(untouched > 0)
        self._show()

    def _show(self) -> None:
        for key in self.keys:
            key.setEnabled(bool(self._open))
        if not self._open:
            self._progress.setText("No disagreements left")
            for side in self._sides:
                side.clear()
            return
        self._position %= len(self._open)
        current = self._open[self._position]
        self._progress.setText(f"Disagreement {self._position + 1:,} of {len(self._open):,}")
        for side, spans in zip(self._sides, (current.mine, current.theirs), strict=True):
            side.setHtml(_marked(current, spans))

    def _skip(self) -> None:
        self._position += 1
        self._show()

    def _settle(self, take_theirs: bool) -> None:
        curator, current = self._who.currentText(), self._open[self._position]
        self._session.act(partial(self._colleagues.settle, curator, current, take_theirs=take_theirs))
        if current in self._open:
            self._measure()


def _marked(disagreement: Disagreement, spans: Sequence[Offsets]) -> str:
    text, (start, end), colours = disagreement.text, disagreement.span, theme.colours()
    position = text.rfind(" ", 0, max(0, start - _AROUND)) + 1
    pieces = ["… " * (position > 0)]
    for left, right in spans or [disagreement.span]:
        style = f"background: {colours.selected}; font-weight: 600" if spans else "font-style: italic"
        marked = html.escape(text[max(left, position) : right])
        pieces += [html.escape(text[position:left]), f'<span style="{style}">{marked}</span>']
        position = max(position, right)
    verdict = ", ".join(f"“{html.escape(text[left:right])}”" for left, right in spans) or "Not a keyphrase"
    rest = html.escape(text[position : end + _AROUND]) + " …" * (end + _AROUND < len(text))
    return f'<p><b>{verdict}</b></p><p style="line-height: 130%">{"".join(pieces)}{rest}</p>'
