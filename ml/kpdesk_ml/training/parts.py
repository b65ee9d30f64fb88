"""The parts that every network is built from. Shapes: B passages of W places, D distinct words."""

from typing import NamedTuple

import torch
from torch import Tensor, nn

from kpdesk_ml.passages import GAP, Inputs
from kpdesk_ml.tags import IMPOSSIBLE
from kpdesk_ml.training.settings import NetworkSettings

_LETTER_BUCKETS = 256
_SHUT = -1000.0  # Added to a gate, this closes it whatever else it is told.


class Batch(NamedTuple):
    """`Inputs`, field for field, as tensors."""

    vectors: Tensor
    pieces: Tensor
    words: Tensor
    traits: Tensor
    sentence: Tensor
    numbers: Tensor
    letters: Tensor
    extras: Tensor

    @classmethod
    def of(cls, inputs: Inputs, device: torch.device) -> "Batch":
        return cls(*(torch.from_numpy(array).to(device) for array in inputs))

    @property
    def gaps(self) -> Tensor:
        return self.sentence == GAP  # (B, W)


class Dropout(nn.Module):
    """Drops the same units all along a passage. Drawing a mask for each word took a third of the time."""

    def __init__(self, share: float) -> None:
        super().__init__()
        self.share = share

    def forward(self, states: Tensor) -> Tensor:
        if not self.training:
            return states
        return states * nn.functional.dropout(torch.ones_like(states[:, :1]), self.share)


class WordEncoder(nn.Module):
    """A word out of context. It runs once for each distinct word of a batch, so width here is cheap."""

    def __init__(self, settings: NetworkSettings, vector_size: int) -> None:
        super().__init__()
        self.settings = settings
        self.scale = vector_size**0.5  # Unit vectors, scaled so that each component is about 1.
        self.pieces = nn.Embedding(settings.piece_buckets, settings.piece_size)
        nn.init.normal_(self.pieces.weight, std=0.02)
        self.spelling = Spelling(settings.letter_hidden) if settings.letter_hidden else None
        self.mix = nn.Sequential(
            nn.Dropout(settings.dropout / 2),
            nn.Linear(vector_size + settings.piece_size + 2 * settings.letter_hidden, settings.word_hidden),
            nn.ReLU(),
            nn.Linear(settings.word_hidden, settings.word_size),
            nn.LayerNorm(settings.word_size),
        )

    def forward(self, batch: Batch) -> Tensor:
        vectors = batch.vectors * self.scale  # (D, vector size)
        # Passing some words off as unknown teaches the network to go by spelling and context.
        known = torch.rand_like(vectors[:, :1]) >= self.settings.word_dropout if self.training else None
        if known is not None:
            vectors = vectors * known
        if self.settings.piece_size:
            pieces = self.pieces(batch.pieces % self.settings.piece_buckets)  # (D, PIECES, piece size)
            whole = pieces[:, 0] if known is None else pieces[:, 0] * known
            vectors = torch.cat([vectors, whole + pieces[:, 1:].sum(dim=1)], dim=1)
        if self.spelling is not None:
            vectors = torch.cat([vectors, self.spelling(batch.letters)], dim=1)
        encoded: Tensor = self.mix(vectors)  # (D, word size)
        return encoded


class GappedLstm(nn.Module):
    """A BiLSTM that starts afresh after each gap, exactly as if each stretch were a sequence of its own.

    One more input shuts every gate at a gap. That needs neither packing, which is slow on a CPU, nor masks.
    """

    def __init__(self, size: int, hidden: int) -> None:
        super().__init__()
        self.lstm = nn.LSTM(size + 1, hidden, batch_first=True, bidirectional=True)
        self.restore()

    @torch.no_grad()
    def restore(self) -> None:
        """Undoes weight decay on the gap's weights, which no gradient ever reaches."""
        for name, weight in self.lstm.named_parameters():
            if name.startswith("weight_ih"):
                weight[:, -1] = 1.0

    def forward(self, gaps: Tensor, *parts: Tensor) -> Tensor:
        """`parts`, each (B, W, some size), are read side by side. The result is zero at the gaps."""
        signal = gaps.unsqueeze(2).to(parts[0].dtype) * _SHUT
        states: Tensor = self.lstm(torch.cat([*parts, signal], dim=2))[0]  # (B, W, 2 * hidden)
        return states


class Spelling(nn.Module):
    """A word from its letters: the last state of each direction of a BiLSTM."""

    def __init__(self, hidden: int) -> None:
        super().__init__()
        self.letters = nn.Embedding(_LETTER_BUCKETS, hidden - 1)
        self.lstm = GappedLstm(hidden - 1, hidden)

    def forward(self, letters: Tensor) -> Tensor:
        padding = letters == 0  # (D, LETTERS)
        forward, backward = self.lstm(padding, self.letters(letters % _LETTER_BUCKETS)).chunk(2, dim=2)
        # States are zero in the padding, so this leaves the one at the last letter.
        is_last = torch.cat([padding[:, 1:], torch.ones_like(padding[:, :1])], dim=1).unsqueeze(2)
        return torch.cat([(forward * is_last).sum(dim=1), backward[:, 0]], dim=1)  # (D, 2 * hidden)


class Extras(nn.Module):
    """Reads `Passage.extras`: features through a CNN three words wide, or an encoder's vectors."""

    def __init__(self, settings: NetworkSettings) -> None:
        super().__init__()
        self.size = settings.feature_filters or settings.contextual_size
        self.dropout = Dropout(settings.dropout if settings.contextual_size else 0)
        self.filters = nn.Conv1d(
            settings.extras, self.size, 3 if settings.feature_filters else 1, padding="same"
        )

    def forward(self, extras: Tensor) -> Tensor:
        filtered = self.filters(self.dropout(extras).transpose(1, 2)).transpose(1, 2)
        return nn.functional.gelu(filtered)  # (B, W, size)


class SelfAttention(nn.Module):
    """Adds to each word a weighted sum of the words of its sentence (Wu et al., section 3.1)."""

    def __init__(self, size: int) -> None:
        super().__init__()
        self.project = nn.Linear(size, 3 * size)
        self.scale = size**-0.5

    def forward(self, states: Tensor, batch: Batch) -> Tensor:
        queries, keys, values = self.project(states).chunk(3, dim=2)
        apart = batch.sentence.unsqueeze(1) != batch.sentence.unsqueeze(2)  # (B, W, W)
        weights = (queries @ keys.transpose(1, 2) * self.scale).masked_fill(apart, IMPOSSIBLE).softmax(dim=2)
        attended: Tensor = states + weights @ values
        return attended


class Attention(nn.Module):
    """How much each item matters: u . tanh(W h + b), before the softmax (Goli et al., C.1 and E.1)."""

    def __init__(self, size: int, width: int) -> None:
        super().__init__()
        self.project = nn.Linear(size, width)
        self.context = nn.Linear(width, 1, bias=False)

    def forward(self, states: Tensor) -> Tensor:
        scores: Tensor = self.context(torch.tanh(self.project(states)))
        return scores[:, :, 0]  # (B, items)


class Hierarchy(nn.Module):
    """Document context for each word, by attention over words and then sentences (Goli et al., 3.4.1)."""

    def __init__(self, size: int, hidden: int, context_size: int) -> None:
        super().__init__()
        self.word_attention = Attention(size, hidden // 4)
        self.sentence_lstm = GappedLstm(size, hidden)
        self.sentence_attention = Attention(2 * hidden, hidden)
        self.project = nn.Linear(4 * hidden, context_size)

    def forward(self, states: Tensor, batch: Batch) -> Tensor:
        members = (batch.sentence.unsqueeze(1) == batch.numbers.view(1, -1, 1)).to(states.dtype)  # (B, S, W)
        absent = members.sum(dim=2) == 0  # (B, S): this passage has fewer sentences.
        word_scores = self.word_attention(states).unsqueeze(1) + (1 - members) * IMPOSSIBLE
        summaries = word_scores.softmax(dim=2) @ states  # (B, S, size)
        encoded = self.sentence_lstm(absent, summaries)  # (B, S, 2 * hidden)
        weights = self.sentence_attention(encoded).masked_fill(absent, IMPOSSIBLE).softmax(dim=1)
        weighted = weights.unsqueeze(2) * encoded  # (B, S, 2 * hidden): the paper's d_i.
        document = weighted.sum(dim=1, keepdim=True).expand_as(weighted)
        context: Tensor = torch.tanh(self.project(torch.cat([weighted, document], dim=2)))
        return members.transpose(1, 2) @ context  # (B, W, context size)
