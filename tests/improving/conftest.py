import pytest

from kpdesk_ml.work import complete
from tests.ml.corpus import TINY, invent


@pytest.fixture(scope="session")
def tiny(tmp_path_factory):
    """A small real model that marks tools, and not places."""
    from kpdesk_ml.training.pipeline import train

    folder = tmp_path_factory.mktemp("tiny") / "model"
    complete(train(invent(60), folder, TINY, name="Tools"))
    return folder
