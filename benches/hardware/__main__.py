"""Measures viperpit on this machine's GPU within a time budget, and prints a Markdown table."""

import argparse
import sys
from pathlib import Path

import summary
from stages import STAGES
from trial import OutOfTimeError, ProcessError, Trial


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python benches/hardware", description=__doc__)
    parser.add_argument(
        "--out",
        type=Path,
        default=Path(__file__).resolve().parents[2] / "target/hardware",
        help="the folder for hardware.json and hardware.md (default: target/hardware)",
    )
    parser.add_argument("--adapter", help="as for `viperpit bench` (default: the first)")
    parser.add_argument("--minutes", type=float, default=8, help="the time budget (default: 8)")
    parser.add_argument("--stages", nargs="+", choices=STAGES, default=list(STAGES))
    parser.add_argument("--small", action="store_true", help="only try that each stage works")
    arguments = parser.parse_args()
    if not 0 < arguments.minutes <= 24 * 60:
        parser.error("--minutes must be above 0, and at most a day")
    return arguments


def measure(trial: Trial, names: list[str]) -> None:
    shares = sum(STAGES[name].share for name in names)
    for name in names:
        # Time that one stage leaves goes to those after it.
        trial.begin(name, STAGES[name].share / shares)
        STAGES[name].measure(trial)
        shares -= STAGES[name].share


def main() -> None:
    arguments = parse_arguments()
    names = [name for name in STAGES if name in arguments.stages]
    first = Trial(arguments.out, 60 * arguments.minutes, arguments.adapter, arguments.small)
    try:
        arguments.out.mkdir(parents=True, exist_ok=True)
        first.identify()
        trials = [first, *first.twins()]
    except (OSError, OutOfTimeError, ProcessError) as error:
        sys.exit(f"Nothing was measured: {error}")

    status = 0
    try:
        for trial in trials:
            # What needs CUDA's tensors is measured under CUDA alone, if that is among them.
            is_left = len(trials) > 1 and trial.record["adapter"]["api"] != "cuda"
            measure(trial, [name for name in names if not (is_left and STAGES[name].is_for_cuda)])
    except KeyboardInterrupt:
        status = 130

    text = "\n".join(summary.markdown(trial.record) for trial in trials)
    (arguments.out / "hardware.md").write_text(text, encoding="utf-8")
    print(text, end="")
    print(f"Wrote hardware.json and hardware.md in {arguments.out}.", file=sys.stderr)
    gaps = [gap for trial in trials for gap in trial.record["gaps"]]
    sys.exit(status or any(gap["is_failure"] for gap in gaps))


main()
