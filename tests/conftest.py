import os
from pathlib import Path

import pytest

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")

import kpdesk_resources
from kpdesk.workspace import Workspace

SHARED = Path(__file__).parents[2] / "shared"


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch):
    """No test touches the user's own preferences, models or backups."""
    folder = tmp_path_factory.mktemp("home")
    monkeypatch.setenv("KPDESK_HOME", str(folder))
    return folder


@pytest.fixture
def empty(tmp_path):
    with Workspace.create(tmp_path / "project.kpdesk") as workspace:
        yield workspace


@pytest.fixture
def sample(empty):
    """The bundled sample, highlighted by the bundled model."""
    empty.import_file(kpdesk_resources.SAMPLE)
    return empty


@pytest.fixture
def shared():
    if not SHARED.is_dir():
        pytest.skip("the reference data is not beside this checkout")
    return SHARED
