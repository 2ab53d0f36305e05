"""Times PyTorch's side on an adapter's card: the PyTorch grid, or viperpit's shared tensors.

Arguments: `pytorch` or `tensors`, the adapter as JSON, games, seconds.
"""

import json
import statistics
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import gymnasium
import torch

import viperpit

sys.path.append(str(Path(__file__).resolve().parents[1] / "peers"))

from timing import ACTION_ROWS, sampler
from torch_grid import TorchGrid

# Enough steps for the snakes to have grown, and for deaths to come at their usual rate.
WARM_STEPS = 100
SAMPLES = 5
CHECKED_GAMES, CHECKED_STEPS = 100, 10


def device_of(adapter: dict[str, Any]) -> torch.device:
    if adapter["kind"] == "software":
        return torch.device("cpu")
    if adapter["api"] == "metal":
        return torch.device("mps")
    for index in range(torch.cuda.device_count()):
        card = torch.cuda.get_device_properties(index)
        address = f"{card.pci_domain_id:04x}:{card.pci_bus_id:02x}:{card.pci_device_id:02x}."
        uuid = str(card.uuid).replace("-", "")
        if adapter["uuid"] == uuid or adapter["pci_address"].startswith(address):
            return torch.device("cuda", index)
    sys.exit(f"PyTorch {torch.__version__} cannot use {adapter['name']}: install a build that can")


def shared_step(adapter: dict[str, Any], device: torch.device, games: int) -> Callable[[Any], Any]:
    """The step of an environment with grids, whose first games are seen to be the reference's."""
    options: dict[str, Any] = {"id": "viperpit/Snake-v1", "preset": "torus", "seed": 1}
    place: dict[str, Any] = {"device": device, "adapter": str(adapter["index"]), "copy": False}
    envs = gymnasium.make_vec(num_envs=games, **options, **place)
    plain = gymnasium.make_vec(num_envs=CHECKED_GAMES, backend="reference", **options)
    if not (isinstance(envs, viperpit.SnakeVectorEnv) and envs.shares_memory):
        sys.exit("error: the tensors are copied, and not shared")
    envs.reset()
    plain.reset()
    for _ in range(CHECKED_STEPS):
        actions = torch.randint(3, (games,))
        found = envs.step(actions)[0][:CHECKED_GAMES].tolist()
        if found != plain.step(actions[:CHECKED_GAMES].tolist())[0].tolist():
            sys.exit("error: the shared grids differ from the reference's")
    return envs.step


def main() -> None:
    adapter, games = json.loads(sys.argv[2]), int(sys.argv[3])
    device = device_of(adapter)
    torch.set_default_device(device)
    play = (
        shared_step(adapter, device, games)
        if sys.argv[1] == "tensors"
        else TorchGrid(8, games).step
    )

    def step(actions: torch.Tensor) -> None:
        play(actions)
        if device.type != "cpu":
            torch.accelerator.synchronize(device)

    with torch.inference_mode():
        rows = torch.randint(3, (ACTION_ROWS, games), dtype=torch.uint8)
        sample = sampler(step, rows, games, WARM_STEPS)
        rates = [sample(float(sys.argv[4]) / SAMPLES) for _ in range(SAMPLES)]
    median = statistics.median(rates)
    result = {
        "version": torch.__version__,
        "device": str(device),
        "games": games,
        "steps_per_second": median,
        "spread": (max(rates) - min(rates)) / 2 / median,
        "fewest_steps": WARM_STEPS + 2 * SAMPLES,
    }
    print(json.dumps(result))


if __name__ == "__main__":
    main()
