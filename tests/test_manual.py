import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import kpdesk_resources
from kpdesk.cli import main

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def examples(language):
    page = (ROOT / "docs" / "command-line.md").read_text("utf-8")
    found = re.findall(rf"```{language}\n(.*?)```", page, re.DOTALL)
    assert found
    return found


@pytest.fixture
def search(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copy(kpdesk_resources.SAMPLE, "pubmed.txt")


def test_the_commands_work(search, capsys):
    for line in "".join(examples("sh")).splitlines():
        assert main(shlex.split(line.partition(" > ")[0])[1:]) == 0
        assert capsys.readouterr().out


def test_the_python_examples_work(search):
    for code in examples("python"):
        assert "clinical decision support system" in subprocess.check_output(
            [sys.executable, "-c", code], text=True
        )


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        path = page.parent / target if target else page
        assert path.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", path.read_text("utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", text.lower()).replace(" ", "-") for text in headings]
