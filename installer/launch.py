"""Where the frozen app starts, and each of its worker processes."""

import os
import sys


def give_streams() -> None:
    """A windowed program on Windows has none, and whatever writes a message or a progress bar would crash."""
    for name in ("stdout", "stderr"):
        if getattr(sys, name) is None:
            setattr(sys, name, open(os.devnull, "w", encoding="utf-8"))  # noqa: PTH123, SIM115


def keep_libraries_private() -> None:
    """The programs that kpdesk opens, such as a browser or Protégé, must not load its copies of libraries."""
    os.environ.pop("LD_LIBRARY_PATH", None)
    if original := os.environ.pop("LD_LIBRARY_PATH_ORIG", None):
        os.environ["LD_LIBRARY_PATH"] = original
    for name in ("QT_PLUGIN_PATH", "QML2_IMPORT_PATH"):
        os.environ.pop(name, None)
    os.environ["PYINSTALLER_RESET_ENVIRONMENT"] = "1"  # A worker then sets the path for itself.


if __name__ == "__main__":
    give_streams()
    if sys.platform == "linux":
        keep_libraries_private()

    from kpdesk.cli import main

    sys.exit(main())
