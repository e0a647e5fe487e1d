"""Sun and Saenko, Deep CORAL: match the covariances of the domains' latents."""

from typing import Any

from torch import Tensor

from ood_runner.errors import Weight, checked
from ood_runner.methods.classification.base import Encoded
from ood_runner.methods.classification.penalised import Penalised
from ood_runner.numerics.divergences import covariance_gap, mean_gap


class CORAL(Penalised):
    """DomainBed's form matches the means too; `mean_weight=0` is the original."""

    @checked
    def __init__(self, *, mean_weight: Weight = 1.0, **shared: Any) -> None:
        super().__init__(**shared)
        self.mean_weight = mean_weight

    def penalty(self, encoded: Encoded) -> Tensor:
        means = encoded.mean_over_pairs(mean_gap)
        return encoded.mean_over_pairs(covariance_gap) + self.mean_weight * means
