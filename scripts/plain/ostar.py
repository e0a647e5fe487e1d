"""Algorithm B.2 of Kirchmeyer's thesis, at the size of Office-31's Amazon → DSLR."""

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from plain import Phases
from plain.parts import descend, perceptron

CLASSES, BATCH, CRITIC_STEPS = 31, 200, 20


def phases(scale: int) -> Phases:
    source, target = torch.rand(1900 * scale, 2048), torch.rand(500 * scale, 2048)
    labels, shares = torch.randint(CLASSES, (len(source),)), torch.full((CLASSES,), 1 / CLASSES)
    encoder, head = perceptron(2048, 256, 256).append(nn.ReLU()), nn.Linear(256, CLASSES)
    critic = perceptron(256, 256, 1)
    blocks = nn.ModuleList(
        nn.Sequential(nn.Linear(256, 256), nn.BatchNorm1d(256), nn.ReLU(), nn.Linear(256, 256))
        for _ in range(10)
    )
    classifying, criticising, mapping = (
        torch.optim.Adam(part.parameters(), 1e-3, (0.5, 0.999))
        for part in (nn.ModuleList([encoder, head]), critic, blocks)
    )

    def draw() -> tuple[Tensor, Tensor, Tensor]:
        ours, theirs = (torch.randint(len(rows), (BATCH,)) for rows in (source, target))
        zs, zt = encoder(torch.cat([source[ours], target[theirs]])).chunk(2)
        return zs, labels[ours], zt

    def mapped(z: Tensor) -> tuple[Tensor, Tensor]:
        cost = torch.zeros(len(z))
        for block in blocks:
            residual = block(z)
            z, cost = z + residual, cost + residual.square().sum(1)
        return z, cost

    def distance(z: Tensor, y: Tensor, zt: Tensor) -> Tensor:
        return (shares[y] / y.bincount()[y]) @ critic(z)[:, 0] - critic(zt).mean()

    def pretrain() -> None:
        zs, y, _ = draw()
        descend(classifying, F.cross_entropy(head(zs), y))

    def align() -> None:
        for _ in range(CRITIC_STEPS):
            with torch.no_grad():
                zs, y, zt = draw()
                z = mapped(zs)[0]
            points = torch.cat([z, zt, z.lerp(zt, torch.rand(BATCH, 1))]).requires_grad_()
            (slopes,) = torch.autograd.grad(critic(points).sum(), points, create_graph=True)
            descend(criticising, 10 * (slopes.norm(dim=1) - 1).square().mean() - distance(z, y, zt))
        zs, y, zt = draw()
        z, cost = mapped(zs.detach())
        descend(mapping, distance(z, y, zt.detach()) + 1e-5 * (cost / y.bincount()[y]).sum())
        answers = head(zt).softmax(1)
        mean = answers.mean(0)
        information = mean @ (mean + 1e-5).log() - (answers * (answers + 1e-5).log()).sum(1).mean()
        risks = F.cross_entropy(head(z.detach()), y, shares) + F.cross_entropy(head(zs), y)
        descend(classifying, risks + information)

    epoch = len(source) // BATCH
    yield pretrain, 21 * epoch
    yield align, 79 * epoch
