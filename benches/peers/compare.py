"""Measures viperpit beside its peers, and writes peers.md, peers.json and peers.png."""

import argparse
import json
from contextlib import ExitStack
from pathlib import Path

from tqdm import tqdm

import cases
import report
import simulators
import viperpit
from timing import Sampler


def prepare(case: cases.Case, arguments: argparse.Namespace, cleanup: ExitStack) -> Sampler:
    name, preset, side, games = case
    match name:
        case cases.PYTORCH:
            return simulators.pytorch(side, games)
        case cases.JUMANJI:
            return simulators.jumanji(side, games)
        case cases.PUFFERLIB:
            return simulators.pufferlib(arguments.pufferlib, cleanup, side, games)
        case cases.CARTPOLE:
            return simulators.single_env(name)
        case cases.SINGLE:
            return simulators.single_env(simulators.SNAKE, size=side)
        case cases.SHUFFLED | cases.SORTED:
            return simulators.observe(side, games, name == cases.SHUFFLED)
    if options := cases.ENVIRONMENTS.get(name.removesuffix(cases.CALLS)):
        steps_a_call = 1 if name.endswith(cases.CALLS) else games
        return simulators.vector_env(side, games, steps_a_call, **options)
    backend, mode = name.split()
    return simulators.command(backend, mode, preset, side, games)


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    default_out = Path(__file__).parents[2] / "target/peers"
    parser.add_argument("--out", type=Path, default=default_out, help="default: target/peers")
    parser.add_argument("--rounds", type=int, default=3, help="samples of each case")
    # Less than a second leaves a rollout too few steps to cover the cost of a call.
    parser.add_argument("--seconds", type=float, default=1.0, help="the length of a sample")
    parser.add_argument("--pufferlib", type=Path, metavar="PYTHON", help="one that has PufferLib")
    arguments = parser.parse_args()
    if arguments.rounds < 1 or not arguments.seconds > 0:
        parser.error("--rounds and --seconds must be above 0")
    if arguments.pufferlib and not arguments.pufferlib.is_file():
        parser.error(f"--pufferlib must be the path of a Python, not {arguments.pufferlib}")
    return arguments


def main() -> None:
    arguments = parse_arguments()
    arguments.out.mkdir(parents=True, exist_ok=True)
    adapter = next(iter(viperpit.adapters()), None)
    wanted = [
        case
        for case in cases.CASES
        if (adapter or not case.simulator.startswith("gpu"))
        and (arguments.pufferlib or case.simulator != cases.PUFFERLIB)
    ]

    samples: report.Samples = {case: [] for case in wanted}
    with ExitStack() as cleanup:
        samplers = {
            case: prepare(case, arguments, cleanup)
            for case in tqdm(wanted, "Warming up", disable=None)
        }
        # The cases take turns, so that a slow minute on a shared machine hits them all alike.
        for case in tqdm(wanted * arguments.rounds, "Measuring", disable=None):
            samples[case].append(samplers[case](arguments.seconds))

    machine = report.machine(simulators.CORES, adapter)
    text = f"{report.table(samples)}\n\n{machine}\n"
    results = [case._asdict() | {"steps_per_second": rates} for case, rates in samples.items()]
    (arguments.out / "peers.md").write_text(text, encoding="utf-8")
    (arguments.out / "peers.json").write_text(json.dumps({"machine": machine, "results": results}))
    caption = f"{simulators.CORES} cores. " + (
        "gpu is {name}, a {kind} adapter.".format(**adapter) if adapter else "No GPU adapter."
    )
    report.plot(samples, caption, arguments.out / "peers.png")
    print(f"{text}\nWrote peers.md, peers.json and peers.png in {arguments.out}.")


if __name__ == "__main__":
    main()
