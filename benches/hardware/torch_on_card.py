"""Times the PyTorch grid on an adapter's card. Arguments: the adapter as JSON, games, seconds."""

import json
import statistics
import sys
from pathlib import Path
from typing import Any

import torch

sys.path.append(str(Path(__file__).resolve().parents[1] / "peers"))

from timing import ACTION_ROWS, sampler
from torch_grid import TorchGrid

# Enough steps for the snakes to have grown, and for deaths to come at their usual rate.
WARM_STEPS = 100
SAMPLES = 5


def device_of(adapter: dict[str, Any]) -> torch.device:
    if adapter["kind"] == "software":
        return torch.device("cpu")
    if adapter["api"] == "metal":
        return torch.device("mps")
    for index in range(torch.cuda.device_count()):
        card = torch.cuda.get_device_properties(index)
        address = f"{card.pci_domain_id:04x}:{card.pci_bus_id:02x}:{card.pci_device_id:02x}."
        # Some drivers give no address.
        if adapter["pci_address"].startswith(address) or (
            not adapter["pci_address"] and card.name == adapter["name"]
        ):
            return torch.device("cuda", index)
    sys.exit(f"PyTorch {torch.__version__} cannot use {adapter['name']}: install a build that can")


def main() -> None:
    device, games = device_of(json.loads(sys.argv[1])), int(sys.argv[2])
    torch.set_default_device(device)
    grid = TorchGrid(8, games)

    def step(actions: torch.Tensor) -> None:
        grid.step(actions)
        if device.type != "cpu":
            torch.accelerator.synchronize(device)

    with torch.inference_mode():
        rows = torch.randint(3, (ACTION_ROWS, games), dtype=torch.uint8)
        sample = sampler(step, rows, games, WARM_STEPS)
        rates = [sample(float(sys.argv[3]) / SAMPLES) for _ in range(SAMPLES)]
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
