"""Kills kpdesk at random moments, and checks after each kill that nothing acknowledged was lost.

    python benchmarks/faults.py [--kills 200] [--seed 0]

A child process repeats one activity on a project that lives through all the kills, and reports each action
once it has returned. With --mounts, a real full disk and a read-only folder are tried too, which needs root
and Linux. Unix only.
"""

import argparse
import itertools
import os
import random
import shutil
import signal
import sqlite3
import subprocess
import sys
import tempfile
import time
import traceback
from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

import kpdesk_resources
from kpdesk import models
from kpdesk.decisions import Verdict
from kpdesk.formats import read_records
from kpdesk.store import files, schema
from kpdesk.workspace import Workspace
from kpdesk_ml.loading import load_tagger
from kpdesk_ml.work import complete
from kpdesk_owl.reading import read_ontology

SAMPLE = list(read_records(kpdesk_resources.SAMPLE))
IMPORTED = 450  # records a file: more than one transaction's worth
SLOW_MIGRATION = f"""
from alembic import op
revision, down_revision = "later", "{schema.REVISION}"
def upgrade():
    op.execute("CREATE TABLE novelty (x)")
    for number in range(3000):
        op.execute(f"INSERT INTO novelty VALUES ({{number}})")
"""


def write_export(path: Path, first: int, count: int) -> Path:
    with path.open("w", encoding="utf-8") as file:
        for pmid, record in zip(range(first, first + count), itertools.cycle(SAMPLE)):
            file.write(f"PMID- {pmid}\nTI  - {record.title}\nAB  - {record.abstract[:400]}\n\n")
    return path


def use_later_schema(folder: Path) -> None:
    files._MIGRATIONS, files.REVISION = folder / "migrations", "later"


# Each activity runs in the child, and yields what it has been told is done.


def deciding(folder: Path, draw: random.Random) -> Iterator[str]:
    with Workspace.open(folder / "p.kpdesk") as workspace:
        while True:
            page = workspace.review.page(draw.randint(1, workspace.review.count()))
            if undecided := [h for h in page.highlights if h.state in ("suggested", "known")]:
                span = draw.choice(undecided).span
                workspace.review.decide(
                    page.id, [span], draw.choice([Verdict.ACCEPT, Verdict.KEEP, Verdict.REJECT])
                )
                yield f"decision {page.id} {span[0]}"


def importing(folder: Path, draw: random.Random) -> Iterator[str]:
    with Workspace.open(folder / "imports.kpdesk") as workspace:
        while True:
            export = write_export(folder / "more.txt", workspace.review.count() + 1, IMPORTED)
            complete(workspace.import_files([export]))
            yield f"records {workspace.review.count()}"


def highlighting(folder: Path, draw: random.Random) -> Iterator[str]:
    with Workspace.open(folder / "p.kpdesk") as workspace:
        while True:
            with closing(sqlite3.connect(workspace.path)) as connection, connection:
                connection.execute("UPDATE suggestions SET model = 'an earlier one'")
            complete(workspace.highlighting.highlight(threads=1))
            complete(workspace.highlighting.count_terms())
            yield "highlighted"


def exporting(folder: Path, draw: random.Random) -> Iterator[str]:
    with Workspace.open(folder / "p.kpdesk") as workspace:
        while True:
            word = draw.choice(draw.choice(SAMPLE).title.split())
            yield f"concept {workspace.accept_term(f'{word} alert')}"
            yield f"exported {workspace.export_owl(folder / 'p.owl').classes}"


def migrating(folder: Path, draw: random.Random) -> Iterator[str]:
    use_later_schema(folder)
    while True:
        for old in folder.glob("old.kpdesk*"):
            old.unlink()
        Path(shutil.copy(folder / "p.kpdesk", folder / "copy")).rename(folder / "old.kpdesk")
        Workspace.open(folder / "old.kpdesk").close()
        yield "migrated"


def saving_a_model(folder: Path, draw: random.Random) -> Iterator[str]:
    from dataclasses import replace

    from kpdesk_ml.manifest import Manifest
    from kpdesk_ml.training.model import Model

    model, manifest = Model.load(kpdesk_resources.MODEL), Manifest.read(kpdesk_resources.MODEL)
    with Workspace.open(folder / "models.kpdesk") as workspace:
        while True:
            with models.drafting() as draft:
                model.threshold = draw.uniform(0.3, 0.7)
                model.save(draft, replace(manifest, name="Saved"))
                model_id, _ = models.adopt(draft)
            previous = workspace.highlighting.model_id
            workspace.highlighting.use_model(model_id)
            if previous:
                models.delete(previous)
            yield "saved"


ACTIVITIES = (deciding, importing, highlighting, exporting, migrating, saving_a_model)


def kill_during(activity, folder: Path, draw: random.Random) -> list[str]:
    """Lets the activity come round once, so as to learn its pace, and kills it within the next two rounds."""
    reading, writing = os.pipe()
    seed = draw.random()
    if (child := os.fork()) == 0:
        try:
            for done in activity(folder, random.Random(seed)):
                os.write(writing, f"{done}\n".encode())
        except BaseException:
            traceback.print_exc()
        os._exit(1)
    os.close(writing)
    with os.fdopen(reading) as reports:
        first = reports.readline()
        start = time.perf_counter()
        second = reports.readline()
        time.sleep(draw.uniform(0, 2 * (time.perf_counter() - start) + 0.02))
        os.kill(child, signal.SIGKILL)
        assert os.waitpid(child, 0)[1] == signal.SIGKILL, f"{activity.__name__} failed by itself"
        return [first, second, *reports]


def check(folder: Path, activity, acknowledged: dict[str, list[list[int]]]) -> None:
    """Runs in a child of its own, so that the parent, which forks, never starts a thread."""
    name = {importing: "imports", migrating: "old", saving_a_model: "models"}.get(activity, "p")
    path = folder / f"{name}.kpdesk"
    if activity is migrating:
        use_later_schema(folder)
        if not path.exists():  # Killed between two migrations.
            return
    with Workspace.open(path) as workspace, closing(sqlite3.connect(path)) as connection:
        assert connection.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
        with connection:
            connection.execute("INSERT INTO search(search, rank) VALUES ('integrity-check', 1)")
        if activity is importing:
            assert workspace.review.count() % IMPORTED == 0
            assert workspace.review.count() >= acknowledged["records"][-1][0]
            return
        if activity is saving_a_model:
            for model in models.library():
                assert load_tagger(models.folder_of(model.id), 1).tag([SAMPLE[0].text], 0.2)[0]
            assert workspace.highlighting.model_folder.is_dir()
            return
        stored = set(connection.execute("SELECT record_id, start FROM decisions"))
        assert set(map(tuple, acknowledged["decision"])) <= stored
        assert all(workspace.ontology.get(id) for (id,) in acknowledged["concept"])
        complete(workspace.highlighting.highlight(threads=1))
        assert workspace.highlighting.pending() == 0
        if activity is migrating:
            assert connection.execute("SELECT count(*) FROM novelty").fetchone() == (3000,)
        if activity is exporting:
            assert len(read_ontology(folder / "p.owl").classes) >= acknowledged["exported"][-1][0]
            workspace.releases.check_target(folder / "p.owl")


def in_child(work, *arguments) -> None:
    if (child := os.fork()) == 0:
        try:
            work(*arguments)
        except BaseException:
            traceback.print_exc()
            os._exit(1)
        os._exit(0)
    if os.waitpid(child, 0)[1]:
        raise SystemExit("A check failed.")


def prepare(folder: Path) -> None:
    with Workspace.create(folder / "p.kpdesk") as workspace:
        workspace.import_file(write_export(folder / "first.txt", 1, 100))
    for name in ("imports", "models"):
        Workspace.create(folder / f"{name}.kpdesk").close()
    versions = shutil.copytree(files._MIGRATIONS, folder / "migrations") / "versions"
    (versions / "later.py").write_text(SLOW_MIGRATION)


def try_mounts(folder: Path) -> None:
    def kpdesk(*words: object) -> subprocess.CompletedProcess[str]:
        return subprocess.run(
            [sys.executable, "-m", "kpdesk", *map(str, words)], capture_output=True, text=True
        )

    def expect_refusal(*words: object) -> None:
        done = kpdesk(*words)
        assert done.returncode == 1 and "Traceback" not in done.stderr, done
        print(f"  {words[0]}: {done.stderr.strip()}")

    (disk := folder / "disk").mkdir()
    subprocess.run(["mount", "-t", "tmpfs", "-o", "size=8m", "tmpfs", disk], check=True)
    try:
        project, export = disk / "p.kpdesk", disk / "p.owl"
        for words in (("import", kpdesk_resources.SAMPLE), ("accept", "alert fatigue"), ("export", export)):
            kpdesk(words[0], project, words[1]).check_returncode()
        before = export.read_bytes(), kpdesk("terms", project).stdout
        print("A disk that fills up:")
        subprocess.run(["dd", "if=/dev/zero", f"of={disk}/filler"], capture_output=True, check=False)
        expect_refusal("accept", project, "order set")
        expect_refusal("export", project, export)
        (disk / "filler").unlink()
        expect_refusal("import", project, write_export(folder / "large.txt", 1, 30_000))
        assert (export.read_bytes(), kpdesk("terms", project).stdout) == before
        subprocess.run(["mount", "-o", "remount,ro", disk], check=True)
        print("A read-only folder:")
        expect_refusal("accept", project, "order set")
        expect_refusal("import", disk / "new.kpdesk", kpdesk_resources.SAMPLE)
        expect_refusal("export", folder / "p.kpdesk", export)
    finally:
        subprocess.run(["umount", disk], check=True)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--kills", type=int, default=200)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--mounts", action="store_true")
    arguments = parser.parse_args()
    draw, kills = random.Random(arguments.seed), Counter()
    acknowledged: dict[str, list[list[int]]] = {"decision": [], "concept": []}
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        os.environ["KPDESK_HOME"] = str(folder / "home")
        in_child(prepare, folder)
        for activity in itertools.islice(itertools.cycle(ACTIVITIES), arguments.kills):
            for kind, *numbers in map(str.split, kill_during(activity, folder, draw)):
                acknowledged.setdefault(kind, []).append(list(map(int, numbers)))
            in_child(check, folder, activity, acknowledged)
            kills[activity.__name__.replace("_", " ")] += 1
        decisions = len(acknowledged["decision"]) + len(acknowledged["concept"])
        print(f"{kills.total()} kills lost none of {decisions} acknowledged decisions: {dict(kills)}")
        if arguments.mounts:
            try_mounts(folder)


if __name__ == "__main__":
    main()
