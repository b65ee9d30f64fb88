"""A frozen Hugging Face encoder, which stands in for the ELMo of Wu et al."""

from importlib.util import find_spec
from logging import ERROR

import numpy as np
import torch
from numpy.typing import NDArray

from kpdesk_ml.errors import ModelError
from kpdesk_ml.tokens import tokenize
from kpdesk_ml.training.model import best_device

_LONGEST_WINDOW = 512  # Subwords.
_OVERLAP = 1 / 8  # Of a window, so that a word near a cut is also seen with what comes before it.


class Encoder:
    def __init__(self, name: str) -> None:
        """By folder, or by name, which downloads it the first time. It runs no code that comes with it."""
        if not find_spec("transformers"):
            raise ModelError(
                'An encoder needs transformers. In kpdesk\'s source folder, run: pip install ".[encoder]"'
            )
        from transformers import AutoModel, AutoTokenizer
        from transformers.utils import logging

        logging.set_verbosity(ERROR)
        logging.disable_progress_bar()  # type: ignore[no-untyped-call, unused-ignore]
        try:
            self._tokenizer = AutoTokenizer.from_pretrained(name, trust_remote_code=False)
            model = AutoModel.from_pretrained(name, trust_remote_code=False, use_safetensors=True)
            self._model = model.float().eval().to(best_device())
            self._window = min(self._tokenizer.model_max_length, model.config.max_position_embeddings)
            self("A trial.")
        except Exception as error:  # The hub, the tokenizer and the model share no narrower base.
            raise ModelError(
                f"{name} is not a Hugging Face encoder that can be loaded here. Check the name and the"
                " connection, or give a folder with its tokenizer and safetensors weights."
            ) from error

    @torch.no_grad()
    def __call__(self, text: str) -> NDArray[np.float16]:
        """(words, size): the mean over the layers, as ELMo begins with, and over each word's subwords."""
        window = min(self._window, _LONGEST_WINDOW)
        windows = self._tokenizer(
            text,
            truncation=True,
            max_length=window,
            stride=int(window * _OVERLAP),
            return_overflowing_tokens=True,
            return_offsets_mapping=True,
        )
        starts = tokenize(text).starts
        totals = np.zeros((len(starts), self._model.config.hidden_size), np.float32)
        for ids, offsets in zip(windows["input_ids"], windows["offset_mapping"], strict=True):
            layers = self._model(torch.tensor([ids], device=best_device()), output_hidden_states=True)
            states = torch.cat(layers.hidden_states[1:]).mean(dim=0).cpu().numpy()  # (subwords, size)
            first, end = np.array(offsets).T
            words = starts.searchsorted(end) - 1
            real = (first < end) & (words >= 0)
            np.add.at(totals, words[real], states[real])
        scale = np.sqrt((totals**2).mean(axis=1, keepdims=True)).clip(1e-6)
        return np.asarray(totals / scale, np.float16)
