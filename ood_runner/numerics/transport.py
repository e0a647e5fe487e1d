"""Exact optimal transport between two weighted samples, through POT."""

import numpy as np
import torch
from torch import Tensor


def optimal_plan(
    costs: np.ndarray, source: np.ndarray, target: np.ndarray, slack: float = 0.0
) -> np.ndarray:
    """min ⟨γ, costs⟩ over γ ≥ 0 with γ 1 = source and γᵀ1 ≤ (1 + slack) target.

    costs: (n, m). source: (n,) and target: (m,), each scaled here to sum to 1.
    """
    import ot

    source, target = source / source.sum(), target / target.sum()
    if slack:  # a free extra source row takes up the room that is left
        costs = np.vstack([costs, np.zeros(len(target))])
        source, target = np.append(source, slack), target * (1 + slack)
    plan = ot.emd(source, target, np.ascontiguousarray(costs), numItermax=10_000_000)
    return plan[:-1] if slack else plan


def wasserstein(
    source: Tensor,
    target: Tensor,
    source_weights: Tensor | None = None,
    target_weights: Tensor | None = None,
    *,
    slack: float = 0.0,
    plan_power: int = 1,
) -> Tensor:
    """Σ γ_ij ‖x_i − y_j‖ for samples (n, d) and (m, d), differentiable with γ held constant.

    γ is optimal for the distance to `plan_power`. With 1 the result is W₁.
    """

    def masses(weights: Tensor | None, count: int) -> np.ndarray:
        return np.ones(count) if weights is None else weights.detach().cpu().double().numpy()

    costs = torch.cdist(source.detach(), target.detach()).cpu().double().numpy() ** plan_power
    if not np.isfinite(costs).all():
        return (source.sum() + target.sum()) * torch.nan
    plan = optimal_plan(
        costs, masses(source_weights, len(source)), masses(target_weights, len(target)), slack
    )
    rows, columns = (torch.from_numpy(index).to(source.device) for index in plan.nonzero())
    # A plan has at most n + m entries, so only those pairs enter the graph.
    distances = (source.index_select(0, rows) - target.index_select(0, columns)).norm(dim=1)
    return distances @ torch.from_numpy(plan[plan.nonzero()]).to(source.dtype).to(source.device)


def transport_cost(costs: Tensor) -> Tensor:
    """⟨γ, costs⟩ for the optimal γ between uniform masses, differentiable with γ held constant."""
    plain = costs.detach().cpu().double().numpy()
    if not np.isfinite(plain).all():
        return costs.sum() * torch.nan
    plan = optimal_plan(plain, np.ones(len(plain)), np.ones(plain.shape[1]))
    return (torch.from_numpy(plan).to(costs.dtype).to(costs.device) * costs).sum()


def squared_distances(first: Tensor, second: Tensor) -> Tensor:
    return first.square().sum(1)[:, None] + second.square().sum(1) - 2 * first @ second.T
