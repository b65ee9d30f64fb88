"""A project's life at several sizes, through the command line and the window.

    python benchmarks/scale.py ABSTRACTS... [--sizes 1000 10000 100000] [--base ONTOLOGY]

The abstracts are made of the given ones' sentences, shuffled and with some words swapped, so that the number
of terms grows with the size. Key presses are timed until the window has repainted. Unix only.
"""

import argparse
import json
import os
import random
import resource
import subprocess
import sys
import tempfile
import textwrap
import time
from pathlib import Path
from statistics import quantiles

KPDESK = [sys.executable, "-m", "kpdesk"]


def write_corpus(sources: list[Path], count: int, path: Path, first: int = 1) -> None:
    from kpdesk.formats import read_records
    from kpdesk.records import Record

    records = [r for source in sources for r in read_records(source) if isinstance(r, Record) and r.abstract]
    sentences = [f"{sentence}.".split() for record in records for sentence in record.abstract.split(". ")]
    words = [word for sentence in sentences for word in sentence if len(word) > 5 and word.isalpha()]
    draw = random.Random(first)

    def field(tag: str, chosen: list[str]) -> str:
        for place in draw.choices(range(len(chosen)), k=len(chosen) // 4):
            if len(chosen[place]) > 5 and chosen[place].isalpha():
                chosen[place] = draw.choice(words)
        lines = (" ".join(chosen[start : start + 12]) for start in range(0, len(chosen), 12))
        return f"{tag}  - " + textwrap.indent("\n".join(lines), " " * 6).lstrip() + "\n"

    with path.open("w", encoding="utf-8") as file:
        for number in range(first, first + count):
            abstract: list[str] = []
            while len(abstract) < 245:
                abstract += draw.choice(sentences)
            title = field("TI", draw.choice(records).title.split() or ["Untitled"])
            file.write(f"PMID- {number}\nDP  - 2020\n{title}{field('AB', abstract)}\n")


def timed(*command: object) -> float:
    start = time.perf_counter()
    subprocess.run(
        [*KPDESK, *map(str, command)], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, check=True
    )
    return time.perf_counter() - start


def through_the_command_line(corpus: Path, project: Path, count: int) -> dict[str, float]:
    from kpdesk.workspace import Workspace
    from kpdesk_ml.work import complete

    with Workspace.create(corpus.with_name("stored.kpdesk")) as workspace:
        start = time.perf_counter()
        complete(workspace.import_files([corpus]))
        storing = time.perf_counter() - start
    workspace.path.unlink()
    extracting, importing = timed("extract", corpus), timed("import", project, corpus)
    return {
        "Read and store, records/s": count / storing,
        "`kpdesk extract`, records/s": count / extracting,
        "`kpdesk import`, records/s": count / importing,
        "Import as a share of extract, %": 100 * extracting / importing,
        "Count and print the terms, s": timed("terms", project),
        "Project file, MB": project.stat().st_size / 1e6,
    }


def through_the_window(project: Path, more: Path, launched: float) -> dict[str, float]:
    from PySide6.QtCore import QItemSelection, Qt
    from PySide6.QtGui import QKeySequence
    from PySide6.QtTest import QTest
    from PySide6.QtWidgets import QApplication

    from kpdesk.ui import app

    window = app.start(project)
    QApplication.processEvents()
    results = {"Launch to a usable window, s": time.time() - launched}
    from kpdesk.ui.wizard import open_wizard  # After the launch, which does not pay for it either.

    window.activateWindow()
    QTest.qWaitForWindowActive(window)
    desk, session, review = window.desk, window.desk.session, window.desk.current

    def milliseconds(act, *arguments) -> float:
        start = time.perf_counter()
        act(*arguments)
        QApplication.processEvents()
        return 1000 * (time.perf_counter() - start)

    def press(key: str) -> None:
        combination = QKeySequence(key)[0]
        QTest.keyClick(QApplication.focusWidget(), combination.key(), combination.keyboardModifiers())

    def keys(when: str, rounds: int, going=lambda: True) -> None:
        times: dict[str, list[float]] = {"Decide": [], "Undo": [], "Next record": []}
        while len(times["Undo"]) < 3 or (len(times["Undo"]) < rounds and going()):
            for name, key in (("Decide", "A"), ("Decide", "X"), ("Undo", "Ctrl+Z"), ("Next record", "Down")):
                if name == "Next record" or review.keys["accept"].isEnabled():
                    times[name].append(milliseconds(press, key))
                    time.sleep(0.03)
        for name, values in times.items():
            results[f"{name}{when}, p95 ms"] = quantiles(values, n=20, method="inclusive")[-1]

    def wait(until) -> None:
        while not until():
            QTest.qWait(50)

    def is_idle() -> bool:
        return not session.tasks and not session.is_catching_up

    wait(is_idle)
    keys("", 60)
    searches = []
    for text in ("clinical", "decision support", "the", "95%", "drug-drug interaction"):
        review.records.search.setText(text)
        searches.append(milliseconds(review.records.search.returnPressed.emit))
    review.records.search.clear()
    results["Slowest of five searches, ms"] = max(searches)

    results["Open Terms, ms"] = milliseconds(desk.show_view, "terms")
    terms = desk.current
    results["Terms in the queue"] = terms.model.rowCount()
    header, order = terms.table.horizontalHeader(), Qt.SortOrder.DescendingOrder
    sorts = [milliseconds(header.setSortIndicator, column, order) for column in (0, 1, 3, 4, -1)]
    terms.search.setText("system")
    filters = [milliseconds(terms.reload), milliseconds(terms.multi_word.click)]
    results["Slowest sort or filter of Terms, ms"] = max(sorts + filters)
    terms.search.clear()
    terms.multi_word.click()
    terms.table.selectionModel().select(
        QItemSelection(terms.model.index(0, 0), terms.model.index(499, 4)),
        terms.table.selectionModel().SelectionFlag.ClearAndSelect,
    )
    results["Accept 500 terms, ms"] = milliseconds(press, "A")

    desk.show_view("review")
    window.import_files([more])
    keys(" while importing and highlighting", 150, lambda: not is_idle())
    wait(is_idle)

    for _ in range(30):
        press("Ctrl+Return")
    wait(is_idle)
    wizard = open_wizard(session, desk)
    wait(wizard.next.isEnabled)
    for step in (wizard.next, wizard.start, wizard.leave):
        step.click()
    assert wizard.task is not None
    window.activateWindow()
    QTest.qWaitForWindowActive(window)
    keys(" while training", 60, lambda: wizard.task is not None)
    results["Peak memory of the window, MB"] = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    window.close()
    return results


def export(project: Path) -> dict[str, float]:
    from itertools import islice

    from kpdesk.terms.queue import Query
    from kpdesk.terms.values import Status
    from kpdesk.workspace import Workspace

    with Workspace.open(project) as workspace:
        new = workspace.terms.queue(Query(frozenset({Status.NEW})))
        workspace.terms.accept(list(islice(new, 10_000 - workspace.ontology.count())))
        count = workspace.ontology.count()
    timed("terms", project)
    return {
        "Concepts exported": count,
        "`kpdesk export`, s": timed("export", project, project.with_suffix(".owl")),
    }


def main() -> None:
    if sys.argv[1:2] == ["--window"]:
        print(json.dumps(through_the_window(Path(sys.argv[2]), Path(sys.argv[3]), float(sys.argv[4]))))
        return
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("sources", type=Path, nargs="+")
    parser.add_argument("--sizes", type=int, nargs="+", default=[1000, 10_000, 100_000])
    parser.add_argument("--base", type=Path, help="an ontology to attach first")
    parser.add_argument("--keep", type=Path, help="a folder in which to leave the projects")
    arguments = parser.parse_args()
    if "DISPLAY" not in os.environ:
        os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    columns = []
    for size in arguments.sizes:
        with tempfile.TemporaryDirectory() as scratch:
            folder = arguments.keep or Path(scratch)
            os.environ["KPDESK_HOME"] = scratch
            corpus, more, project = (folder / f"{size}{end}" for end in (".txt", "-more.txt", ".kpdesk"))
            write_corpus(arguments.sources, size, corpus)
            write_corpus(arguments.sources, min(size, 10_000), more, size + 1)
            results = through_the_command_line(corpus, project, size)
            if arguments.base:
                results["`kpdesk base`, s"] = timed("base", project, arguments.base)
            command = [sys.executable, __file__, "--window", project, more, str(time.time())]
            results |= json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout)
            columns.append(results | export(project))
            print(f"{size:,} done", file=sys.stderr)
    print(
        "| Abstracts |",
        " | ".join(f"{size:,}" for size in arguments.sizes),
        "|\n|---" + "|--:" * len(columns) + "|",
    )
    for name in columns[0]:
        print(f"| {name} |", " | ".join(f"{c[name]:,.{1 if c[name] < 10 else 0}f}" for c in columns), "|")


if __name__ == "__main__":
    main()
