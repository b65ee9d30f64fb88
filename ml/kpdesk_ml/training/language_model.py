"""A bidirectional language model that starts the embedding and the first LSTM (Goli et al., 3.3.2)."""

import math
from collections.abc import Generator, Sequence

import numpy as np
import torch
from torch import Tensor, nn

from kpdesk_ml.passages import Passage, batches, lay_out
from kpdesk_ml.spans import Step
from kpdesk_ml.training.descent import Descent, shuffled_batches
from kpdesk_ml.training.model import Model
from kpdesk_ml.training.parts import Batch
from kpdesk_ml.training.settings import Schedule
from kpdesk_ml.vocabulary import UNKNOWN

STAGE = "Training the language model"
_MOST_WORDS = 10_000  # That it tells apart. Rarer ones are one word to it, and to its perplexity.
_CUTOFFS = (100, 400, 1000, 2000, 3500, 5500, 7500)
_HELD_OUT = 50  # One passage in this many is kept for measuring perplexity.


class LanguageModel(nn.Module):
    def __init__(self, model: Model) -> None:
        super().__init__()
        self.network = model.network
        self.vocabulary = model.vocabulary
        self.size = min(len(model.vocabulary.words), _MOST_WORDS)
        hidden = model.network.settings.hidden
        self.directions = nn.ModuleList(nn.Linear(hidden, hidden) for _ in range(2))
        # A plain softmax over the words would cost several times as much as the network below it.
        cutoffs = [cutoff for cutoff in _CUTOFFS if cutoff < self.size] or [1]
        self.softmax = nn.AdaptiveLogSoftmaxWithLoss(
            hidden, self.size, cutoffs, div_value=1.1, head_bias=True
        )
        self.to(model.network.device)

    def contexts(self, batch: Batch) -> tuple[Tensor, Tensor]:
        """Twice (words, hidden): the state before each word and the state after it. Neither has seen it."""
        forward, backward = self.network.read(batch).chunk(2, dim=2)
        is_word = ~batch.gaps[:, 1:-1]
        return forward[:, :-2][is_word], backward[:, 2:][is_word]

    def forward(self, passages: Sequence[Passage]) -> Tensor:
        """(2 * words,): each word's negative log-probability from the left, and from the right."""
        batch = Batch.of(lay_out(passages, self.vocabulary), self.network.device)
        rows, _ = self.vocabulary.describe([word for passage in passages for word in passage.words])
        answers = torch.from_numpy(np.where(rows < self.size, rows, UNKNOWN)).to(self.network.device)
        states = [project(side) for project, side in zip(self.directions, self.contexts(batch), strict=True)]
        log_probabilities: Tensor = self.softmax(torch.cat(states), answers.repeat(2)).output
        return -log_probabilities


def pretrain(model: Model, texts: Sequence[str], schedule: Schedule) -> Generator[Step, None, float]:
    """Trains `model`'s lower layers in place. Returns the perplexity on texts kept out of this training."""
    passages: list[Passage] = []
    for done, text in enumerate(texts):
        passages += model.read(text)
        if done % 500 == 0:
            yield Step("Reading the texts", done, len(texts))
    held_out = passages[::_HELD_OUT]
    del passages[::_HELD_OUT]

    torch.manual_seed(schedule.seed)
    random = np.random.default_rng(schedule.seed)
    language_model = LanguageModel(model).train()
    widths = [passage.width for passage in passages]
    plan = [group for _ in range(schedule.epochs) for group in shuffled_batches(widths, schedule, random)]
    descent = Descent(language_model, schedule, len(plan))
    for group in plan:
        descent.step(language_model([passages[index] for index in group]).mean())
        yield Step(STAGE, descent.done, descent.steps)

    language_model.eval()
    losses = []
    for group in batches([passage.width for passage in held_out], schedule.batch_places):
        with torch.no_grad():
            losses.append(language_model([held_out[index] for index in group]))
        yield Step(STAGE, descent.done, descent.steps)
    perplexity = math.exp(torch.cat(losses).mean().item())
    note = f"Language model: perplexity {perplexity:.0f} over {language_model.size:,} words, on unseen texts."
    yield Step(STAGE, descent.done, descent.steps, note)
    return perplexity
