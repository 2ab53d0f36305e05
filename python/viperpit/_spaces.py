"""The spaces of observations."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from gymnasium.spaces import Box

# Gymnasium keeps four arrays of a box's shape, which for more values than this is a burden.
_MOST_VALUES_SPELT_OUT = 1 << 20


class _LargeBox(Box[Any]):
    """A box whose bounds are read-only views of one number each, in a copy of it too."""

    def __init__(self, low: int, high: int, shape: tuple[int, ...], dtype: Any) -> None:
        super().__init__(low, high, (1,), dtype)
        self._arguments, self._shape = (low, high, shape, dtype), shape
        for name in ["low", "high", "bounded_below", "bounded_above"]:
            setattr(self, name, np.broadcast_to(getattr(self, name), shape))

    def __reduce__(self) -> tuple[Any, ...]:
        return _LargeBox, self._arguments, {"_np_random": self._np_random}


def box(
    name: str,
    games: Sequence[int],
    board: Sequence[int],
    has_walls: bool,
    each: Sequence[int],
    dtype: np.dtype[Any],
) -> Box[Any]:
    """The space of an observation with the shape `each`, after the axes of `games`."""
    grid = (-2 if has_walls else -1, math.prod(each))
    ranges = {"grid": grid, "plane_bytes": (0, 255), "window": (-1, 2)}
    # The highest is a length, or on the smallest boards a heading.
    ranges["positions"] = (-1, max(math.prod(board), 3))
    return bounded(*ranges.get(name, (0, 1)), (*games, *each), dtype.type)


def bounded(low: int, high: int, shape: tuple[int, ...], dtype: Any) -> Box[Any]:
    kind = Box if math.prod(shape) <= _MOST_VALUES_SPELT_OUT else _LargeBox
    return kind(low, high, shape, dtype)
