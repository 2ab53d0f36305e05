"""Plays `advise` against a built-in policy in standard duels, and counts how they end."""

import argparse
import os
import statistics
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial

from viperpit.arena import MOVES, Arena, advise


def duel(rival: str, ms: float, seed: int, game: int) -> tuple[int, list[float]]:
    """The winner's seat or -1, and the milliseconds of each move. `advise` has seat 0."""
    arena = Arena(snakes=2, seed=seed, first_game=game, restart="manual", threads=1)
    times = []
    while not arena.scores().over[0]:
        moves, request, start = arena.choose(rival), arena.request(), time.perf_counter()
        # With the duel's own seed, a rollout would know its food and its rival's moves.
        advice = advise(request, ms=ms, seed=seed + 1, threads=1)
        times.append(1000 * (time.perf_counter() - start))
        moves[0, 0] = MOVES.index(advice["move"])
        arena.step(moves)
    return int(arena.scores().winner[0]), times


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--duels", type=int, default=100)
    parser.add_argument("--ms", type=float, default=50, help="for each move, on one core")
    parser.add_argument("--rival", default="greedy", choices=["random", "safe", "greedy"])
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    if arguments.duels < 1 or not arguments.ms > 0:
        parser.error("--duels and --ms must be above 0")

    play = partial(duel, arguments.rival, arguments.ms, arguments.seed)
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        winners, times = zip(*pool.map(play, range(arguments.duels)), strict=True)
    won, lost, drawn = map(winners.count, [0, 1, -1])
    moves = [ms for each in times for ms in each]
    print(f"Against {arguments.rival}: {won} won, {lost} lost and {drawn} drawn.")
    print(f"{len(moves):,} moves took {statistics.median(moves):.0f} ms, {max(moves):.0f} at most.")


if __name__ == "__main__":
    main()
