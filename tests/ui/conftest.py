import pytest

from kpdesk.ui import theme
from kpdesk.ui.session import Session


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
