"""Starts the window."""

import logging
import os
import sys
import traceback
from logging.handlers import RotatingFileHandler
from pathlib import Path
from types import TracebackType

from PySide6.QtCore import QEvent, QObject
from PySide6.QtGui import QFileOpenEvent, QIcon
from PySide6.QtWidgets import QApplication, QMessageBox

import kpdesk_resources
from kpdesk import home
from kpdesk.errors import EXPECTED, UserError, explain
from kpdesk.home import Preferences
from kpdesk.ui import theme
from kpdesk.ui.widgets import tell
from kpdesk.ui.window import Window, report_bug


def catch_exceptions(window: Window) -> None:
    """Sends whatever escapes a slot to the log and a dialog, instead of an invisible standard error."""
    handler = RotatingFileHandler(
        home.folder() / "kpdesk.log", maxBytes=1 << 20, backupCount=1, encoding="utf-8", delay=True
    )
    handler.setFormatter(logging.Formatter("%(asctime)s %(levelname)s %(message)s"))
    logging.getLogger("kpdesk").handlers = [handler]

    def hook(kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
        details = "".join(traceback.format_exception(kind, error, trace))
        if isinstance(error, KeyboardInterrupt):
            window.close()
        elif any(box.isVisible() for box in window.findChildren(QMessageBox)):  # A fault in painting repeats.
            logging.getLogger("kpdesk").error(details)
        elif isinstance(error, EXPECTED):
            tell(window, explain(error))
        else:
            report_bug(window, details)

    sys.excepthook = hook


class _Opener(QObject):
    """macOS hands over a double-clicked file as an event, not as an argument."""

    def __init__(self, window: Window) -> None:
        super().__init__(window)
        self._window = window

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QFileOpenEvent):
            self._window.take([Path(event.file())])
        return False


def start(project: Path | None) -> Window:
    """Shows the window with the given file or, without one, the project that was last open."""
    app = QApplication.instance() or QApplication(["kpdesk"])
    assert isinstance(app, QApplication)
    app.setApplicationName("kpdesk")
    app.setDesktopFileName("kpdesk")
    app.setWindowIcon(QIcon(str(kpdesk_resources.ICON)))
    theme.apply(Preferences.load().theme)
    app.styleHints().colorSchemeChanged.connect(lambda: theme.apply(Preferences.load().theme))
    window = Window()
    catch_exceptions(window)
    if sys.platform == "darwin":
        app.installEventFilter(_Opener(window))
    window.show()
    if project is None:
        for last in window.recent()[:1]:
            window.open_project(last)
    elif project.exists():
        window.take([project])
    else:
        window.open_project(project, create=True)
    return window


def run(project: Path | None) -> None:
    if sys.platform == "linux" and not {"DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"} & os.environ.keys():
        raise UserError("There is no screen to open the window on. See kpdesk --help for the commands.")
    window = start(project)
    QApplication.exec()
    window.close()
