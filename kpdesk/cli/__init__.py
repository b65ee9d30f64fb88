"""The command line. Results go to standard output, progress and messages to standard error."""

import argparse
import difflib
import io
import multiprocessing
import os
import sys
from collections.abc import Sequence
from pathlib import Path

from kpdesk.cli import comparing, finetuning, projects, tagging, training
from kpdesk.errors import EXPECTED, explain


def _parser() -> tuple[argparse.ArgumentParser, list[str]]:
    parser = argparse.ArgumentParser(
        prog="kpdesk", description="Without a command, `kpdesk [PROJECT]` opens the window."
    )
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for module in (projects, tagging, finetuning, training, comparing):
        module.register(commands)
    return parser, list(commands.choices)


def _open_window(arguments: argparse.Namespace) -> None:
    from kpdesk.ui.app import run

    run(arguments.project)


def _parse(words: Sequence[str]) -> argparse.Namespace:
    parser, commands = _parser()
    if not words:
        return argparse.Namespace(run=_open_window, project=None)
    first = words[0]
    if first not in commands and not first.startswith("-"):
        if len(words) == 1 and (first.endswith(".kpdesk") or Path(first).exists()):
            return argparse.Namespace(run=_open_window, project=Path(first))
        close = difflib.get_close_matches(first, commands, 1)
        remedy = f"Did you mean {close[0]}?" if close else "See kpdesk --help."
        parser.exit(2, f"kpdesk: {first} is neither a command nor a project. {remedy}\n")
    return parser.parse_args(words)


def main(argv: Sequence[str] | None = None) -> int:
    multiprocessing.freeze_support()  # In a frozen build, a worker process starts here.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", newline="\n")
    arguments = _parse(sys.argv[1:] if argv is None else argv)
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
