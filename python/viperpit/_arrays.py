"""Turns what callers pass into the few array types that the native module takes."""

from typing import Any, Literal, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from viperpit._types import Array

# What games are picked for. Only a list, as of games to observe, and the sources of copies can name
# one twice. A "mask" is a set that the caller has called so.
Use: TypeAlias = Literal["set", "mask", "list", "sources"]

_NATIVE_ACTIONS = (np.dtype(np.int64), np.dtype(np.uint8))


def _integers(values: ArrayLike, name: str) -> Array:
    array = np.asarray(values)
    if array.dtype.kind not in "iu" and array.size > 0:
        raise TypeError(f"{name} must be integers, not {array.dtype}")
    return array


def action_shape(shape: tuple[int, ...], games: int) -> tuple[int]:
    """The shape that actions must take, if those of this `shape` are one for each game."""
    if shape not in ((games,), (games, 1)) and (shape, games) != ((), 1):
        raise ValueError(f"got actions of shape {shape} for {games} games: give one for each game")
    return (games,)


def as_actions(actions: ArrayLike, games: int) -> Array:
    array = _integers(actions, "actions")
    if array.shape != (games,):
        array = array.reshape(action_shape(array.shape, games))
    if array.dtype in _NATIVE_ACTIONS and array.flags.carray:
        return array
    return array.astype(np.int64)


def as_indices(picked: ArrayLike, games: int, use: Use = "set") -> Array:
    """The indices of the games picked by a mask or by a list."""
    array = np.asarray(picked)
    if array.shape == (games,) and array.dtype.kind in "iu" and _is_mask(array, use):
        array = array.astype(bool)
    if array.dtype == bool and array.shape == (games,):
        return np.flatnonzero(array).view(np.uintp)
    if array.dtype == bool or array.ndim != 1:
        raise ValueError(
            f"an array of shape {array.shape} picks no games: give a list of indices, "
            f"or a mask of {games} booleans"
        )
    # A negative index wraps round to a huge one.
    indices = _integers(array, "indices").astype(np.uintp)
    if indices.max(initial=0) >= games:
        wrong = array[indices >= games]
        raise IndexError(f"there is no game {wrong[0]}: the batch has games 0 to {games - 1}")
    return indices


def _is_mask(array: Array, use: Use) -> bool:
    """Whether an integer for each game is a mask. What could be indices too is refused."""
    games = len(array)
    if use == "sources" or array.dtype == np.uintp or array.min() < 0 or array.max() > 1:
        return False
    if array.max() >= games or (use != "list" and len(np.unique(array)) < games):
        return True
    if games <= 2 and use != "mask" and array.itemsize > 1:
        return False
    raise ValueError(
        f"{games} values of 0 and 1 for {games} games could be a mask or indices: "
        "give a mask as booleans, or indices as np.uintp"
    )


def as_seeds(seed: object) -> Array | None:
    """The seeds of a list that has one for each game, or `None` if `seed` is no list."""
    return np.fromiter(seed, object) if np.iterable(seed) and not isinstance(seed, str) else None


def as_grids(grids: ArrayLike) -> Array:
    array = np.asarray(grids)
    if array.dtype.kind not in "iuf":
        raise TypeError(f"grids must be whole numbers, not {array.dtype}")
    if array.ndim not in (2, 3):
        raise ValueError(
            f"grids have shape {array.shape}: give (height, width) or (games, height, width)"
        )
    with np.errstate(invalid="ignore"):
        narrow = array.astype(np.int32)
    if (wrong := array[narrow != array]).size > 0:
        raise ValueError(f"{wrong[0]} means nothing in a grid: use 0, -1, -2, or 1 to N for a body")
    return narrow if narrow.ndim == 3 else narrow[None]


def check_out(out: object, shape: tuple[int, ...], dtype: np.dtype[Any]) -> None:
    fits = isinstance(out, np.ndarray) and out.shape == shape and out.dtype == dtype
    if not (fits and np.asarray(out).flags.carray):
        raise ValueError(f"out must be writable and contiguous, as np.empty({shape}, '{dtype}') is")
