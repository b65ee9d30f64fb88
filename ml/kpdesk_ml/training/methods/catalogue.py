"""The recipes by name. Plain values, so listing them needs no torch."""

from dataclasses import dataclass, field, replace
from difflib import get_close_matches
from typing import Any, Literal

from kpdesk_ml.errors import ModelError
from kpdesk_ml.training.settings import NetworkSettings, Recipe, Schedule

_GOLI, _WU, _OURS = "Goli et al.", "Wu et al.", "kpdesk"


@dataclass(frozen=True, slots=True)
class Method:
    name: str
    source: str
    summary: str
    family: Literal["network", "crf", "ranker", "pipeline"]
    recipe: Recipe = field(default_factory=Recipe)  # A CRF takes only its tag scheme and stemming.
    needs_pipeline: bool = False  # A spaCy pipeline, also when it tags.
    needs_encoder: bool = False  # A Hugging Face encoder, likewise.
    slow: bool = False  # Compared only when it is asked for by name.

    @property
    def trained(self) -> bool:
        return self.family in ("network", "crf")

    @property
    def savable(self) -> bool:
        return self.trained and not (self.needs_pipeline or self.needs_encoder)


def _network(name: str, source: str, summary: str, base: Recipe, **changes: Any) -> Method:
    network = replace(base.network, **changes)
    return Method(
        name,
        source,
        summary,
        "network",
        replace(base, name=name, network=network),
        needs_pipeline=network.feature_filters > 0,
        needs_encoder=network.contextual_size > 0,
        slow=base is _AS_PUBLISHED,
    )


# One BiLSTM over Word2Vec vectors, with a softmax for each word. The papers' baselines add to it.
_PLAIN = Recipe(
    network=NetworkSettings(
        piece_size=0, layers=1, bottleneck=0, hierarchy=False, crf=False, dropout=0.25, word_dropout=0.1
    ),
    language=None,
)
_CONTEXTUAL = replace(
    _PLAIN,
    network=replace(_PLAIN.network, layers=2, residual=True, contextual_size=192, dropout=0.3),
    schedule=Schedule(epochs=5, rate=3e-3),
)
# Goli et al., section 4.3.5. They give no step size.
_AS_PUBLISHED = Recipe(
    network=NetworkSettings(
        piece_size=0,
        word_hidden=300,
        word_size=300,
        hidden=256,
        bottleneck=0,
        context_size=512,
        label_source=False,
        dropout=0.2,
        content_only=True,
        max_sentence=128,
    ),
    vector_size=300,
    language=Schedule(epochs=3, rate=3e-3),
    schedule=Schedule(epochs=30, rate=1e-3, batch_places=1),
    most_repeats=1,
)

DEFAULT = Recipe().name
QUICK = ("crf", "bilstm-crf", DEFAULT)

_METHODS = [
    _network(DEFAULT, _GOLI, "Two BiLSTMs and a CRF, with attention over the whole abstract.", Recipe()),
    _network(f"{DEFAULT}-paper", _GOLI, "The same at the paper's sizes, without stop words.", _AS_PUBLISHED),
    _network("stacked-bilstm-crf", _OURS, "The default without its attention.", Recipe(), hierarchy=False),
    _network("bilstm-crf", _GOLI, "One BiLSTM over word vectors, and a CRF.", _PLAIN, crf=True),
    _network(
        "bilstm-char-crf", _GOLI, "A BiLSTM-CRF that also reads letters.", _PLAIN, crf=True, letter_hidden=24
    ),
    _network(
        "bilstm-char-features-crf",
        _GOLI,
        "Also a CNN over length, part of speech, TextRank, TF-IDF and first position.",
        _PLAIN,
        crf=True,
        letter_hidden=24,
        feature_filters=32,
    ),
    Method("positionrank", _GOLI, "Ranks phrases by early, linked words.", "ranker", needs_pipeline=True),
    Method("multipartiterank", _GOLI, "Ranks phrases by links across topics.", "ranker", needs_pipeline=True),
    Method("topicrank", _GOLI, "Ranks topics, and takes a phrase from each.", "ranker", needs_pipeline=True),
    Method("spacy", _GOLI, "The entities of a scispaCy or spaCy pipeline.", "pipeline", needs_pipeline=True),
    Method(
        "crf",
        _WU,
        "A CRF on the spelling of each word and its neighbours. The quickest.",
        "crf",
        Recipe("crf"),
    ),
    Method("enriched-crf", _WU, "A CRF that also knows parts of speech.", "crf", needs_pipeline=True),
    _network("bilstm", _WU, "One BiLSTM over word vectors.", _PLAIN),
    _network("res-bilstm", _WU, "Two BiLSTMs with a residual link.", _PLAIN, layers=2, residual=True),
    _network("attn-bilstm", _WU, "One BiLSTM and self-attention.", _PLAIN, self_attention=True),
    _network("bilstm-char", _WU, "One BiLSTM that also reads letters.", _PLAIN, letter_hidden=24),
    _network("res-bilstm-contextual", _WU, "A res-bilstm on a frozen encoder, in ELMo's place.", _CONTEXTUAL),
    _network(
        "attn-res-bilstm-contextual", _WU, "The same with self-attention.", _CONTEXTUAL, self_attention=True
    ),
    _network(
        "res-bilstm-contextual-crf",
        _OURS,
        "A wider res-bilstm-contextual with word pieces and a CRF.",
        replace(_CONTEXTUAL, schedule=Schedule(epochs=8, rate=3e-3)),
        crf=True,
        piece_size=48,
        hidden=96,
        contextual_size=256,
        dropout=0.4,
    ),
]
METHODS = {method.name: method for method in _METHODS}


def find_method(name: str) -> Method:
    if name not in METHODS:
        close = get_close_matches(name.lower(), METHODS, 1)
        remedy = f"Did you mean {close[0]}?" if close else "kpdesk compare --list names them."
        raise ModelError(f"There is no recipe called {name}. {remedy}")
    return METHODS[name]


def find_savable(name: str) -> Method:
    if not (method := find_method(name)).savable:
        tool = "a Hugging Face encoder" if method.needs_encoder else "spaCy"
        choices = ", ".join(other.name for other in METHODS.values() if other.savable)
        raise ModelError(f"{name} needs {tool} to tag, so it is for comparison only. Choose from {choices}.")
    return method
