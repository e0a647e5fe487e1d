"""The published loops, transcribed with no thought of speed, as yardsticks for scripts/bench.py.

Each module's `phases(scale)` yields a step and how many times the protocol takes it. The data is
noise of the right shape, since a step's time does not depend on the values.
"""

from collections.abc import Callable, Iterator

Phases = Iterator[tuple[Callable[[], object], int]]
