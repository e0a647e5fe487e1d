"""Algorithm 3.1 of Kirchmeyer's thesis, at the size of the Amazon reviews with 400 terms."""

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from plain import Phases
from plain.parts import descend, perceptron

BATCH = 500


def phases(scale: int) -> Phases:
    source, target = torch.rand(2, 2000 * scale, 400)
    labels = torch.randint(2, (len(source),))
    g1, g2 = (perceptron(200, 128, 128, 128).append(nn.Sigmoid()) for _ in range(2))
    r, f = perceptron(128, 256, 256, 128).append(nn.Sigmoid()), perceptron(256, 128, 2)
    d1, d2 = perceptron(256, 128, 128, 2), perceptron(128, 128, 128, 2)
    optimizer = torch.optim.Adam(nn.ModuleList([g1, g2, r, f, d1, d2]).parameters(), 1e-3)

    def confusion(discriminator: nn.Module, first: Tensor, second: Tensor) -> Tensor:
        both = torch.cat([first, second])
        sides = torch.arange(2).repeat_interleave(BATCH)
        return 2 * F.cross_entropy(discriminator(2 * both.detach() - both), sides)

    def step() -> None:
        ours, theirs = torch.randint(len(source), (2, BATCH))
        z1, z2, t1 = g1(source[ours, 200:]), g2(source[ours, :200]), g1(target[theirs, 200:])
        imputed = r(z1)
        loss = F.cross_entropy(f(torch.cat([z1, z2], 1)), labels[ours]) + (z2 - imputed).norm()
        domains = confusion(d1, torch.cat([z1, imputed], 1), torch.cat([t1, r(t1)], 1))
        descend(optimizer, loss + domains + confusion(d2, z2, imputed))

    yield step, 50 * len(source) // BATCH
