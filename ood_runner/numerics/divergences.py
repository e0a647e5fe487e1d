"""Differentiable gaps between two samples of shape (n, d) and (m, d)."""

import torch
from torch import Tensor


def coral(first: Tensor, second: Tensor) -> Tensor:
    """The mean squared gap of the means plus that of the covariances, as in DomainBed."""
    means = (first.mean(0) - second.mean(0)).square().mean()
    return means + (torch.cov(first.T) - torch.cov(second.T)).square().mean()
