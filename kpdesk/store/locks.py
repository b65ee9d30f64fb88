"""Keeps SQLite's locks on an open project alive.

On Linux, a process that closes any descriptor of a file loses all its POSIX locks on it, and a file dialog
does that when it looks into files to choose their icons. Another process would then think itself the last
user and delete the log, with the latest decisions in it. So two of SQLite's locks are doubled by locks of
the kind that belong to one descriptor. The offsets are part of SQLite's file format.
"""

import struct
import sys
from contextlib import ExitStack, suppress
from pathlib import Path

_SHARED_RANGE = (0x40000002, 510)  # In the database: someone has it open.
_DEAD_MAN_SWITCH = (128, 1)  # In the -shm file: it is in use, and must not be rebuilt.


def hold(path: Path) -> ExitStack:
    """Close the result before the connection, so that the last user can still fold the log back in."""
    held = ExitStack()
    if sys.platform == "linux":
        import fcntl

        for suffix, (start, length) in (("", _SHARED_RANGE), ("-shm", _DEAD_MAN_SWITCH)):
            with suppress(OSError):  # Not every file system has such locks.
                file = held.enter_context(Path(f"{path.resolve()}{suffix}").open("rb"))  # noqa: SIM115
                fcntl.fcntl(
                    file, fcntl.F_OFD_SETLK, struct.pack("hhqqi4x", fcntl.F_RDLCK, 0, start, length, 0)
                )
    return held
