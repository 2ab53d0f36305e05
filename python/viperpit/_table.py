"""A learner's table of either game, filled through the host as NumPy arrays."""

from collections.abc import Container, Iterable
from typing import Any, Literal, NamedTuple, TypeAlias

import numpy as np

from viperpit import _native
from viperpit._types import Array

Order: TypeAlias = Literal["step", "reset", "observe"]
# Each column by its name. Under "observations" and "final_observations" is a list, which ends with
# the action masks.
Columns: TypeAlias = dict[str, Any]

_NOTHING = np.empty(0, np.uint8)


class Field(NamedTuple):
    name: str
    shape: list[int]
    dtype: str
    # Whether only a step writes it.
    is_result: bool


def by_name(fields: Iterable[Field], values: Iterable[Any]) -> Columns:
    columns: Columns = {"observations": [], "final_observations": []}
    for field, value in zip(fields, values, strict=False):
        if field.name.endswith("observations"):
            columns[field.name].append(value)
        else:
            columns[field.name] = value
    return columns


class Arrays:
    def __init__(self, native: _native.Table, reused: Container[str]) -> None:
        """Each call writes over the columns that are `reused`, and makes the others anew."""
        self._native = native
        self.fields = [Field(*field) for field in native.fields()]
        self._observed = [field for field in self.fields if not field.is_result]
        self._kept = [_new(field) if field.name in reused else None for field in self.fields]

    def fill(self, order: Order, given: Array = _NOTHING) -> list[Array]:
        """The columns that the order writes, from the actions or the mask that it is `given`."""
        fields = zip(self.fields if order == "step" else self._observed, self._kept, strict=False)
        arrays = [_new(field) if kept is None else kept for field, kept in fields]
        self._native.fill(order, given, [array.view(np.uint8) for array in arrays])
        return arrays


def _new(field: Field) -> Array:
    return np.empty(field.shape, field.dtype)
