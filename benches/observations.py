"""The nanoseconds for one game in a learner's step on `cpu`, by observation.

python benches/observations.py [--threads N] [FOLDER ...]

Each folder holds an install, as made by `pip install --target`. They take turns, and are compared
with the first.
"""

import argparse
import copy
import multiprocessing
import sys
import time
from multiprocessing.pool import Pool
from typing import Any, NamedTuple

import gymnasium
import numpy as np

import viperpit

GAMES, CHECKED_GAMES, LEVELS, WALL_SHARE = 4096, 4, 100, 0.1


class Case(NamedTuple):
    game: str
    observation: str
    side: int
    policy: str


CASES = [
    Case(game, observation, side, policy)
    for game, observation in [("snake", "grid"), ("snake", "window"), ("walls", "window")]
    for side, policy in [(8, "greedy"), (12, "greedy"), (16, "greedy"), (12, "random")]
] + [Case("arena", "planes", 11, policy) for policy in ["greedy", "random"]]


def make(case: Case, count: int, **place: Any) -> tuple[Any, Any]:
    """An environment whose snakes have grown to playing length, and its games."""
    options = {"observation": case.observation, "size": case.side, "copy": False, **place}
    if case.game == "arena":
        arena_env = viperpit.ArenaVectorEnv(count, **options)
        arena_env.reset(seed=1)
        for _ in range(150):
            arena_env.arena.step(arena_env.arena.choose(case.policy))
        return arena_env, arena_env.arena
    if case.game == "walls":
        draws = np.random.default_rng(2).random((LEVELS, case.side, case.side))
        options["levels"] = -2 * (draws < WALL_SHARE)
    env: Any = gymnasium.make_vec("viperpit/Snake-v1", count, **options)
    env.reset(seed=1)
    env.batch.run(case.policy, steps=1000)
    return env, env.batch


def measure(case: Case, threads: int) -> float:
    """The median step, with the actions chosen beforehand on a copy of the games."""
    env, games = make(case, GAMES, backend="cpu", threads=threads)
    twin, script, seconds = copy.deepcopy(games), [], []
    for _ in range(25 if case.game == "arena" else 150):
        script.append(twin.choose(case.policy))
        twin.step(script[-1])
    for actions in script:
        started = time.perf_counter()
        found = env.step(actions)[0]
        seconds.append(time.perf_counter() - started)
    reference, _ = make(case, CHECKED_GAMES, backend="reference")
    expected = [reference.step(actions[:CHECKED_GAMES])[0] for actions in script][-1]
    if not np.array_equal(found[:CHECKED_GAMES], expected):
        raise RuntimeError(f"{case} differs from the reference")
    return 1e9 * float(np.median(seconds)) / GAMES


def worker(folder: str) -> Pool:
    """A process that imports viperpit from `folder`, if it is there."""
    sys.path.insert(0, folder)
    pool = multiprocessing.get_context("spawn").Pool(1)
    del sys.path[0]
    return pool


def summary(values: Any, digits: int) -> str:
    low, median, high = (f"{value:.{digits}f}" for value in np.percentile(values, [0, 50, 100]))
    return f"{median} ({low} to {high})"


if __name__ == "__main__":
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("folders", nargs="*", default=["installed"])
    parser.add_argument("--threads", type=int, default=1)
    parser.add_argument("--rounds", type=int, default=5)
    args = parser.parse_args()
    pools = [worker(folder) for folder in args.folders]
    ratios = [f"speed of {folder}" for folder in args.folders[1:]]
    print(f"| {' | '.join([*Case._fields, *args.folders, *ratios])} |")
    for case in CASES:
        turns = [pool.apply(measure, (case, args.threads)) for pool in pools * args.rounds]
        times = np.reshape(turns, (args.rounds, len(pools))).T
        cells = [summary(row, 0) for row in times] + [summary(times[0] / it, 2) for it in times[1:]]
        print(f"| {' | '.join([*map(str, case), *cells])} |", flush=True)
