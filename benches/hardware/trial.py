"""Runs measurements by the clock, each in a process of its own, and saves each as it comes."""

import json
import os
import platform
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

Json = dict[str, Any]

VIPERPIT = ["-m", "viperpit"]
# The rules that the marks are set for.
RULES = ["--preset", "torus", "--size", "8x8"]
# The share of the budget that is kept for starting up and for the summary.
RESERVE = 0.02


class OutOfTimeError(Exception):
    """The stage's time ended first."""


class ProcessError(Exception):
    """A measurement's process failed, and this is what it said."""


def is_missing(error: ProcessError) -> bool:
    """Whether a peer or an example lacks a library, or a library lacks the card."""
    return any(words in str(error) for words in ["ModuleNotFoundError", "install a build that can"])


def is_too_large(error: ProcessError) -> bool:
    """Whether viperpit or PyTorch refused a batch for its memory."""
    return any(words in str(error) for words in ["use at most", "out of memory"])


class Trial:
    def __init__(self, out: Path, seconds: float, adapter: str | None, is_small: bool) -> None:
        self.started = time.monotonic()
        self.end = self.stage_end = self.started + seconds * (1 - RESERVE)
        self.path, self.is_small, self.stage = out / "hardware.json", is_small, ""
        self.gpu = [] if adapter is None else [f"--adapter={adapter}"]
        machine = f"{platform.system()} on {platform.machine()}, {os.cpu_count()} cores"
        self.record: Json = {"machine": machine, "stages": {}, "gaps": []}

    def identify(self) -> None:
        """Records the adapter that viperpit picks, which only `verify` describes in full."""
        smallest = ["--size=2x1", "--games=1"]
        found = self.python(*VIPERPIT, "verify", "--json", "--backend=gpu", *self.gpu, *smallest)
        self.record |= {"version": found["version"], "adapter": found["adapter"]}
        self.save()

    def twins(self) -> list["Trial"]:
        """That of the same card under the other of Vulkan and CUDA, which gets half the time."""
        own = self.record["adapter"]
        for adapter in self.python(*VIPERPIT, "adapters", "--json")["adapters"]:
            if own["uuid"] and adapter["uuid"] == own["uuid"] and adapter["api"] != own["api"]:
                twin = Trial(self.path.parent, 0, str(adapter["index"]), self.is_small)
                twin.path = self.path.with_name(f"hardware-{adapter['api']}.json")
                twin.record |= {"version": self.record["version"], "adapter": adapter}
                twin.end, self.end = self.end, (time.monotonic() + self.end) / 2
                return [twin]
        return []

    def begin(self, stage: str, share: float) -> None:
        """Gives a stage its share of the time that is left."""
        now = time.monotonic()
        self.stage, self.stage_end = stage, now + share * (self.end - now)
        self.record["stages"][stage] = []
        print(f"{now - self.started:3.0f} s  {stage}", file=sys.stderr)

    def seconds_left(self) -> float:
        return self.stage_end - time.monotonic()

    def python(self, *arguments: str) -> Json:
        """The JSON that a Python process prints."""
        printed: Json = json.loads(self.output(*arguments))
        return printed

    def output(self, *arguments: str) -> str:
        """What a Python process prints. It is killed when the stage's time ends."""
        command = [sys.executable, *arguments]
        try:
            done = subprocess.run(
                command, capture_output=True, encoding="utf-8", timeout=self.seconds_left()
            )
        except subprocess.TimeoutExpired:
            raise OutOfTimeError("the time ran out") from None
        if done.returncode != 0:
            raise ProcessError(done.stderr.strip() or f"exit status {done.returncode}")
        return done.stdout

    def bench(self, games: int, seconds: float, *flags: str) -> list[Json]:
        """Adds the results of a `viperpit bench`, and returns them."""
        size = [f"--games={games}", f"--seconds={0.01 if self.is_small else seconds}"]
        printed = self.python(*VIPERPIT, "bench", "--json", *RULES, *size, *self.gpu, *flags)
        results: list[Json] = printed["results"]
        self.add(*results)
        return results

    def add(self, *results: Json) -> None:
        self.record["stages"][self.stage] += results
        self.save()

    @contextmanager
    def attempt(self, what: str) -> Iterator[None]:
        """Records why `what` was not measured, if it was not, and goes on."""
        try:
            yield
        except (OutOfTimeError, ProcessError) as error:
            is_failure = isinstance(error, ProcessError) and not (
                is_too_large(error) or is_missing(error)
            )
            gap = {"stage": self.stage, "what": what, "why": str(error), "is_failure": is_failure}
            self.record["gaps"].append(gap)
            self.save()

    def save(self) -> None:
        self.record["seconds"] = round(time.monotonic() - self.started, 1)
        draft = self.path.with_suffix(".partial")
        draft.write_text(json.dumps(self.record, indent=1), encoding="utf-8")
        draft.replace(self.path)
