"""Times the arena beside hisss, from Python on one core, and prints a Markdown table.

hisss needs Python 3.12, so this runs apart from compare.py: `pip install . hisss==1.3.0`.
"""

import argparse
import random
import statistics

import numpy as np

import viperpit
from timing import Sampler, sampler

GAMES = 4096
# hisss centres a square of this side on each head.
WINDOW = 21
# Enough turns for the games to be at all their stages.
WARM = 200


def peer(observes: bool) -> Sampler:
    """Its `step` takes only moves that are not sure to kill, which is the `safe` policy."""
    import hisss

    game = hisss.BattleSnakeGame(hisss.standard_config())

    def turn(_: object) -> None:
        if game.step(random.choice(game.available_joint_actions()))[1]:
            game.reset()
        if observes:
            game.get_obs()

    return sampler(turn, [None], 1, WARM)


def ours(games: int, observes: bool) -> Sampler:
    """It checks the first game against the reference, after the turns that warm it up."""
    arena = viperpit.Arena(games, seed=1, backend="cpu", threads=1)
    plain = viperpit.Arena(1, seed=1, backend="reference")
    for _ in range(WARM):
        arena.step(arena.choose("safe"))
        plain.step(plain.choose("safe"))
    out = arena.observe("window", window=WINDOW)
    if not np.array_equal(out[:1], plain.observe("window", window=WINDOW)):
        raise SystemExit("the cpu backend differs from the reference")

    def turn(_: object) -> None:
        arena.step(arena.choose("safe"))
        if observes:
            arena.observe("window", window=WINDOW, out=out)

    return sampler(turn, [None], games, 1)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=5, help="samples of each case")
    parser.add_argument("--seconds", type=float, default=1.0, help="the length of a sample")
    arguments = parser.parse_args()
    if arguments.rounds < 1 or not arguments.seconds > 0:
        parser.error("--rounds and --seconds must be above 0")

    print("| Work | Games | Turns/s | hisss | Ratio |\n|---|--:|--:|--:|--:|")
    for observes in [False, True]:
        for games in [GAMES, 1]:
            pair = ours(games, observes), peer(observes)
            # They take turns, so that a slow moment on a shared machine hits both alike.
            rounds = [[each(arguments.seconds) for each in pair] for _ in range(arguments.rounds)]
            own, other = map(statistics.median, zip(*rounds, strict=True))
            ratio = statistics.median(own / other for own, other in rounds)
            work = "With observations" if observes else "Choose and step"
            print(f"| {work} | {games:,} | {own:,.0f} | {other:,.0f} | {ratio:,.1f} |", flush=True)


if __name__ == "__main__":
    main()
