"""Reads the tensors of an arena's environment from a pickle of version 1."""

from typing import Any

from viperpit import _tensors
from viperpit.arena._vector import Learner


def Tensors(arena: Any, sight: Any, rewards: Any, copy: bool, *place: Any) -> _tensors.Tensors:
    return _tensors.Tensors(Learner(arena, sight, rewards, copy), *place)
