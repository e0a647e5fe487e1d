"""Scores of class probabilities (rows, classes) against labels (rows,)."""

import numpy as np


def accuracy(scores: np.ndarray, labels: np.ndarray) -> float:
    return float((scores.argmax(1) == labels).mean())


def confusion_matrix(scores: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """Counts, with a row per true class and a column per predicted one."""
    classes = scores.shape[1]
    return np.bincount(labels * classes + scores.argmax(1), minlength=classes**2).reshape(
        classes, -1
    )


def class_shares(labels: np.ndarray, classes: int) -> np.ndarray:
    return np.bincount(labels, minlength=classes) / len(labels)


def log_loss(probabilities: np.ndarray, labels: np.ndarray) -> float:
    of_truth = probabilities[np.arange(len(labels)), labels].astype(float)
    return float(-np.log(of_truth.clip(1e-15)).mean())


def classification_scores(probabilities: np.ndarray, labels: np.ndarray) -> dict[str, float]:
    """Means over classes take in those that occur; AUROC is one against the rest, and needs two."""
    import torch
    from sklearn.metrics import roc_auc_score
    from torchmetrics.functional.classification import multiclass_calibration_error

    present = np.unique(labels)
    counts = confusion_matrix(probabilities, labels)
    calibration = multiclass_calibration_error(
        torch.from_numpy(probabilities), torch.from_numpy(labels), probabilities.shape[1], n_bins=15
    )
    scores = {
        "accuracy": accuracy(probabilities, labels),
        "balanced_accuracy": float((counts.diagonal()[present] / counts.sum(1)[present]).mean()),
        "log_loss": log_loss(probabilities, labels),
        "calibration_error": float(calibration),
    }
    if len(present) > 1:
        scores["auroc"] = float(
            roc_auc_score(labels[:, None] == present, probabilities[:, present])
        )
    return scores
