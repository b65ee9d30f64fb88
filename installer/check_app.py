"""Smoke-tests the built app, on any system: commands, the window and its worker process, and training."""

import argparse
import sys
import tempfile
from pathlib import Path

from bootstrap import ROOT
from trial import Trial

BUILT = {"win32": "kpdesk/kpdesk.exe", "darwin": "kpdesk.app/Contents/MacOS/kpdesk"}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    default = ROOT / "dist" / BUILT.get(sys.platform, "kpdesk/kpdesk")
    parser.add_argument("program", type=Path, nargs="?", default=default, help="default: the one in dist/")
    parser.add_argument("--pipeline", type=Path, help="a spaCy pipeline's folder, to try as a teacher")
    arguments = parser.parse_args()
    program = arguments.program.resolve()
    with tempfile.TemporaryDirectory() as folder:
        trial = Trial([str(program)], Path(folder))
        trial.main_job()
        windowed = program.with_stem("kpdeskw") if sys.platform == "win32" else program
        Trial([str(windowed)], Path(folder)).highlight_in_window()
        trial.training(arguments.pipeline and str(arguments.pipeline.resolve()))


if __name__ == "__main__":
    main()
