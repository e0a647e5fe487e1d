"""`python -m plain FAMILY SCALE` prints the whole protocol's seconds, from a few timed steps."""

import sys
import time
from importlib import import_module

SECONDS = 3.0  # for which each phase is timed, if it lasts so long


def projected_seconds(family: str, scale: int) -> float:
    total = 0.0
    for step, count in import_module(f"plain.{family}").phases(scale):
        times = []
        while len(times) < count and sum(times) < SECONDS:
            started = time.perf_counter()
            step()
            times.append(time.perf_counter() - started)
        warm = times[1:] or times
        total += count * sum(warm) / len(warm)
    return total


if __name__ == "__main__":
    print(projected_seconds(sys.argv[1], int(sys.argv[2])))
