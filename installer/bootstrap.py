#!/usr/bin/env python3
"""Set up kpdesk in .venv, then run it or its checks; or build the app for people without Python.

python3 installer/bootstrap.py run [ARGS...]    open the window, or pass ARGS to the kpdesk command
python3 installer/bootstrap.py test [ARGS...]   lint, types, import rules and tests; ARGS go to pytest
python3 installer/bootstrap.py build [--pack]   the app, in dist/; --pack adds the file to hand out
"""

# This file keeps to syntax that older Pythons can parse, so that they get as far as the version message.
from __future__ import annotations

import ctypes
import hashlib
import importlib.util
import os
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
OLDEST_PYTHON = (3, 11)

# On Linux, PyPI's torch is a CUDA build of several gigabytes. Only a CPU build has this version.
CPU_TORCH = "torch==2.13.0+cpu"
CPU_TORCH_INDEX = "https://download.pytorch.org/whl/cpu"
PYINSTALLER = "pyinstaller>=6.10"

# What Qt's libraries and its xcb plugin link to (readelf -d), and Debian's package for each.
QT_LIBRARIES = {
    "libEGL.so.1": "libegl1",
    "libGL.so.1": "libgl1",
    "libX11.so.6": "libx11-6",
    "libX11-xcb.so.1": "libx11-xcb1",
    "libbrotlidec.so.1": "libbrotli1",
    "libdbus-1.so.3": "libdbus-1-3",
    "libfontconfig.so.1": "libfontconfig1",
    "libfreetype.so.6": "libfreetype6",
    "libglib-2.0.so.0": "libglib2.0-0",
    "libgssapi_krb5.so.2": "libgssapi-krb5-2",
    "libxcb.so.1": "libxcb1",
    "libxcb-cursor.so.0": "libxcb-cursor0",
    "libxcb-glx.so.0": "libxcb-glx0",
    "libxcb-icccm.so.4": "libxcb-icccm4",
    "libxcb-image.so.0": "libxcb-image0",
    "libxcb-keysyms.so.1": "libxcb-keysyms1",
    "libxcb-randr.so.0": "libxcb-randr0",
    "libxcb-render.so.0": "libxcb-render0",
    "libxcb-render-util.so.0": "libxcb-render-util0",
    "libxcb-shape.so.0": "libxcb-shape0",
    "libxcb-shm.so.0": "libxcb-shm0",
    "libxcb-sync.so.1": "libxcb-sync1",
    "libxcb-util.so.1": "libxcb-util1",
    "libxcb-xfixes.so.0": "libxcb-xfixes0",
    "libxcb-xkb.so.1": "libxcb-xkb1",
    "libxkbcommon.so.0": "libxkbcommon0",
    "libxkbcommon-x11.so.0": "libxkbcommon-x11-0",
    "libzstd.so.1": "libzstd1",
}
FONT_FOLDERS = ["/usr/share/fonts", "/usr/local/share/fonts", "~/.local/share/fonts", "~/.fonts"]

CHECKS = {
    "ruff check": ["-m", "ruff", "check", "."],
    "ruff format": ["-m", "ruff", "format", "--check", "."],
    "mypy": ["-m", "mypy"],
    # import-linter cannot be run with -m, and its script breaks when the checkout is moved.
    "lint-imports": ["-c", "from importlinter.cli import lint_imports_command as main; main()"],
    "pytest": ["-m", "pytest", "-n", "2"],
}


class SetupError(Exception):
    """The message names the cause and the remedy."""


def main(arguments: list[str]) -> int:
    commands = {"run": run, "test": test, "build": build}
    if not arguments or arguments[0] not in commands:
        say(__doc__)
        return 0 if arguments in (["-h"], ["--help"]) else 2
    try:
        if sys.version_info < OLDEST_PYTHON:
            raise SetupError(
                f"kpdesk needs Python {OLDEST_PYTHON[0]}.{OLDEST_PYTHON[1]} or newer, and this is "
                f"{sys.version_info[0]}.{sys.version_info[1]}. Get one from https://www.python.org/downloads/."
            )
        return commands[arguments[0]](arguments[1:])
    except SetupError as error:
        say(str(error))
        return 1
    except KeyboardInterrupt:
        return 130


def run(arguments: list[str]) -> int:
    python = environment()
    try:
        install(python, ["train"])
    except SetupError as error:
        say(f"{error}\nCarrying on without training. The next start tries again.")
        install(python, [])
    # The command line works without Qt's libraries.
    if not provide_system_libraries() and not arguments:
        return 1
    command = [str(python), "-P", "-m", "kpdesk", *arguments]  # -P: import nothing from the user's folder.
    if sys.platform != "win32":  # There, exec returns to the prompt before the program has ended.
        os.execv(python, command)
    return subprocess.call(command)


def test(arguments: list[str]) -> int:
    python = environment()
    install(python, ["train", "dev"])
    provide_system_libraries()
    return run_checks(python, {**CHECKS, "pytest": CHECKS["pytest"] + arguments})


def build(arguments: list[str]) -> int:
    if arguments not in ([], ["--pack"]):
        raise SetupError("The only option of build is --pack.")
    # The app carries copies of these. PyInstaller would leave a missing one out, with only a warning.
    if not provide_system_libraries():
        return 1
    # Not .venv, because PyInstaller takes along whatever a library is able to import.
    python = environment("build/venv")
    install(python, ["train"], tools=(PYINSTALLER,))
    return subprocess.call([str(python), str(ROOT / "installer" / "freeze.py"), *arguments])


def run_checks(python: Path, checks: dict[str, list[str]]) -> int:
    """Runs all of them, so that one pass shows every failure."""
    variables = {**os.environ, "QT_QPA_PLATFORM": "offscreen"}
    if sys.platform == "win32":  # It would read and write the tests' files in a regional encoding.
        variables["PYTHONUTF8"] = "1"
    failed = []
    for name, arguments in checks.items():
        say(f"== {name}")
        if subprocess.call([str(python), *arguments], cwd=ROOT, env=variables) != 0:
            failed.append(name)
    say(f"Failed: {', '.join(failed)}" if failed else "All checks passed.")
    return 1 if failed else 0


def environment(name: str = ".venv") -> Path:
    """The Python of a virtual environment in the checkout, which is created if need be."""
    folder = ROOT / name
    python = folder / ("Scripts/python.exe" if sys.platform == "win32" else "bin/python")
    if python.exists():
        return python
    if not all(map(importlib.util.find_spec, ["venv", "ensurepip"])):
        raise SetupError(
            "This Python has no venv module. On Debian or Ubuntu, install it with:\n"
            f"  sudo apt-get install python{sys.version_info[0]}.{sys.version_info[1]}-venv"
        )
    say(f"Creating {folder}")
    # An environment whose Python has gone, as after a system upgrade, is of no further use.
    stale = ["--clear"] if (folder / "pyvenv.cfg").exists() else []
    if not succeeds([sys.executable, "-m", "venv", "--without-pip", *stale, str(folder)]):
        raise SetupError(f"{folder} could not be created. Move kpdesk to a folder that you can write to.")
    return python


def install(python: Path, extras: list[str], tools: tuple[str, ...] = ()) -> None:
    """Installs the checkout, unless that was done for this pyproject.toml with at least these extras."""
    stamp = python.parent.parent / "kpdesk-installed.txt"
    # An editable install points at the checkout's path, so a move calls for a new one.
    digest = hashlib.sha256((ROOT / "pyproject.toml").read_bytes() + os.fsencode(ROOT)).hexdigest()
    if stamp.exists() and {digest, *extras, *tools} <= set(stamp.read_text(encoding="utf-8").split()):
        return
    say("Installing kpdesk and its libraries. The first time, this takes a few minutes.")
    if not succeeds([str(python), "-m", "pip", "--version"], quiet=True):
        succeeds([str(python), "-m", "ensurepip", "--default-pip"], quiet=True)
    pip = [str(python), "-m", "pip", "install", "--disable-pip-version-check"]
    wanted = ["--editable", f".[{','.join(extras)}]" if extras else "."]
    if "train" in extras and sys.platform == "linux":
        install_cpu_torch(pip)
        wanted.append(CPU_TORCH)  # So that pip fails rather than swap it for a CUDA build.
    if not succeeds([*pip, *wanted, *tools]):
        raise SetupError("pip failed, for the reason above. Check the network and the free disk space.")
    stamp.write_text(" ".join([digest, *extras, *tools]), encoding="utf-8")


def install_cpu_torch(pip: list[str]) -> None:
    # Without its dependencies, so that nothing but torch comes from PyTorch's index.
    torch = [*pip, "--no-deps", CPU_TORCH]
    # A mirror or a folder of wheels in pip's own configuration comes first.
    if not succeeds(torch, quiet=True) and not succeeds([*torch, "--index-url", CPU_TORCH_INDEX]):
        raise SetupError(f"Training needs {CPU_TORCH}, which pip could not get from {CPU_TORCH_INDEX}.")


def provide_system_libraries() -> bool:
    """Installs what Qt lacks, or names the command. False if a library is still missing."""
    if sys.platform == "linux":
        if os.geteuid() == 0 and shutil.which("apt-get") and missing_packages():
            say("Installing the system libraries that the window needs.")
            succeeds(["apt-get", "update", "-q"])
            succeeds(["env", "DEBIAN_FRONTEND=noninteractive", *apt_install(missing_packages())])
        if missing_packages():
            say(f"The window needs parts of the system that are not installed. {remedy()}")
            return not missing_libraries()
    return True


def missing_libraries() -> list[str]:
    missing = []
    for name in QT_LIBRARIES:
        try:
            ctypes.CDLL(name)
        except OSError:
            missing.append(name)
    return missing


def has_font() -> bool:
    return any(any(Path(folder).expanduser().rglob("*.[ot]t[fc]")) for folder in FONT_FOLDERS)


def missing_packages() -> list[str]:
    return [QT_LIBRARIES[name] for name in missing_libraries()] + (
        [] if has_font() else ["fonts-dejavu-core"]
    )


def apt_install(packages: list[str]) -> list[str]:
    return ["apt-get", "install", "-y", "--no-install-recommends", *packages]


def remedy() -> str:
    if shutil.which("apt-get"):
        return f"Run:\n  sudo apt-get update && sudo {shlex.join(apt_install(missing_packages()))}"
    if shutil.which("dnf"):  # It finds a package by the library that it provides.
        wanted = [f"{name}()(64bit)" for name in missing_libraries()]
        return (
            f"Run:\n  sudo dnf install {shlex.join(wanted + ([] if has_font() else ['dejavu-sans-fonts']))}"
        )
    wanted = missing_libraries() + ([] if has_font() else ["a font such as DejaVu Sans"])
    return f"Install these with your package manager: {', '.join(wanted)}."


def succeeds(command: list[str], quiet: bool = False) -> bool:
    # Standard output is kept for kpdesk's results, which may be going to a file.
    output = subprocess.DEVNULL if quiet else sys.stderr
    return subprocess.call(command, cwd=ROOT, stdin=subprocess.DEVNULL, stdout=output, stderr=output) == 0


def say(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
