"""Gymnasium's vector environment."""

from collections.abc import Sequence
from typing import Any, Unpack

import numpy as np
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import ArrayLike

from viperpit._arrays import as_indices
from viperpit._env import SnakeEnv
from viperpit._games import Games, Info
from viperpit._types import Array, EnvOptions, Restart

_RESTARTS: dict[AutoresetMode, Restart] = {
    AutoresetMode.NEXT_STEP: "next-step",
    AutoresetMode.SAME_STEP: "same-step",
    AutoresetMode.DISABLED: "manual",
}


class SnakeVectorEnv(VectorEnv[Any, Any, Array]):
    """`num_envs` games in one native batch. `gymnasium.make_vec` makes this.

    With `copy=False`, every step writes its observations and action masks over the last step's.
    """

    metadata = {**SnakeEnv.metadata, "autoreset_mode": AutoresetMode.NEXT_STEP}  # noqa: RUF012

    def __init__(
        self,
        num_envs: int = 1,
        *,
        autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
        copy: bool = True,
        max_episode_steps: int | None = None,
        **options: Unpack[EnvOptions],
    ) -> None:
        names = [mode.value for mode in AutoresetMode]
        if not isinstance(autoreset_mode, AutoresetMode) and autoreset_mode not in names:
            raise ValueError(f"autoreset_mode must be one of {names}, not {autoreset_mode!r}")
        if max_episode_steps not in (None, -1):
            if options.get("max_steps") is not None:
                raise TypeError("max_episode_steps and max_steps are one limit: give only one")
            options["max_steps"] = max_episode_steps
        self.autoreset_mode = AutoresetMode(autoreset_mode)
        self.metadata = {**self.metadata, "autoreset_mode": self.autoreset_mode}
        self._games = Games(num_envs, _RESTARTS[self.autoreset_mode], copy, **options)
        self.num_envs = len(self._games.batch)
        self.backend = self._games.batch.backend
        self.render_mode = self._games.render_mode
        self.single_observation_space = self._games.observation_space()
        self.single_action_space = self._games.action_space()
        self.observation_space = batch_space(self.single_observation_space, self.num_envs)
        self.action_space = batch_space(self.single_action_space, self.num_envs)

    def reset(
        self,
        *,
        seed: int | Sequence[int | None] | None = None,
        options: dict[str, Any] | None = None,
    ) -> tuple[Any, Info]:
        """Resets all games, or those in `options["reset_mask"]`."""
        picked = np.ones(self.num_envs, bool)
        if options and "reset_mask" in options:
            picked[:] = False
            picked[as_indices(options["reset_mask"], self.num_envs)] = True
        observations, info = self._games.reset(seed, picked)
        if isinstance(seed, int | np.integer):
            super().reset(seed=int(seed))
        return observations, _with_masks(info, picked)

    def step(self, actions: ArrayLike) -> tuple[Any, Array, Array, Array, Info]:
        observations, rewards, terminated, truncated, info, final_info = self._games.step(actions)
        info = _with_masks(info, np.ones(self.num_envs, bool))
        if final_info is not None:
            ended = terminated | truncated
            final_obs = np.full(self.num_envs, None, object)
            final_obs[ended] = np.fromiter(self._games.final_observations(ended), object)
            final_info["action_mask"] = self._games.batch.observe("action_mask", last=True)
            finals = {"final_obs": final_obs, "final_info": _with_masks(final_info, ended)}
            info |= _with_masks(finals, ended)
        return observations, rewards, terminated, truncated, info

    def render(self) -> tuple[Any, ...]:
        """One frame for each game."""
        return tuple(self._games.render())


def _with_masks(info: Info, mask: Array) -> Info:
    """Adds Gymnasium's `_key` entries, which say for which games a key holds."""
    return info | {f"_{key}": mask.copy() for key in info}
