"""Algorithm 5.1's uniform average of ResNet-50s, each built and loaded whole, and its score."""

import tempfile

import torch
from torchvision.models import resnet50

from plain import Phases


def phases(scale: int) -> Phases:
    average, count = resnet50(num_classes=3).eval(), 0
    with tempfile.NamedTemporaryFile() as file:
        torch.save(average.state_dict(), file.name)

        @torch.no_grad()
        def add() -> None:
            nonlocal count
            member, count = resnet50(num_classes=3), count + 1
            member.load_state_dict(torch.load(file.name, weights_only=True))
            for mean, weight in zip(average.parameters(), member.parameters(), strict=True):
                mean.copy_((mean * (count - 1) + weight) / count)

        yield add, 20 * scale
    yield torch.no_grad()(lambda: average(torch.rand(66, 3, 56, 56))), 1
