"""Gymnasium's single environment."""

from typing import Any, Unpack

import gymnasium
import numpy as np

from viperpit._arrays import as_actions
from viperpit._batch import Batch
from viperpit._games import FIRST_TOTALS, RENDER_MODES, Games, Info
from viperpit._types import Array, EnvOptions


class SnakeEnv(gymnasium.Env[Any, Any]):
    """One game. `gymnasium.make` makes this. For many, `SnakeVectorEnv` is far faster."""

    metadata = {"render_modes": [*RENDER_MODES], "render_fps": 10}  # noqa: RUF012

    def __init__(self, **options: Unpack[EnvOptions]) -> None:
        self._games = Games(1, "manual", True, **options)
        self.render_mode = self._games.render_mode
        self.observation_space = self._games.observation_space()
        self.action_space = self._games.action_space()

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Any, Info]:
        self._games.check_reset_options(options, "grids")
        super().reset(seed=seed)
        self._games.reset_with(options, seed, np.ones(1, bool))
        observation, mask = self._games.native.observe(is_single=True)
        return observation, self._with_level({**FIRST_TOTALS, "action_mask": mask})

    def step(self, action: Any) -> tuple[Any, float, bool, bool, Info]:
        if type(action) is not int and not isinstance(action, np.integer):
            action = as_actions(action, 1).item()
        step = self._games.step(self._games.native.step_single, action)
        self._with_level(step[4])
        return step

    def _with_level(self, info: Info) -> Info:
        if self._games.has_levels:
            info["level"] = self._games.native.levels(last=False).item()
        return info

    @property
    def batch(self) -> Batch:
        """The game as a batch of one, to copy, to save or to ask a policy about."""
        return self._games.batch

    def render(self) -> Any:
        return self._games.render()[0]

    def action_masks(self) -> Array:
        """The action mask, under the name that MaskablePPO looks for."""
        return self._games.native.action_masks().ravel()
