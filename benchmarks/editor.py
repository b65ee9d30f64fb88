"""CPU time of the Ontology view's actions with many concepts, and of exporting them.

python benchmarks/editor.py EXPORT ONTOLOGY [CONCEPTS]
"""

import itertools
import os
import sys
import tempfile
import time
from pathlib import Path

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from kpdesk.proposals.survey import survey
from kpdesk.ui import theme
from kpdesk.ui.ontology import OntologyView
from kpdesk.ui.session import Session
from kpdesk.workspace import Workspace
from kpdesk_ml.work import complete


def timed(name, *actions):
    """Prints the slowest of the actions, with the painting that follows it."""
    times = []
    for action in actions:
        start = time.process_time()
        action()
        QApplication.processEvents()
        times.append(time.process_time() - start)
    print(f"{name:44}{1000 * max(times):8.0f} ms", flush=True)


def fill(workspace, export, ontology, count):
    """The commonest real terms, and pairs of them for the rest."""
    workspace.import_file(export)
    workspace.ontology.attach(Path(ontology))
    labels = [term.label for term in itertools.islice(workspace.terms.queue(), count)]
    pairs = (f"{one} {other}" for one, other in itertools.permutations(labels[:300], 2))
    workspace.terms.accept_phrases(list(itertools.islice(itertools.chain(labels, pairs), count)))
    complete(workspace.highlighting.count_terms())


def measure(workspace, folder):
    ontology, session = workspace.ontology, Session(workspace)
    view = OntologyView(session)
    view.resize(1366, 700)
    tree, first, last = view.tree, ontology.own()[0].id, ontology.own()[-1].id
    print(
        f"{ontology.count():,} concepts, none with a parent; {len(ontology.base.classes):,} attached classes"
    )
    timed("Open the view", view.show)
    timed("Next row", *[lambda: QTest.keyClick(tree, Qt.Key.Key_Down)] * 50)
    timed("Type a letter of a search", *(lambda c=c: QTest.keyClick(view.search, c) for c in "abnormal"))
    timed("Clear the search", view.search.clear)
    timed("Store a definition", lambda: ontology.describe(first, definition="Something."))
    timed("Rename", lambda: ontology.rename(first, "renamed concept"))
    timed("Give a parent", lambda: ontology.add_parents([(first, last)]))
    timed("Undo", workspace.undo)
    timed("Browse the attached ontology", tree.browse_attached)
    view.hide()
    timed("Survey for proposals (background)", lambda: complete(survey(workspace.path)))
    timed("Export OWL (background)", lambda: workspace.export_owl(folder / "out.owl"))
    session.close()


if __name__ == "__main__":
    app = QApplication([])
    theme.apply("light")
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["KPDESK_HOME"] = scratch
        project = Workspace.create(Path(scratch, "project.kpdesk"))
        fill(project, *sys.argv[1:3], int(sys.argv[3]) if sys.argv[3:] else 10_000)
        measure(project, Path(scratch))
