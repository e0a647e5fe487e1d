"""Checkpoints from which a run continues to the very result that it would have reached."""

import io
import pickle
import time
from collections.abc import Sequence
from typing import Any

import torch
from pytorch_lightning import Callback, Trainer

from ood_runner import terminal
from ood_runner.files import write_bytes
from ood_runner.methods.base import Method
from ood_runner.runs.folder import RunFolder


class Checkpoints(Callback):
    """Batches and random draws follow from the step, so weights and optimizers are all the rest."""

    def __init__(
        self, folder: RunFolder, fingerprint: str, seconds: float, stateful: Sequence[Callback]
    ) -> None:
        self.path, self.fingerprint = folder.checkpoint_file, fingerprint
        self.seconds, self.stateful = seconds, stateful
        self.optimizers: list[dict[str, Any]] = []

    def restore(self, method: Method) -> int:
        """Load the checkpoint if there is a sound one, and return the step to start from."""
        if not self.path.exists():
            return 0
        try:
            state = torch.load(self.path, map_location="cpu", weights_only=True)
            if state["fingerprint"] != self.fingerprint:
                raise ValueError("other data")
        except (OSError, EOFError, KeyError, RuntimeError, ValueError, pickle.UnpicklingError):
            terminal.warn(f"{self.path} is damaged or from other data, so the run starts over.")
            return 0
        method.load_state_dict(state["method"])
        for callback, saved in zip(self.stateful, state["callbacks"], strict=True):
            callback.load_state_dict(saved)
        self.optimizers = state["optimizers"]
        terminal.note(f"Resuming {self.path.parent} at step {state['steps_done']}.")
        return int(state["steps_done"])

    def on_train_start(self, trainer: Trainer, method: Any) -> None:
        for optimizer, saved in zip(trainer.optimizers, self.optimizers, strict=False):
            optimizer.load_state_dict(saved)
        self.optimizers = []
        self.last_saved = time.monotonic()

    def on_train_batch_end(self, trainer: Trainer, method: Any, *_: Any) -> None:
        due = time.monotonic() - self.last_saved >= self.seconds
        if not (
            due and trainer.is_global_zero and method.step + 1 < method.steps and method.finite
        ):
            return
        state = {
            "fingerprint": self.fingerprint,
            "steps_done": method.step + 1,
            "method": method.state_dict(),
            "optimizers": [optimizer.state_dict() for optimizer in trainer.optimizers],
            "callbacks": [callback.state_dict() for callback in self.stateful],
        }
        content = io.BytesIO()  # torch.save would report a full disk as an internal fault
        torch.save(state, content)
        write_bytes(self.path, content.getvalue())
        self.last_saved = time.monotonic()
