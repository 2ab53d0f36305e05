"""Times PyTorch's side on an adapter's card: the PyTorch grid, or viperpit's tensors.

Arguments: `pytorch`, `tensors` or `planes`, the adapter as JSON, games, seconds.
"""

import json
import statistics
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import gymnasium
import torch

import viperpit  # noqa: F401

sys.path.append(str(Path(__file__).resolve().parents[1] / "peers"))

from timing import sampler
from torch_grid import TorchGrid

# Enough steps for the snakes to have grown, and for deaths to come at their usual rate.
WARM_ROLLOUTS = 3
SAMPLES = 5
# The device is waited for after so many steps, as it is after a rollout.
ROLLOUT = 32
CHECKED_GAMES, CHECKED_STEPS = 100, 10
OPTIONS: dict[str, dict[str, Any]] = {
    "tensors": {"preset": "torus"},
    "planes": {"size": 12, "observation": "planes"},
}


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


def checked_envs(work: str, adapter: dict[str, Any], device: torch.device, games: int) -> Any:
    """An environment whose first games are seen to be the reference's."""
    options: dict[str, Any] = {"id": "viperpit/Snake-v1", "seed": 1, **OPTIONS[work]}
    place: dict[str, Any] = {"device": device, "adapter": str(adapter["index"]), "copy": False}
    envs = gymnasium.make_vec(num_envs=games, **options, **place)
    plain = gymnasium.make_vec(num_envs=CHECKED_GAMES, backend="reference", **options)
    envs.reset()
    plain.reset()
    for _ in range(CHECKED_STEPS):
        actions = torch.randint(3, (games,))
        found = envs.step(actions)[0][:CHECKED_GAMES].tolist()
        if found != plain.step(actions[:CHECKED_GAMES].tolist())[0].tolist():
            sys.exit("error: the tensors differ from the reference's")
    return envs


def rates(roll_out: Callable[[], object], device: torch.device, games: int) -> list[float]:
    def waited(_: None) -> None:
        roll_out()
        if device.type != "cpu":
            torch.accelerator.synchronize(device)

    sample = sampler(waited, [None], games * ROLLOUT, WARM_ROLLOUTS)
    return [sample(float(sys.argv[4]) / SAMPLES) for _ in range(SAMPLES)]


def main() -> None:
    work, adapter, games = sys.argv[1], json.loads(sys.argv[2]), int(sys.argv[3])
    device = device_of(adapter)
    if device.type == "cuda":
        torch.cuda.set_device(device)
    with device:
        envs: Any = (
            TorchGrid(8, games) if work == "pytorch" else checked_envs(work, adapter, device, games)
        )
        kind = torch.uint8 if work == "pytorch" else torch.int64
        rows = list(torch.randint(3, (ROLLOUT, games), dtype=kind))

    @torch.inference_mode()
    def roll_out() -> None:
        for actions in rows:
            envs.step(actions)

    # Only the PyTorch grid makes tensors as it steps, and a default device slows every call.
    torch.set_default_device(device if work == "pytorch" else None)
    found = rates(roll_out, device, games)
    median = statistics.median(found)
    result = {
        "work": work,
        "version": torch.__version__,
        "device": str(device),
        "games": games,
        "steps_per_second": median,
        "spread": (max(found) - min(found)) / 2 / median,
        "fewest_steps": ROLLOUT * (WARM_ROLLOUTS + 2 * SAMPLES),
    }
    if work != "pytorch":
        if device.type == "cuda" and envs.shares_memory:
            with torch.cuda.graph(graph := torch.cuda.CUDAGraph()):
                roll_out()
            result["in_a_graph"] = statistics.median(rates(graph.replay, device, games))
        # This tells of any step that was refused.
        envs.close()
    print(json.dumps(result))


if __name__ == "__main__":
    main()
