"""Recipes shrunk until they learn the invented corpus in about a second."""

from dataclasses import replace

from tests.ml.corpus import TINY


def shrink(method):
    """Only sizes and schedules change. Which parts a network has stays as the recipe says."""
    network = method.recipe.network
    sizes = {
        "piece_size": 8,
        "letter_hidden": 6,
        "feature_filters": 6,
        "contextual_size": 12,
        "bottleneck": 12,
    }
    network = replace(
        network,
        piece_buckets=512,
        word_hidden=24,
        word_size=13,
        hidden=16,
        context_size=7,
        dropout=0.05,
        **{name: size for name, size in sizes.items() if getattr(network, name)},
    )
    schedule = replace(TINY.schedule, epochs=9, least_batches=6, rate=3e-2)
    language = method.recipe.language and TINY.language
    return replace(
        method,
        recipe=replace(
            TINY, name=method.name, vector_epochs=30, network=network, language=language, schedule=schedule
        ),
    )
