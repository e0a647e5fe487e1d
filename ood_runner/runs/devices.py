"""The device on which a run caches activations and scores: the first of its trainer's."""

from collections.abc import Callable
from typing import Any

import torch

from ood_runner.errors import UserError, unknown


def main_device(trainer: dict[str, Any]) -> torch.device:
    present: dict[str, Callable[[], bool]] = {
        "cuda": torch.cuda.is_available,
        "mps": torch.backends.mps.is_available,
        "cpu": lambda: True,
    }
    kind = trainer["accelerator"]
    if kind == "auto":
        kind = next(name for name, available in present.items() if available())
    if kind not in present:
        raise unknown("trainer.accelerator", str(kind), [*present, "auto"])
    if not present[kind]():
        raise UserError(f"This machine has no {kind.upper()} device for torch. Use trainer=cpu.")
    chosen = trainer["devices"]
    return torch.device(kind, chosen[0]) if isinstance(chosen, list) else torch.device(kind)
