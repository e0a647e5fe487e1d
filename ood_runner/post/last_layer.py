"""Kirichenko et al.'s last-layer retraining, on a few labelled target rows."""

import numpy as np
import torch
from scipy.optimize import minimize
from scipy.special import log_softmax
from torch.nn import functional as F

from ood_runner.data.rows import Domain
from ood_runner.models.classifier import Classifier
from ood_runner.models.predictor import evaluating


def anchored_logistic(
    inputs: np.ndarray, labels: np.ndarray, start: np.ndarray, anchor_weight: float
) -> np.ndarray:
    """argmin_W Σ_i CE(W x_i, y_i) + anchor_weight · s² ‖W − start‖² / 2.

    W is (classes, d), and s² the inputs' mean square, so that the weight has no unit. The pull
    towards `start` keeps the classes that the few rows do not show.
    """
    truth, strength = np.eye(len(start))[labels], anchor_weight * np.square(inputs).mean()

    def loss_and_gradient(flat: np.ndarray) -> tuple[float, np.ndarray]:
        weights = flat.reshape(start.shape)
        log_probabilities, drift = log_softmax(inputs @ weights.T, axis=1), weights - start
        loss = -(truth * log_probabilities).sum() + strength * np.square(drift).sum() / 2
        return loss, ((np.exp(log_probabilities) - truth).T @ inputs + strength * drift).ravel()

    return minimize(loss_and_gradient, start.ravel(), jac=True, method="L-BFGS-B").x.reshape(
        start.shape
    )


def anchored_ridge(
    inputs: np.ndarray, labels: np.ndarray, start: np.ndarray, anchor_weight: float
) -> np.ndarray:
    """The same for half the squared error."""
    gram = inputs.T @ inputs + anchor_weight * np.square(inputs).mean() * np.eye(inputs.shape[1])
    return start + np.linalg.solve(gram, inputs.T @ (labels - inputs @ start[0]))


def retrain_last_layer(classifier: Classifier, given: Domain, anchor_weight: float) -> None:
    *hidden, last = classifier.head
    assert isinstance(last, torch.nn.Linear)
    with evaluating(classifier):
        features = torch.nn.Sequential(*hidden)(classifier.latents(given.chunks()))
        inputs = F.pad(features, (0, 1), value=1.0).cpu().double().numpy()
        start = torch.column_stack([last.weight, last.bias]).cpu().double().numpy()
        solve = anchored_ridge if classifier.quantity else anchored_logistic
        fitted = torch.from_numpy(solve(inputs, given.labels, start, anchor_weight)).float()
        last.weight.copy_(fitted[:, :-1])
        last.bias.copy_(fitted[:, -1])
