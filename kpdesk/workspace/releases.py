"""Exports: the ontology as a release, what changed since the last one, and the terms as a table."""

import csv
import hashlib
import os
import shutil
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from datetime import date
from pathlib import Path
from typing import TextIO

from kpdesk.concepts import Concept, ConceptId
from kpdesk.errors import UserError
from kpdesk.scratch import draft_of
from kpdesk.store import files, records
from kpdesk.terms.values import Variant
from kpdesk.workspace.highlighting import Highlighting
from kpdesk.workspace.ontology import NeedsConfirmation, Ontology
from kpdesk.workspace.project import Project
from kpdesk.workspace.terms import Terms
from kpdesk_ml.spans import Step
from kpdesk_owl import values as owl

Cite = Callable[[Sequence[Variant]], tuple[str, ...]]
Named = tuple[ConceptId, str]


@dataclass(frozen=True, slots=True)
class Finding:
    is_error: bool
    concept: ConceptId | None  # None where it concerns the settings.
    message: str


@dataclass(frozen=True, slots=True)
class ExportReport:
    path: Path
    classes: int
    added: list[Named]
    changed: list[Named]
    retired: list[Named]
    findings: list[Finding]


def _cell(text: str) -> str:
    """A spreadsheet runs a cell that starts like a formula, unless an apostrophe comes first."""
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text


def _digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _fingerprint(owl_class: owl.OwlClass) -> str:
    return hashlib.blake2b(repr(owl_class).encode(), digest_size=8).hexdigest()


class Releases:
    def __init__(
        self, project: Project, highlighting: Highlighting, terms: Terms, ontology: Ontology
    ) -> None:
        self._project, self._database = project, project.database
        self._highlighting, self._terms, self._ontology = highlighting, terms, ontology

    @property
    def target(self) -> Path:
        """Where one click exports to: as last time, or beside the project."""
        folder = self._database.path.absolute().parent
        remembered: Path = folder / self._database.memo("export target", self._database.path.stem + ".owl")
        return remembered if remembered.parent.is_dir() else folder / remembered.name

    def _citer(self) -> Cite:
        sources, rejections = records.sources(self._database), self._terms.rejections()
        last = records.last_id(self._database)
        return lambda variants: tuple(
            filter(None, map(sources.get, self._terms.evidence(variants, rejections, last).tolist()))
        )

    def _concepts(self) -> list[Concept]:
        """What was ever exported stays, as retired if need be. What was retired unseen is left out."""
        released = self._database.memo("released", {})
        own = [
            concept for concept in self._ontology.own() if not concept.retired or str(concept.id) in released
        ]
        return sorted(own + self._ontology.withdrawn(), key=lambda concept: concept.id)

    def _synonyms(self, concept: Concept, cite: Cite) -> tuple[owl.Synonym, ...]:
        return tuple(
            owl.Synonym(s.text, s.scope, s.abbreviation, cite(self._ontology.synonym_variants(concept, s)))
            for s in concept.synonyms
        )

    def _class(self, concept: Concept, cite: Cite) -> owl.OwlClass:
        iri = self._project.settings.iri
        common = owl.OwlClass(
            iri(concept.id),
            concept.label,
            note=concept.note,
            contributor=concept.contributor or self._project.preferences.contributor,
            created=date.fromisoformat(concept.created) if concept.created else None,
        )
        if concept.retired:
            replacement = None if concept.replaced_by is None else iri(concept.replaced_by)
            definition = "" if concept.merged else concept.definition
            return replace(
                common, definition=definition, retired=True, merged=concept.merged, replaced_by=replacement
            )
        return replace(
            common,
            sources=cite(self._ontology.label_variants(concept)),
            definition=concept.definition,
            example=concept.example,
            synonyms=self._synonyms(concept, cite),
            parents=tuple(map(iri, concept.parents)),
        )

    def release(self) -> tuple[owl.Release, dict[str, ConceptId]]:
        """The ontology as it would be exported now, and the concept behind each IRI."""
        settings, concepts, cite = self._project.settings, self._concepts(), self._citer()
        gains = {concept.id: concept for concept in self._ontology.gains()}
        used = {*gains, *(id for c in concepts for id in ([c.replaced_by] if c.retired else c.parents))}
        borrowed = []
        for id in sorted(id for id in used if isinstance(id, str)):
            known = self._ontology.get(id) or gains.get(id) or Concept(id, "")
            synonyms = self._synonyms(gains[id], cite) if id in gains else ()
            borrowed.append(owl.OwlClass(id, known.label, synonyms=synonyms, retired=known.retired))
        header = owl.Header(
            settings.ontology_iri, settings.title, settings.description, settings.licence, date.today()
        )
        ids = {settings.iri(id): id for id in (*(c.id for c in concepts), *(b.iri for b in borrowed))}
        return owl.Release(header, tuple(self._class(c, cite) for c in concepts), tuple(borrowed)), ids

    def check_target(self, target: Path, *, overwrite: bool = False) -> None:
        """Refuses a file that must not be replaced, or that may hold someone's edits."""
        if not target.parent.is_dir() or not os.access(target.parent, os.W_OK):
            raise UserError(f"The folder {target.parent} does not exist or is read-only. Choose another.")
        if target.is_dir():
            raise UserError(f"{target} is a folder. Give the name of a file, such as ontology.owl.")
        if target.name.endswith((".kpdesk", "-wal", "-shm")) or (
            target.exists() and files.is_project(target)
        ):
            raise UserError(f"{target.name} is the name of a kpdesk project. Export to another file.")
        if not target.exists():
            return
        if (base := self._ontology.base) and Path(base.path).exists() and target.samefile(base.path):
            raise UserError(
                f"{target.name} is the attached ontology, which is never changed. Choose another name."
            )
        if (
            not overwrite
            and target.stat().st_size
            and _digest(target) not in self._database.memo("exports", [])
        ):
            raise NeedsConfirmation(
                f"{target.name} has been changed since kpdesk wrote it, or comes from elsewhere. "
                "Replacing it loses whatever was edited there."
            )

    @contextmanager
    def _replacing(self, draft: Path, target: Path, overwrite: bool) -> Iterator[None]:
        """Puts the draft in place. What the block writes to the project holds only if that succeeds."""
        self.check_target(target, overwrite=overwrite)  # Again, because it may have been saved meanwhile.
        digest = _digest(draft)
        # Noted before the file appears, so that after a crash no file of ours looks like a stranger's.
        with self._database.writing():
            self._database.remember("exports", sorted({*self._database.memo("exports", []), digest}))
        if target.exists():
            shutil.copymode(target, draft)
        with self._database.writing():
            yield
            draft.replace(target.resolve())

    def export(self, target: Path, *, overwrite: bool = False) -> Generator[Step, None, ExportReport]:
        """Writes RDF/XML or, by suffix, Turtle (.ttl) or a ROBOT template (.tsv)."""
        from kpdesk_owl.checks import check
        from kpdesk_owl.writing import write

        self.check_target(target, overwrite=overwrite)
        yield from self._highlighting.count_terms()
        yield Step("Exporting", 0, 0)
        with self._database.reading():
            self._project.refresh()
            release, ids = self.release()
        with draft_of(target.resolve().with_name(target.name)) as draft:
            write(release, draft)
            yield Step("Exporting", 0, 0)  # The last chance to cancel.
            with self._replacing(draft, target, overwrite):
                added, changed, retired = self._note_release(release, ids)
                if target.suffix.lower() not in (".ttl", ".tsv"):
                    beside = target.absolute().parent == self._database.path.absolute().parent
                    self._database.remember(
                        "export target", target.name if beside else str(target.absolute())
                    )
        findings = [Finding(f.is_error, ids.get(f.iri or ""), f.message) for f in check(release)]
        return ExportReport(
            target, sum(not c.retired for c in release.classes), added, changed, retired, findings
        )

    def _note_release(self, release: owl.Release, ids: dict[str, ConceptId]) -> tuple[list[Named], ...]:
        added, changed, retired = lists = [list[Named]() for _ in range(3)]
        with self._database.writing():
            before = self._database.memo("released", {})
            now = {id: entry for id, entry in before.items() if id.isdigit()}
            for owl_class in (*release.classes, *(b for b in release.borrowed if b.synonyms)):
                id = ids[owl_class.iri]
                entry = {
                    "label": owl_class.label,
                    "retired": owl_class.retired,
                    "is": _fingerprint(owl_class),
                }
                old, now[str(id)] = before.get(str(id)), entry
                if old is None and isinstance(id, int):
                    added.append((id, owl_class.label))
                elif old != entry:
                    is_retired = owl_class.retired and old and not old["retired"]
                    (retired if is_retired else changed).append((id, owl_class.label))
            self._database.remember("released", now)
            iris = {iri: id for iri, id in ids.items() if isinstance(id, int)}
            self._database.remember("released iris", self._database.memo("released iris", {}) | iris)
        return tuple(lists)

    def write_terms(self, file: TextIO, *, evidence: bool = False) -> None:
        """The term queue as CSV, in which no cell can run as a formula."""
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow(
            ["term", "records", "mentions", "confidence", "status", "variants"] + ["evidence"] * evidence
        )
        cite = self._citer() if evidence else None
        for term in self._terms.queue():
            variants = self._terms.variants(term.key)
            written = " | ".join(dict.fromkeys(variant.text for variant in variants))
            status = self._terms.standing(term.key).status.words
            row = [
                _cell(term.label),
                term.records,
                term.mentions,
                f"{term.confidence:.2f}",
                status,
                _cell(written),
            ]
            writer.writerow([*row, " | ".join(cite(variants))] if cite else row)

    def export_terms(self, target: Path, *, overwrite: bool = False) -> Generator[Step, None, None]:
        self.check_target(target, overwrite=overwrite)
        yield from self._highlighting.count_terms()
        yield Step("Exporting", 0, 0)
        with draft_of(target.resolve().with_name(target.name)) as draft:
            with draft.open("w", encoding="utf-8-sig", newline="") as file:  # Excel needs the BOM.
                self.write_terms(file, evidence=True)
            with self._replacing(draft, target, overwrite):
                pass
