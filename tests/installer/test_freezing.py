"""The parts of the build that need no PyInstaller. installer/check_app.py tries the built app."""

import os
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


def entry(place, kind="BINARY"):
    return place, Path(place).name, kind


def test_the_app_holds_the_wheels_packages_with_their_data(script):
    contents = script("contents")
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))
    assert project["tool"]["hatch"]["build"]["targets"]["wheel"]["packages"] == contents.PACKAGES
    assert {"kpdesk", "kpdesk.ui.wizard.dialog", "kpdesk_ml.training.model"} <= set(contents.own_modules())
    places = {Path(folder, Path(source).name).as_posix() for source, folder in contents.own_data()}
    assert places >= {
        "kpdesk/store/migrations/env.py",
        "kpdesk/ui/style.qss",
        "kpdesk_resources/model/network.onnx",
    }
    assert all(map(contents.is_used, places))


@pytest.mark.parametrize(
    ("kept", "dropped"),
    [
        (
            "simplemma/strategies/dictionaries/data/en.plzma",
            "simplemma/strategies/dictionaries/data/enm.plzma",
        ),
        ("torch/bin/torch_shm_manager", "torch/bin/protoc"),
        ("PySide6/Qt/plugins/platforms/libqxcb.so", "PySide6/Qt/plugins/platforms/libqvnc.so"),
        ("PySide6/plugins/imageformats/qsvg.dll", "PySide6/plugins/imageformats/qtiff.dll"),
    ],
)
def test_an_unused_file_goes_and_its_needed_neighbour_stays(script, kept, dropped):
    assert script("contents").is_used(kept)
    assert not script("contents").is_used(dropped)


def test_a_library_goes_only_if_nothing_that_stays_links_to_it(script):
    contents = script("contents")
    links = {
        "libqgtk3.so": ["libgtk.so", "libc.so"],
        "libgtk.so": ["libcairo.so", "libglib.so"],
        "libqxcb.so": ["libQtCore.so"],
        "libQtCore.so": ["libglib.so"],
    }
    plugins = ["PySide6/Qt/plugins/platformthemes/libqgtk3.so", "PySide6/Qt/plugins/platforms/libqxcb.so"]
    places = [*plugins, "libgtk.so", "libcairo.so", "libglib.so", "qt/libQtCore.so", "loaded-by-name.so"]
    kept = contents.used_binaries(list(map(entry, places)), lambda name: links.get(name, []))
    assert [place for place, _, _ in kept] == [plugins[1], *places[4:]]
    data = [entry("libQtCore.so", "SYMLINK"), entry("libgtk.so", "SYMLINK")]
    assert contents.used_data(data, kept) == data[:1]


@pytest.mark.skipif(
    sys.platform == "linux" and not Path("/usr/bin/dpkg-query").exists(), reason="the build needs dpkg"
)
def test_notices_name_what_is_carried_and_insist_on_the_text_of_qts_licence(script):
    import pyhornedowl
    import PySide6
    import sqlalchemy

    notices = script("notices")
    carried = [("", module.__file__, "PYMODULE") for module in (PySide6, sqlalchemy, pyhornedowl)]
    text = notices.gather(carried)
    assert "SQLAlchemy authors and contributors" in text
    assert "LGPL-3.0-only" in text
    assert "\n  pytest " not in text
    with pytest.raises(SystemExit, match="LESSER"):
        notices.gather(carried[:2])


def test_a_program_without_streams_can_show_progress(tmp_path):
    """As a windowed program starts on Windows."""
    code = (
        "import runpy, sys; sys.stdout = sys.stderr = None; runpy.run_path(sys.argv.pop(1), None, '__main__')"
    )
    sample = ROOT / "resources" / "kpdesk_resources" / "sample.txt"
    command = [sys.executable, "-c", code, ROOT / "installer" / "launch.py", "extract", sample]
    assert subprocess.call(command, env={**os.environ, "KPDESK_HOME": str(tmp_path)}) == 0


@pytest.mark.parametrize("own", [{}, {"LD_LIBRARY_PATH_ORIG": "/mine"}])
def test_other_programs_get_the_users_own_library_path(script, monkeypatch, own):
    monkeypatch.setattr(os, "environ", {"LD_LIBRARY_PATH": "/app:/mine", "QT_PLUGIN_PATH": "/app", **own})
    script("launch").keep_libraries_private()
    assert os.environ.get("LD_LIBRARY_PATH") == own.get("LD_LIBRARY_PATH_ORIG")
    assert "QT_PLUGIN_PATH" not in os.environ
