"""Zhou et al.'s layer on two sets of MNIST's size: directions along the Cayley curve, then maps."""

import torch
from torch import Tensor

from plain import Phases

LAYERS, SEARCH_STEPS, DIRECTIONS = 20, 200, 30


def phases(scale: int) -> Phases:
    domains = torch.randn(2, 4500 * scale, 784)
    halves, length = domains[:, ::2].contiguous(), 0.1
    w = torch.linalg.qr(torch.randn(784, DIRECTIONS)).Q

    def sliced(directions: Tensor) -> Tensor:
        return (halves @ directions).sort(1).values.diff(dim=0).square().mean()

    def search() -> None:
        nonlocal w, length
        value = sliced(w.requires_grad_())
        (g,) = torch.autograd.grad(value, w)
        w, length = w.detach(), 1.5 * length
        u, v = torch.cat([g, -w], 1), torch.cat([w, g], 1)
        for _ in range(30):
            system = torch.eye(2 * DIRECTIONS) - length / 2 * v.T @ u
            moved = w + length * u @ torch.linalg.solve(system, v.T @ w)
            if sliced(moved) >= value + length / 2 * (g * (g - w @ g.T @ w)).sum():
                break
            length /= 2
        w = moved

    def move() -> None:
        projected = domains @ w
        ranked, order = projected.sort(1)
        barycenter = projected.scatter(1, order, ranked.mean(0).expand_as(ranked))
        domains.add_((barycenter - projected) @ w.T)

    yield search, LAYERS * SEARCH_STEPS
    yield move, LAYERS
