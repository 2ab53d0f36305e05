"""The `observation` option: one name, or a list that gives a dictionary."""

from collections.abc import Sequence
from typing import Any

from viperpit._types import Observation


def read(observation: Observation | Sequence[Observation]) -> tuple[list[Any], bool]:
    """The names, and whether they were given as a list."""
    if not isinstance(observation, list | tuple):
        return [observation], False
    if not observation:
        raise ValueError("the list of observations is empty: name at least one")
    return list(observation), True


def join(names: list[Any], is_dict: bool, values: list[Any]) -> Any:
    """The only observation, or a dictionary. Values beyond the names are left out."""
    return dict(zip(names, values, strict=False)) if is_dict else values[0]
