"""What is measured, in order. A new stage is a function here, and its rows in summary.py."""

import json
import re
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import NamedTuple

from trial import RULES, VIPERPIT, Json, OutOfTimeError, ProcessError, Trial, is_too_large

MODES = ["step", "rollout", "host"]
# `bench` plays this many steps at least: one to compile, one to warm up, and five samples.
FEWEST_STEPS = 7
CHECKED_ARENA_GAMES = 10**6
FEW_TENSORS, MANY_TENSORS, PLANES = 4096, 2**22, 2**18
HERE = Path(__file__).parent


class Stage(NamedTuple):
    measure: Callable[[Trial], None]
    # Its part of the time budget.
    share: int
    is_for_cuda: bool = False


def verify(trial: Trial) -> None:
    # NVRTC would take longer over the whole sweep than all the stages have.
    one_case = RULES if trial.record["adapter"]["api"] == "cuda" else []
    one_case = [*RULES, "--games=3"] if trial.is_small else one_case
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


def on_card(trial: Trial, script: str, work: str, games: int) -> Json:
    adapter, seconds = json.dumps(trial.record["adapter"]), "0.01" if trial.is_small else "1"
    result = trial.python(str(HERE / script), work, adapter, str(games), seconds)
    trial.add(result)
    return result


def pytorch(trial: Trial) -> None:
    def measure(games: int) -> float:
        result = on_card(trial, "torch_on_card.py", "pytorch", games)
        return float(result["fewest_steps"] * games / result["steps_per_second"])

    climb(trial, 10**8, measure)


def tensors(trial: Trial) -> None:
    for games in [10_000] if trial.is_small else [FEW_TENSORS, MANY_TENSORS]:
        with trial.attempt(f"{games:,} games"):
            on_card(trial, "torch_on_card.py", "tensors", games)


def planes(trial: Trial) -> None:
    is_software = trial.record["adapter"]["kind"] == "software"
    games = 100 if trial.is_small else FEW_TENSORS if is_software else PLANES
    for script, work in [("torch_on_card.py", "planes"), ("jumanji_on_card.py", "jumanji")]:
        with trial.attempt(work):
            on_card(trial, script, work, games)


def ppo(trial: Trial) -> None:
    """The example as it is, to its usual target. It learns on a card only with CUDA."""
    device = "cuda" if trial.record["adapter"]["api"] == "cuda" else "cpu"
    flags = [f"--device={device}", f"--out={trial.path.parent}"]
    flags += ["--size=4", "--games=64", "--target=0.1"] if trial.is_small else []
    with trial.attempt("examples/ppo.py"):
        printed = trial.output(str(HERE.parents[1] / "examples/ppo.py"), *flags)
        (speed,) = re.findall(r"([\d,]+) a second", printed)
        trial.add({"device": device, "steps_per_second": float(speed.replace(",", ""))})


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
    "pytorch": Stage(pytorch, 3, is_for_cuda=True),
    "tensors": Stage(tensors, 3),
    "planes": Stage(planes, 4, is_for_cuda=True),
    "ppo": Stage(ppo, 4, is_for_cuda=True),
    "arena": Stage(arena, 2),
}
