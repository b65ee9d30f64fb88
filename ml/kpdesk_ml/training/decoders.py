"""The last layer: a CRF, or a softmax for each word. Both learn from certain and from uncertain labels."""

import torch
from torch import Tensor, nn
from torchcrf import CRF

from kpdesk_ml.tags import IMPOSSIBLE, OUTSIDE, Scheme


class Crf(nn.Module):
    """pytorch-crf's model, with a loss that also takes a teacher's probabilities.

    The library's own loss needs one right path and takes a Python step for each word. This one gives the
    same figure for one path, as the tests check, in log2(width) steps.
    """

    constraints: Tensor

    def __init__(self, scheme: Scheme) -> None:
        super().__init__()
        self.crf = CRF(scheme.size, batch_first=True)
        # Rows begin and end with a gap, so the moves from and to OUTSIDE do the work of these two.
        for unused in (self.crf.start_transitions, self.crf.end_transitions):
            nn.init.zeros_(unused).requires_grad_(False)
        self.register_buffer("constraints", torch.from_numpy(scheme.constraints()), persistent=False)

    def transitions(self) -> Tensor:
        learnt: Tensor = self.crf.transitions
        return learnt + self.constraints

    def forward(self, emissions: Tensor, gaps: Tensor, tags: Tensor, moves: Tensor) -> Tensor:
        """(B,): the expected negative log-likelihood, given `Targets.tags` and `Targets.moves`."""
        emissions = pin_gaps(emissions, gaps)
        transitions = self.transitions()
        expected = (emissions * tags).sum(dim=(1, 2)) + (transitions * moves).sum(dim=(1, 2))
        return log_partition(emissions, transitions) - expected


class Softmax(nn.Module):
    """Each word on its own. Tagging still rules out sequences that spell no spans."""

    constraints: Tensor

    def __init__(self, scheme: Scheme) -> None:
        super().__init__()
        self.register_buffer("constraints", torch.from_numpy(scheme.constraints()), persistent=False)

    def transitions(self) -> Tensor:
        return self.constraints

    def forward(self, emissions: Tensor, gaps: Tensor, tags: Tensor, moves: Tensor) -> Tensor:
        return -(pin_gaps(emissions, gaps).log_softmax(dim=2) * tags).sum(dim=(1, 2))


def pin_gaps(emissions: Tensor, gaps: Tensor) -> Tensor:
    """Makes OUTSIDE certain at the gaps."""
    certain = torch.where(torch.arange(emissions.size(2), device=gaps.device) == OUTSIDE, 0.0, IMPOSSIBLE)
    return torch.where(gaps.unsqueeze(2), certain, emissions)


def log_partition(emissions: Tensor, transitions: Tensor) -> Tensor:
    """(B,): the log of the summed weight of all paths, by multiplying the steps' matrices pair by pair."""
    # Tags lead, so that the long axes are the contiguous ones, which is several times faster.
    steps = transitions[:, :, None, None] + emissions.permute(2, 1, 0)[None, :, 1:]  # (from, to, W - 1, B)
    while (count := steps.size(2)) > 1:
        left, right = steps[:, :, 0 : count - 1 : 2], steps[:, :, 1::2]
        joined = (left.unsqueeze(2) + right.unsqueeze(0)).logsumexp(dim=1)
        steps = torch.cat([joined, steps[:, :, -1:]], dim=2) if count % 2 else joined
    return steps[OUTSIDE, OUTSIDE, 0]
