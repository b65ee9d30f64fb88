import pytest
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QApplication

from kpdesk.ui import theme
from kpdesk.ui.session import Session
from kpdesk.ui.window import Window


@pytest.fixture(autouse=True, scope="session")
def _themed(qapp):
    theme.apply("light")


@pytest.fixture
def session(qtbot, sample):
    """The sample, open as the views see it. Whatever it refuses is collected in `session.refusals`."""
    opened = Session(sample)
    opened.refusals = []
    opened.failed.connect(opened.refusals.append)
    yield opened
    opened.close()


@pytest.fixture
def window(qtbot):
    """The main window with no project, active so that its shortcuts work."""
    shown = Window()
    qtbot.addWidget(shown)
    shown.show()
    with qtbot.waitActive(shown):
        shown.activateWindow()
    return shown


@pytest.fixture
def press(qtbot):
    """Presses keys, written as in the docs, on whatever has the focus."""

    def press(*keys):
        for key in keys:
            QApplication.processEvents()
            combination = QKeySequence(key)[0]
            target = QApplication.focusWidget() or QApplication.activeWindow()
            qtbot.keyClick(target, combination.key(), combination.keyboardModifiers())

    return press
