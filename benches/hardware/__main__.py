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


def main() -> None:
    arguments = parse_arguments()
    stages = {name: stage for name, stage in STAGES.items() if name in arguments.stages}
    trial = Trial(arguments.out, 60 * arguments.minutes, arguments.adapter, arguments.small)
    try:
        arguments.out.mkdir(parents=True, exist_ok=True)
        trial.identify()
    except (OSError, OutOfTimeError, ProcessError) as error:
        sys.exit(f"Nothing was measured: {error}")

    status = 0
    try:
        shares = sum(stage.share for stage in stages.values())
        for name, stage in stages.items():
            # Time that one stage leaves goes to those after it.
            trial.begin(name, stage.share / shares)
            stage.measure(trial)
            shares -= stage.share
    except KeyboardInterrupt:
        status = 130

    text = summary.markdown(trial.record)
    (arguments.out / "hardware.md").write_text(text, encoding="utf-8")
    print(text, end="")
    print(f"Wrote hardware.json and hardware.md in {arguments.out}.", file=sys.stderr)
    sys.exit(status or any(gap["is_failure"] for gap in trial.record["gaps"]))


main()
