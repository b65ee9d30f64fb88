"""A template for ROBOT's `template` command, safe to open in a spreadsheet."""

import codecs
import csv
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import BinaryIO

from kpdesk_owl import vocabulary as v
from kpdesk_owl.values import OwlClass, Release, Scope
from kpdesk_owl.writing.descriptions import is_link, midnight

_SOURCES = ">A oboInOwl:hasDbXref SPLIT=|"
_COLUMNS = {
    "ID": "ID",
    "Label": "LABEL",
    "Label sources": _SOURCES,
    "Parents": "SC % SPLIT=|",
    "Definition": "A IAO:0000115",
    **{
        heading: template
        for scope in Scope
        for heading, template in [
            (f"{scope.title()} synonym", f"A oboInOwl:has{scope.title()}Synonym"),
            (f"{scope.title()} synonym sources", _SOURCES),
            (f"{scope.title()} synonym type", ">AI oboInOwl:hasSynonymType"),
        ]
    },
    "Example": "A IAO:0000112",
    "Note": "A rdfs:comment",
    "Contributor": f"A {v.CONTRIBUTOR}",
    "Contributor IRI": f"AI {v.CONTRIBUTOR}",
    "Created": f"AT {v.CREATED}^^xsd:dateTime",
    "Retired": "AT owl:deprecated^^xsd:boolean",
    "Replaced by": "AI IAO:0100001",
    "Reason for retiring": "AI IAO:0000231",
    "Type": "TYPE",
}
_MAX_CELL = 32_000  # Excel cuts a cell at 32,767 characters.
_ENCODING = "utf-8-sig"  # Excel needs the BOM, which lands in a heading, where it changes no axiom.


def write_template(release: Release, file: BinaryIO) -> int:
    """Returns the number of rows."""
    rows = [{heading: heading for heading in _COLUMNS}, _COLUMNS]
    for owl_class in release.borrowed + release.classes:
        rows += ({"ID": owl_class.iri, "Type": "owl:Class", **row} for row in _rows(owl_class))
    writer = csv.DictWriter(codecs.getwriter(_ENCODING)(file), _COLUMNS, delimiter="\t", lineterminator="\n")
    writer.writerows({heading: _inert(cell) for heading, cell in row.items()} for row in rows)
    return len(rows)


def count_rows(path: Path) -> int:
    with path.open(encoding=_ENCODING, newline="") as file:
        return sum(len(row) == len(_COLUMNS) for row in csv.reader(file, delimiter="\t", strict=True))


def _rows(each: OwlClass) -> Iterator[dict[str, str]]:
    first, *further = _cells(each.sources)
    yield {
        "Label": each.label,
        "Label sources": first,
        "Parents": "|".join(each.parents),
        "Definition": each.definition,
        "Example": each.example,
        "Note": each.note,
        "Contributor IRI" if is_link(each.contributor) else "Contributor": each.contributor,
        "Created": midnight(each.created) if each.created else "",
        "Retired": "true" if each.retired else "",
        "Replaced by": each.replaced_by or "",
        "Reason for retiring": "IAO:0000227" if each.merged else "",
    }
    for sources in further:
        yield {"Label": each.label, "Label sources": sources}
    # A ">A" cell annotates every value of the cell on its left, so each synonym has its own row.
    for synonym in each.synonyms:
        column = f"{synonym.scope.title()} synonym"
        kind = "OMO:0003000" if synonym.abbreviation else ""
        for sources in _cells(synonym.sources):
            yield {column: synonym.text, f"{column} sources": sources, f"{column} type": kind}


def _cells(sources: Sequence[str]) -> list[str]:
    """The sources in one cell, or in several where one would be too long."""
    cell = "|".join(source.replace("|", "%7C") for source in sources)
    if len(cell) <= _MAX_CELL or len(sources) == 1:
        return [cell]
    half = len(sources) // 2
    return _cells(sources[:half]) + _cells(sources[half:])


def _inert(cell: str) -> str:
    return "'" + cell if cell.startswith(("=", "+", "-", "@")) else cell
