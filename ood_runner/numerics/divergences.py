"""Differentiable gaps between two samples of shape (n, d) and (m, d)."""

import torch
from torch import Tensor

BANDWIDTHS = (0.25, 0.5, 1.0, 2.0, 4.0)  # in mean squared distances of the pooled sample


def mean_gap(first: Tensor, second: Tensor) -> Tensor:
    """The mean over coordinates of the squared difference of the means."""
    return (first.mean(0) - second.mean(0)).square().mean()


def covariance_gap(first: Tensor, second: Tensor) -> Tensor:
    """‖C₁ − C₂‖²_F / d², four times Sun and Saenko's CORAL loss."""
    return (torch.cov(first.T) - torch.cov(second.T)).square().mean()


def mmd(
    first: Tensor,
    second: Tensor,
    first_weights: Tensor | None = None,
    second_weights: Tensor | None = None,
) -> Tensor:
    """The biased MMD² under the kernel Σ_s exp(−‖x − y‖² / s), with s from `BANDWIDTHS`.

    Weights of shape (n, k) and (m, k) define k pairs of weighted samples, and give k values.
    """
    pooled = torch.cat([first, second])
    pooled = pooled - pooled.mean(0)  # keeps the expansion below from cancelling
    norms = pooled.square().sum(1)
    distances = (norms[:, None] + norms - 2 * pooled @ pooled.T).clamp(min=0)
    typical = distances.detach().sum() / (len(pooled) * (len(pooled) - 1)) + 1e-12
    kernel = torch.stack([(distances / (-width * typical)).exp() for width in BANDWIDTHS]).sum(0)
    signed = torch.cat([_masses(first, first_weights), -_masses(second, second_weights)])
    return (signed * (kernel @ signed)).sum(0)


def _masses(sample: Tensor, weights: Tensor | None) -> Tensor:
    weights = sample.new_ones(len(sample)) if weights is None else weights
    return weights / weights.sum(0).clamp(min=1e-12)


def central_moment_discrepancy(first: Tensor, second: Tensor, orders: int = 4) -> Tensor:
    """‖μ₁ − μ₂‖ + Σ_{k=2}^{orders} ‖c_k(first) − c_k(second)‖, with c_k taken per coordinate."""
    a, b = first - first.mean(0), second - second.mean(0)
    gaps = [(a**order).mean(0) - (b**order).mean(0) for order in range(2, orders + 1)]
    return torch.stack([first.mean(0) - second.mean(0), *gaps]).norm(dim=1).sum()


def third_moment_gap(first: Tensor, second: Tensor) -> Tensor:
    """The mean squared difference of the centred tensors E[z ⊗ z ⊗ z].

    The inner product of two such tensors is mean (z · z′)³, so no d³ array is formed.
    """
    a, b = first - first.mean(0), second - second.mean(0)
    within = ((a @ a.T) ** 3).mean() + ((b @ b.T) ** 3).mean()
    return (within - 2 * ((a @ b.T) ** 3).mean()) / first.shape[1] ** 3
