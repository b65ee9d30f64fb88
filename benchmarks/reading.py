"""How fast each format is read, against an independent reader in the same run.

    python benchmarks/reading.py EXPORT... [--records 10000]

Each export is repeated up to about that many records. Times are CPU seconds, the best of five.
"""

import argparse
import csv
import re
import tempfile
import time
import tracemalloc
from collections.abc import Callable
from pathlib import Path
from xml.etree import ElementTree

import rispy
from Bio import Medline

from kpdesk.formats import read_records


def kpdesk(path: Path) -> int:
    return sum(1 for _ in read_records(path))


def biopython(path: Path) -> int:
    with path.open(encoding="utf-8-sig") as file:
        return sum(1 for _ in Medline.parse(file))


def element_tree(path: Path) -> int:
    count = 0
    for _, element in ElementTree.iterparse(path):
        if element.tag in ("PubmedArticle", "PubmedBookArticle"):
            count += 1
            element.clear()
    return count


def rispy_load(path: Path) -> int:
    return len(rispy.load(path, encoding="utf-8-sig"))


def csv_module(path: Path) -> int:
    with path.open(encoding="utf-8-sig", newline="") as file:
        return sum(1 for _ in csv.DictReader(file))


def peer_for(text: str, suffix: str) -> Callable[[Path], int] | None:
    if text.lstrip().startswith("PMID-"):
        return biopython
    return {".xml": element_tree, ".ris": rispy_load, ".csv": csv_module}.get(suffix)


def repeated(text: str, suffix: str, times: int) -> str:
    if suffix == ".xml":
        start = re.search("<Pubmed(Book)?Article>", text).start()
        end = text.rindex("</PubmedArticleSet>")
        return text[:start] + text[start:end] * times + text[end:]
    if suffix == ".csv":
        header, _, rows = text.partition("\n")
        return f"{header}\n{rows * times}"
    return (text + "\n") * times


def rates(readers: list[Callable[[Path], int]], path: Path) -> list[float]:
    """The readers take turns, so that a busy spell slows them alike."""
    best = [0.0] * len(readers)
    for _ in range(5):
        for index, reader in enumerate(readers):
            start = time.process_time()
            count = reader(path)
            best[index] = max(best[index], count / (time.process_time() - start))
    return best


def peak_megabytes(path: Path) -> float:
    tracemalloc.start()
    kpdesk(path)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 1e6


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("exports", nargs="+", type=Path)
    parser.add_argument("--records", type=int, default=10_000)
    arguments = parser.parse_args()
    for export in arguments.exports:
        text = export.read_bytes().decode("utf-8-sig")
        times = max(1, round(arguments.records / kpdesk(export)))
        peer = peer_for(text, export.suffix)
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, export.name)
            path.write_bytes(repeated(text, export.suffix, times).encode())
            ours, *theirs = rates([kpdesk, peer] if peer else [kpdesk], path)
            ratio = f", {ours / theirs[0]:.2f} times the rate of {peer.__name__}" if peer else ""
            print(f"{export.name}: {ours:,.0f} records/s{ratio}, peak {peak_megabytes(path):.1f} MB")


if __name__ == "__main__":
    main()
