"""The commands that work on a project."""

import argparse
import sys
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from kpdesk.cli.console import Commands, follow, say
from kpdesk.errors import UserError
from kpdesk.wording import counted

if TYPE_CHECKING:
    from kpdesk.workspace import Workspace

_MOST_LISTED = 20


def register(commands: Commands) -> None:
    def add(name: str, run: Callable[[argparse.Namespace], None], help: str) -> argparse.ArgumentParser:
        parser = commands.add_parser(name, help=help)
        parser.add_argument("project", type=Path, metavar="PROJECT")
        parser.set_defaults(run=run)
        return parser

    parser = add("import", _import, "import and highlight files, creating the project if needed")
    parser.add_argument("files", type=Path, nargs="+", metavar="FILE")
    parser = add("terms", _terms, "print the term queue as CSV")
    parser.add_argument(
        "--evidence", action="store_true", help="add the PMIDs or DOIs that mention each term"
    )
    parser = add("accept", _accept, "accept phrases, suggested or not, as concepts")
    parser.add_argument("phrases", nargs="+", metavar="PHRASE")
    parser = add("base", _base, "attach an existing ontology, read-only")
    parser.add_argument("ontology", type=Path, metavar="ONTOLOGY")
    parser = add("export", _export, "write the ontology as RDF/XML")
    parser.add_argument(
        "target", type=Path, metavar="OUT.owl", help="or .ttl for Turtle, .tsv for ROBOT, .csv for the terms"
    )
    parser.add_argument("--force", action="store_true", help="replace a file that was edited or is not ours")
    parser = add("labels", _labels, "write the finished records as labels")
    parser.add_argument("target", type=Path, metavar="OUT")
    parser.add_argument("--format", choices=("jsonl", "brat", "conll"), default="jsonl")
    parser = add("agreement", _agreement, "import a colleague's labels and print how far they agree")
    parser.add_argument("labels", type=Path, metavar="LABELS")
    add("undo", _undo, "undo the last action").set_defaults(redo=False)
    add("redo", _undo, "redo the action that was last undone").set_defaults(redo=True)
    add("restore", _restore, "make a new project from the newest backup of this one")


def _open(path: Path, *, create: bool = False) -> "Workspace":
    from kpdesk.workspace import Workspace  # Not at the top, because `extract` would pay for SQLAlchemy.

    return Workspace.open(path, create=create)


def _catch_up(workspace: "Workspace") -> None:
    """Finishes highlighting that was cut short. Without its model, a project's suggestions stand."""
    from kpdesk.models import MissingModel

    try:
        follow(workspace.highlighting.highlight())
    except MissingModel as error:
        say(str(error))


def _import(arguments: argparse.Namespace) -> None:
    is_new = not arguments.project.exists()
    with _open(arguments.project, create=True) as workspace:
        try:
            report = follow(workspace.import_files(arguments.files))
        except BaseException:
            if is_new and not workspace.upcoming():
                workspace.close()
                arguments.project.unlink()
            raise
        for skipped in report.skipped:
            say(f"Skipped {skipped.file}, line {skipped.line}: {skipped.reason}")
        print(report, flush=True)
        _catch_up(workspace)
        if workspace.needs_backup() and not is_new:
            workspace.back_up()


def _terms(arguments: argparse.Namespace) -> None:
    with _open(arguments.project) as workspace:
        _catch_up(workspace)
        follow(workspace.highlighting.count_terms())
        workspace.releases.write_terms(sys.stdout, evidence=arguments.evidence)


def _accept(arguments: argparse.Namespace) -> None:
    from kpdesk.terms.values import union

    with _open(arguments.project) as workspace:
        follow(workspace.highlighting.count_terms())  # So that an abbreviation finds its long form.
        before = {concept.id for concept in workspace.ontology.own()}
        accepted = workspace.terms.accept_phrases(arguments.phrases)
        follow(workspace.highlighting.count_terms())
        for id in dict.fromkeys(accepted):
            concept = workspace.ontology.get(id)
            assert concept is not None
            name = id if isinstance(id, str) else workspace.ontology.settings.short_id(id)
            evidence = counted(len(union(workspace.ontology.variants(concept))), "record")
            already = "\talready in the ontology" if isinstance(id, str) or id in before else ""
            print(f"{name}\t{concept.label}\t{evidence}{already}")


def _base(arguments: argparse.Namespace) -> None:
    with _open(arguments.project) as workspace:
        classes = workspace.ontology.attach(arguments.ontology)
        print(f"{classes} {'class' if classes == 1 else 'classes'} read from {arguments.ontology.name}.")
        for iri in workspace.ontology.base.unfollowed_imports if workspace.ontology.base else ():
            say(f"Import not followed: {iri}")


def _export(arguments: argparse.Namespace) -> None:
    from kpdesk.workspace.ontology import NeedsConfirmation

    with _open(arguments.project) as workspace:
        try:
            if arguments.target.suffix.lower() == ".csv":
                follow(workspace.releases.export_terms(arguments.target, overwrite=arguments.force))
                print(f"Wrote the terms to {arguments.target}.")
                return
            report = follow(workspace.releases.export(arguments.target, overwrite=arguments.force))
        except NeedsConfirmation as error:
            raise UserError(f"{error} Export to another name, or add --force.") from None
    print(
        f"Wrote {counted(report.classes, 'concept')} to {report.path}: {len(report.added):,} added, "
        f"{len(report.changed):,} changed and {len(report.retired):,} retired since the last export."
    )
    for finding in report.findings[:_MOST_LISTED]:
        say(f"{'To fix before a release' if finding.is_error else 'Advice'}: {finding.message}")
    if len(report.findings) > _MOST_LISTED:
        say(f"The window lists {counted(len(report.findings) - _MOST_LISTED, 'more finding')}.")


def _labels(arguments: argparse.Namespace) -> None:
    from kpdesk.formats.labels import write_labels
    from kpdesk.labelled import load_labels

    if arguments.target.is_file() and arguments.target.stat().st_size:
        raise UserError(f"{arguments.target} exists already. Choose another name.")
    labelled = load_labels(arguments.project)
    write_labels(labelled, arguments.target, arguments.format)
    print(f"Wrote {counted(len(labelled), 'finished record')} to {arguments.target}.")


def _agreement(arguments: argparse.Namespace) -> None:
    from kpdesk import agreement
    from kpdesk.labelled import load_labels

    with _open(arguments.project) as workspace:
        report = workspace.colleagues.add(load_labels(arguments.labels), arguments.labels.stem)
        say(str(report))
        for curator in report.curators:
            print(f"{curator}: {agreement.measure(workspace.colleagues.pairs(curator))}")


def _undo(arguments: argparse.Namespace) -> None:
    with _open(arguments.project) as workspace:
        entry = workspace.redo() if arguments.redo else workspace.undo()
    if entry is None:
        raise UserError(f"There is nothing to {'redo' if arguments.redo else 'undo'}.")
    print(f"{'Redone' if arguments.redo else 'Undone'}: {entry.description}")


def _restore(arguments: argparse.Namespace) -> None:
    from kpdesk.workspace import backups

    found = backups.list_backups(arguments.project)
    if not found:
        raise UserError(f"This computer has no backup of {arguments.project}. Give the path that it had.")
    print(backups.restore(arguments.project, found[0]))
