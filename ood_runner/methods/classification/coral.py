"""Sun and Saenko, Deep CORAL: match the means and covariances of the domains' latents."""

import torch
from torch import Tensor

from ood_runner.methods.classification.base import Encoded
from ood_runner.methods.classification.penalised import Penalised
from ood_runner.numerics.divergences import coral


class CORAL(Penalised):
    def penalty(self, encoded: Encoded) -> Tensor:
        return torch.stack([coral(first, second) for first, second in encoded.pairs()]).mean()
