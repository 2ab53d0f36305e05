"""A vector environment's arrays as PyTorch tensors: shared with the GPU, or else copied."""

import warnings
from collections.abc import Callable
from typing import Any

import numpy as np
import torch
from torch.utils.dlpack import from_dlpack

from viperpit import _native
from viperpit._arrays import action_shape, as_actions
from viperpit._games import TOTALS, Games, Info
from viperpit._types import Place

# The native column behind each of an `info`'s totals.
_TOTAL_COLUMNS = dict(zip(TOTALS, ["status", "scores", "steps", "returns"], strict=True))
_TYPES = {"actions": np.int64, "rewards": np.float64, "terminated": bool, "truncated": bool} | {
    prefix + column: TOTALS[key]
    for key, column in _TOTAL_COLUMNS.items()
    for prefix in ("", "final_")
}
Step = tuple[Any, Any, Any, Any, Info]


def settle(wish: Any, options: Place) -> tuple[torch.device, str | None]:
    """The device, and why it cannot be shared if that is known. Its card goes in the `options`."""
    # PyTorch checks the device, and gives "cuda" its number.
    device = torch.empty(0, device=wish).device
    if device.type == "cpu" or options.get("backend") in ("cpu", "reference"):
        return device, None
    if device.type != "cuda":
        return device, f"memory is shared only with cuda and cpu, not with {device.type}"
    if options.get("adapter") is None:
        try:
            options["adapter"] = str(_native.cuda_adapter(device.index))
        except RuntimeError as error:
            return device, str(error)
    return device, None


def each(change: Callable[[Any], Any], value: Any) -> Any:
    if isinstance(value, dict):
        return {key: each(change, item) for key, item in value.items()}
    return change(value)


def warn_of_copies(obstacle: str) -> None:
    message = f"viperpit copies its tensors through the host, which is slower: {obstacle}"
    warnings.warn(message, RuntimeWarning, stacklevel=4)


def as_tensor(actions: Any) -> torch.Tensor:
    """Integers from PyTorch, NumPy or anything with DLPack, on whichever device they are."""
    if isinstance(actions, torch.Tensor):
        tensor = actions
    elif hasattr(actions, "__dlpack__") and not isinstance(actions, np.ndarray):
        tensor = from_dlpack(actions)
    else:
        array = np.asarray(actions)
        tensor = torch.tensor(as_actions(array.ravel(), array.size)).view(array.shape)
    if tensor.is_floating_point() or tensor.is_complex() or tensor.dtype == torch.bool:
        raise TypeError(f"actions must be integers, not {tensor.dtype}")
    return tensor


def _info(values: Info, holds: Any) -> Info:
    return values | {f"_{key}": holds for key in values}


def _with_finals(info: Info, observations: Any, values: Info, ended: Any) -> Info:
    return info | _info({"final_obs": observations, "final_info": _info(values, ended)}, ended)


class Tensors:
    def __init__(self, games: Games, device: torch.device, obstacle: str | None) -> None:
        self._games, self.device, self._obstacle = games, device, obstacle
        self._columns: dict[str, torch.Tensor] = {}
        if obstacle is None and games.batch.backend == "gpu" and device.type in ("cpu", "cuda"):
            shared = games.native.share(device.index if device.type == "cuda" else None)
            if isinstance(shared, str):
                obstacle = shared
            else:
                self._adopt(*shared)
        if obstacle is not None:
            warn_of_copies(obstacle)

    def __reduce__(self) -> tuple[Any, ...]:
        return Tensors, (self._games, self.device, self._obstacle)

    def _adopt(self, columns: list[tuple[str, Any]], views: list[Any], finals: list[Any]) -> None:
        games = len(self._games.batch)

        def tensor(capsule: Any, shape: list[int], dtype: Any) -> torch.Tensor:
            kind = getattr(torch, np.dtype(dtype).name)
            return from_dlpack(capsule).view(kind).view(games, *shape)

        def results(capsules: list[Any], prefix: str) -> tuple[Any, Info]:
            layouts = zip(capsules, self._games.native.layouts(), strict=True)
            *observations, masks = (tensor(capsule, *layout) for capsule, layout in layouts)
            totals = {key: self._columns[prefix + name] for key, name in _TOTAL_COLUMNS.items()}
            return self._games.join(observations), totals | {"action_mask": masks}

        self._columns = {name: tensor(capsule, [], _TYPES[name]) for name, capsule in columns}
        self._now = results(views, "")
        self._finals = results(finals, "final_") if finals else None
        self._everywhere = torch.ones_like(self._columns["terminated"])

    @property
    def are_shared(self) -> bool:
        return bool(self._columns)

    def convert(self, arrays: Any) -> Any:
        return each(lambda array: torch.from_numpy(array).to(self.device), arrays)

    def _lend(self, tensors: Any) -> Any:
        return each(torch.clone if self._games.copies else lambda tensor: tensor, tensors)

    def observe(self) -> tuple[Any, Any]:
        """The observations and the action masks."""
        if not self.are_shared:
            observations, masks = self._games.native.observe(is_single=False)
            return self.convert(observations), self.convert(masks)
        self._games.native.observe_shared()
        return self._lend(self._now[0]), self._lend(self._now[1]["action_mask"])

    def step(self, actions: Any, has_finals: bool) -> Step:
        games = len(self._games.batch)
        if not self.are_shared:
            actions = actions.cpu() if isinstance(actions, torch.Tensor) else actions
            return self._step_by_copying(as_actions(actions, games), has_finals)
        actions = as_tensor(actions)
        self._columns["actions"].copy_(actions.reshape(action_shape(tuple(actions.shape), games)))
        self._games.step(self._games.native.step_shared)

        rewards, terminated, truncated = (
            self._columns[name] for name in ("rewards", "terminated", "truncated")
        )
        info = _info(self._now[1], self._everywhere)
        if self._finals:
            info = _with_finals(info, *self._finals, terminated | truncated)
        lend = self._lend
        return lend(self._now[0]), lend(rewards), lend(terminated), lend(truncated), lend(info)

    def _step_by_copying(self, actions: Any, has_finals: bool) -> Step:
        step = self._games.step(self._games.native.step_vector, actions)
        observations, rewards, terminated, truncated, info = step
        if has_finals:
            ended, last = terminated | truncated, info.pop("final_info", info)
            finals = each(np.copy, observations)
            for game in np.flatnonzero(ended):
                if isinstance(finals, dict):
                    for name, array in finals.items():
                        array[game] = info["final_obs"][game][name]
                else:
                    finals[game] = info["final_obs"][game]
            values = {key: last[key].copy() for key in (*TOTALS, "action_mask")}
            info = _with_finals(info, finals, values, ended)
        convert = self.convert
        return (
            convert(observations),
            convert(rewards),
            convert(terminated),
            convert(truncated),
            convert(info),
        )
