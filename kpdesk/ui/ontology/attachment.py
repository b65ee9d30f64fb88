"""The strip under the tree that attaches, refreshes and detaches the existing ontology."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtWidgets import QSizePolicy, QWidget

from kpdesk.ui.dialogs import choose_paths
from kpdesk.ui.session import Session
from kpdesk.ui.widgets import STRETCH, button, column, label, row, styled, tooltip
from kpdesk.wording import counted
from kpdesk.workspace import tasks

_FILES = "Ontologies (*.owl *.rdf *.xml *.owx *.ofn *.ttl *.obo);;All files (*)"
_NAMED = 3  # Further imports are named in the tooltip.


class Attachment(QWidget):
    def __init__(self, session: Session, browse: Callable[[], object]) -> None:
        super().__init__()
        styled(self, "footer")
        self._session, self._ontology = session, session.workspace.ontology
        self.summary, self.imports = label(role="muted", wrap=True), label(role="muted", wrap=True)
        for part in (self.summary, self.imports):  # A long file name must not widen the pane.
            part.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self._attach = button("Attach an ontology…", self.ask, "link")
        self._browse = button("Browse", browse, "link", "Show its classes in the tree (B)")
        self._refresh = button("Refresh", self.refresh, "link", "Read the file again (F5)")
        self._detach = button("Detach", self.detach, "link", "Your concepts keep their parents in it, by IRI")
        texts = column(self.summary, self.imports, margins=(7, 0, 0, 0), gap=2)
        buttons = row(self._browse, self._refresh, self._attach, self._detach, STRETCH, gap=2)
        self.setLayout(column(texts, buttons, margins=(8, 10, 8, 6), gap=2))

    def follow(self) -> None:
        base = self._ontology.base
        imports = base.unfollowed_imports if base else ()
        self._attach.setText("Replace…" if base else "Attach an ontology…")
        for needs_one in (self._browse, self._refresh, self._detach):
            needs_one.setVisible(bool(base))
        self.imports.setVisible(bool(imports))
        if base is None:
            self.summary.setText(
                "Have an ontology already? Its classes can be parents, and its file is never changed."
            )
            self.summary.setToolTip("")
            return
        size = counted(sum(not c.retired for c in base.classes.values()), "class", "classes")
        returned = f" and {len(base.returned):,} of your concepts" * bool(base.returned)
        self.summary.setText(f"{Path(base.path).name} is attached, with {size} in use{returned}.")
        self.summary.setToolTip(tooltip(base.path))
        names = ", ".join(iri.rstrip("/").rpartition("/")[2] for iri in imports[:_NAMED])
        more = f" and {len(imports) - _NAMED} more" * (len(imports) > _NAMED)
        self.imports.setText(f"Imports not followed: {names}{more}.")
        self.imports.setToolTip(
            tooltip("\n".join([*imports, "To include their classes, attach a merged release."]))
        )

    def ask(self) -> None:
        base = self._ontology.base
        folder = Path(base.path).parent if base else self._session.workspace.path.parent
        choose_paths(
            self.window(), "Attach an existing ontology", folder, lambda paths: self.read(paths[0]), _FILES
        )

    def read(self, path: Path) -> None:
        def attached(count: int) -> None:
            base = self._ontology.base
            imports = ", ".join(base.unfollowed_imports if base else ())
            unfollowed = f". Imports not followed: {imports}" * bool(imports)
            self._session.said.emit(f"Read {counted(count, 'class', 'classes')} from {path.name}{unfollowed}")

        self._session.run("Reading the ontology", tasks.attach, path, then=attached)

    def refresh(self) -> None:
        if base := self._ontology.base:
            self.read(Path(base.path))

    def detach(self) -> None:
        self._session.act(self._ontology.detach)
