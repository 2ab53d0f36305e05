"""Gymnasium's single environment."""

from typing import Any, Unpack

import gymnasium

from viperpit import _render
from viperpit._games import Games, Info
from viperpit._types import Array, EnvOptions


class SnakeEnv(gymnasium.Env[Any, Any]):
    """One game. `gymnasium.make` makes this. For many, `SnakeVectorEnv` is far faster."""

    metadata = {"render_modes": [*_render.MODES], "render_fps": 10}  # noqa: RUF012

    def __init__(self, **options: Unpack[EnvOptions]) -> None:
        self._games = Games(1, "manual", True, **options)
        self.render_mode = self._games.render_mode
        self.observation_space = self._games.observation_space()
        self.action_space = self._games.action_space()

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Any, Info]:
        super().reset(seed=seed)
        observations, info = self._games.reset(seed)
        return _only(observations), _only(info)

    def step(self, action: Any) -> tuple[Any, float, bool, bool, Info]:
        observations, rewards, terminated, truncated, info, _ = self._games.step(action)
        return _only(observations), rewards.item(), terminated.item(), truncated.item(), _only(info)

    def render(self) -> Any:
        return self._games.render()[0]

    def action_masks(self) -> Array:
        """Which actions would not kill, under the name that MaskablePPO looks for."""
        return self._games.batch.observe("action_mask").ravel()


def _only(batched: Any) -> Any:
    """The part of an array, or of a dictionary of arrays, that is about the only game."""
    if isinstance(batched, dict):
        return {key: array[0] for key, array in batched.items()}
    return batched[0]
