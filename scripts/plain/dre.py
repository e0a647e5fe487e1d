"""Gruber et al.'s members: KuLSIF with the whole kernel matrix, solved anew for each λ."""

import numpy as np
from scipy.linalg import cho_factor, cho_solve
from sklearn.metrics.pairwise import rbf_kernel

from plain import Phases


def phases(scale: int) -> Phases:
    source, target = np.random.default_rng(0).normal(size=(2, 1600 * scale, 50))
    held_out, rows, weight = source[: 800 * scale], len(source), 1e-2

    def member() -> np.ndarray:
        """f = Σ α_i k(·, source_i) + Σ k(·, target_j) / (λ n), with α from one linear system."""
        pull = (1 + rbf_kernel(source, target)).sum(1) / (weight * rows)
        gram = rbf_kernel(source) + 1
        gram[np.diag_indices(rows)] += weight * rows
        alpha = -cho_solve(cho_factor(gram.T, overwrite_a=True), pull)
        towards_target = (1 + rbf_kernel(held_out, target)).sum(1) / (weight * rows)
        return (1 + rbf_kernel(held_out, source)) @ alpha + towards_target

    yield member, 11
