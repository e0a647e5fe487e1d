"""Tzeng et al., Deep Domain Confusion: the maximum mean discrepancy of the latents."""

from torch import Tensor

from ood_runner.methods.classification.base import Encoded
from ood_runner.methods.classification.penalised import Penalised
from ood_runner.numerics.divergences import mmd


class DDC(Penalised):
    def penalty(self, encoded: Encoded) -> Tensor:
        return encoded.mean_over_pairs(mmd)
