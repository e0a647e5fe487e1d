"""CoDA on Lotka-Volterra: Adam on whole rollouts, Eq. 6.10 of Kirchmeyer's thesis."""

import torch
from torch import Tensor, nn
from torch.nn import functional as F
from torchdiffeq import odeint

from plain import Phases
from plain.parts import descend

ENVIRONMENTS, FRAMES = 9, 20
SHAPES = [(3, 64), (65, 64), (65, 64), (65, 2)]  # each matrix's last row is its bias
STEPS = 20_600  # until scheduled sampling ends; the released limit is 120,000


def phases(scale: int) -> Phases:
    states, sizes = 1 + torch.rand(FRAMES, ENVIRONMENTS, 4 * scale, 2), [a * b for a, b in SHAPES]
    hypernetwork, contexts = nn.Linear(2, sum(sizes)), torch.zeros(ENVIRONMENTS, 2).requires_grad_()
    nn.init.normal_(hypernetwork.bias, std=0.05)
    optimizer = torch.optim.Adam([contexts, *hypernetwork.parameters()], 1e-3)

    def step() -> None:
        weights = hypernetwork(contexts).split(sizes, 1)

        def field(time: Tensor, x: Tensor) -> Tensor:
            for number, (flat, shape) in enumerate(zip(weights, SHAPES, strict=True)):
                matrix = flat.view(-1, *shape)
                x = (F.silu(x) if number else x) @ matrix[:, :-1] + matrix[:, -1:]
            return x

        forecast = odeint(field, states[0], torch.arange(FRAMES) / 2, method="rk4")
        locality = 1e-4 * contexts.square().sum() + 1e-6 * hypernetwork.weight.norm(dim=1).sum()
        descend(optimizer, F.mse_loss(forecast, states) + locality)

    yield step, STEPS
