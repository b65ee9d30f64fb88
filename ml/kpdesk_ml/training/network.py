"""The one network. With default settings it is the Hier-Attn-BiLSTM-CRF of Goli et al., section 3.4."""

import torch
from torch import Tensor, nn

from kpdesk_ml.passages import TRAITS
from kpdesk_ml.tags import SCHEMES
from kpdesk_ml.training.decoders import Crf, Softmax
from kpdesk_ml.training.parts import Batch, Dropout, Extras, GappedLstm, Hierarchy, SelfAttention, WordEncoder
from kpdesk_ml.training.settings import NetworkSettings


class Network(nn.Module):
    def __init__(self, settings: NetworkSettings, vector_size: int) -> None:
        super().__init__()
        self.settings = settings
        scheme, width = SCHEMES[settings.scheme], 2 * settings.hidden
        self.words = WordEncoder(settings, vector_size)
        self.dropout = Dropout(settings.dropout)
        self.extras = Extras(settings) if settings.extras else None
        size = settings.word_size + (self.extras.size if self.extras else 0)
        self.first = GappedLstm(size + TRAITS, settings.hidden)
        self.narrow = nn.Linear(width, settings.bottleneck) if settings.bottleneck else nn.Identity()
        self.hierarchy = None
        size = settings.bottleneck or width
        if settings.hierarchy:
            self.hierarchy = Hierarchy(size, settings.hidden, settings.context_size)
            size += settings.context_size
        self.later = nn.ModuleList()
        for _ in range(settings.layers - 1):
            self.later.append(GappedLstm(size, settings.hidden))
            size = width
        self.attention = SelfAttention(size) if settings.self_attention else None
        self.output = nn.Linear(size, scheme.size)
        # How an expert's labels differ from the rest. It stays at zero until there are some.
        self.expert_output = nn.Linear(size, scheme.size) if settings.label_source else None
        if self.expert_output is not None:
            nn.init.zeros_(self.expert_output.weight)
            nn.init.zeros_(self.expert_output.bias)
        self.decoder = Crf(scheme) if settings.crf else Softmax(scheme)

    @property
    def device(self) -> torch.device:
        return self.output.weight.device

    def read(self, batch: Batch) -> Tensor:
        """(B, W, 2 * hidden): the layers that the language model trains."""
        embedded = nn.functional.embedding(batch.words, self.words(batch))  # (B, W, word size)
        if self.extras is not None:
            embedded = torch.cat([embedded, self.extras(batch.extras)], dim=2)
        states: Tensor = self.first(batch.gaps, self.dropout(embedded), batch.traits)
        return states

    def forward(self, batch: Batch, expert: Tensor | None = None) -> Tensor:
        """(B, W, tags): emission scores. `expert` (B,) is 1 for an expert's labels; the default is all."""
        parts = [self.narrow(self.dropout(self.read(batch)))]
        if self.hierarchy is not None:
            parts.append(self.hierarchy(parts[0], batch))
        for layer in self.later:
            states = self.dropout(layer(batch.gaps, *parts))
            parts = [states + parts[0] if self.settings.residual else states]
        states = torch.cat(parts, dim=2) if len(parts) > 1 else parts[0]
        if self.attention is not None:
            states = self.attention(states, batch)
        emissions: Tensor = self.output(states)
        if self.expert_output is not None:
            habits = self.expert_output(states)
            emissions = emissions + (habits if expert is None else habits * expert.view(-1, 1, 1))
        return emissions
