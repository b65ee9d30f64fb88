"""Linux's menu entry and file type, as GLib reads them."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import kpdesk_resources

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="concerns Linux's desktops")
needs_glib = pytest.mark.skipif(
    not all(map(shutil.which, ["gio", "update-mime-database"])), reason="needs gio and update-mime-database"
)


@pytest.fixture
def app(tmp_path, monkeypatch):
    monkeypatch.setitem(os.environ, "XDG_DATA_HOME", str(tmp_path / "data"))
    folder = tmp_path / 'my "apps" $HOME 100% `id` \\ é'
    shutil.copytree(Path(__file__).parents[2] / "installer" / "linux", folder)
    shutil.copy(kpdesk_resources.ICON, folder)
    (folder / "kpdesk").write_text('#!/bin/sh\necho "opened $1"\n')
    (folder / "kpdesk").chmod(0o755)
    subprocess.run([folder / "add-to-menu.sh"], check=True)
    return folder


@needs_glib
def test_the_entry_opens_a_project_wherever_the_app_lies(app, tmp_path):
    project = tmp_path / "my terms.kpdesk"
    project.write_bytes(b"SQLite format 3\0")
    assert "application/x-kpdesk" in subprocess.check_output(["gio", "info", project], text=True)
    entry = tmp_path / "data" / "applications" / "kpdesk.desktop"
    assert subprocess.check_output(["gio", "launch", entry, project], text=True) == f"opened {project}\n"


def test_removing_takes_away_all_that_was_added(app, tmp_path):
    assert len(list((tmp_path / "data").rglob("kpdesk.*"))) == 3
    subprocess.run([app / "add-to-menu.sh", "--remove"], check=True)
    assert not list((tmp_path / "data").rglob("*kpdesk*"))
