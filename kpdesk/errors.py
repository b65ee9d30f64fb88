"""Faults that the curator can put right, as opposed to bugs."""

from kpdesk_ml.errors import ModelError
from kpdesk_owl.errors import OntologyError


class UserError(Exception):
    """Its message names the cause and the remedy, and is shown as it is."""


EXPECTED = (UserError, ModelError, OntologyError, OSError)


def explain(error: BaseException) -> str:
    """The message for one of the `EXPECTED` errors."""
    if isinstance(error, OSError) and error.strerror:
        subject = f"{error.filename}: " if error.filename else ""
        return f"{subject}{error.strerror}. Check the path, its permissions and the free disk space."
    return str(error)
