"""Embedding text with a pretrained sentence encoder."""

from functools import lru_cache
from typing import Any

import numpy as np
import torch

from ood_runner import terminal
from ood_runner.errors import UserError
from ood_runner.models.dinov2 import not_loaded

DEFAULT_ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
TOKENS, BATCH = 256, 32


@lru_cache(maxsize=1)
def _load(name: str) -> tuple[Any, Any]:
    try:
        import transformers
    except ImportError as error:
        raise UserError(
            "A text column needs: pip install 'ood-runner[text]'. Or leave it out with data.drop=."
        ) from error
    transformers.logging.disable_progress_bar()
    try:
        # The name may come from a stranger's run, so neither its code nor a pickle is loaded.
        with torch.random.fork_rng(devices=[]):
            model = transformers.AutoModel.from_pretrained(
                name, use_safetensors=True, trust_remote_code=False
            )
        return transformers.AutoTokenizer.from_pretrained(name, trust_remote_code=False), model
    except Exception as error:  # the hub client and the weight readers share no error type
        raise not_loaded(name, error) from error


def embedding_width(name: str) -> int:
    return int(_load(name)[1].config.hidden_size)


@torch.no_grad()
def embed(texts: list[str], name: str) -> np.ndarray:
    """The mean of each text's first tokens, at length 1."""
    tokenizer, model = _load(name)
    found = np.empty((len(texts), embedding_width(name)), np.float32)
    by_length = np.argsort([len(text) for text in texts], kind="stable")  # so that little is padded
    for start in terminal.track(range(0, len(texts), BATCH), "Encoding text"):
        chosen = by_length[start : start + BATCH]
        tokens = tokenizer(
            [texts[row] for row in chosen],
            padding=True,
            truncation=True,
            max_length=TOKENS,
            return_tensors="pt",
        )
        states = model(**tokens).last_hidden_state * tokens["attention_mask"][:, :, None]
        found[chosen] = torch.nn.functional.normalize(states.sum(1)).numpy()
    return found
