"""Gradient descent as the language model and the tagger both do it."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn

from kpdesk_ml.passages import batches
from kpdesk_ml.training.parts import GappedLstm
from kpdesk_ml.training.settings import Schedule

_WARM_UP = 0.05  # Of all the steps.


def shuffled_batches(
    widths: Sequence[int], schedule: Schedule, random: np.random.Generator
) -> list[list[int]]:
    """One epoch. A batch holds passages of about the same width, but other ones each time."""
    budget = min(schedule.batch_places, sum(widths) // schedule.least_batches)
    blurred = (np.array(widths) * random.uniform(0.9, 1.1, len(widths))).astype(int).tolist()
    groups = list(batches(blurred, budget))
    return [groups[index] for index in random.permutation(len(groups))]


class Descent:
    def __init__(self, module: nn.Module, schedule: Schedule, steps: int) -> None:
        self._parameters = [parameter for parameter in module.parameters() if parameter.requires_grad]
        self._gapped = [part for part in module.modules() if isinstance(part, GappedLstm)]
        self._optimizer = torch.optim.AdamW(
            self._parameters, betas=(0.9, 0.99), weight_decay=schedule.weight_decay, fused=True
        )
        self._rate = schedule.rate
        self.steps = steps
        self.done = 0

    def step(self, loss: Tensor) -> None:
        progress = (self.done + 0.5) / self.steps
        for group in self._optimizer.param_groups:
            group["lr"] = self._rate * min(progress / _WARM_UP, (1 - progress) / (1 - _WARM_UP))
        self._optimizer.zero_grad()
        torch.autograd.backward(loss)
        nn.utils.clip_grad_norm_(self._parameters, 1.0)
        self._optimizer.step()
        for part in self._gapped:
            part.restore()
        self.done += 1
