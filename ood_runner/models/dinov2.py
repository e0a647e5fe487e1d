"""DINOv2, loaded through transformers.

Its blocks are restated here for two reasons: the weights that a run stores keep their names
whatever transformers calls them, and the last block computes the class token alone.
"""

from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from ood_runner.errors import UserError


def is_dinov2(name: str) -> bool:
    """A hub repository or a local folder. timm's names have no slash, or have a prefix."""
    return Path(name).is_dir() or ("/" in name and ":" not in name)


def not_loaded(name: str, error: Exception) -> UserError:
    reason = " ".join(str(error).split())[:200]
    return UserError(
        f"Cannot load the backbone '{name}' ({reason}). Check the name; without a network, run "
        "`ood prepare` where there is one and copy the Hugging Face cache (HF_HOME)."
    )


class Block(nn.Module):
    def __init__(self, layer: Any, heads: int, class_token_only: bool) -> None:
        super().__init__()
        self.heads, self.class_token_only = heads, class_token_only
        self.attention_norm, self.mlp_norm = layer.norm1, layer.norm2
        linear = [module for module in layer.modules() if isinstance(module, nn.Linear)]
        self.query, self.key, self.value, self.output, self.widen, self.narrow = linear
        self.attention_scale, self.mlp_scale = (
            layer.layer_scale1.lambda1,
            layer.layer_scale2.lambda1,
        )

    def _by_head(self, tokens: Tensor) -> Tensor:
        return tokens.unflatten(-1, (self.heads, -1)).transpose(1, 2)

    def class_attention(self, tokens: Tensor) -> Tensor:
        """How much the class token attends to each token, over the heads: (N, tokens)."""
        normed = self.attention_norm(tokens)
        query, key = self._by_head(self.query(normed[:, :1])), self._by_head(self.key(normed))
        return (query @ key.mT / key.shape[-1] ** 0.5).float().softmax(-1).mean((1, 2))

    def forward(self, tokens: Tensor) -> Tensor:
        normed = self.attention_norm(tokens)
        asking = slice(1 if self.class_token_only else None)
        attended = F.scaled_dot_product_attention(
            self._by_head(self.query(normed[:, asking])),
            self._by_head(self.key(normed)),
            self._by_head(self.value(normed)),
        )
        attended = self.output(attended.transpose(1, 2).flatten(2))
        tokens = torch.addcmul(tokens[:, asking], self.attention_scale, attended)
        hidden = F.gelu(self.widen(self.mlp_norm(tokens)))
        return torch.addcmul(tokens, self.mlp_scale, self.narrow(hidden))


class KeepAttended(nn.Module):
    """Keep the class token and the patches that the next block's class token attends to most."""

    def __init__(self, next_block: Block, patches: int) -> None:
        super().__init__()
        self.next_block, self.patches = next_block, patches

    def forward(self, tokens: Tensor) -> Tensor:
        attention = self.next_block.class_attention(tokens)
        attention[:, 0] = torch.inf
        return _gather(tokens, attention.topk(min(self.patches + 1, tokens.shape[1])).indices)


class DropPatches(nn.Module):
    """In training, keep the class token and a random share of the patches: cheaper, and noisier."""

    def __init__(self, dropped: float) -> None:
        super().__init__()
        self.dropped = dropped

    def forward(self, tokens: Tensor) -> Tensor:
        if not (self.training and self.dropped):
            return tokens
        priority = torch.rand(tokens.shape[:2], device=tokens.device)
        priority[:, 0] = torch.inf
        kept = 1 + round((1 - self.dropped) * (tokens.shape[1] - 1))
        return _gather(tokens, priority.topk(kept).indices)


def _gather(tokens: Tensor, index: Tensor) -> Tensor:
    return tokens[torch.arange(len(tokens), device=tokens.device)[:, None], index]


def load(name: str) -> tuple[list[nn.Module], list[nn.Module], list[nn.Module]]:
    """The embedding, the blocks, and what turns their output into one vector."""
    try:
        from transformers import AutoConfig, Dinov2Model
    except ImportError as error:
        raise UserError(
            f"'{name}' needs transformers. Install ood-runner's extra: pip install '.[dinov2]'"
        ) from error
    try:
        config = AutoConfig.from_pretrained(name, trust_remote_code=False)
        if config.model_type != "dinov2" or config.use_swiglu_ffn:
            raise ValueError("it is not DINOv2 small, base or large")
        model: Any = Dinov2Model.from_pretrained(name, use_safetensors=True)
    except Exception as error:  # the hub client and the weight readers share no error type
        raise not_loaded(name, error) from error
    layers, heads = model.encoder.layer, config.num_attention_heads
    blocks: list[nn.Module] = [Block(layer, heads, layer is layers[-1]) for layer in layers]
    return [model.embeddings], blocks, [nn.Flatten(), model.layernorm]
