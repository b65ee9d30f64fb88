import pytest

from kpdesk.formats import read_records


@pytest.fixture
def save(tmp_path):
    def save(content, name="export.txt"):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return save


@pytest.fixture
def read(save):
    return lambda content, name="export.txt": list(read_records(save(content, name)))
