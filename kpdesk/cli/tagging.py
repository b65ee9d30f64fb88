"""`extract` and `evaluate`: a model at work, with no project."""

import argparse
import json
import sys
from collections import deque
from collections.abc import Generator, Iterable, Iterator, Sequence
from itertools import chain
from pathlib import Path

from kpdesk.cli.console import Commands, follow, say
from kpdesk.errors import UserError
from kpdesk.records import Record, Skipped
from kpdesk_ml.spans import Example, Span, Step, Tagger
from kpdesk_resources import MODEL

_CHARACTERS_A_CHUNK = 400_000  # About 200 abstracts: enough to sort into batches of like length.

LABELS_HELP = "a project, a brat folder, a PubTator file or JSON lines"


def register(commands: Commands) -> None:
    extract = commands.add_parser("extract", help="print each record's keyphrases as JSON lines")
    extract.add_argument("files", metavar="FILE", nargs="+", type=Path, help="a saved search or other export")
    extract.set_defaults(run=_extract)

    evaluate = commands.add_parser("evaluate", help="score a model against labelled records")
    evaluate.add_argument("labels", metavar="LABELS", type=Path, help=LABELS_HELP)
    evaluate.add_argument(
        "--include-trained", action="store_true", help="also score records that the model was trained on"
    )
    evaluate.set_defaults(run=_evaluate)

    for parser in (extract, evaluate):
        parser.add_argument(
            "--model", metavar="DIR", type=Path, default=MODEL, help="default: the bundled one"
        )


def read_files(paths: Sequence[Path]) -> Iterator[Record]:
    """The records of each file in turn. An entry that cannot be read is named on standard error."""
    from kpdesk.formats import read_records

    for entry in chain(*map(read_records, paths)):  # A missing file is noticed before any is read.
        if isinstance(entry, Skipped):
            say(f"Skipped {entry.file}, line {entry.line}: {entry.reason}")
        else:
            yield entry


def read_examples(path: Path) -> list[Example]:
    """A LABELS argument."""
    from kpdesk.labelled import load_labels

    labelled = load_labels(path)
    if unmatched := [phrase for item in labelled for phrase in item.unmatched]:
        say(f"Left out {len(unmatched):,} label(s) not found in their text, such as “{unmatched[0]}”.")
    return [Example(item.record.text, item.spans) for item in labelled]


def _extract(arguments: argparse.Namespace) -> None:
    from kpdesk_ml.loading import load_tagger

    work = _print_keyphrases(load_tagger(arguments.model, threads=1), read_files(arguments.files))
    if sys.stdout.isatty() or not sys.stderr.isatty():
        deque(work, maxlen=0)  # A bar would garble the results, or not be shown at all.
    else:
        follow(work)


def _print_keyphrases(tagger: Tagger, records: Iterable[Record]) -> Generator[Step, None, None]:
    done = 0
    for chunk, found in _tag_chunks(tagger, records):
        sys.stdout.write("".join(map(_json_line, chunk, found)))
        done += len(chunk)
        yield Step("Highlighting", done, 0)


def _tag_chunks(tagger: Tagger, records: Iterable[Record]) -> Iterator[tuple[list[Record], list[list[Span]]]]:
    """In order. Each core tags a chunk while the next is read, and only those few are in memory."""
    from concurrent.futures import Future, ThreadPoolExecutor

    from kpdesk_ml.loading import default_threads

    threads = default_threads()
    waiting: deque[tuple[list[Record], Future[list[list[Span]]]]] = deque()
    with ThreadPoolExecutor(threads) as pool:
        for chunk in _chunks(records):
            waiting.append((chunk, pool.submit(tagger.tag, [record.text for record in chunk])))
            if len(waiting) > threads:
                oldest, job = waiting.popleft()
                yield oldest, job.result()
        for chunk, job in waiting:
            yield chunk, job.result()


def _chunks(records: Iterable[Record]) -> Iterator[list[Record]]:
    chunk: list[Record] = []
    size = 0
    for record in records:
        chunk.append(record)
        size += max(len(record.text), 200)  # Empty records take memory too.
        if size >= _CHARACTERS_A_CHUNK:
            yield chunk
            chunk, size = [], 0
    if chunk:
        yield chunk


def _json_line(record: Record, spans: list[Span]) -> str:
    text = record.text
    keyphrases = [
        {"start": start, "end": end, "text": text[start:end], "confidence": confidence}
        for start, end, confidence in spans
    ]
    # ASCII, so that no reader can take a character of the text for the end of a line.
    return json.dumps({"pmid": record.pmid, "text": text, "keyphrases": keyphrases}) + "\n"


def _evaluate(arguments: argparse.Namespace) -> None:
    from kpdesk_ml.loading import load_tagger
    from kpdesk_ml.manifest import Manifest, fingerprint
    from kpdesk_ml.scoring import evaluate

    tagger, trained = load_tagger(arguments.model), Manifest.read(arguments.model).fingerprints
    examples = read_examples(arguments.labels)
    unseen = [example for example in examples if fingerprint(example.text) not in trained]
    if seen := len(examples) - len(unseen):
        fact = f"The model was trained on {seen:,} of these {len(examples):,} records"
        if arguments.include_trained:
            say(f"{fact}, so these figures say nothing about how it does on new ones.")
        elif unseen:
            say(f"{fact}. Those are left out.")
            examples = unseen
        else:
            raise UserError(f"{fact}, so a score would mean nothing. Give others, or add --include-trained.")
    if not examples:
        raise UserError(f"{arguments.labels} has no labelled records. Finish or label some first.")

    scores = evaluate(tagger, examples)
    print(f"Records: {scores.documents:,}. Threshold: {tagger.threshold:.2f}. In brackets: 95% intervals.")
    for name, measures in (("hard", scores.hard), ("soft", scores.soft)):
        print(f"{name}: P {measures.precision}  R {measures.recall}  F1 {measures.f1}")
