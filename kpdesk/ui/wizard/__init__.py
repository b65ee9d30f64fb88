"""The training wizard. Importing it imports neither torch nor spaCy."""

from PySide6.QtWidgets import QWidget

from kpdesk.ui.session import Session
from kpdesk.ui.wizard.dialog import Wizard

__all__ = ["Wizard", "open_wizard"]


def open_wizard(session: Session, parent: QWidget) -> Wizard:
    """Shows the session's one wizard, where it was left. Reviewing goes on beside it."""
    window = parent.window()
    existing = (wizard for wizard in window.findChildren(Wizard) if wizard.session is session)
    wizard = next(existing, None) or Wizard(session, window)
    wizard.show()
    wizard.raise_()
    wizard.activateWindow()
    return wizard
