"""What can be set about a network and its training. Plain values, so reading them needs no torch."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class NetworkSettings:
    """Saved with each model. A new field's default must give the network as it was without that field."""

    piece_buckets: int = 16384
    piece_size: int = 48  # 0: the network sees Word2Vec vectors alone.
    word_hidden: int = 192
    word_size: int = 61  # With two traits and the gap signal, the first LSTM reads 64.
    hidden: int = 64  # Of each LSTM direction.
    layers: int = 2
    bottleneck: int = 0  # The first layer's states are narrowed to this, for speed. 0: they are not.
    hierarchy: bool = True  # Word and sentence attention after the first layer.
    context_size: int = 31
    crf: bool = True  # Or else a softmax for each word.
    scheme: str = "BIO"  # Or "BILOU".
    label_source: bool = True  # The network is told whether labels are an expert's, and tags as an expert.
    dropout: float = 0.25
    word_dropout: float = 0.1
    letter_hidden: int = 0  # Of each direction of a BiLSTM over a word's letters. 0: there is none.
    residual: bool = False  # Each later layer's input is added to its output. Needs no bottleneck.
    self_attention: bool = False  # Among the words of a sentence, after the last layer.
    # These two read `Passage.extras`, which only a comparison supplies, so such a network cannot be saved.
    feature_filters: int = 0  # Of a CNN over hand-made features.
    contextual_size: int = 0  # A frozen encoder's vectors are narrowed to this.
    extras: int = 0  # How many values a word's extras hold.
    # How a text is read. See `preprocessing.Preprocessing`.
    stem: bool = False
    content_only: bool = False
    max_sentence: int = 256


@dataclass(frozen=True, slots=True)
class Schedule:
    """One run of training."""

    epochs: int = 10
    rate: float = 5e-3  # AdamW's highest step size. It rises to this briefly, then falls to zero.
    weight_decay: float = 0.05
    batch_places: int = 4096  # Words, gaps and padding in a batch: about 14 abstracts.
    least_batches: int = 12  # An epoch. With few texts the batches shrink, so that there are enough steps.
    experts_per_100: float | None = None  # Expert texts to 100 synthetic ones. None: each once an epoch.
    patience: int | None = None  # Stop after this many checks without a gain, and keep the best weights.
    seed: int = 0


@dataclass(frozen=True, slots=True)
class Recipe:
    """The whole pipeline. Epochs are for 1,000 texts or more; fewer texts are read more often."""

    name: str = "hier-attn-bilstm-crf"
    network: NetworkSettings = NetworkSettings()
    vector_size: int = 128
    vector_epochs: int = 10
    language: Schedule | None = Schedule(epochs=3, rate=1e-2)  # None: no language model.
    schedule: Schedule = Schedule()  # Its seed is that of every stage.
    most_repeats: float = 4.0  # How many times as often few texts may be read.
