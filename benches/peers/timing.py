"""Times a step function."""

import sys
import time
from collections.abc import Callable, Iterable
from itertools import cycle
from typing import Any

import numpy as np
from numpy.typing import NDArray

# Plays for about so many seconds, and returns steps a second.
Sampler = Callable[[float], float]

ACTION_ROWS = 61


def random_actions(count: int, *shape: int) -> NDArray[np.int64]:
    """Rows of actions, drawn ahead so that no simulator is charged for drawing them."""
    return np.random.default_rng(0).integers(count, size=(ACTION_ROWS, *shape))


def sampler(step: Callable[[Any], object], rows: Iterable[Any], games: int, warm: int) -> Sampler:
    """The `warm` steps come first, and are not timed."""
    actions = cycle(rows)
    for _ in range(warm):
        step(next(actions))

    def sample(seconds: float) -> float:
        # Refills the caches and wakes the threads, after another simulator's turn.
        step(next(actions))
        steps, start = 0, time.perf_counter()
        while (elapsed := time.perf_counter() - start) < seconds or steps == 0:
            step(next(actions))
            steps += 1
        return steps * games / elapsed

    return sample


def serve(sample: Sampler) -> None:
    """For each line of input, a number of seconds, plays that long and prints the speed."""
    for line in sys.stdin:
        print(sample(float(line)), flush=True)
