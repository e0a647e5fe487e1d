"""ERM plus a weighted penalty: the shape of most baselines."""

from typing import Any

from torch import Tensor

from ood_runner.batches import Batch
from ood_runner.errors import Share, Weight, checked
from ood_runner.methods.classification.base import Encoded
from ood_runner.methods.classification.erm import ERM


class Penalised(ERM):
    """Until the share `warmup` of the run, the penalty weighs `warmup_weight`."""

    @checked
    def __init__(
        self,
        *,
        align_weight: Weight = 1.0,
        warmup: Share = 0.0,
        warmup_weight: Weight = 0.0,
        **shared: Any,
    ) -> None:
        super().__init__(**shared)
        self.align_weight, self.warmup_weight = align_weight, warmup_weight
        self.warmup_steps = self.step_at(warmup)

    def penalty(self, encoded: Encoded) -> Tensor:
        raise NotImplementedError

    def risk(self, encoded: Encoded) -> Tensor:
        return encoded.risks().mean()

    def loss(self, encoded: Encoded) -> Tensor:
        weight = self.warmup_weight if self.step < self.warmup_steps else self.align_weight
        risk = self.record("risk", self.risk(encoded))
        return risk + weight * self.record("penalty", self.penalty(encoded))

    def update(self, batch: Batch) -> None:
        if self.step == self.warmup_steps:
            self.optimizer().state.clear()  # Adam copes badly with a jump in the gradient's size
        super().update(batch)
