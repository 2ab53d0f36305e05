"""Splits a run over a Ray cluster. It needs `pip install viperpit[ray]`."""

import operator
import secrets
import subprocess
from collections.abc import Sequence
from typing import Any, Unpack, cast

import ray
from numpy.typing import ArrayLike

from viperpit import _native, _runs
from viperpit._batch import adapters
from viperpit._types import Adapter, FilePath, Options, Result

__all__ = ["run"]

_NVIDIA = 0x10DE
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
    resources, workers = _share_cluster(given)
    if games_per_task is None:
        games_per_task = min(-(-games // (workers * _TASKS_PER_WORKER)), _MOST_GAMES_PER_TASK)
    play = ray.remote(**resources)(_play)
    tasks = [play.remote(chosen, length, part) for part in _split(given, games, games_per_task)]
    try:
        return _runs.merge(ray.get(tasks))
    except BaseException:
        for task in tasks:
            # Only force stops a task that is inside native code.
            ray.cancel(task, force=True)
        raise


def _share_cluster(options: dict[str, Any]) -> tuple[dict[str, Any], int]:
    """Settles `backend` and `threads`. Returns what a task holds, and how many fit at once."""
    cluster = ray.cluster_resources()
    gpus, is_named = int(cluster.get("GPU", 0)), options.get("adapter") is not None
    if options.get("backend", "auto") == "auto":
        options["backend"] = "gpu" if gpus or is_named else "cpu"
    if options["backend"] == "gpu" and gpus and not is_named:
        return {"num_gpus": 1}, gpus
    threads = options["threads"] = options.get("threads") or 1
    return {"num_cpus": threads}, max(1, int(cluster.get("CPU", 0)) // threads)


def _split(options: dict[str, Any], games: int, games_per_task: int) -> list[dict[str, Any]]:
    """The options of each task's batch."""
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


def _play(policy: _runs.Policy, length: dict[str, Any], options: dict[str, Any]) -> str:
    if gpus := cast(list[int | str], ray.get_gpu_ids()):
        options = {**options, "adapter": _pci_address(str(gpus[0]), adapters())}
    return _native.Batch(options).run(policy, length)


def _pci_address(gpu: str, found: Sequence[Adapter]) -> str:
    """Finds the GPU that Ray gave this task. Vulkan ignores CUDA_VISIBLE_DEVICES and lists all."""
    if not gpu.isdigit():
        query = ["nvidia-smi", f"--id={gpu}", "--query-gpu=pci.bus_id", "--format=csv,noheader"]
        # It writes the domain with eight digits, where Vulkan has four.
        return subprocess.check_output(query, text=True).strip()[-12:].lower()
    cards = [adapter for adapter in found if adapter["kind"] == "discrete"]
    cards = [card for card in cards if card["vendor_id"] == _NVIDIA] or cards
    # Ray numbers a node's GPUs in the order of the bus. One card may appear under several APIs.
    addresses = sorted({card["pci_address"] for card in cards} - {""})
    if int(gpu) >= len(addresses):
        raise RuntimeError(
            f"Ray gave this task GPU {gpu}, but Vulkan finds {len(addresses)} on its node: install "
            "the GPU's Vulkan driver there, or pass backend='cpu'"
        )
    return addresses[int(gpu)]
