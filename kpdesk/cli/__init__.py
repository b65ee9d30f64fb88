"""The command line. Results go to standard output, progress and messages to standard error."""

import argparse
import io
import os
import sys
from collections.abc import Sequence

from kpdesk.errors import EXPECTED, explain


def build_parser() -> tuple[argparse.ArgumentParser, list[str]]:
    parser = argparse.ArgumentParser(
        prog="kpdesk", description="Without a command, `kpdesk [PROJECT]` opens the window."
    )
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    return parser, list(commands.choices)


def main(argv: Sequence[str] | None = None) -> int:
    parser, _ = build_parser()
    arguments = parser.parse_args(argv)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", newline="\n")
    try:
        arguments.run(arguments)
    except BrokenPipeError:  # The reader, such as `head`, has what it wants.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except EXPECTED as error:
        print(f"kpdesk: {explain(error)}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
    return 0
