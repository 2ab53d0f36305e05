"""Plays Snake by Monte Carlo search, and compares the score with that of `greedy`.

Before each move, every action is tried in a few copies of the game, which `greedy` plays on. The
copies draw food of their own, so the search cannot see where the real food will come up.
"""

import argparse
import itertools
import time

import numpy as np
from numpy.typing import NDArray

import viperpit
from viperpit import Batch, Status

DISCOUNT = 0.97
DEATH_COST = 5


def worth(copies: Batch, first_actions: NDArray[np.int64], depth: int) -> NDArray[np.float64]:
    """What each copy eats, less the cost of dying, from its first action on."""
    total = np.zeros(len(copies))
    for step in range(depth):
        status, ate, _ = copies.step(copies.choose("greedy") if step else first_actions)
        died = (status == Status.HIT_WALL) | (status == Status.HIT_SELF)
        total += DISCOUNT**step * (ate - DEATH_COST * died)
    return total


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=128)
    parser.add_argument("--tries", type=int, default=8, help="copies for each action")
    parser.add_argument("--depth", type=int, default=24, help="steps that each copy plays")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()

    real = Batch(options.games, restart="manual", size=8, max_hunger="auto", seed=options.seed)
    shape = (len(real), real.action_count, options.tries)
    sources, first_actions, _ = np.indices(shape).reshape(3, -1)
    copies = Batch(len(sources), restart="manual", backend="cpu", **real.rules)

    started, copying = time.perf_counter(), 0.0
    for move in itertools.count():
        before = time.perf_counter()
        copies.copy_games(sources, origin=real, seed=move)
        copying += time.perf_counter() - before
        values = worth(copies, first_actions, options.depth).reshape(shape).mean(axis=2)
        outcomes = real.step(values.argmax(axis=1))
        if (outcomes.status != Status.ALIVE).all():
            break
    seconds = time.perf_counter() - started

    greedy = viperpit.run("greedy", len(real), seed=real.seed, **real.rules)
    print(f"search: {outcomes.score.mean():.1f}")
    print(f"greedy: {greedy['mean_score']:.1f}")
    print(f"copying: {copying / seconds:.1%} of {seconds:.1f} s")


if __name__ == "__main__":
    main()
