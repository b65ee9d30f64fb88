import importlib
from pathlib import Path

import pytest

INSTALLER = Path(__file__).parents[2] / "installer"


@pytest.fixture
def script(monkeypatch):
    """Imports one of the installer's scripts, which find each other by lying in one folder."""
    monkeypatch.syspath_prepend(INSTALLER)
    return importlib.import_module
