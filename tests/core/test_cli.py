import csv
import io
import subprocess
import sys

import pyoxigraph
import pytest

import kpdesk_resources
from kpdesk.cli import main

MEDLINE = (
    "PMID- 11\nTI  - Alert fatigue\nAB  - A clinical decision support system (CDSS) cuts alert fatigue.\n"
)


@pytest.fixture
def run(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(*words):
        status = main(list(map(str, words)))
        return status, *capsys.readouterr()

    return run


def test_the_main_job(run, tmp_path):
    (tmp_path / "a.txt").write_text(MEDLINE)
    assert run("import", "p.kpdesk", "a.txt", kpdesk_resources.SAMPLE)[1].startswith(
        "13 records read: 13 new"
    )
    terms = list(csv.reader(io.StringIO(run("terms", "p.kpdesk")[1])))
    assert terms[0][:2] == ["term", "records"]
    assert "clinical decision support system" in [row[0] for row in terms[1:6]]
    assert "CDSS_0000001\tclinical decision support system" in run("accept", "p.kpdesk", "CDSSs")[1]
    assert run("export", "p.kpdesk", "o.owl")[0] == 0
    values = {
        quad.object.value for quad in pyoxigraph.parse(path="o.owl", format=pyoxigraph.RdfFormat.RDF_XML)
    }
    assert {"clinical decision support system", "CDSS", "PMID:11"} <= values
    assert run("base", "p.kpdesk", "o.owl")[1].startswith("1 class read")
    assert run("undo", "p.kpdesk")[1] == "Undone: Attach o.owl\n"


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["import", "p.kpdesk", "missing.txt"], "missing.txt"),
        (["terms", "p.kpdesk"], "no project at"),
        (["restore", "p.kpdesk"], "no backup"),
        (["import", "nowhere/p.kpdesk", kpdesk_resources.SAMPLE], "does not exist"),
    ],
)
def test_a_mistake_gives_one_message_and_leaves_no_file(run, tmp_path, words, message):
    status, out, error = run(*words)
    assert (status, out, error.count("\n")) == (1, "", 1)
    assert message in error
    assert list(tmp_path.iterdir()) == []


def test_a_mistyped_command_is_not_taken_for_a_project(run, capsys):
    with pytest.raises(SystemExit):
        run("exprot")
    assert "Did you mean export?" in capsys.readouterr().err


def test_the_window_imports_no_training_library(sample):
    script = (
        "import sys, pathlib; from kpdesk.ui import app; window = app.start(pathlib.Path(sys.argv[1]));"
        "[window.desk.show_view(name) for name in window.desk.tabs]; window.improve(); window.close();"
        "print({'torch', 'spacy', 'gensim', 'alembic'} & sys.modules.keys())"
    )
    done = subprocess.run(
        [sys.executable, "-c", script, sample.path], capture_output=True, text=True, check=True
    )
    assert done.stdout == "set()\n"
