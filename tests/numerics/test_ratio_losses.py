import numpy as np
import pytest
from scipy.optimize import minimize_scalar

from ood_runner.numerics.ratio_losses import LOSSES, balanced_weights

pytestmark = pytest.mark.parametrize("loss", LOSSES.values(), ids=LOSSES)
STEP = 1e-5


def slope(function, at):
    return (function(at + STEP) - function(at - STEP)) / (2 * STEP)


def pointwise_risk(loss, ratio, f):
    return ratio * loss.value(np.array(1.0), f) + loss.value(np.array(-1.0), f)


@pytest.mark.parametrize("label", [-1.0, 1.0])
def test_derivatives_match_finite_differences(loss, label):
    f, y = np.linspace(-3, 3, 12), np.full(12, label)
    assert loss.derivative(y, f) == pytest.approx(slope(lambda s: loss.value(y, s), f), abs=1e-6)
    curvature = slope(lambda s: loss.derivative(y, s), f)
    assert loss.hessian_weight(y, f) == pytest.approx(curvature, abs=1e-6)


@pytest.mark.parametrize("ratio", [0.05, 1.0, 7.0])
def test_the_link_turns_the_best_score_into_the_ratio(loss, ratio):
    best = minimize_scalar(lambda f: pointwise_risk(loss, ratio, f), bounds=(-9, 9)).x
    assert loss.ratio(np.array(best)) == pytest.approx(ratio, rel=1e-3)
    assert loss.score(np.array(ratio)) == pytest.approx(best, abs=1e-4)


def test_the_generators_divergence_is_the_excess_risk(loss):
    true, guess = np.random.default_rng(0).uniform(0.1, 5, (2, 20))
    tangent = loss.generator(guess) + slope(loss.generator, guess) * (true - guess)
    at_guess, at_true = (pointwise_risk(loss, true, loss.score(b)) for b in (guess, true))
    assert loss.generator(true) - tangent == pytest.approx(at_guess - at_true, abs=1e-6)


@pytest.mark.filterwarnings("error")
def test_any_score_gives_a_usable_ratio(loss):
    ratios = loss.ratio(np.array([-1e300, -2, -1, 0, 1, 2, 1e300]))
    assert ratios[0] == 0
    assert (np.diff(ratios) >= 0).all()
    assert ratios[-1] == pytest.approx(loss.largest_ratio)


def test_unequal_sample_sizes_leave_the_best_constant_at_one(loss):
    y = np.repeat([-1.0, 1.0], [3, 40])
    one = loss.score(np.ones(len(y)))
    assert balanced_weights(y) @ loss.derivative(y, one) == pytest.approx(0, abs=1e-12)
