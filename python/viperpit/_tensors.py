"""A learner's table of either game as PyTorch tensors: shared with the GPU, or else copied."""

import warnings
from collections.abc import Container
from typing import Any, Protocol

import numpy as np
import torch
from torch import Tensor
from torch.autograd.graph import increment_version
from torch.utils import dlpack

from viperpit import _native
from viperpit._arrays import as_actions
from viperpit._table import Arrays, Columns, Field, Order, by_name
from viperpit._types import Place


class Games(Protocol):
    @property
    def copies(self) -> bool: ...
    @property
    def backend(self) -> str: ...
    @property
    def totals(self) -> Container[str]: ...
    def table(self) -> _native.Table: ...
    def check_actions(self, shape: tuple[int, ...]) -> object: ...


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


def _as_tensor(actions: Any) -> Tensor:
    """Integers from PyTorch, NumPy or anything with DLPack, on whichever device they are."""
    if isinstance(actions, Tensor):
        tensor = actions
    elif hasattr(actions, "__dlpack__") and not isinstance(actions, np.ndarray):
        tensor = dlpack.from_dlpack(actions)
    else:
        array = np.asarray(actions)
        flat = as_actions(array.ravel(), array.size)
        tensor = torch.tensor(flat, device="cpu").view(array.shape)
    if tensor.is_floating_point() or tensor.is_complex() or tensor.dtype == torch.bool:
        raise TypeError(f"actions must be integers, not {tensor.dtype}")
    return tensor


class Tensors:
    # What is made under inference mode could not be written or saved for a gradient outside it.
    @torch.inference_mode(False)
    def __init__(self, games: Games, device: torch.device, obstacle: str | None) -> None:
        self._games, self.device, self._obstacle = games, device, obstacle
        self._native, self._copies = games.table(), games.copies
        self._fields = [Field(*field) for field in self._native.fields()]
        self._card = device.index if device.type == "cuda" else None
        shared = None
        if obstacle is None and games.backend == "gpu" and device.type in ("cpu", "cuda"):
            shared = self._native.share(self._card)
        self.are_shared = isinstance(shared, list)
        if isinstance(shared, list):
            self._actions, self._mask, *self._tensors = map(dlpack.from_dlpack, shared)
        else:
            self._arrays = Arrays(
                self._native, [] if self._copies else [it.name for it in self._fields]
            )
            self._mask = torch.zeros(self._fields[0].shape[0], dtype=torch.bool, device=device)
            self._tensors = []
            if obstacle or shared:
                message = "viperpit copies its tensors through the host, which is slower: "
                warnings.warn(f"{message}{obstacle or shared}", RuntimeWarning, stacklevel=4)
        self._columns = by_name(self._fields, self._tensors)
        self._constants = {"everywhere": torch.ones_like(self._mask)} | {
            name: torch.zeros_like(self._mask, dtype=getattr(torch, dtype))
            for name, _, dtype, _ in self._fields
            if name in games.totals
        }
        self._observed = sum(not field.is_result for field in self._fields)

    def __reduce__(self) -> tuple[Any, ...]:
        return Tensors, (self._games, self.device, self._obstacle)

    def step(self, actions: Any) -> Columns:
        if (
            self.are_shared
            and self._card is not None
            and type(actions) is Tensor
            and actions.dtype == torch.int64
            and actions.shape == self._actions.shape
            and actions.device == self._actions.device
            and actions.is_contiguous()
        ):
            return self._follow("step", actions.data_ptr())
        actions = _as_tensor(actions)
        self._games.check_actions(tuple(actions.shape))
        if not self.are_shared:
            flat = actions.cpu().numpy().ravel()
            return self._copied("step", as_actions(flat, len(flat)))
        self._actions.copy_(actions.view(self._actions.shape))
        return self._follow("step")

    def is_mask(self, picked: Any) -> bool:
        """Whether it is one that `reset` can take without the host's looking at it."""
        mask = self._mask
        return isinstance(picked, Tensor) and (picked.dtype, picked.shape) == (
            mask.dtype,
            mask.shape,
        )

    def reset(self, picked: Any, order: Order) -> Columns:
        """Resets the games of a mask, or with "observe", shows those that have just been reset."""
        mask = picked if isinstance(picked, Tensor) else torch.from_numpy(picked)
        self._mask.copy_(mask)
        if self.are_shared:
            return self._follow(order)
        return self._copied(order, mask.cpu().contiguous().numpy().view(np.uint8))

    def picked(self) -> Tensor:
        """The mask of the last reset."""
        return self.lend(self._mask)

    def constant(self, name: str) -> Tensor:
        """All true for "everywhere", or else the zeros of a column with one value for each game."""
        return self.lend(self._constants[name])

    def close(self) -> None:
        if self.are_shared:
            self._native.settle()

    def lend(self, tensor: Tensor) -> Tensor:
        return tensor.clone() if self._copies else tensor

    def _follow(self, order: Order, actions: int | None = None) -> Columns:
        tensors = self._tensors if order == "step" else self._tensors[: self._observed]
        if not self._copies:
            # Autograd cannot see that these are written, and would go on using them.
            increment_version(tensors)
        if self._card is None:
            self._native.run(order)
        else:
            self._native.launch(order, _current_stream(self._card), actions)
        return by_name(self._fields, map(Tensor.clone, tensors)) if self._copies else self._columns

    def _copied(self, order: Order, given: Any) -> Columns:
        arrays = self._arrays.fill(order, given)
        if self.device.type != "cpu":
            return by_name(self._fields, (torch.from_numpy(it).to(self.device) for it in arrays))
        if self._copies:
            return by_name(self._fields, map(torch.from_numpy, arrays))
        if len(arrays) > len(self._tensors):
            with torch.inference_mode(False):
                self._tensors += map(torch.from_numpy, arrays[len(self._tensors) :])
            self._columns = by_name(self._fields, self._tensors)
        increment_version(self._tensors[: len(arrays)])
        return self._columns


def _current_stream(card: int) -> int:
    # `torch.cuda.current_stream` takes longer than a launch. PyTorch's own compiler calls this too.
    return torch._C._cuda_getCurrentRawStream(card)
