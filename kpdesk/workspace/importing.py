"""Brings records into a project: all of them or none, as one undo step."""

from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

import filelock

from kpdesk import formats
from kpdesk.decisions import Verdict
from kpdesk.errors import UserError
from kpdesk.identity import Register, filled
from kpdesk.records import Record, Skipped
from kpdesk.store import files, history, records
from kpdesk.store.history import Edit
from kpdesk.wording import counted
from kpdesk.workspace.project import Project
from kpdesk_ml.spans import Step

# Small enough that a decision in another process never waits long for the write lock.
_BATCH = 200


@dataclass(slots=True)
class ImportReport:
    """Every entry of the files is counted once: as new, without abstract, duplicate or skipped."""

    new: int = 0
    without_abstract: int = 0  # Also new to the project.
    duplicates: int = 0
    completed: int = 0  # Duplicates that filled in something that was missing.
    skipped: list[Skipped] = field(default_factory=list)

    @property
    def total(self) -> int:
        return self.new + self.without_abstract + self.duplicates + len(self.skipped)

    def __str__(self) -> str:
        completed = f" ({self.completed:,} filled in what was missing)" if self.completed else ""
        return (
            f"{counted(self.total, 'record')} read: {self.new:,} new, "
            f"{counted(self.duplicates, 'duplicate')}{completed}, "
            f"{self.without_abstract:,} without abstract, {len(self.skipped):,} unreadable."
        )


@contextmanager
def _alone(project: Project) -> Iterator[None]:
    lock = filelock.FileLock(files.private_folder(project.database.path) / "import.lock")
    try:
        lock.acquire(blocking=False)
    except filelock.Timeout:
        raise UserError("Another import into this project is running. Try again when it ends.") from None
    try:
        yield
    finally:
        lock.release()


class _Import:
    def __init__(self, project: Project) -> None:
        self._project, self._database = project, project.database
        self._last = self._stored = records.last_id(self._database)
        self._batch: list[Record] = []
        self._fuller: dict[int, Record] = {}
        self._register = Register(self._get)
        self.report = ImportReport()

    def _get(self, record_id: int) -> Record:
        if record_id > self._stored:
            return self._batch[record_id - self._stored - 1]
        return self._fuller.get(record_id) or records.get(self._database, record_id)

    def clear(self) -> Iterator[Step]:
        """Deletes what an undone, cancelled or failed import left out of sight."""
        while True:
            with self._database.writing():
                if not records.delete_hidden(self._database, _BATCH):
                    return
                history.forget_redo(self._database)
            yield Step("Tidying up", 0, 0)

    def prepare(self) -> Iterator[Step]:
        yield from self.clear()
        for record_id, record in records.every(self._database):
            self._register.add(record_id, record)
            if record_id % 2000 == 0:
                yield Step("Preparing", record_id, self._last)

    def add(self, entry: Record | Skipped) -> None:
        if isinstance(entry, Skipped):
            self.report.skipped.append(entry)
        elif (twin := self._register.find(entry)) is None:
            self._batch.append(entry)
            self._register.add(self._stored + len(self._batch), entry)
            self.report.new += bool(entry.abstract)
            self.report.without_abstract += not entry.abstract
        else:
            self.report.duplicates += 1
            if (fuller := filled(self._get(twin), entry)) != self._get(twin):
                self.report.completed += 1
                self._register.add(twin, fuller)
                if twin > self._stored:
                    self._batch[twin - self._stored - 1] = fuller
                else:
                    self._fuller[twin] = fuller

    def store_batch(self) -> None:
        if self._batch:
            records.append(self._database, self._stored + 1, self._batch)
            self._stored += len(self._batch)
            self._batch.clear()

    def commit(self, description: str) -> None:
        self.store_batch()
        with self._project.edit(description) as edit:
            if records.last_id(self._database) != self._last:
                raise UserError("An earlier import was undone while this one ran. Import the file again.")
            edit.set("last_record", self._stored or None)
            for record_id, record in self._fuller.items():
                self._fill(edit, record_id, record)

    def _fill(self, edit: Edit, record_id: int, record: Record) -> None:
        old = records.get(self._database, record_id)
        finish = self._database.row("finishes", record_id=record_id)
        decided = self._database.rows("decisions", record_id=record_id)
        if finish or decided or self._database.rows("colleague_labels", record_id=record_id):
            record = replace(record, title=old.title)  # A new title would move every offset.
        if finish and record.abstract != old.abstract:
            # Nobody has vouched for the new abstract, so the record reopens with its title's spans kept.
            edit.delete("finishes", record_id=record_id)
            for start, end in finish["spans"]:
                if not any(row["start"] < end and start < row["end"] for row in decided):
                    span = {
                        "start": start,
                        "end": end,
                        "phrase": old.text[start:end],
                        "verdict": Verdict.KEEP,
                    }
                    edit.put(
                        "decisions", record_id=record_id, curator=finish["curator"], at=finish["at"], **span
                    )
        edit.put("records", **records.to_row(record_id, record))


def import_entries(
    project: Project, entries: Iterator[Record | Skipped], name: str, progress: Callable[[], tuple[int, int]]
) -> Generator[Step, None, ImportReport]:
    first = next(entries, None)  # A file that is refused must not even cost the redo steps.
    with _alone(project):
        work = _Import(project)
        if first is not None:
            yield from work.prepare()
            work.add(first)
        try:
            for number, entry in enumerate(entries):
                work.add(entry)
                if number % _BATCH == _BATCH - 1:
                    work.store_batch()
                    yield Step("Importing", *progress())
        except UserError:
            with suppress(UserError):  # On a full disk this has to wait for the next import.
                yield from work.clear()
            raise
        work.commit(f"Import {name}")
    return work.report


def import_files(project: Project, paths: Sequence[Path]) -> Generator[Step, None, ImportReport]:
    percent = 0

    def entries() -> Iterator[Record | Skipped]:
        for number, path in enumerate(paths):

            def note(done: int, total: int, number: int = number) -> None:
                nonlocal percent
                percent = round(100 * (number + done / max(total, 1)) / len(paths))

            yield from formats.read_records(path, note)

    name = paths[0].name if len(paths) == 1 else counted(len(paths), "file")
    return import_entries(project, entries(), name, lambda: (percent, 100))


def import_pasted(project: Project, text: str) -> Generator[Step, None, ImportReport]:
    return import_entries(project, formats.read_pasted(text), "pasted text", lambda: (0, 0))
