"""Which columns' conditional distributions differ between domains."""

from collections.abc import Sequence
from typing import Literal

import numpy as np
from scipy import stats

Given = Literal["others", "earlier"]
ROWS_PER_TERM = 10
MOST_TERMS = 800
TESTED_PARTS = 4  # of a column that is encoded as several


def conditional_p_values(
    columns: Sequence[np.ndarray], domains: np.ndarray, given: Given = "others"
) -> np.ndarray | None:
    """For each column (n, width), the p-value of X ⟂ domain | the other, or the earlier, columns.

    Shah and Peters' generalised covariance measure: regress X, the size of its residual, and the
    domain on the given columns, and test whether the residuals covary. The regressions are
    additive. None if there are too few rows for them.
    """
    most = min(MOST_TERMS, len(domains) // ROWS_PER_TERM)
    bases = [_curves(column) for column in columns]
    if sum(basis.shape[1] for basis in bases) > most:
        bases = list(columns)
    owners = np.repeat(np.arange(len(bases)), [basis.shape[1] for basis in bases])
    if len(owners) > most:
        return None
    design = _standardised(np.hstack(bases))
    gram = design.T @ design + 1e-6 * np.eye(len(owners))
    origin = (domains[:, None] == np.unique(domains)[1:]).astype(float)

    def residual(values: np.ndarray, used: np.ndarray) -> np.ndarray:
        values = values - values.mean(0)
        weights = np.zeros((len(owners), values.shape[1]))
        weights[used] = np.linalg.solve(gram[np.ix_(used, used)], (design.T @ values)[used])
        return values - design @ weights

    found = []
    for number, column in enumerate(columns):
        used = owners != number if given == "others" else owners < number
        parts = _standardised(column[:, np.argsort(-column.var(0))[:TESTED_PARTS]])
        own = residual(parts, used)
        if len(np.unique(column[:, 0])) > 2:
            own = np.hstack([own, residual(np.abs(own[:, :1]), used)])
        own = own[:, own.std(0) > 1e-4]  # a column that the rest determine has nothing to show
        products = (own[:, :, None] * residual(origin, used)[:, None]).reshape(len(own), -1)
        found.append(_mean_is_zero(products, 1 - used.sum() / len(own)))
    return np.array(found)


def discoveries(p_values: np.ndarray) -> np.ndarray:
    """Benjamini and Yekutieli's adjusted p-values, which hold whatever the tests' dependence."""
    return stats.false_discovery_control(p_values, method="by")


def _standardised(values: np.ndarray) -> np.ndarray:
    values = values - values.mean(0, dtype=float)
    return values / (values.std(0) + 1e-12)


def _curves(column: np.ndarray) -> np.ndarray:
    """A number's basis bends at five of its quantiles. Indicators need no more than themselves."""
    first = column[:, :1]
    if len(np.unique(first)) < 10:
        return column
    bends = np.unique(np.quantile(first, [0.05, 0.25, 0.5, 0.75, 0.95]))
    return np.hstack([column, np.maximum(first - bends, 0)])


def _mean_is_zero(products: np.ndarray, free_share: float) -> float:
    """A score test. Fitted regressions shrink the residuals, which `free_share` makes up for."""
    if not products.size:
        return 1.0
    spread, total = products.T @ products, products.sum(0)
    rank = np.linalg.matrix_rank(spread, rtol=1e-8, hermitian=True)
    score = total @ np.linalg.pinv(spread, rtol=1e-8, hermitian=True) @ total
    return float(stats.chi2.sf(score * free_share, rank)) if rank else 1.0
