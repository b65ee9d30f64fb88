"""Making a better model from a curator's labels: what the wizard and the command line share.

Importing any of it imports neither torch nor spaCy.
"""

from importlib.util import find_spec

from kpdesk.errors import UserError

SET_UP = "python3 installer/bootstrap.py run"

_NEEDED = ("torch", "torchcrf", "gensim", "onnx", "spacy")


def missing_packages() -> list[str]:
    return [name for name in _NEEDED if not find_spec(name)]


def require_training() -> None:
    if missing := missing_packages():
        raise UserError(f"Training needs {', '.join(missing)}. In kpdesk's source folder, run: {SET_UP}")
