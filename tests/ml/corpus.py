"""An invented corpus that a tiny network learns in a second or two, and helpers for training on it."""

import random

from kpdesk_ml.spans import Example
from kpdesk_ml.training.settings import NetworkSettings, Recipe, Schedule
from kpdesk_ml.work import complete

TINY_NETWORK = NetworkSettings(
    piece_buckets=512, piece_size=8, word_hidden=24, word_size=13, hidden=16, context_size=7, dropout=0.1
)
TINY = Recipe(
    network=TINY_NETWORK,
    vector_size=16,
    vector_epochs=3,
    language=Schedule(epochs=1, rate=1e-2, least_batches=6),
    schedule=Schedule(epochs=8, rate=2e-2, least_batches=8),
    most_repeats=1,
)

TOOLS = ["alert engine", "rule editor", "dashboard", "order entry module", "drug-dose checker", "reminder"]
PLACES = ["Oslo", "Lima", "the north ward", "two clinics", "Accra"]
FRAMES = [
    "We built a {tool} in {place}.",
    "Nurses in {place} liked the {tool}.",
    "The {tool} was slow on {number} days.",
    "In {place}, {number} people took part.",
]


def invent(count, seed=0, label=TOOLS):
    """Short abstracts in which each phrase of `label` is a keyphrase."""
    draw = random.Random(seed)
    examples = []
    for _ in range(count):
        lines = [
            draw.choice(FRAMES).format(
                tool=draw.choice(TOOLS), place=draw.choice(PLACES), number=draw.randrange(99)
            )
            for _ in range(draw.randint(3, 5))
        ]
        text = f"{lines[0]}\n{' '.join(lines[1:])}"
        spans = [(i, i + len(p)) for p in label for i in range(len(text)) if text.startswith(p, i)]
        examples.append(Example(text, tuple(sorted(spans))))
    return examples


def finish(work, steps=None):
    """Runs a generator to its end and returns its result. Its steps are added to `steps`."""
    return complete(work, ([] if steps is None else steps).append)
