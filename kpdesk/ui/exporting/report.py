"""What an export changed and what its checks found. It stays open while the curator puts things right."""

import re
from collections import defaultdict
from collections.abc import Sequence

from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QDialog, QTreeWidget, QTreeWidgetItem, QWidget

from kpdesk.concepts import ConceptId
from kpdesk.ui import theme
from kpdesk.ui.exporting.settings import SettingsDialog
from kpdesk.ui.session import Session
from kpdesk.ui.widgets import STRETCH, button, column, label, row, styled, tooltip
from kpdesk.wording import counted
from kpdesk.workspace.releases import ExportReport, Finding

_PLACE = Qt.ItemDataRole.UserRole
_SETTINGS = 0  # No concept has this number.
_SHORT = 8  # A longer list starts folded.


def _line(parent: QTreeWidgetItem, concept: ConceptId | None, text: str) -> None:
    item = QTreeWidgetItem(parent, [text])
    item.setData(0, _PLACE, _SETTINGS if concept is None else concept)
    item.setToolTip(0, tooltip(text))


class ReportDialog(QDialog):
    def __init__(self, session: Session, parent: QWidget, report: ExportReport) -> None:
        super().__init__(parent)
        self.setWindowTitle("Exported")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.resize(600, 440)
        self._session = session
        session.destroyed.connect(self.close)

        self.lines = styled(QTreeWidget(), name="Changes and findings")
        self.lines.setHeaderHidden(True)
        self.lines.setUniformRowHeights(True)
        self.lines.ensurePolished()  # Rows are measured as they are added.
        self.lines.itemClicked.connect(self._jump)
        self.lines.itemActivated.connect(self._jump)
        self._add_findings("error", [finding for finding in report.findings if finding.is_error])
        self._add_findings("warning", [finding for finding in report.findings if not finding.is_error])
        changes = {"added": report.added, "changed": report.changed, "retired": report.retired}
        for what, concepts in changes.items():
            if concepts:
                group = self._group(f"{len(concepts):,} {what}", len(concepts) <= _SHORT)
                for concept, name in concepts:
                    _line(group, concept, name)

        summary = ", ".join(f"{len(concepts):,} {what}" for what, concepts in changes.items() if concepts)
        self.summary = label(f"{summary}." if summary else "Nothing has changed since the last export.")
        heading = f"{counted(report.classes, 'concept')} exported to {report.path.name}"
        advice = "The file is complete whatever the checks found. Click a line to go to it."
        if not report.findings:
            advice = "The checks found nothing to put right."
        folder = QUrl.fromLocalFile(report.path.absolute().parent)
        show = button("Show in folder", lambda: QDesktopServices.openUrl(folder), tip=str(report.path))
        close = button("Close", self.close, "primary")
        texts = (label(heading, "heading", wrap=True), self.summary, label(advice, "muted", wrap=True))
        self.setLayout(column(*texts, self.lines, row(show, STRETCH, close), margins=18))
        close.setAutoDefault(True)  # Enter closes, except in the list, where it jumps.
        close.setFocus()
        window = parent.window().geometry()
        self.move(max(window.left(), window.right() - self.width() - 24), window.top() + 96)

    def _group(self, title: str, is_open: bool) -> QTreeWidgetItem:
        group = QTreeWidgetItem(self.lines, [title])
        font = self.font()
        font.setBold(True)
        group.setFont(0, font)
        group.setExpanded(is_open)
        return group

    def _add_findings(self, noun: str, findings: Sequence[Finding]) -> None:
        if not findings:
            return
        group = self._group(counted(len(findings), noun), True)
        if findings[0].is_error:
            group.setForeground(0, theme.tint(theme.colours().danger, 1))
        alike: defaultdict[str, list[Finding]] = defaultdict(list)
        for finding in findings:
            alike[re.sub("“[^”]*”", "", finding.message)].append(finding)
        for first, *others in alike.values():
            fold = len(others) > 1
            under = (
                QTreeWidgetItem(group, [f"{first.message} And {len(others):,} more like it."])
                if fold
                else group
            )
            for finding in (first, *others):
                _line(under, finding.concept, finding.message)

    def _jump(self, item: QTreeWidgetItem) -> None:
        concept = item.data(0, _PLACE)
        if concept is None:
            item.setExpanded(True)
        elif concept != _SETTINGS:
            self._session.go_to.emit({"view": "ontology", "concept": concept})
        elif not self.findChildren(SettingsDialog):
            SettingsDialog(self._session, self).open()
