"""Algorithm E.1 of Kirchmeyer's thesis on the wave, decoding the observed points alone."""

import torch
from torch import Tensor, nn
from torch.nn import functional as F
from torchdiffeq import odeint

from plain import Phases
from plain.parts import descend, perceptron

TRAJECTORIES, BATCH, FRAMES, CHANNELS, LATENT, WIDTH = 512, 32, 10, 2, 50, 64
EPOCHS = 12_000


def phases(scale: int) -> Phases:
    points = torch.rand(205 * scale, 2)
    values = torch.randn(TRAJECTORIES, FRAMES, CHANNELS, len(points))
    latents = torch.zeros(TRAJECTORIES, FRAMES, CHANNELS, LATENT).requires_grad_()
    filters = nn.ModuleList(nn.Linear(2, WIDTH // 2, bias=False) for _ in range(4))
    shifts = nn.ModuleList(nn.Linear(LATENT, WIDTH) for _ in range(4))
    mixers = nn.ModuleList(nn.Linear(WIDTH, WIDTH, bias=False) for _ in range(3))
    output = nn.Linear(WIDTH, 1)
    dynamics = perceptron(CHANNELS * LATENT, 256, 256, 256, CHANNELS * LATENT, activation=nn.SiLU)
    networks = nn.ModuleList([filters, shifts, mixers, output, dynamics])
    optimizer = torch.optim.Adam([latents, *networks.parameters()], 1e-3)

    def decode(alpha: Tensor) -> Tensor:
        waves = [torch.cat([(32 * f(points)).sin(), (32 * f(points)).cos()], 1) for f in filters]
        z = waves[0] * shifts[0](alpha)[..., None, :]
        for wave, shift, mixer in zip(waves[1:], shifts[1:], mixers, strict=True):
            z = wave * (mixer(z) + shift(alpha)[..., None, :])
        return output(z)[..., 0]

    def step() -> None:
        chosen = torch.randint(TRAJECTORIES, (BATCH,))
        path = latents[chosen].detach().flatten(2).transpose(0, 1)
        found = odeint(lambda _, z: dynamics(z), path[0], torch.arange(FRAMES) / 4, method="rk4")
        decoding = F.mse_loss(decode(latents[chosen]), values[chosen])
        descend(optimizer, decoding + F.mse_loss(found, path))

    yield step, EPOCHS * TRAJECTORIES // BATCH
