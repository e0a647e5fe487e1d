import numpy as np
import pytest
import torch
from scipy.optimize import linprog
from scipy.stats import wasserstein_distance

from ood_runner.numerics.transport import optimal_plan, wasserstein


@pytest.mark.parametrize("seed", range(5))
def test_distance_on_a_line_is_scipys(seed):
    rng = np.random.default_rng(seed)
    x, y, a, b = rng.normal(size=9), rng.normal(1, 2, 14), rng.random(9), rng.random(14)
    ours = wasserstein(*map(torch.from_numpy, (x[:, None], y[:, None], a, b)))
    assert float(ours) == pytest.approx(wasserstein_distance(x, y, a, b))


@pytest.mark.parametrize("slack", [0.0, 1.0, 2.0])
def test_relaxed_plan_solves_its_linear_programme(slack):
    rng = np.random.default_rng(0)
    costs, source, target = rng.random((4, 5)), rng.dirichlet([1] * 4), rng.dirichlet([1] * 5)
    truth = linprog(
        costs.ravel(),
        A_ub=np.tile(np.eye(5), 4),
        b_ub=(1 + slack) * target,
        A_eq=np.repeat(np.eye(4), 5, axis=1),
        b_eq=source,
    )
    assert (optimal_plan(costs, source, target, slack) * costs).sum() == pytest.approx(truth.fun)


def test_gradient_of_a_translation_is_its_direction():
    points = torch.randn(20, 2, generator=torch.Generator().manual_seed(0))
    shift = torch.tensor([3.0, 4.0], requires_grad=True)
    distance = wasserstein(points + shift, points, plan_power=2)
    distance.backward()
    assert distance.item() == pytest.approx(5)
    assert shift.grad.tolist() == pytest.approx([0.6, 0.8])
