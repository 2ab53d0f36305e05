"""The vector environment for Stable-Baselines3. It needs `pip install viperpit[sb3]`."""

from collections.abc import Sequence
from copy import deepcopy
from functools import cache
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

from viperpit._arrays import as_actions
from viperpit._batch import Batch
from viperpit._env import SnakeEnv
from viperpit._games import FIRST_TOTALS, Games, Info
from viperpit._types import Array, EnvOptions

__all__ = ["SnakeVecEnv"]

_TIME_LIMIT = "TimeLimit.truncated"


class SnakeVecEnv(VecEnv):
    """`num_envs` games in one native batch. It reports episodes, so it needs no `Monitor`."""

    def __init__(self, num_envs: int = 1, **options: Unpack[EnvOptions]) -> None:
        self._games = Games(num_envs, "same-step", True, **options)
        self._actions: Any = None
        self.render_mode = self._games.render_mode
        super().__init__(num_envs, self._games.observation_space(), self._games.action_space())
        self.metadata["render_fps"] = SnakeEnv.metadata["render_fps"]

    def seed(self, seed: int | None = None) -> Sequence[int | None]:
        """Sets the seed of the next reset. The whole batch has one, and its games all differ."""
        self._seeds = [seed] * self.num_envs
        return self._seeds

    def set_options(self, options: list[dict[str, Any]] | dict[str, Any] | None = None) -> None:
        """Sets the options of the next reset: the whole batch's, or a list with each game's."""
        if isinstance(options, list) and len(options) != self.num_envs:
            raise ValueError(f"got {len(options)} options for {self.num_envs} games: give one each")
        self._options: Any = deepcopy(options or {})

    def reset(self) -> VecEnvObs:
        games, options, picked = self._games, self._options, np.ones(self.num_envs, bool)
        if isinstance(options, dict):
            games.check_reset_options(options, "grids")
            games.reset_with(options, self._seeds[0], picked)
        else:
            for each in filter(None, options):
                games.check_reset_options(each, "grids")
            grids = {game: it["grids"] for game, it in enumerate(options) if it and "grids" in it}
            games.reset_from(
                np.fromiter(grids, np.uintp), [*grids.values()], self._seeds[0], picked
            )
        self._reset_options()
        observations: VecEnvObs = self._games.native.observe(is_single=False)[0]
        self._reset_seeds()
        return observations

    def step_async(self, actions: Array) -> None:
        self._actions = actions

    def step_wait(self) -> VecEnvStepReturn:
        games, actions = self._games, as_actions(self._actions, self.num_envs)
        first_infos = _first_infos(games.batch.action_count)
        step = games.step(games.native.step_sb3, actions, first_infos)
        if games.has_levels:
            for info, level in zip(step[3], games.native.levels(last=True).tolist(), strict=True):
                info["level"] = level
        return step

    @property
    def batch(self) -> Batch:
        """The games, to copy, to save or to ask a policy about."""
        return self._games.batch

    def action_masks(self) -> Array:
        """For each game, which actions would not kill."""
        return self._games.native.action_masks()

    def get_images(self) -> Sequence[Array | None]:
        """One frame for each of the `render_games`."""
        return self._games.render() if self.render_mode == "rgb_array" else [None] * self.num_envs

    def close(self) -> None:
        """Does nothing: the games are freed with the environment."""

    def env_method(
        self, method_name: str, *args: Any, indices: VecEnvIndices = None, **kwargs: Any
    ) -> list[Any]:
        picked = list(self._get_indices(indices))
        if method_name == "render":
            return self._games.render(np.arange(self.num_envs)[picked], *args, **kwargs)
        if method_name == "action_masks":
            return list(self.action_masks(*args, **kwargs)[picked])
        raise AttributeError(
            f"the games have no method {method_name!r}, only 'action_masks' and 'render'"
        )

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


@cache
def _first_infos(actions: int) -> list[Info]:
    """The `info` at the start of an episode, for each action mask read as bits."""

    # The dictionaries of a class's instances share their keys, which halves the cost of a copy.
    class Attributes:
        pass

    infos = []
    for bits in range(2**actions):
        mask = (bits >> np.arange(actions) & 1).astype(np.int8)
        mask.flags.writeable = False
        info = Attributes()
        for key, value in (FIRST_TOTALS | {"action_mask": mask, _TIME_LIMIT: False}).items():
            setattr(info, key, value)
        infos.append(vars(info))
    return infos
