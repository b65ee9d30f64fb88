"""Uses an installed kpdesk as a curator would, from outside. The check_ scripts share it."""

import csv
import json
import os
import shutil
import sqlite3
import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from xml.etree import ElementTree

from bootstrap import ROOT

SAMPLE = ROOT / "resources" / "kpdesk_resources" / "sample.txt"
PHRASE = "clinical decision support system"

_PATIENCE = 600  # seconds
_FUNCTIONAL = "Ontology(<http://example.org/o> Declaration(Class(<http://example.org/o#Alert>)))"


def require(condition: object, fault: str) -> None:
    if not condition:
        raise SystemExit(f"FAILED: {fault}")


@contextmanager
def step(name: str) -> Iterator[None]:
    start = time.perf_counter()
    yield
    print(f"ok {time.perf_counter() - start:6.1f} s  {name}", flush=True)


def wait_for(condition: Callable[[], object], program: "subprocess.Popen[bytes]", what: str) -> None:
    deadline = time.monotonic() + _PATIENCE
    while not condition():
        require(program.poll() is None, f"The program ended before {what}.")
        require(time.monotonic() < deadline, f"Waited in vain until {what}.")
        time.sleep(0.02)


@dataclass
class Trial:
    program: Sequence[str]
    folder: Path  # An empty one to work in.
    variables: dict[str, str] = field(default_factory=dict)
    project: str = "Ärzte & 医师 100%.kpdesk"  # Paths and encodings go wrong on such a name first.

    def environment(self) -> dict[str, str]:
        """With no Python on the path, and none of this user's settings or models."""
        kept = {name: value for name, value in os.environ.items() if not name.startswith(("PYTHON", "LD_"))}
        own = {"PATH": "", "KPDESK_HOME": str(self.folder / "home"), "QT_QPA_PLATFORM": "offscreen"}
        return kept | own | self.variables

    def attempt(self, *arguments: str) -> "subprocess.CompletedProcess[str]":
        return subprocess.run(
            [*self.program, *arguments],
            cwd=self.folder,
            env=self.environment(),
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            timeout=_PATIENCE,
        )

    def run(self, *arguments: str) -> str:
        done = self.attempt(*arguments)
        require(done.returncode == 0, f"kpdesk {' '.join(arguments)}\n{done.stderr}")
        return done.stdout

    @contextmanager
    def window(self, *arguments: str) -> Iterator["subprocess.Popen[bytes]"]:
        with subprocess.Popen([*self.program, *arguments], cwd=self.folder, env=self.environment()) as opened:
            try:
                yield opened
            finally:
                opened.kill()
                time.sleep(2 if sys.platform == "win32" else 0)  # A worker holds its files until it notices.
        log = self.folder / "home" / "kpdesk.log"
        require(not log.exists(), f"The window logged a fault:\n{log.exists() and log.read_text('utf-8')}")

    def count(self, table: str) -> int:
        with closing(sqlite3.connect(self.folder / self.project, timeout=30)) as project:
            return int(project.execute(f"SELECT count(*) FROM {table}").fetchone()[0])

    def main_job(self) -> None:
        shutil.copy(SAMPLE, self.folder)
        with step("extract"):
            self._extract()
        with step("import, terms, accept"):
            self.run("import", self.project, SAMPLE.name)
            terms = [row["term"] for row in csv.DictReader(self.run("terms", self.project).splitlines())]
            require(PHRASE in terms, f"“{PHRASE}” is not among the terms.")
            self.run("accept", self.project, PHRASE)
        with step("export as RDF/XML and Turtle"):
            for name in ("out.owl", "out.ttl"):
                self.run("export", self.project, name)
            labels = ElementTree.parse(self.folder / "out.owl").iterfind(".//{*}Class/{*}label")
            require(PHRASE in [label.text for label in labels], "The export lacks the accepted term.")
        with step("attach ontologies"):
            (self.folder / "base.ofn").write_text(_FUNCTIONAL, encoding="utf-8")
            for name in ("out.ttl", "base.ofn"):
                self.run("base", self.project, name)

    def _extract(self, *options: str) -> None:
        """Leaves the model's own spans as labels: they try the machinery, and say nothing of accuracy."""
        records = list(map(json.loads, self.run("extract", SAMPLE.name, *options).splitlines()))
        require(any(record["keyphrases"] for record in records), "No keyphrase was found.")
        require(all(record["text"].partition("\n")[2] for record in records), "An abstract was lost.")
        with (self.folder / "labels.jsonl").open("w", encoding="utf-8") as labels:
            for record in records:
                title, _, abstract = record["text"].partition("\n")
                spans = [[found["start"], found["end"]] for found in record["keyphrases"]]
                print(json.dumps({"title": title, "abstract": abstract, "spans": spans}), file=labels)

    def highlight_in_window(self) -> None:
        """The window finds a project without suggestions, and starts a worker process to make them."""
        with closing(sqlite3.connect(self.folder / self.project)) as project, project:
            project.execute("DELETE FROM suggestions")
        records = self.count("records")
        with step("highlight in the window"), self.window(self.project) as window:
            wait_for(lambda: self.count("suggestions") == records, window, "every record was highlighted")

    def training(self, pipeline: str | None = None) -> None:
        with step("finetune, and extract with the result"):
            self.run("finetune", "labels.jsonl", "--out", "tuned")
            self._extract("--model", "tuned")
        for number, teacher in enumerate(["bundled", *([pipeline] if pipeline else [])]):
            with step(f"train from nothing, taught by {Path(teacher).name}"):
                options = ["--unlabelled", "others.jsonl", "--teacher", teacher, "--epochs", "1"]
                self._write_others()
                self.run("train", "labels.jsonl", "--out", f"trained-{number}", *options)
                self.run("extract", SAMPLE.name, "--model", f"trained-{number}")
        with step("compare, with a chart"):
            options = ["--hybrid", "--pipeline", pipeline] if pipeline else []
            self.run("compare", "labels.jsonl", "--recipe", "crf", "--chart", "chart.png", *options)
            require((self.folder / "chart.png").stat().st_size, "The chart is empty.")

    def _write_others(self) -> None:
        """Abstracts that the labels do not hold, or a teacher would have nothing to do."""
        records = map(json.loads, (self.folder / "labels.jsonl").read_text(encoding="utf-8").splitlines())
        others = [{"title": f"More on {one['title']}", "abstract": one["abstract"][:400]} for one in records]
        (self.folder / "others.jsonl").write_text("\n".join(map(json.dumps, others)), encoding="utf-8")
