import numpy as np
import pytest
import torch
from scipy.spatial.distance import cdist, pdist
from scipy.stats import moment

from ood_runner.numerics import divergences

RNG = np.random.default_rng(0)
A, B = RNG.normal(size=(30, 4)), RNG.gamma(2, size=(20, 4))
GAPS = ("mean_gap", "covariance_gap", "mmd", "central_moment_discrepancy", "third_moment_gap")


def gap(name, *arrays):
    return getattr(divergences, name)(*map(torch.from_numpy, arrays)).numpy()


def plain_mmd(a, b):
    typical = pdist(np.vstack([A, B]), "sqeuclidean").mean()

    def mean_kernel(x, y):
        squared = cdist(x, y, "sqeuclidean")
        return sum(np.exp(-squared / (s * typical)).mean() for s in (0.25, 0.5, 1, 2, 4))

    return mean_kernel(a, a) + mean_kernel(b, b) - 2 * mean_kernel(a, b)


def test_mmd_is_the_plain_double_sum():
    assert gap("mmd", A, B) == pytest.approx(plain_mmd(A, B))


def test_weighted_mmd_is_that_of_the_chosen_rows():
    first, second = np.eye(2)[np.arange(30) % 2], np.eye(2)[np.arange(20) % 2]
    expected = [plain_mmd(A[k::2], B[k::2]) for k in range(2)]
    assert gap("mmd", A, B, first, second) == pytest.approx(expected)


def test_covariance_gap_is_numpys():
    assert gap("covariance_gap", A, B) == pytest.approx(((np.cov(A.T) - np.cov(B.T)) ** 2).mean())


def test_central_moments_are_scipys():
    higher = sum(np.linalg.norm(moment(A, k) - moment(B, k)) for k in (2, 3, 4))
    expected = np.linalg.norm(A.mean(0) - B.mean(0)) + higher
    assert gap("central_moment_discrepancy", A, B) == pytest.approx(expected)


def test_third_moments_equal_the_full_tensors():
    a, b = (np.einsum("ni,nj,nk->ijk", *[x - x.mean(0)] * 3) / len(x) for x in (A, B))
    assert gap("third_moment_gap", A, B) == pytest.approx(((a - b) ** 2).mean())


@pytest.mark.parametrize("name", GAPS)
def test_a_gap_is_symmetric_and_ignores_row_order(name):
    assert gap(name, A, B) == pytest.approx(gap(name, B, A))
    assert gap(name, A, A[::-1].copy()) == pytest.approx(0, abs=1e-10)
