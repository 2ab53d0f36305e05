"""Writes the table and draws the plot."""

import platform
import re
from importlib.metadata import version
from pathlib import Path
from statistics import median

import matplotlib.pyplot as plt
from matplotlib.ticker import EngFormatter, NullLocator

from cases import JUMANJI, PAIRS, PANELS, PUFFERLIB, PYTORCH, Case
from viperpit import Adapter

# Steps a second, one sample for each round.
Samples = dict[Case, list[float]]

COLOURS = {
    "step": "tab:blue",
    "rollout": "tab:green",
    "host": "tab:purple",
    "grid,": "tab:blue",
    "planes,": "tab:green",
    "window,": "tab:purple",
}
PEER_COLOURS = {PYTORCH: "tab:red", JUMANJI: "tab:red", PUFFERLIB: "tab:orange"}


def machine(cores: int, adapter: Adapter | None) -> str:
    info = Path("/proc/cpuinfo")
    model = re.search(r"model name\s*: (.+)", info.read_text()) if info.exists() else None
    packages = ["viperpit", "torch", "jumanji", "jax", "gymnasium"]
    gpu = "{name}, a {kind} adapter ({api}, {driver})".format(**adapter) if adapter else "missing"
    return (
        f"{model[1] if model else platform.processor()}, {cores} cores. `gpu` is {gpu}. "
        f"Python {platform.python_version()}, "
        f"{', '.join(f'{name} {version(name)}' for name in packages)}."
    )


def _rounded(number: float) -> str:
    return f"{float(f'{number:.3g}'):,g}"


def _millions(samples: list[float]) -> str:
    spread = (max(samples) - min(samples)) / 2 / median(samples)
    return f"{_rounded(median(samples) / 1e6)} ±{spread:.0%}"


def table(samples: Samples) -> str:
    lines = [
        "| viperpit | Rules | Games | M steps/s | Peer | Its M steps/s | Ratio |",
        "|---|---|--:|--:|---|--:|--:|",
    ]
    for ours, peer in PAIRS:
        if ours in samples:
            versus = "| not measured | "
            if peer in samples:
                # A shared machine's speed drifts, so each round is compared within itself.
                ratios = [a / b for a, b in zip(samples[ours], samples[peer], strict=True)]
                versus = f"| {_millions(samples[peer])} | {_rounded(median(ratios))}"
            lines.append(
                f"| {ours.simulator} | {ours.preset} {ours.side}x{ours.side} | {ours.games:,} "
                f"| {_millions(samples[ours])} | {peer.simulator} {versus} |"
            )
    return "\n".join(lines)


def plot(samples: Samples, caption: str, path: Path) -> None:
    figure, panels = plt.subplots(1, 2, figsize=(11, 5.2), sharey=True, layout="constrained")
    for axes, (title, cases) in zip(panels, PANELS.items(), strict=True):
        measured = [case for case in cases if case in samples]
        for name in dict.fromkeys(case.simulator for case in measured):
            line = [case for case in measured if case.simulator == name]
            axes.loglog(
                [case.games for case in line],
                [median(samples[case]) for case in line],
                "s:" if name in PEER_COLOURS else "o--" if name.startswith("gpu") else "o-",
                color=PEER_COLOURS.get(name) or COLOURS[name.split()[1]],
                markersize=4,
                label=name,
            )
        sizes = sorted({case.games for case in cases})
        axes.set(title=title, xlabel="Games in the batch")
        axes.set_xticks(sizes, [f"{games:,}" for games in sizes])
        axes.xaxis.set_minor_locator(NullLocator())
        axes.yaxis.set_major_formatter(EngFormatter())
        axes.grid(alpha=0.3)
        axes.legend(loc="upper center", bbox_to_anchor=(0.5, -0.14), ncols=3, fontsize="small")
    panels[0].set_ylabel("Steps a second")
    figure.supxlabel(caption, fontsize="small")
    figure.savefig(path, dpi=100)
