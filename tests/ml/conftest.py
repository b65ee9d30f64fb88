import shutil
from pathlib import Path

import pytest

from kpdesk.formats import read_records
from kpdesk_ml.loading import load_tagger
from kpdesk_resources import MODEL, SAMPLE


@pytest.fixture(scope="session")
def bundled():
    return load_tagger(MODEL)


@pytest.fixture(scope="session")
def abstracts():
    return [record.text for record in read_records(SAMPLE)]


@pytest.fixture
def model_copy(tmp_path):
    return shutil.copytree(MODEL, tmp_path / "model")


@pytest.fixture(scope="session")
def reference():
    """The folder of reference data and the reference scorer, which are no part of the project."""
    folder = Path(__file__).parents[3] / "shared"
    if not (folder / "score.py").exists():
        pytest.skip("the reference data is not beside this checkout")
    return folder


@pytest.fixture(scope="module", autouse=True)
def one_torch_thread():
    """Tiny networks gain nothing from more, and tests that run side by side lose much."""
    import torch

    torch.set_num_threads(1)
