"""What runs share, whether they are played whole or in parts."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple, TypeAlias, cast

import numpy as np
from numpy.typing import ArrayLike

from viperpit import _native
from viperpit._types import Array, FilePath, Options, Result

# A built-in policy's name, or a shader's name, source and rows of parameters.
Policy: TypeAlias = str | tuple[str, str, Array]


class Part(NamedTuple):
    """What one batch adds to a result."""

    backend: str
    seed: int
    games: int
    totals: str
    checksum: int
    group_scores: list[float]


def read_policy(policy: FilePath, parameters: ArrayLike | None) -> Policy:
    if not isinstance(policy, str | os.PathLike):
        raise TypeError(
            f"a policy is a name, a .wgsl file or WGSL source, not {type(policy).__name__}: "
            "to choose actions in Python, call `step`"
        )
    if isinstance(policy, str) and "{" in policy:
        name, source = "policy.wgsl", policy
    elif isinstance(policy, os.PathLike) or policy.lower().endswith(".wgsl"):
        name, source = os.fspath(policy), Path(policy).read_text(encoding="utf-8")
    elif parameters is None:
        return policy
    else:
        raise ValueError(f"the policy {policy!r} takes no parameters: only WGSL policies do")
    rows = np.array([] if parameters is None else parameters, np.float32, order="C", ndmin=2)
    if rows.ndim != 2:
        raise ValueError(f"parameters have shape {rows.shape}: give a row, or a row for each group")
    return name, source, rows


def with_defaults(options: Options, policy: Policy, steps: int | None) -> Options:
    """Fills in what the `viperpit run` command would."""
    options = options.copy()
    if steps is None:
        options.setdefault("max_hunger", "auto")
    if not isinstance(policy, str) and options.get("backend", "auto") == "auto":
        options["backend"] = "gpu"
    return options


def merge(parts: Sequence[Part]) -> Result:
    result = {
        "backend": parts[0].backend,
        "seed": parts[0].seed,
        "games": sum(part.games for part in parts),
        **_native.summarize([part.totals for part in parts]),
        "checksum": f"{sum(part.checksum for part in parts) % 2**64:016x}",
    }
    if group_scores := [score for part in parts for score in part.group_scores]:
        result["group_scores"] = group_scores
    return cast(Result, result)
