"""The optimiser and schedule with which dynamics and fields train quickly."""

from collections.abc import Iterable
from math import cos, pi
from typing import Literal

import torch
from torch import Tensor

OptimizerName = Literal["soap", "adam"]
WARMUP_STEPS = 40


def make_optimizer(
    name: OptimizerName, parameters: Iterable[Tensor], lr: float, weight_decay: float = 0.0
) -> torch.optim.Optimizer:
    weights = [value for value in parameters if value.requires_grad and value.numel()]
    if name == "adam":
        return torch.optim.AdamW(weights, lr, weight_decay=weight_decay, fused=True)
    from pytorch_optimizer import SOAP

    return SOAP(
        weights,
        lr,
        betas=(0.95, 0.99),
        weight_decay=weight_decay,
        precondition_frequency=20,
        max_precondition_dim=1024,
    )


def warm_cosine(step: int, steps: int) -> float:
    """The share of the learning rate at a step."""
    return min(1, (step + 1) / WARMUP_STEPS) * cos(pi / 2 * step / steps) ** 2
