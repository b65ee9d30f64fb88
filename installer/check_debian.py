"""Checks kpdesk as an ordinary user of a minimal Debian, where no missing library can hide.

app      dist/kpdesk with no Python, checkout or network; prints its start time and leaves a screenshot
readme   the two set-up commands, from a clone of the last commit, with nothing but Python

Run it as root on Debian, with debootstrap, xvfb, xdotool and imagemagick installed.
"""

import argparse
import os
import re
import shutil
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

from bootstrap import ROOT, apt_install
from trial import SAMPLE, Trial, require, step, wait_for

# What every desktop has, and the app must not carry: these belong with the graphics driver and the screen.
DESKTOP = ["libegl1", "libgl1", "libxcb1", "fontconfig-config"]
USER = 1000
STARTS = 5
SCREENSHOT = ROOT / "build" / "app.png"

# The mounts last only as long as the command, so removing the root can never reach through one.
_ENTER = """
root=$1 user=$2 folder=$3; shift 3
mount -t proc proc "$root/proc"
mount -t tmpfs tmpfs "$root/dev/shm"
mount --bind /tmp/.X11-unix "$root/tmp/.X11-unix"
mount --bind "$folder" "$root$folder"
exec chroot --userspec="$user:$user" "$root" env -C "$folder" "$@"
"""


@dataclass(frozen=True)
class Debian:
    root: Path
    folder: Path  # The user's home. It has the same path inside and outside.

    def command(self, *words: str, user: int = USER, network: bool = True) -> list[str]:
        script = f"export PATH=/usr/sbin:/usr/bin:/sbin:/bin HOME=$3\n{_ENTER}"
        unshare = [str(shutil.which("unshare")), "--mount", *([] if network else ["--net"])]
        return [*unshare, "/bin/sh", "-ec", script, "sh", str(self.root), str(user), str(self.folder), *words]

    def install(self, packages: Sequence[str]) -> None:
        with step(f"apt-get install {' '.join(packages)}"):
            for words in (["apt-get", "update"], apt_install(list(packages))):
                quietly(*self.command("DEBIAN_FRONTEND=noninteractive", *words, user=0))

    def hand_over(self) -> None:
        quietly("chown", "-R", f"{USER}:{USER}", str(self.folder))


def quietly(*command: str) -> None:
    done = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
    require(done.returncode == 0, f"{' '.join(command)}\n{done.stdout[-3000:]}")


def minimal_debian(scratch: Path) -> Debian:
    """Copied from one that is kept in build/, because making it takes minutes."""
    kept = ROOT / "build" / "debian"
    with step("a minimal Debian"):
        if not kept.exists():
            # This machine's release, since the app needs a C library as new as the one it was built with.
            release = re.findall(r"VERSION_CODENAME=(\w+)", Path("/etc/os-release").read_text("utf-8"))[0]
            quietly("debootstrap", "--variant=minbase", release, str(scratch / "new"))
            kept.parent.mkdir(exist_ok=True)
            quietly("mv", str(scratch / "new"), str(kept))
        debian = Debian(scratch / "root", scratch / "curator")
        quietly("cp", "-a", str(kept), str(debian.root))
        for folder in (
            debian.folder,
            debian.root / debian.folder.relative_to("/"),
            debian.root / "tmp/.X11-unix",
        ):
            folder.mkdir(parents=True)
        for name in ("/etc/resolv.conf", "/etc/hosts"):
            shutil.copy(name, debian.root / "etc")
        quietly(*debian.command("useradd", f"--uid={USER}", f"--home-dir={debian.folder}", "curator", user=0))
    return debian


@contextmanager
def screen(display: str) -> Iterator[None]:
    ready, report = os.pipe()
    command = ["Xvfb", display, "-displayfd", str(report), "-screen", "0", "1440x900x24", "-noreset"]
    with subprocess.Popen(command, pass_fds=[report]) as server:
        os.close(report)
        try:
            require(os.read(ready, 16), f"Xvfb did not start on {display}. Choose another with --display.")
            os.environ["DISPLAY"] = display
            yield
        finally:
            server.terminate()


def is_shown() -> bool:
    search = ["xdotool", "search", "--onlyvisible", "--name", "kpdesk"]
    return subprocess.run(search, capture_output=True).returncode == 0


def time_starts(trial: Trial) -> None:
    """Processor time is printed too, because other work on the machine hardly changes it."""
    waited, used = [], []
    for _ in range(STARTS):
        while is_shown():
            time.sleep(0.1)
        start = time.perf_counter()
        with trial.window() as window:
            wait_for(is_shown, window, "the window appeared")
            waited.append(time.perf_counter() - start)
            ticks = Path(f"/proc/{window.pid}/stat").read_bytes().split()[13:15]  # User and system.
            used.append(sum(map(int, ticks)) / os.sysconf("SC_CLK_TCK"))
    print(
        f"Start to window, median of {STARTS}: {statistics.median(waited):.2f} s "
        f"({min(waited):.2f}-{max(waited):.2f}), with {statistics.median(used):.2f} s of processor time"
    )


def press(title: str, *keys: str) -> None:
    """There is no window manager to give a window the focus."""
    quietly("timeout", "120", "xdotool", "search", "--sync", "--onlyvisible", "--name", title, "windowfocus")
    time.sleep(1)
    quietly("xdotool", "key", "--delay", "60", *keys)


def work_by_keyboard(trial: Trial) -> None:
    with trial.window(trial.project) as window:

        def repeat(title: str, key: str, until: Callable[[], object]) -> None:
            """Keys do nothing until the window has caught up with its worker."""

            def is_done() -> object:
                press(title, key)
                time.sleep(1)
                return until()

            wait_for(is_done, window, f"{key} had its effect")

        with step("import, highlight, accept and finish in the window"):
            press("keyboard", "ctrl+i")
            press("Import abstracts", *SAMPLE.stem, "period", *"txt", "Return")
            wait_for(lambda: trial.count("suggestions"), window, "records were highlighted")
            repeat("keyboard", "a", lambda: trial.count("concepts"))
            repeat("keyboard", "ctrl+Return", lambda: trial.count("finishes") >= 8)
        quietly("import", "-window", "root", str(SCREENSHOT))
        with step("fine-tune in the wizard"):
            press("keyboard", "alt+t", "i")
            models = trial.folder / "home" / "models"
            repeat("Improve model", "Return", lambda: any(models.glob("*")))  # A draft is under way.
            wait_for(lambda: any(models.glob("[!.]*/manifest.json")), window, "the model was saved")
    print(f"Screenshot: {SCREENSHOT}")


def check_app(debian: Debian, pipeline: Path | None) -> None:
    require(not list(debian.root.glob("usr/bin/python*")), "This Debian has a Python.")
    quietly("cp", "-a", str(ROOT / "dist" / "kpdesk"), str(debian.root / "opt"))
    if pipeline:
        shutil.copytree(pipeline, debian.root / "opt" / pipeline.name)
    debian.hand_over()
    trial = Trial(debian.command("/opt/kpdesk/kpdesk", network=False), debian.folder)
    trial.main_job()
    trial.training(f"/opt/{pipeline.name}" if pipeline else None)

    debian.install(DESKTOP)
    debian.hand_over()
    trial = replace(trial, variables={"QT_QPA_PLATFORM": "xcb"})
    trial.highlight_in_window()
    time_starts(trial)
    work_by_keyboard(replace(trial, project="by keyboard.kpdesk"))


def check_readme(debian: Debian, shared: Sequence[Path], tests: Sequence[str]) -> None:
    debian.install(["python3", "python3-venv"])
    for path in shared:
        quietly("cp", "-rL", "--parents", str(path.absolute()), str(debian.root))
    quietly("git", "clone", "--no-hardlinks", str(ROOT), str(debian.folder / "kpdesk"))
    debian.hand_over()
    bootstrap = ["python3", "kpdesk/installer/bootstrap.py"]
    trial = Trial(debian.command(*bootstrap, "run"), debian.folder, {"QT_QPA_PLATFORM": "xcb"})
    with step("run: sets up, and names the missing system libraries"):
        first = subprocess.run(trial.program, env=trial.environment(), stderr=subprocess.PIPE, text=True)
        named = re.search(r"sudo apt-get install -y --no-install-recommends (.+)", first.stderr)
        require(named and "without training" not in first.stderr, first.stderr[-3000:])
    assert named
    debian.install(named[1].split())
    time_starts(trial)
    trial.main_job()
    trial.highlight_in_window()
    with step("test"):
        require(subprocess.call(debian.command(*bootstrap, "test", *tests)) == 0, "The checks failed.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    add = parser.add_argument
    add("subject", choices=("app", "readme"))
    add("--display", default=":73", help="a free X display (default: %(default)s)")
    add("--pipeline", type=Path, help="app: a spaCy pipeline's folder, to try as a teacher")
    add("--copy", type=Path, nargs="+", default=[], help="readme: what pip needs here, such as certificates")
    add("--tests", nargs="+", default=[], help="readme: only these tests (default: all)")
    arguments = parser.parse_args()
    with screen(arguments.display), tempfile.TemporaryDirectory() as scratch:
        debian = minimal_debian(Path(scratch))
        if arguments.subject == "app":
            check_app(debian, arguments.pipeline)
        else:
            check_readme(debian, arguments.copy, arguments.tests)


if __name__ == "__main__":
    main()
