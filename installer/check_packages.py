"""Installs the last commit from a wheel and from a git URL, without training, and runs the main job in each.

It checks the Python that runs it, so run it with the newest one too.
"""

import platform
import subprocess
import sys
import tempfile
import venv
from pathlib import Path

from bootstrap import ROOT
from trial import Trial, require, step

_BIN = "Scripts" if sys.platform == "win32" else "bin"


def pip(environment: Path, *arguments: str | Path) -> None:
    command = [environment / _BIN / "python", "-m", "pip", "--disable-pip-version-check", "-qq", *arguments]
    require(subprocess.call(command) == 0, f"pip {arguments[0]} failed, for the reason above.")


def check(source: str, scratch: Path) -> None:
    print(f"== From a {source}, on Python {platform.python_version()}", flush=True)
    environment, work = scratch / "environment", scratch / "work"
    with step("install"):
        venv.create(environment, with_pip=True, symlinks=sys.platform != "win32")
        wanted: str | Path = f"git+{ROOT.as_uri()}"
        if source == "wheel":
            pip(environment, "wheel", "--no-deps", "--wheel-dir", scratch, wanted)
            wanted = next(scratch.glob("kpdesk-*.whl"))
            print(f"{wanted.name}: {wanted.stat().st_size / 1e6:.1f} MB")
        pip(environment, "install", "--no-compile", wanted)
    files = [path for path in environment.rglob("*") if path.is_file() and not path.is_symlink()]
    print(f"With its libraries: {sum(path.stat().st_size for path in files) / 1e6:,.0f} MB")
    require(not any(path.parent.name == "torch" for path in files), "The base install brought torch.")

    work.mkdir()
    trial = Trial([str(environment / _BIN / "kpdesk")], work)
    trial.main_job()
    trial.highlight_in_window()
    with step("training says what it lacks"):
        refusal = trial.attempt("train", "labels.jsonl", "--out", "model")
        explained = "torch" in refusal.stderr and "Traceback" not in refusal.stderr
        require(refusal.returncode and explained, f"Training without torch gave:\n{refusal.stderr}")


def main() -> None:
    for source in ("wheel", "git URL"):
        with tempfile.TemporaryDirectory() as scratch:
            check(source, Path(scratch))


if __name__ == "__main__":
    main()
