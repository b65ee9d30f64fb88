"""A pretrained transformer with a CRF on top. Too slow to ship, so it only teaches the bundled model."""

from collections.abc import Generator, Sequence
from functools import cache

import numpy as np
import torch
from torch import Tensor, nn
from transformers import AutoModel, AutoTokenizer

from kpdesk_ml.neural import read_spans
from kpdesk_ml.passages import Passage, batches, split_passages
from kpdesk_ml.spans import Example, Span, Step
from kpdesk_ml.tags import SCHEMES
from kpdesk_ml.training.decoders import Crf
from kpdesk_ml.training.descent import Descent, shuffled_batches
from kpdesk_ml.training.model import best_device
from kpdesk_ml.training.settings import Schedule
from kpdesk_ml.training.targets import make_targets, stack_targets

_SCHEME = SCHEMES["BIO"]
_WINDOW = 512  # Subwords that an encoder reads at once.
_MOST_SUBWORDS = 8  # Of one word.


class EncoderTeacher(nn.Module):
    def __init__(self, name: str, seed: int) -> None:
        super().__init__()
        torch.manual_seed(seed)
        # cuDNN plans its attention anew for each length, which takes longer than the attention.
        torch.backends.cuda.enable_cudnn_sdp(False)
        self.device = best_device()
        self.encoder = AutoModel.from_pretrained(name, add_pooling_layer=False)
        self.tokenizer = tokenizer = AutoTokenizer.from_pretrained(name)
        self.subwords = cache(
            lambda word: (
                tokenizer.encode(word, add_special_tokens=False)[:_MOST_SUBWORDS] or [tokenizer.unk_token_id]
            )
        )
        self.output = nn.Sequential(nn.Dropout(0.1), nn.Linear(self.encoder.config.hidden_size, _SCHEME.size))
        self.crf = Crf(_SCHEME)
        self.to(self.device)

    def forward(self, passages: Sequence[Passage]) -> tuple[Tensor, Tensor]:
        """Emissions (B, W, tags), each from its word's first subword, and the gaps (B, W)."""
        windows: list[list[int]] = []
        where = np.zeros((len(passages), max(passage.width for passage in passages), 2), np.int64)
        for row, passage in enumerate(passages):
            firsts = []
            for word in passage.words:
                subwords = self.subwords(word)
                if not firsts or len(windows[-1]) + len(subwords) >= _WINDOW:
                    windows.append([self.tokenizer.cls_token_id])
                firsts.append((len(windows) - 1, len(windows[-1])))
                windows[-1] += subwords
            where[row, passage.places] = firsts
        ids = np.full((len(windows), max(map(len, windows)) + 1), self.tokenizer.pad_token_id)
        for row, window in enumerate(windows):
            ids[row, : len(window) + 1] = [*window, self.tokenizer.sep_token_id]

        inputs = torch.from_numpy(ids).to(self.device)
        with torch.autocast(self.device.type, torch.bfloat16, enabled=self.device.type == "cuda"):
            states = self.encoder(inputs, attention_mask=inputs != self.tokenizer.pad_token_id)[0]
        window, place = torch.from_numpy(where).to(self.device).unbind(dim=2)
        return self.output(states.float()[window, place]), place == 0

    def learn(self, examples: Sequence[Example], schedule: Schedule) -> Generator[Step, None, None]:
        targets = [target for example in examples for target in make_targets(example, _SCHEME, expert=False)]
        widths, random = [target.passage.width for target in targets], np.random.default_rng(schedule.seed)
        plan = [group for _ in range(schedule.epochs) for group in shuffled_batches(widths, schedule, random)]
        descent = Descent(self.train(), schedule, len(plan))
        for group in plan:
            batch = [targets[index] for index in group]
            emissions, gaps = self([target.passage for target in batch])
            tags, moves = (torch.from_numpy(array).to(self.device) for array in stack_targets(batch))
            descent.step(self.crf(emissions, gaps, tags, moves).sum() / (~gaps).sum())
            yield Step("Training a teacher", descent.done, descent.steps)

    @torch.no_grad()
    def candidates(self, texts: Sequence[str]) -> Generator[Step, None, list[list[Span]]]:
        owned = [(owner, passage) for owner, text in enumerate(texts) for passage in split_passages(text)]
        groups = list(batches([passage.width for _, passage in owned], 20_000))
        transitions = self.crf.transitions().cpu().numpy()
        found: list[list[Span]] = [[] for _ in texts]
        for done, group in enumerate(groups):
            passages = [owned[index][1] for index in group]
            emissions = self.eval()(passages)[0].cpu().numpy()
            for index, spans in zip(
                group, read_spans(passages, emissions, transitions, _SCHEME), strict=True
            ):
                found[owned[index][0]] += spans
            yield Step("Asking a teacher", done + 1, len(groups))
        return found
