"""Everything that a running command shows: progress bars, notes and warnings."""

import logging
import os
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import TypeVar

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeRemainingColumn

Item = TypeVar("Item")

# Markup is off because file, column and class names may hold brackets.
out = Console(markup=False, highlight=False, emoji=False)
err = Console(markup=False, highlight=False, emoji=False, stderr=True)

_collectors: list[list[str]] = []
_bars = Progress(
    TextColumn("{task.description}", markup=False),
    BarColumn(),
    MofNCompleteColumn(),
    TimeRemainingColumn(),
    console=err,
    transient=True,
    refresh_per_second=4,
    disable=not err.is_terminal,
)


def hide_bars() -> None:
    """For processes that share a terminal, whose bars would overwrite each other."""
    _bars.disable = True


@contextmanager
def progress(description: str, total: int | None = None) -> Iterator[Callable[[int], None]]:
    """Show a bar, under any that is already up. Yields the function that advances it."""
    if not _bars.tasks and not _bars.disable:
        _bars.start()
    task = _bars.add_task(description, total=total)
    try:
        yield lambda amount: _bars.advance(task, amount)
    finally:
        _bars.remove_task(task)
        if not _bars.tasks and not _bars.disable:
            _bars.stop()


def track(items: Sequence[Item], description: str) -> Iterator[Item]:
    with progress(description, len(items)) as advance:
        for item in items:
            yield item
            advance(1)


def note(message: str) -> None:
    err.print(message, soft_wrap=True)


def warn(message: str) -> None:
    for seen in _collectors:
        if message in seen:
            return
    for seen in _collectors:
        seen.append(message)
    err.print(f"warning: {message}", style="yellow", soft_wrap=True)


@contextmanager
def collecting() -> Iterator[list[str]]:
    """The warnings of this block, each of which is shown once."""
    _collectors.append([])
    try:
        yield _collectors[-1]
    finally:
        _collectors.pop()


def fail(message: str) -> None:
    err.print(f"error: {message}", style="red", soft_wrap=True)


def quieten_libraries() -> None:
    """Silence the libraries' tips and banners, unless OOD_DEBUG asks for them."""
    if os.environ.get("OOD_DEBUG"):
        return
    logging.disable(logging.WARNING)
    warnings.filterwarnings("ignore", module=r"(pytorch_lightning|lightning_fabric|torch)(\.|$)")
    os.environ.setdefault("HF_HUB_DISABLE_PROGRESS_BARS", "1")
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
