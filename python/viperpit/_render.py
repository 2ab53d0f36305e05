"""Draws a grid."""

from collections.abc import Callable
from typing import Any

import numpy as np

from viperpit._types import Array

_EMPTY, _FOOD, _HEAD = (24, 28, 36), (235, 87, 87), (240, 250, 190)
_TAIL, _NECK = np.array([30, 105, 75]), np.array([95, 215, 125])


def _picture(grid: Array) -> Array:
    length = grid.max()
    body = _TAIL + np.linspace(0, 1, length - 1)[:, None] * (_NECK - _TAIL)
    # Indexed by the grid's numbers, so food, at -1, comes last.
    palette = np.vstack([_EMPTY, body, _HEAD, _FOOD]).astype(np.uint8)
    scale = min(16, max(1, 512 // max(grid.shape)))
    return palette[grid].repeat(scale, axis=0).repeat(scale, axis=1)


def _text(grid: Array) -> str:
    signs = np.select([grid == grid.max(), grid > 0, grid < 0], ["@", "o", "*"], ".")
    return "".join(" ".join(row) + "\n" for row in signs)


MODES: dict[str, Callable[[Array], Any]] = {"rgb_array": _picture, "ansi": _text}
