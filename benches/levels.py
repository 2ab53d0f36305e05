"""The speed of a batch with levels, as a share of that of a batch without.

python benches/levels.py [BACKEND]
"""

import sys
import time
from collections.abc import Callable
from typing import Any

import numpy as np

import viperpit

GAMES, ROUNDS, LEVELS, WALL_SHARE = 1 << 15, 7, 100, 0.1
Work = Callable[[viperpit.Batch], object]

ACTIONS = np.random.default_rng(1).integers(0, 4, (16, GAMES), np.uint8)


def observing(observation: Any) -> Work:
    outs: dict[viperpit.Batch, Any] = {}

    def work(batch: viperpit.Batch) -> None:
        outs[batch] = batch.observe(observation, out=outs.get(batch))

    return work


WORKS: dict[str, Work] = {
    "step": lambda batch: [batch.step(row[: len(batch)]) for row in ACTIONS],
    "run random": lambda batch: batch.run("random", steps=64),
    "run greedy": lambda batch: batch.run("greedy", steps=64),
    **{name: observing(name) for name in ["grid", "plane_bytes", "window", "features"]},
}


def shares(side: int, backend: Any) -> dict[str, list[float]]:
    """For each kind of work, the share on open levels and on levels with walls."""
    walls = np.random.default_rng(2).random((LEVELS, side, side)) < WALL_SHARE
    sets = [None, np.zeros_like(walls, int), -2 * walls]
    batches = [viperpit.Batch(GAMES, size=side, levels=it, seed=1, backend=backend) for it in sets]
    checks = [viperpit.Batch(4, size=side, levels=it, seed=1, backend="reference") for it in sets]
    found = {}
    for name, work in WORKS.items():
        best = [np.inf] * len(sets)
        # The batches take turns, so that a busy machine slows them alike.
        for index in [*range(len(sets))] * ROUNDS:
            started = time.perf_counter()
            work(batches[index])
            best[index] = min(best[index], time.perf_counter() - started)
            work(checks[index])
        found[name] = [best[0] / seconds for seconds in best[1:]]
    for batch, check in zip(batches, checks, strict=True):
        if (batch.grids(range(len(check))) != check.grids()).any():
            sys.exit(f"the games on a side of {side} differ from the reference's")
    return found


if __name__ == "__main__":
    print(f"| Board | Levels | {' | '.join(WORKS)} |")
    for side in [8, 12, 32]:
        table = shares(side, sys.argv[1] if sys.argv[1:] else "cpu")
        for index, kind in enumerate(["open", "walls"]):
            cells = " | ".join(f"{row[index]:.2f}" for row in table.values())
            print(f"| {side}x{side} | {kind} | {cells} |")
