"""The set-up script. pip and apt-get are stood in for, so nothing is downloaded or installed."""

import ast
import importlib.util
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
SCRIPT = ROOT / "installer" / "bootstrap.py"
PYTHON = Path(sys.executable)
linux_only = pytest.mark.skipif(sys.platform != "linux", reason="concerns Linux's system libraries")


@pytest.fixture
def bootstrap(tmp_path):
    spec = importlib.util.spec_from_file_location("bootstrap", SCRIPT)
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    module.ROOT = tmp_path
    (tmp_path / ".venv").mkdir()
    (tmp_path / "pyproject.toml").write_text("first")
    return module


def record_commands(bootstrap, fails=lambda command: False):
    commands = []

    def succeeds(command, quiet=False):
        commands.append(" ".join(command))
        return not fails(commands[-1])

    bootstrap.succeeds = succeeds
    return commands


def test_installs_again_only_for_new_extras_or_a_changed_pyproject(bootstrap):
    commands = record_commands(bootstrap)

    def installs(extras):
        commands.clear()
        bootstrap.install(bootstrap.ROOT / ".venv/bin/python", extras)
        return bool(commands)

    assert installs(["train"])
    assert not installs(["train"])
    assert installs(["train", "dev"])
    assert not installs(["train"])
    (bootstrap.ROOT / "pyproject.toml").write_text("second")
    assert installs(["train"])


def test_a_failed_install_is_tried_again(bootstrap):
    record_commands(bootstrap, fails=lambda command: "--editable" in command)
    for _ in range(2):
        with pytest.raises(bootstrap.SetupError, match="pip failed"):
            bootstrap.install(bootstrap.ROOT / ".venv/bin/python", ["train"])


@pytest.mark.parametrize("configured", [True, False])
def test_pytorchs_index_is_asked_only_if_pips_own_sources_lack_a_cpu_build(
    bootstrap, monkeypatch, configured
):
    monkeypatch.setattr(sys, "platform", "linux")
    commands = record_commands(
        bootstrap,
        fails=lambda command: not configured and command.endswith("--no-deps " + bootstrap.CPU_TORCH),
    )
    bootstrap.install(bootstrap.ROOT / ".venv/bin/python", ["train"])
    assert any(bootstrap.CPU_TORCH_INDEX in command for command in commands) != configured
    assert commands[-1].endswith(f".[train] {bootstrap.CPU_TORCH}")


@pytest.mark.parametrize("platform", ["win32", "darwin"])
def test_other_systems_take_pypis_torch_which_is_a_cpu_build_there(bootstrap, monkeypatch, platform):
    monkeypatch.setattr(sys, "platform", platform)
    commands = record_commands(bootstrap)
    bootstrap.install(bootstrap.ROOT / ".venv/bin/python", ["train"])
    assert commands[-1].endswith(".[train]")


@linux_only
def test_without_a_cpu_torch_kpdesk_starts_and_no_cuda_build_is_fetched(bootstrap, monkeypatch, capsys):
    commands = record_commands(bootstrap, fails=lambda command: "+cpu" in command)
    bootstrap.provide_system_libraries = lambda: True
    monkeypatch.setattr(bootstrap.os, "execv", lambda _, command: sys.exit(command))
    with pytest.raises(SystemExit) as started:
        bootstrap.main(["run", "terms", "my project.kpdesk"])
    assert started.value.code[-3:] == ["kpdesk", "terms", "my project.kpdesk"]
    assert not any("[train]" in command for command in commands)
    assert "without training" in capsys.readouterr().err


def test_creates_a_working_environment(bootstrap):
    prefix = subprocess.check_output(
        [bootstrap.environment(), "-c", "import sys; print(sys.prefix)"], text=True
    )
    assert Path(prefix.strip()).samefile(bootstrap.ROOT / ".venv")


def test_every_check_runs_offscreen_and_any_failure_fails(bootstrap, capsys):
    offscreen = ["-c", "import os; assert os.environ['QT_QPA_PLATFORM'] == 'offscreen'"]
    failing = ["-c", "raise SystemExit(3)"]
    assert bootstrap.run_checks(PYTHON, {"a": offscreen}) == 0
    assert bootstrap.run_checks(PYTHON, {"a": failing, "b": failing, "c": offscreen}) == 1
    assert capsys.readouterr().err.endswith("Failed: a, b\n")


@linux_only
@pytest.mark.parametrize("user", [0, 1000])
def test_a_missing_library_or_font_is_installed_by_root_and_named_to_others(
    bootstrap, monkeypatch, capsys, user
):
    commands = record_commands(bootstrap)
    bootstrap.QT_LIBRARIES = {"libc.so.6": "libc6", "libinvented.so.0": "libinvented0"}
    bootstrap.FONT_FOLDERS = [str(bootstrap.ROOT)]
    monkeypatch.setattr(bootstrap.os, "geteuid", lambda: user)
    monkeypatch.setattr(bootstrap.shutil, "which", lambda name: name == "apt-get")
    command = "apt-get install -y --no-install-recommends libinvented0 fonts-dejavu-core"
    assert not bootstrap.provide_system_libraries()
    assert any(each.endswith(command) for each in commands) == (user == 0)
    assert f"sudo {command}\n" in capsys.readouterr().err


def test_an_old_python_can_parse_the_script_and_is_told_what_is_needed(bootstrap, monkeypatch, capsys):
    ast.parse(SCRIPT.read_text(encoding="utf-8"), feature_version=(3, 7))
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    monkeypatch.setattr(sys, "version_info", (3, 9, 2))
    assert bootstrap.main(["run"]) == 1
    needed = project["requires-python"].removeprefix(">=")
    assert f"needs Python {needed} or newer, and this is 3.9" in capsys.readouterr().err


def test_a_python_without_venv_is_told_the_package(bootstrap, monkeypatch, capsys):
    monkeypatch.setitem(sys.modules, "ensurepip", None)
    assert bootstrap.main(["test"]) == 1
    assert "-venv" in capsys.readouterr().err


def test_the_app_is_built_in_an_environment_of_its_own(bootstrap, monkeypatch):
    commands = record_commands(bootstrap)
    bootstrap.provide_system_libraries = lambda: True
    (bootstrap.ROOT / "build" / "venv").mkdir(parents=True)
    monkeypatch.setattr(bootstrap.subprocess, "call", sys.exit)
    with pytest.raises(SystemExit) as started:
        bootstrap.main(["build"])
    assert Path(started.value.code[0]).is_relative_to(bootstrap.ROOT / "build")
    assert commands[-1].endswith(bootstrap.PYINSTALLER)
    assert not list((bootstrap.ROOT / ".venv").iterdir())


def test_no_app_is_built_without_the_system_libraries_that_it_must_carry(bootstrap):
    commands = record_commands(bootstrap)
    bootstrap.provide_system_libraries = lambda: False
    assert bootstrap.main(["build"]) == 1
    assert not commands
