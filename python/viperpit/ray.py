"""Splits a run over a Ray cluster. It needs `pip install viperpit[ray]`."""

import operator
import os
import secrets
from collections.abc import Sequence
from typing import Any, Unpack, cast

import ray
from numpy.typing import ArrayLike

from viperpit import _native, _runs
from viperpit._batch import adapters
from viperpit._types import Adapter, FilePath, Options, Result

__all__ = ["run"]

# Without `max_calls`, Ray starts a new process for each task that holds a GPU.
_A_GPU: dict[str, Any] = {"num_gpus": 1, "max_calls": 0}
_TASKS_PER_WORKER = 4
_MOST_GAMES_PER_TASK = 1 << 24


def run(
    policy: FilePath,
    games: int,
    *,
    steps: int | None = None,
    episodes: int | None = None,
    parameters: ArrayLike | None = None,
    games_per_task: int | None = None,
    **options: Unpack[Options],
) -> Result:
    """As `viperpit.run`, and with the same result, on the cluster that `ray.init` has joined.

    Each task plays a range of games, on one of the cluster's GPUs or else on `threads` cores (by
    default 1). Ray plays a range again if its worker dies.
    """
    if not ray.is_initialized():
        raise RuntimeError("there is no cluster to run on: call ray.init() first")
    chosen = _runs.read_policy(policy, parameters)
    if not isinstance(chosen, str) and len(chosen[2]) != 1:
        raise ValueError("a run on Ray takes one row of parameters: make a run for each row")
    # Settled here, so that all tasks agree and bad rules fail before any starts.
    length = {"steps": steps, "episodes": episodes}
    given = _native.settle(options, chosen, length)
    if given.get("seed") is None:
        given["seed"] = secrets.randbits(64)
    resources, parts = _share_out(given, games, games_per_task)
    play = ray.remote(**resources)(_play)
    tasks = [play.remote(chosen, length, part) for part in parts]
    try:
        return _runs.merge(ray.get(tasks))
    except BaseException:
        # To cancel the task whose result has just come in can crash Ray 2.61.
        for task in ray.wait(tasks, num_returns=len(tasks), timeout=0)[1]:
            # Only force stops a task that is inside native code.
            ray.cancel(task, force=True)
        raise


def _share_out(
    options: dict[str, Any], games: int, games_per_task: int | None
) -> tuple[dict[str, Any], list[dict[str, Any]]]:
    """What a task holds, and the options of each task's batch."""
    cluster, backend = ray.cluster_resources(), options["backend"]
    gpus, is_named = int(cluster.get("GPU", 0)), options.get("adapter") is not None
    if gpus and not is_named and backend in ("auto", "gpu"):
        parts = _split(options, games, games_per_task, gpus)
        # Ray counts cards that have no Vulkan driver too, and only their node can tell.
        if backend == "gpu" or ray.get(ray.remote(**_A_GPU)(_backend).remote(parts[0])) == "gpu":
            return _A_GPU, parts
    if backend == "auto":
        backend = "gpu" if is_named else "cpu"
    threads = options.get("threads") or 1
    workers = max(1, int(cluster.get("CPU", 0)) // threads)
    options = options | {"backend": backend, "threads": threads}
    return {"num_cpus": threads}, _split(options, games, games_per_task, workers)


def _split(
    options: dict[str, Any], games: int, games_per_task: int | None, workers: int
) -> list[dict[str, Any]]:
    if games_per_task is None:
        games_per_task = min(-(-games // (workers * _TASKS_PER_WORKER)), _MOST_GAMES_PER_TASK)
    if min(operator.index(games), operator.index(games_per_task)) < 1:
        raise ValueError("games and games_per_task must be at least 1")
    food = options["food"]
    has_lists = isinstance(food, list) and any(isinstance(item, list) for item in food)
    if has_lists and len(food) != games:
        raise ValueError(f"there are {len(food)} food lists for {games} games: give one for each")
    return [
        {
            **options,
            "games": min(games_per_task, games - start),
            "first_game": options.get("first_game", 0) + start,
            "food": food[start : start + games_per_task] if has_lists else food,
        }
        for start in range(0, games, games_per_task)
    ]


def _backend(options: dict[str, Any]) -> str:
    return str(_batch(options).settings()["backend"])


def _play(policy: _runs.Policy, length: dict[str, Any], options: dict[str, Any]) -> str:
    return _batch(options).run(policy, length)


def _batch(options: dict[str, Any]) -> _native.Batch:
    """A batch on the card that Ray gave this task, if any."""
    gpus = [str(gpu) for gpu in cast(list[int | str], ray.get_gpu_ids())]
    # Ray names an NVIDIA card in this variable, which the library reads by itself.
    if gpus and gpus[0].isdigit() and "CUDA_VISIBLE_DEVICES" not in os.environ:
        options = options | {"adapter": _nth_card(int(gpus[0]), adapters())}
    return _native.Batch(options)


def _nth_card(number: int, found: Sequence[Adapter]) -> int | None:
    """The index of a card, counted along the bus as Ray does, or `None` if there is no choice."""
    cards = [card for card in found if card["kind"] == "discrete"]
    cards = [card for card in cards if card["api"] == cards[0]["api"]]
    cards.sort(key=lambda card: card["pci_address"])
    return cards[number]["index"] if len(cards) > max(number, 1) else None
