"""`kpdesk extract` against spaCy's NER on the same abstracts, in the same run.

    python benchmarks/highlighting.py ABSTRACTS --spacy en_core_web_md [--records 3000] [--large 100000]

kpdesk is timed as a whole process, from MEDLINE in to JSON out. spaCy is spared its start-up, the reading
and the writing, runs its NER alone, and gets the better of one process and one for each core.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import textwrap
import time
from itertools import cycle, islice
from pathlib import Path
from statistics import median

from kpdesk.formats import read_records
from kpdesk.records import Record


def write_medline(path: Path, records: list[Record], count: int) -> Path:
    def field(tag: str, value: str) -> str:
        lines = textwrap.wrap(value, 80, break_long_words=False, break_on_hyphens=False)
        return f"{tag}  - " + "\n      ".join(lines) + "\n"

    entries = [field("TI", record.title) + field("AB", record.abstract) for record in records[:count]]
    with path.open("w", encoding="utf-8") as file:
        for number, entry in enumerate(islice(cycle(entries), count), start=1):
            file.write(f"PMID- {number}\n{entry}\n")
    return path


def extract(path: Path, options: list[str]) -> tuple[float, float, float]:
    """Seconds, CPU seconds and peak megabytes. Unix only."""
    start = time.perf_counter()
    command = [sys.executable, "-m", "kpdesk", "extract", str(path), *options]
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit("kpdesk extract failed")
    peak = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    return time.perf_counter() - start, usage.ru_utime + usage.ru_stime, peak


def spacy_ner(name: str, texts: list[str], processes: int) -> tuple[float, float]:
    """Seconds and CPU seconds."""
    import spacy

    nlp = spacy.load(name, enable=["ner"])
    before, start = sum(os.times()[:4]), time.perf_counter()
    if not sum(len(doc.ents) for doc in nlp.pipe(texts, batch_size=32, n_process=processes)):
        raise SystemExit(f"{name} found no entities")
    return time.perf_counter() - start, sum(os.times()[:4]) - before


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("abstracts", type=Path)
    parser.add_argument("--spacy", default="en_core_web_md", help="a name or a folder")
    parser.add_argument("--records", type=int, default=3000)
    parser.add_argument("--large", type=int, default=100_000, help="records for the memory check; 0 skips it")
    parser.add_argument("--model")
    arguments = parser.parse_args()
    options = ["--model", arguments.model] if arguments.model else []
    entries = read_records(arguments.abstracts)
    records = list(islice((e for e in entries if isinstance(e, Record) and e.abstract), arguments.records))
    count = len(records)
    print(f"{count:,} abstracts of {sum(len(r.text.split()) for r in records) / count:.0f} words\n")
    print(
        "| System | Abstracts | Seconds | CPU seconds | Abstracts a second | Peak MB |\n" + "|---" * 6 + "|"
    )

    def row(name: str, size: int, seconds: float, cpu: float, peak: float = 0) -> None:
        memory = f"{peak:.0f}" if peak else ""
        print(
            f"| {name} | {size:,} | {seconds:.2f} | {cpu:.2f} | {size / seconds:.0f} | {memory} |", flush=True
        )

    # kpdesk goes first: a child's peak memory counts what its parent held when it was started.
    ours = {}
    with tempfile.TemporaryDirectory() as folder:
        for size, repeats in ((1, 5), (count, 3), (arguments.large, 1)):
            if size:
                path = write_medline(Path(folder, "abstracts.txt"), records, size)
                runs = [extract(path, options) for _ in range(repeats)]
                ours[size] = [median(column) for column in zip(*runs, strict=True)]
                row("kpdesk extract", size, *ours[size])
    theirs = []
    for processes in sorted({1, os.cpu_count() or 1}):
        theirs.append(spacy_ner(arguments.spacy, [record.text for record in records], processes))
        row(f"spaCy NER, processes: {processes}", count, *theirs[-1])
    seconds, cpu = map(min, zip(*theirs, strict=True))
    print(
        f"\nkpdesk is {seconds / ours[count][0]:.1f} times as fast ({cpu / ours[count][1]:.1f} by CPU time)."
    )


if __name__ == "__main__":
    main()
