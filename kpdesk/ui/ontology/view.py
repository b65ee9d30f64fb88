"""Joins the tree and the attached ontology."""

from pathlib import Path

from kpdesk.ui.exporting import SettingsDialog
from kpdesk.ui.ontology.attachment import Attachment
from kpdesk.ui.ontology.outline import Outline
from kpdesk.ui.ontology.tree import ConceptTree
from kpdesk.ui.session import Session
from kpdesk.ui.view import View
from kpdesk.ui.widgets import column
from kpdesk.workspace import Changes


class OntologyView(View):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.outline = Outline(self.workspace.ontology)
        self.tree, self.attachment = ConceptTree(self.outline), Attachment(session)
        self.setLayout(column(self.tree, self.attachment))

    def follow(self, changes: Changes) -> None:
        base = self.workspace.ontology.base
        self.outline.read()
        self.tree.show_outline("", base.title if base else "")
        self.attachment.follow()

    def attach(self) -> None:
        self.attachment.ask()

    def attach_file(self, path: Path) -> None:
        self.attachment.read(path)

    def edit_settings(self) -> None:
        SettingsDialog(self.session, self.window()).open()
