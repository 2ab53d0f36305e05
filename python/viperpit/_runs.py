"""What runs share, whether they are played whole or in parts."""

import json
import math
import os
import re
from collections.abc import Sequence
from pathlib import Path
from typing import TypeAlias, cast

import numpy as np
from numpy.typing import ArrayLike

from viperpit import _native
from viperpit._types import Array, FilePath, Result

# A built-in policy's name, or a shader's name, source and rows of parameters.
Policy: TypeAlias = str | tuple[str, str, Array]


def _is_file(policy: str) -> bool:
    """Source can end in a comment that ends in .wgsl, but then it also has a function's head."""
    return policy.lower().endswith(".wgsl") and not re.search(r"\bfn\s+\w+\s*\(.*\{", policy, re.S)


def read_policy(policy: FilePath, parameters: ArrayLike | None) -> Policy:
    if not isinstance(policy, str | os.PathLike):
        raise TypeError(
            f"a policy is a name, a .wgsl file or WGSL source, not {type(policy).__name__}: "
            "to choose actions in Python, call `step`"
        )
    if isinstance(policy, os.PathLike) or _is_file(policy):
        name, source = os.fspath(policy), _native.decode(Path(policy).read_bytes())
    elif "{" in policy:
        name, source = "policy.wgsl", policy
    elif parameters is None:
        return policy
    else:
        raise ValueError(f"the policy {policy!r} takes no parameters: only WGSL policies do")
    rows = np.array([] if parameters is None else parameters, np.float32, order="C", ndmin=2)
    if rows.ndim != 2:
        raise ValueError(f"parameters have shape {rows.shape}: give a row, or a row for each group")
    return name, source, rows


def merge(portions: Sequence[str]) -> Result:
    summary = json.loads(_native.summarize(portions))
    summary["histogram"] = {each["from"]: each["episodes"] for each in summary["histogram"]}
    if scores := summary.get("group_scores"):
        summary["group_scores"] = [math.nan if score is None else score for score in scores]
    return cast(Result, {key: summary[key] for key in Result.__annotations__ if key in summary})
