"""An arena's arrays as PyTorch tensors: shared with the GPU, or else copied."""

from collections.abc import Sequence
from typing import Any

import torch
from torch.utils.dlpack import from_dlpack

from viperpit._games import Info
from viperpit._tensors import as_tensor, each, warn_of_copies
from viperpit.arena._arena import Arena, check_shape
from viperpit.arena._outcomes import FACTS
from viperpit.arena._types import Observation

_TYPES = {
    "observations": torch.uint8,
    "action_mask": torch.int8,
    "actions": torch.int64,
    "rewards": torch.float32,
    "terminated": torch.bool,
    "truncated": torch.bool,
    "alive": torch.bool,
    "outcomes": torch.uint8,
}


class Tensors:
    def __init__(
        self,
        arena: Arena,
        sight: tuple[Observation, int],
        rewards: Sequence[float],
        copy: bool,
        device: torch.device,
        obstacle: str | None,
    ) -> None:
        self._arguments = (arena, sight, rewards, copy, device, obstacle)
        self._arena, self._copy, self._device = arena, copy, device
        self._shared: dict[str, torch.Tensor] = {}
        if obstacle is None and arena.backend == "gpu" and device.type in ("cpu", "cuda"):
            cuda = device.index if device.type == "cuda" else None
            capsules = arena._native.share(*sight, rewards, cuda)
            if isinstance(capsules, str):
                obstacle = capsules
            else:
                self._adopt(capsules, arena._native.layout(*sight))
        if obstacle is not None:
            warn_of_copies(obstacle)

    def __reduce__(self) -> tuple[Any, ...]:
        return Tensors, self._arguments

    def _adopt(self, capsules: list[tuple[str, Any]], shape: list[int]) -> None:
        shapes = {"observations": shape, "action_mask": [-1]}
        for name, capsule in capsules:
            tensor = from_dlpack(capsule).view(_TYPES[name])
            self._shared[name] = tensor.view(*self._arena.shape, *shapes.get(name, []))
        self._facts = self.convert(FACTS)

    @property
    def are_shared(self) -> bool:
        return bool(self._shared)

    def convert(self, arrays: Any) -> Any:
        return each(lambda array: torch.from_numpy(array).to(self._device), arrays)

    def on_host(self, actions: Any) -> Any:
        return actions.cpu() if isinstance(actions, torch.Tensor) else actions

    def _lend(self, name: str) -> torch.Tensor:
        return self._shared[name].clone() if self._copy else self._shared[name]

    def observe(self) -> tuple[Any, Info]:
        self._arena._native.observe_shared()
        info = {"action_mask": self._lend("action_mask"), "alive": self._lend("alive")}
        return self._lend("observations"), info

    def step(self, actions: Any) -> tuple[Any, Any, Any, Any, Info]:
        moves = as_tensor(actions)
        check_shape(tuple(moves.shape), self._arena.shape)
        self._shared["actions"].copy_(moves)
        self._arena._native.step_shared()
        lend, codes = self._lend, self._shared["outcomes"].int()
        info = {
            "action_mask": lend("action_mask"),
            "alive": lend("alive"),
            "cause": self._facts["cause"][codes],
            "won": self._facts["won"][codes],
            "game_over": self._facts["game_over"][codes[:, 0]],
        }
        return lend("observations"), lend("rewards"), lend("terminated"), lend("truncated"), info
