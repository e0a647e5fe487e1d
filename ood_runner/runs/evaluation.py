"""Scoring a classifier, for runs and stages alike. Only here do outputs meet target labels."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from safetensors.numpy import load_file, save
from torch import nn

from ood_runner.data.classification import Split
from ood_runner.data.feed import ClassificationFeed
from ood_runner.data.rows import UNLABELLED, Domain
from ood_runner.files import write_bytes
from ood_runner.models.averaging import refresh_batch_norm
from ood_runner.models.classifier import Classifier, prediction_columns
from ood_runner.numerics import metrics
from ood_runner.report.spreadsheet import write_csv
from ood_runner.runs.folder import Results, RunFolder

SETTLING_BATCHES = 20


def probabilities(classifier: Classifier, *domains: Domain) -> np.ndarray:
    if not domains:
        return np.empty((0, len(classifier.classes)), np.float32)
    chunks = (chunk for domain in domains for chunk in domain.chunks())
    return classifier.logits(chunks).softmax(1).numpy()


class Outputs(NamedTuple):
    """Class probabilities on the validation rows, domain after domain, and on the target."""

    validation: np.ndarray
    target: np.ndarray

    @classmethod
    def of(cls, classifier: Classifier, split: Split) -> "Outputs":
        on_validation = probabilities(classifier, *split.validation)
        return cls(on_validation, probabilities(classifier, split.target))

    @classmethod
    def read(cls, folder: RunFolder) -> "Outputs":
        return cls(**load_file(folder.outputs_file))

    def finite(self) -> bool:
        return all(np.isfinite(values).all() for values in self)


def source_accuracy(validation: np.ndarray, split: Split) -> float:
    """The unweighted mean over the source domains."""
    parts = np.split(validation, np.cumsum([len(domain) for domain in split.validation]))
    scores = map(metrics.accuracy, parts, (domain.labels for domain in split.validation))
    return float(np.mean(list(scores)))


def target_accuracy(target: np.ndarray, split: Split) -> float:
    known = split.target.labels != UNLABELLED
    return metrics.accuracy(target[known], split.target.labels[known])


def validation_accuracy(classifier: Classifier, split: Split) -> float:
    return source_accuracy(probabilities(classifier, *split.validation), split)


def validation_loss(classifier: Classifier, split: Split) -> float:
    losses = [metrics.log_loss(probabilities(classifier, d), d.labels) for d in split.validation]
    return float(np.mean(losses))


def oracle_accuracy(classifier: Classifier, split: Split) -> float:
    return target_accuracy(probabilities(classifier, split.target), split)


def settle_batch_norm(classifier: nn.Module, feed: ClassificationFeed) -> None:
    batches = (feed.batch(step).all_inputs() for step in range(SETTLING_BATCHES))
    refresh_batch_norm(classifier, batches)


def _estimate(outputs: Outputs, proportions: np.ndarray | None) -> np.ndarray:
    """A method that does not estimate the proportions implies the shares of its predictions."""
    predicted = metrics.class_shares(outputs.target.argmax(1), outputs.target.shape[1])
    return predicted if proportions is None else proportions


def score(
    outputs: Outputs, split: Split, proportions: np.ndarray | None = None
) -> dict[str, float]:
    """The metrics that can be known: those on the target cover its rows that have a label."""
    scores = {}
    if split.validation:
        scores["source/accuracy"] = source_accuracy(outputs.validation, split)
    known = split.target.labels != UNLABELLED
    if known.any():
        labels = split.target.labels[known]
        on_target = metrics.classification_scores(outputs.target[known], labels)
        truth = metrics.class_shares(labels, len(split.classes))
        on_target["proportion_l1"] = float(np.abs(_estimate(outputs, proportions) - truth).sum())
        scores |= {f"target/{name}": value for name, value in on_target.items()}
    return scores


def describe(split: Split) -> Results:
    return {
        "sources": [domain.name for domain in split.train],
        "target": split.target.name,
        "target_fingerprint": split.target_fingerprint,
        "rows": {
            "train": sum(map(len, split.training_domains)),
            "validation": sum(map(len, split.validation)),
            "target": len(split.target),
            "scored": int((split.target.labels != UNLABELLED).sum()),
        },
    }


def store(outputs: Outputs, split: Split, folder: RunFolder) -> None:
    arrays = {name: np.ascontiguousarray(values) for name, values in outputs._asdict().items()}
    write_bytes(folder.outputs_file, save(arrays))
    index, names = split.target.index, split.target.rows.names
    which = {"file": np.array(names, object)[index]} if names else {"row": index + 1}
    table = pd.DataFrame(which | prediction_columns(outputs.target, split.classes))
    write_csv([table], folder.path / "predictions.csv")


def draw(
    outputs: Outputs, split: Split, folder: RunFolder, proportions: np.ndarray | None = None
) -> None:
    from ood_runner.report import classification_plots as plots

    classes, known = len(split.classes), split.target.labels != UNLABELLED
    source_labels = np.concatenate([domain.labels for domain in split.train])
    shares = {
        "source": metrics.class_shares(source_labels, classes),
        "target, estimated": _estimate(outputs, proportions),
    }
    if known.any():
        labels = split.target.labels[known]
        shares["target, true"] = metrics.class_shares(labels, classes)
        counts = metrics.confusion_matrix(outputs.target[known], labels)
        plots.confusion(folder.plots, counts, split.classes)
    plots.proportions(folder.plots, shares, split.classes)
