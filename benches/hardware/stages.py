"""What is measured, in order. A new stage is a function here, and its rows in summary.py."""

import json
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import NamedTuple

from trial import RULES, VIPERPIT, Json, OutOfTimeError, ProcessError, Trial, is_too_large

MODES = ["step", "rollout", "host"]
# `bench` plays this many steps at least: one to compile, one to warm up, and five samples.
FEWEST_STEPS = 7
CHECKED_ARENA_GAMES = 10**6


class Stage(NamedTuple):
    measure: Callable[[Trial], None]
    # Its part of the time budget.
    share: int


def verify(trial: Trial) -> None:
    one_case = [*RULES, "--games=3"] if trial.is_small else []
    with trial.attempt("the sweep of rules"):
        trial.add(
            trial.python(*VIPERPIT, "verify", "--json", "--backend=gpu", *trial.gpu, *one_case)
        )


def climb(trial: Trial, most: int, measure: Callable[[int], float]) -> None:
    """Calls `measure`, which returns the seconds that it needs at least, on ever larger batches.

    Each has ten times the games of the last. One that does not fit is halved until it does.
    """
    games, fitted, most = 1000, 0, 10_000 if trial.is_small else most
    with trial.attempt("larger batches"):
        while fitted < games <= most:
            try:
                seconds = measure(games)
            except ProcessError as error:
                if not is_too_large(error) or games // 2 <= fitted:
                    raise
                games = most = games // 2
                continue
            fitted, games = games, 10 * games
            if games <= most and 10 * seconds > trial.seconds_left():
                raise OutOfTimeError(f"{games:,} games would outlast the stage's time")


def sizes(trial: Trial, mode: str) -> None:
    def measure(games: int) -> float:
        (result,) = trial.bench(games, 1, "--backend=gpu", f"--mode={mode}")
        return FEWEST_STEPS * float(result["ms_per_step"]) / 1000

    climb(trial, 10**9, measure)


def tuning(trial: Trial) -> None:
    is_software = trial.record["adapter"]["kind"] == "software"
    # On a card, enough games to leave its caches behind.
    games = 1000 if trial.is_small else 10**5 if is_software else 10**7
    for mode in ["step", "rollout"]:
        with trial.attempt(mode):
            trial.bench(games, 0.5, "--backend=gpu", f"--mode={mode}", "--sweep")


def crossover(trial: Trial) -> None:
    with trial.attempt("larger batches"):
        for power in range(1 if trial.is_small else 8):
            # With no backend named, `bench` measures both.
            trial.bench(256 * 4**power, 0.25)


def pytorch(trial: Trial) -> None:
    script, adapter = Path(__file__).with_name("torch_on_card.py"), trial.record["adapter"]

    def measure(games: int) -> float:
        seconds = "0.01" if trial.is_small else "1"
        result = trial.python(str(script), trial.stage, json.dumps(adapter), str(games), seconds)
        trial.add(result)
        return float(result["fewest_steps"] * games / result["steps_per_second"])

    climb(trial, 10**7 if trial.stage == "tensors" else 10**8, measure)


def arena(trial: Trial) -> None:
    """Whole games. The smaller batches are played on `cpu` too, and must end the same."""

    def play(games: int, *flags: str) -> Json:
        command = ["arena", "run", "--json", "--seed=1", f"--games={games}"]
        return trial.python(*VIPERPIT, *command, *flags)

    def measure(games: int) -> float:
        result = play(games, "--backend=gpu", *trial.gpu)
        if games <= CHECKED_ARENA_GAMES:
            plain = play(games, "--backend=cpu")
            if plain["checksum"] != result["checksum"]:
                raise ProcessError(f"error: {games:,} games ended differently on gpu and on cpu")
            trial.add(plain)
        trial.add(result)
        return float(result["seconds"])

    climb(trial, 10**7, measure)


STAGES = {
    "verify": Stage(verify, 5),
    **{mode: Stage(partial(sizes, mode=mode), 3) for mode in MODES},
    "tuning": Stage(tuning, 2),
    "crossover": Stage(crossover, 2),
    "pytorch": Stage(pytorch, 3),
    "tensors": Stage(pytorch, 3),
    "arena": Stage(arena, 2),
}
