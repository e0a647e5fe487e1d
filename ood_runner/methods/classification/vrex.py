"""Krueger et al., Out-of-Distribution Generalization via Risk Extrapolation."""

from torch import Tensor

from ood_runner.methods.classification.base import Encoded
from ood_runner.methods.classification.penalised import Penalised


class VREx(Penalised):
    def penalty(self, encoded: Encoded) -> Tensor:
        return encoded.risks().var(correction=0)
