"""All that a method learns of the data. No type here has room for a target label."""

from collections.abc import Iterator
from typing import NamedTuple, Protocol

import numpy as np
import torch
from torch import Tensor


def send(values: Tensor, device: torch.device) -> Tensor:
    """Copy to a device without waiting for it. To the host or to MPS, only waiting is safe."""
    return values.to(device, non_blocking=device.type not in ("cpu", "mps"))


class Labelled(NamedTuple):
    inputs: Tensor
    labels: Tensor


class Batch(NamedTuple):
    """Equally many rows of each source domain and, when adapting, of the target."""

    sources: tuple[Labelled, ...]
    target: Tensor | None
    blocks: tuple[Tensor, ...] = ()  # what the target lacks, of the first sources' rows

    def all_inputs(self) -> Tensor:
        """The sources' rows in order, then the target's."""
        target = [] if self.target is None else [self.target]
        return torch.cat([source.inputs for source in self.sources] + target)


class Pair(NamedTuple):
    """One array for each of two samples that are compared."""

    source: np.ndarray
    target: np.ndarray


class Cloud(NamedTuple):
    """Points of one domain, and the given columns of each."""

    points: Tensor
    context: Tensor

    def take(self, index: slice | Tensor) -> "Cloud":
        return Cloud(self.points[index], self.context[index])


class AlignmentTask(Protocol):
    steps: int
    train: list[Cloud]  # as maps see them

    def rng(self, step: int, stream: int) -> np.random.Generator: ...


class ClassificationTask(Protocol):
    steps: int
    domains: int  # the sources, and the target where batches carry it
    source_domains: int
    source_proportions: Tensor

    def batch(self, step: int, draw: int = 0) -> Batch:
        """The batch of a step; another `draw` gives a fresh one for an inner loop."""

    def source_chunks(self, limit: int | None) -> Iterator[Labelled]:
        """A pass over the training rows, or over a fixed sample of `limit` of them."""

    def target_chunks(self, limit: int | None) -> Iterator[Tensor]: ...


class Trajectories(NamedTuple):
    """Environments × trajectories × frames. Padding has no gap and is not observed."""

    states: Tensor  # (E, N, T, channels, *space)
    gaps: Tensor  # (E, N, T): the time since the frame before
    observed: Tensor  # (E, N, T)

    @classmethod
    def regular(cls, states: Tensor, step: float) -> "Trajectories":
        gaps = torch.full(states.shape[:3], step)
        gaps[:, :, 0] = 0
        return cls(states, gaps, torch.ones_like(gaps, dtype=torch.bool))

    def take(self, *index: slice | Tensor) -> "Trajectories":
        return Trajectories(*(values[index] for values in self))

    def to(self, device: torch.device) -> "Trajectories":
        """The gaps stay on the host, which counts a solver's steps from them."""
        return Trajectories(send(self.states, device), self.gaps, send(self.observed, device))

    def transitions(self) -> "Trajectories":
        """Every two frames in a row, as a trajectory of their own."""
        states, gaps, observed = (
            torch.stack([values[:, :, :-1], values[:, :, 1:]], 3).flatten(1, 2) for values in self
        )
        gaps[:, :, 0] = 0
        return Trajectories(states, gaps, observed & observed.all(2, keepdim=True))

    def like_states(self, values: Tensor) -> Tensor:
        """Values per frame, ready to broadcast over a state."""
        return values.view(*values.shape, *[1] * (self.states.ndim - 3))


class DynamicsTask(Protocol):
    steps: int
    train: Trajectories

    def batch(self, step: int, draw: int = 0) -> Trajectories: ...


class Fields(NamedTuple):
    """Trajectories × frames × points × channels. Padding repeats the last time, unobserved."""

    values: Tensor  # (N, T, P, C), NaN where not observed
    times: Tensor  # (N, T), in usual gaps between frames
    points: Tensor  # (P, D), about the unit cube

    def take(self, *index: slice | Tensor) -> "Fields":
        return Fields(self.values[index], self.times[index], self.points)

    def to(self, device: torch.device) -> "Fields":
        return Fields(*(values.to(device) for values in self))

    def present(self) -> Tensor:
        """(N, T): the frames with any observation."""
        return ~self.values.isnan().flatten(2).all(2)


class Windows(NamedTuple):
    """Runs of frames, as indices into the training fields."""

    trajectory: Tensor  # (B, 1)
    frame: Tensor  # (B, L)
    usable: Tensor  # (B, L); false past a trajectory's end or a long gap

    def places(self, device: torch.device) -> tuple[Tensor, Tensor]:
        return send(self.trajectory, device), send(self.frame, device)


class FieldTask(Protocol):
    steps: int
    train: Fields
