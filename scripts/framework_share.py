"""Run `ood-run` with these arguments, and print the share of its time that the framework takes.

The stack is sampled. Work is reading data, a step, scoring and drawing, less any import in them.
The rest is the framework: Python's start, imports, Hydra, Lightning's loop, logging, checkpoints.
"""

import signal
import time
from traceback import walk_stack
from types import FrameType

import psutil

WORK = {"open_problem", "prepare", "training", "training_step", "batch", "on_fit_start"}
WORK |= {"conclude", "draw"}


def main() -> None:
    worked, last = 0.0, time.time()

    def sample(_: int, frame: FrameType | None) -> None:
        nonlocal worked, last
        codes, now = [outer.f_code for outer, _ in walk_stack(frame)], time.time()
        ours = any(code.co_name in WORK and "ood_runner" in code.co_filename for code in codes)
        if ours and not any("importlib._bootstrap" in code.co_filename for code in codes):
            worked += now - last
        last = now

    signal.signal(signal.SIGALRM, sample)
    signal.setitimer(signal.ITIMER_REAL, 0.02, 0.02)
    from ood_runner.cli import run

    try:
        run.main()
    except SystemExit as stop:
        if stop.code:
            raise
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
    whole = time.time() - psutil.Process().create_time()
    print(f"{1 - worked / whole:.0%} of {whole:.0f} s")


if __name__ == "__main__":
    main()
