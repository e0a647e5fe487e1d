"""What the stages on classifiers share: the members' data and outputs, and the scoring."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from ood_runner.data.classification import Split
from ood_runner.data.rows import UNLABELLED
from ood_runner.errors import UserError
from ood_runner.models.classifier import Classifier
from ood_runner.models.storage import load_predictor
from ood_runner.post.members import Member
from ood_runner.report.spreadsheet import write_csv
from ood_runner.runs import evaluation
from ood_runner.runs.evaluation import Outputs
from ood_runner.runs.folder import Results, RunFolder


class Classifiers:
    """Members with the same target rows. `target_labelled` takes some of those out of the score."""

    def __init__(self, members: Sequence[Member], target_labelled: float | None = None) -> None:
        first = members[0]
        if first.problem != "classification":
            raise UserError(f"{first.folder.path} is not a classifier. post=dre takes estimators.")
        self.members, self.data = members, first.data()
        self.split: Split = self.data.split(first.results["seed"])
        first.require_same_data(self.split.fingerprint)
        self.one_split = all(m.trait("split") == first.trait("split") for m in members)
        self._scored = np.ones(len(self.split.target), bool)
        if target_labelled and target_labelled != self.data.target_labelled:
            if self.data.target_labelled:
                raise UserError(
                    f"The members were trained with data.target_labelled="
                    f"{self.data.target_labelled}; the stage cannot use other rows."
                )
            stored = self.split.target.index
            self.split = first.data(target_labelled=target_labelled).split(first.results["seed"])
            self._scored = np.isin(stored, self.split.target.index)

    @property
    def labelled(self) -> bool:
        return bool((self.split.target.labels != UNLABELLED).any())

    def load(self, member: Member) -> Classifier:
        predictor = load_predictor(member.folder.model_file)
        if not isinstance(predictor, Classifier):
            raise UserError(f"{member.folder.model_file} is not a single classifier.")
        return predictor

    def outputs(self, member: Member) -> Outputs:
        stored = Outputs.read(member.folder)
        return stored._replace(target=stored.target[self._scored])

    def mean_outputs(self) -> Outputs:
        """The ensemble's. Across splits, only those on the target mean anything."""
        total = self.outputs(self.members[0])
        for outputs in map(self.outputs, self.members[1:]):
            validation = (
                total.validation + outputs.validation if self.one_split else total.validation
            )
            total = Outputs(validation, total.target + outputs.target)
        return Outputs(*(values / len(self.members) for values in total))

    def ranked(self) -> list[Member]:
        """Best source validation first, the earliest on ties."""
        if not self.split.validation:
            raise UserError("The members have no validation score: raise data.validation.")
        return sorted(self.members, key=lambda m: -m.results["metrics"]["source/accuracy"])

    def target_accuracy(self, member: Member) -> float:
        return evaluation.target_accuracy(self.outputs(member).target, self.split)

    def conclude(self, outputs: Outputs, folder: RunFolder, used: Sequence[Member]) -> Results:
        """Score and store a stage's outputs, beside those of its members."""
        # A row that validates one split was trained on in the others.
        split = self.split if self.one_split else replace(self.split, validation=[])
        if not self.one_split:
            outputs = outputs._replace(validation=outputs.validation[:0])
        metrics = evaluation.score(outputs, split)
        table = pd.DataFrame(
            {
                "member": member.name,
                **{key: member.results[key] for key in ("method", "seed", "trial")},
                "used": any(member is other for other in used),
                "source/accuracy": member.results["metrics"].get("source/accuracy"),
                "target/accuracy": self.target_accuracy(member) if self.labelled else None,
            }
            for member in self.members
        )
        if self.labelled:
            metrics["members/mean_target_accuracy"] = float(table["target/accuracy"].mean())
            if self.split.validation:
                metrics["selected_member/target_accuracy"] = self._selected_accuracy()
        write_csv([table], folder.path / "metrics.csv")
        evaluation.store(outputs, split, folder)
        evaluation.draw(outputs, split, folder)
        return {"metrics": metrics, **evaluation.describe(split)}

    def _selected_accuracy(self) -> float:
        """Of the member that validation picks; across splits, the mean of each split's pick."""
        by_split = defaultdict(list)
        for member in self.ranked():
            by_split[member.trait("split")].append(member)
        return float(np.mean([self.target_accuracy(best) for best, *_ in by_split.values()]))
