"""Small projects from invented abstracts, with suggestions that the test chooses."""

import json

from kpdesk.formats.labels import mark
from kpdesk.store import suggestions
from kpdesk_ml.manifest import Manifest
from kpdesk_ml.spans import Span
from kpdesk_ml.work import complete


def add(workspace, *records):
    """Imports records, each a dict of JSON-lines fields."""
    path = workspace.path.with_name("records.jsonl")
    path.write_text("".join(json.dumps(record) + "\n" for record in records), encoding="utf-8")
    return complete(workspace.import_files([path]))


def fill(workspace, abstracts, phrases):
    """Adds a record for each abstract, and stores `phrases` as its suggestions, whatever the model thinks."""
    first = workspace.review.count() + 1
    numbered = list(enumerate(abstracts, first))
    add(
        workspace,
        *({"pmid": str(9000 + id), "title": f"Paper {id}", "abstract": text} for id, text in numbered),
    )
    texts = {id: workspace.review.record(id).text for id, _ in numbered}
    found = [[Span(*span, 0.9) for span in mark(text, phrases)] for text in texts.values()]
    suggestions.put(workspace._database, Manifest.read(workspace.highlighting.model_folder).id, texts, found)
    complete(workspace.highlighting.count_terms())


def span_of(workspace, record_id, phrase):
    start = workspace.review.record(record_id).text.index(phrase)
    return start, start + len(phrase)


def shown(workspace, record_id):
    return [(highlight.text, highlight.state) for highlight in workspace.review.page(record_id).highlights]


def rows(workspace):
    return {term.label: term for term in workspace.terms.queue()}
