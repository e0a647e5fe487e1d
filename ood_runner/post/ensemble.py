"""`post=ensemble`: the mean of the members' probabilities."""

from collections.abc import Sequence

import torch
from pydantic.dataclasses import dataclass

from ood_runner.models.ensemble import Ensemble
from ood_runner.post.classifiers import Classifiers
from ood_runner.post.members import Member
from ood_runner.post.stage import Stage
from ood_runner.runs.folder import Results, RunFolder


@dataclass(frozen=True, kw_only=True)
class PredictionAverage(Stage):
    def combine(
        self, members: Sequence[Member], folder: RunFolder, device: torch.device
    ) -> tuple[Ensemble, Results]:
        pool = Classifiers(members)
        shares = torch.full((len(members),), 1 / len(members))
        ensemble = Ensemble([pool.load(member) for member in members], shares)
        return ensemble, pool.conclude(pool.mean_outputs(), folder, members)
