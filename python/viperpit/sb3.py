"""The vector environment for Stable-Baselines3. It needs `pip install viperpit[sb3]`."""

from collections.abc import Sequence
from itertools import repeat
from typing import Any, Unpack

import gymnasium
import numpy as np
from stable_baselines3.common.monitor import Monitor
from stable_baselines3.common.vec_env.base_vec_env import (
    VecEnv,
    VecEnvIndices,
    VecEnvObs,
    VecEnvStepReturn,
)

from viperpit._batch import Status
from viperpit._games import Games, Info
from viperpit._types import Array, EnvOptions

__all__ = ["SnakeVecEnv"]


class SnakeVecEnv(VecEnv):
    """`num_envs` games in one native batch. It reports episodes, so it needs no `Monitor`."""

    def __init__(self, num_envs: int = 1, **options: Unpack[EnvOptions]) -> None:
        self._games = Games(num_envs, "same-step", True, **options)
        self._actions: Any = None
        self.render_mode = self._games.render_mode
        super().__init__(num_envs, self._games.observation_space(), self._games.action_space())

    def seed(self, seed: int | None = None) -> Sequence[int | None]:
        """Sets the seed of the next reset. The whole batch has one, and its games all differ."""
        self._seeds = [seed] * self.num_envs
        return self._seeds

    def reset(self) -> VecEnvObs:
        observations: VecEnvObs = self._games.reset(self._seeds[0])[0]
        self._reset_seeds()
        return observations

    def step_async(self, actions: Array) -> None:
        self._actions = actions

    def step_wait(self) -> VecEnvStepReturn:
        observations, rewards, terminated, truncated, _, final = self._games.step(self._actions)
        ended = terminated | truncated
        # Wrappers write into these, so each game needs its own. `map` makes them at C's speed.
        going_on: Info = {"TimeLimit.truncated": False}
        infos = list(map(dict.copy, repeat(going_on, self.num_envs)))
        if final is not None:
            keys = ["status", "score", "episode_return", "episode_steps"]
            for game, observation, status, score, total, steps in zip(
                np.flatnonzero(ended).tolist(),
                self._games.final_observations(ended),
                *(final[key][ended].tolist() for key in keys),
                strict=True,
            ):
                infos[game] = {
                    "TimeLimit.truncated": status == Status.TRUNCATED,
                    "terminal_observation": observation,
                    "episode": {"r": total, "l": steps},
                    "is_success": status == Status.WON,
                    "score": score,
                }
        return observations, rewards.astype(np.float32), ended, infos

    def action_masks(self) -> Array:
        """For each game, which actions would not kill."""
        return self._games.batch.observe("action_mask")

    def get_images(self) -> Sequence[Array | None]:
        return self._games.render() if self.render_mode == "rgb_array" else [None] * self.num_envs

    def close(self) -> None:
        """Does nothing: the games are freed with the environment."""

    def env_method(
        self, method_name: str, *args: Any, indices: VecEnvIndices = None, **kwargs: Any
    ) -> list[Any]:
        methods: dict[str, Any] = {"action_masks": self.action_masks, "render": self._games.render}
        if method_name not in methods:
            raise AttributeError(f"the games have no method {method_name!r}, only {[*methods]}")
        results = list(methods[method_name](*args, **kwargs))
        return results if indices is None else [results[i] for i in self._get_indices(indices)]

    def get_attr(self, attr_name: str, indices: VecEnvIndices = None) -> list[Any]:
        return [getattr(self, attr_name)] * len([*self._get_indices(indices)])

    def set_attr(self, attr_name: str, value: Any, indices: VecEnvIndices = None) -> None:
        raise AttributeError(f"{attr_name!r} cannot be set: give options to SnakeVecEnv instead")

    def env_is_wrapped(
        self,
        wrapper_class: type[gymnasium.Wrapper[Any, Any, Any, Any]],
        indices: VecEnvIndices = None,
    ) -> list[bool]:
        """Claims a `Monitor`, whose reports it gives, so that evaluation reads them."""
        return [wrapper_class is Monitor] * len([*self._get_indices(indices)])
