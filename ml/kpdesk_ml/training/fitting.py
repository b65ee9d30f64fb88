"""Trains the tagger on synthetic labels with expert ones mixed in (Goli et al., section 4.4.2)."""

import copy
from collections.abc import Generator, Iterator, Sequence
from itertools import islice

import numpy as np
import torch
from torch import Tensor

from kpdesk_ml.errors import ModelError
from kpdesk_ml.passages import lay_out
from kpdesk_ml.scoring import hard_f1
from kpdesk_ml.spans import Example, Step
from kpdesk_ml.tags import SCHEMES
from kpdesk_ml.training.descent import Descent, shuffled_batches
from kpdesk_ml.training.model import Model
from kpdesk_ml.training.parts import Batch
from kpdesk_ml.training.settings import Schedule
from kpdesk_ml.training.targets import Labelled, Targets, make_targets, stack_targets

STAGE = "Training the tagger"
_TEXTS_A_STEP = 200


def fit(
    model: Model,
    expert: Sequence[Labelled],
    synthetic: Sequence[Labelled],
    schedule: Schedule,
    held_out: Sequence[Example] = (),
) -> Generator[Step, None, None]:
    """Trains `model` in place. Each epoch's last step carries its loss, and the hard F1 on `held_out`."""
    scheme = SCHEMES[model.network.settings.scheme]
    targets: list[Targets] = []
    for done, example in enumerate([*expert, *synthetic]):
        targets += make_targets(example, scheme, expert=done < len(expert), read=model.read)
        if done % _TEXTS_A_STEP == 0:
            yield Step("Reading the labels", done, len(expert) + len(synthetic))
    if not targets:
        raise ModelError("There is no labelled text to learn from. Label some records first.")

    torch.manual_seed(schedule.seed)
    epochs = list(_plan(targets, schedule))
    descent = Descent(model.network, schedule, steps=sum(map(len, epochs)))
    best, best_weights, waited = -np.inf, None, 0
    for epoch in epochs:
        losses = []
        for batch in epoch:
            loss = batch_loss(model, batch)
            descent.step(loss)
            losses.append(loss.item())
            if len(losses) < len(epoch):
                yield Step(STAGE, descent.done, descent.steps)
        found = []
        for start in range(0, len(held_out), _TEXTS_A_STEP):
            yield Step(STAGE, descent.done, descent.steps)
            found += model.tagger().tag([example.text for example in held_out[start : start + _TEXTS_A_STEP]])
        score = hard_f1(held_out, found) if held_out else None
        yield Step(STAGE, descent.done, descent.steps, loss=float(np.mean(losses)), score=score)
        if score is not None and schedule.patience is not None:
            waited += 1
            if score > best:
                best, best_weights, waited = score, copy.deepcopy(model.network.state_dict()), 0
            elif waited >= schedule.patience:
                break
    if best_weights is not None:
        model.network.load_state_dict(best_weights)


def batch_loss(model: Model, targets: Sequence[Targets]) -> Tensor:
    """The mean over the words."""
    network = model.network.train()
    passages = [target.passage for target in targets]
    batch = Batch.of(lay_out(passages, model.vocabulary), network.device)
    tags, moves = (torch.from_numpy(array).to(network.device) for array in stack_targets(targets))
    expert = torch.tensor([float(target.expert) for target in targets], device=network.device)
    losses: Tensor = network.decoder(network(batch, expert), batch.gaps, tags, moves)
    return losses.sum() / sum(len(passage.words) for passage in passages)


def _plan(targets: Sequence[Targets], schedule: Schedule) -> Iterator[list[list[Targets]]]:
    """Each epoch's batches."""
    random = np.random.default_rng(schedule.seed)
    expert = [target for target in targets if target.expert]
    synthetic = [target for target in targets if not target.expert]
    wanted = len(expert)
    if expert and synthetic and schedule.experts_per_100 is not None:
        wanted = int(np.ceil(len(synthetic) * schedule.experts_per_100 / 100))

    def in_turn() -> Iterator[Targets]:
        while True:
            yield from (expert[index] for index in random.permutation(len(expert)))

    turns = in_turn()
    for _ in range(schedule.epochs):
        mixed = [*synthetic, *islice(turns, wanted)]
        groups = shuffled_batches([target.passage.width for target in mixed], schedule, random)
        yield [[mixed[index] for index in group] for group in groups]
