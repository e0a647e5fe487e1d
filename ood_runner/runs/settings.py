"""The keys that a run reads itself, as opposed to those it hands to the data, model or method."""

from dataclasses import fields
from typing import Annotated, Literal, TypeVar

from annotated_types import Ge, Lt
from pydantic.dataclasses import dataclass

from ood_runner.errors import Count, Natural, Positive, Share, Weight
from ood_runner.models.missing import Rule
from ood_runner.runs.config import Config, blaming

Seed = Annotated[int, Ge(0), Lt(1 << 63)]
Settings = TypeVar("Settings")


@dataclass(frozen=True)
class RunSettings:
    seed: Seed
    init_seed: Seed
    trial: Natural
    selection: Literal["last", "validation", "oracle"]
    plots: bool | None
    checkpoint_seconds: Weight


@dataclass(frozen=True)
class Schedule:
    """The keys of `method` that set the batches and say which weights are kept."""

    steps: Count
    epochs: Count | None  # passes over the source, in place of `steps`
    batch_size: Annotated[int, Ge(2)]  # per domain
    sees_target: bool
    missing: Rule | None
    init: Literal["random", "linear_probe"]
    probe_steps: Count
    probe_lr: Positive
    validations: Count
    average: Literal["ma", "swad"] | None
    average_from: Share
    average_decay: Share
    swad_tolerance: Annotated[float, Ge(1)]


def take(kind: type[Settings], node: Config, section: str) -> tuple[Settings, Config]:
    """Check the keys that `kind` has, and return the others untouched."""
    names = {field.name for field in fields(kind)}  # type: ignore[arg-type]
    with blaming(section):
        settings = kind(**{key: value for key, value in node.items() if key in names})
    return settings, {key: value for key, value in node.items() if key not in names}
