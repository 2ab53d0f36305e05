"""Gymnasium's vector environment."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any, Unpack

import numpy as np
from gymnasium.error import ClosedEnvironmentError
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import ArrayLike

from viperpit._arrays import as_actions, as_indices
from viperpit._batch import Batch
from viperpit._env import SnakeEnv
from viperpit._games import TOTALS, Games, Info
from viperpit._table import Columns
from viperpit._types import Array, EnvOptions, Restart

if TYPE_CHECKING:
    from viperpit._tensors import Tensors

RESTARTS: dict[AutoresetMode, Restart] = {
    AutoresetMode.NEXT_STEP: "next-step",
    AutoresetMode.SAME_STEP: "same-step",
    AutoresetMode.DISABLED: "manual",
}

_KEYS = (*TOTALS, "action_mask")


def as_autoreset_mode(given: AutoresetMode | str) -> AutoresetMode:
    names = [mode.value for mode in AutoresetMode]
    if not isinstance(given, AutoresetMode) and given not in names:
        raise ValueError(f"autoreset_mode must be one of {names}, not {given!r}")
    return AutoresetMode(given)


def limit_episodes(options: Any, key: str, max_episode_steps: int | None) -> None:
    """Gives Gymnasium's limit to the games, as their option `key`."""
    if max_episode_steps not in (None, -1):
        if options.get(key) is not None:
            raise TypeError(f"max_episode_steps and {key} are one limit: give only one")
        options[key] = max_episode_steps


def _info(values: list[Any], holds: Callable[[], Any], levels: Any = None) -> Info:
    """Gymnasium's `_key` entries say for which games a key holds."""
    info = dict(zip(_KEYS, values, strict=True))
    if levels is not None:
        info["level"] = levels
    return info | {f"_{key}": holds() for key in info}


class SnakeVectorEnv(VectorEnv[Any, Any, Array]):
    """`num_envs` games in one native batch. `gymnasium.make_vec` makes this.

    With `copy=False`, every step writes over the last step's arrays.

    With a PyTorch `device`, such as "cuda", it gives and takes tensors there.
    """

    _tensors: "Tensors | None" = None

    metadata = {**SnakeEnv.metadata, "autoreset_mode": AutoresetMode.NEXT_STEP}  # noqa: RUF012

    def __init__(
        self,
        num_envs: int = 1,
        *,
        autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
        copy: bool = True,
        max_episode_steps: int | None = None,
        device: Any = None,
        **options: Unpack[EnvOptions],
    ) -> None:
        self.autoreset_mode = as_autoreset_mode(autoreset_mode)
        limit_episodes(options, "max_steps", max_episode_steps)
        self.metadata = {**self.metadata, "autoreset_mode": self.autoreset_mode}
        if device is not None:
            from viperpit import _tensors

            place = _tensors.settle(device, options)
        self._games = Games(num_envs, RESTARTS[self.autoreset_mode], copy, **options)
        if device is not None:
            self._tensors = _tensors.Tensors(self._games, *place)
        self.num_envs = len(self._games.batch)
        self.backend = self._games.batch.backend
        self.render_mode = self._games.render_mode
        self.single_observation_space = self._games.observation_space()
        self.single_action_space = self._games.action_space()
        self.observation_space = self._games.observation_space(self.num_envs)
        self.action_space = batch_space(self.single_action_space, self.num_envs)

    def reset(
        self,
        *,
        seed: int | Sequence[int | None] | None = None,
        options: dict[str, Any] | None = None,
    ) -> tuple[Any, Info]:
        """Resets all games, or those in `options["reset_mask"]`.

        `options["grids"]` has the boards to start from: one, one for each game, or one for each
        game that is reset.
        """
        self._check_open()
        self._games.check_reset_options(options, "reset_mask", "grids")
        options, tensors = options or {}, self._tensors
        mask, is_plain = options.get("reset_mask"), seed is None and options.get("grids") is None
        if tensors is not None and tensors.is_mask(mask) and is_plain and self._games.has_started:
            return self._first(tensors, tensors.reset(mask, "reset"))
        picked = np.full(self.num_envs, mask is None)
        if mask is not None:
            picked[as_indices(self._on_host(mask), self.num_envs, "mask")] = True
        self._games.reset_with({"grids": self._on_host(options.get("grids"))}, seed, picked)
        if isinstance(seed, int | np.integer):
            super().reset(seed=int(seed))
        if tensors is not None:
            return self._first(tensors, tensors.reset(picked, "observe"))
        observations, masks = self._games.native.observe(is_single=False)
        zeros = [np.zeros(self.num_envs, dtype) for dtype in TOTALS.values()]
        return observations, self._with_levels(_info([*zeros, masks], picked.copy))

    def step(self, actions: ArrayLike) -> tuple[Any, Any, Any, Any, Info]:
        self._check_open()
        games, tensors = self._games, self._tensors
        if tensors is None:
            step = games.step(games.native.step_vector, as_actions(actions, self.num_envs))
            self._with_levels(step[4])
            return step
        columns = games.step(tensors.step, actions)
        observations, finals = columns["observations"], columns["final_observations"]
        totals = [columns[name] for name in games.totals]
        everywhere = partial(tensors.constant, "everywhere")
        info = _info([*totals, observations[-1]], everywhere, columns.get("levels"))
        if finals:
            ended = partial(tensors.lend, columns["ended"])
            totals = [columns[f"final_{name}"] for name in games.totals]
            info["final_obs"], info["_final_obs"] = games.join(finals), columns["ended"]
            info["final_info"] = _info([*totals, finals[-1]], ended, columns.get("final_levels"))
            info["_final_info"] = ended()
        flags = columns["terminated"], columns["truncated"]
        return games.join(observations), columns["rewards"], *flags, info

    def _first(self, tensors: "Tensors", columns: Columns) -> tuple[Any, Info]:
        observations, zeros = columns["observations"], map(tensors.constant, self._games.totals)
        info = _info([*zeros, observations[-1]], tensors.picked, columns.get("levels"))
        return self._games.join(observations), info

    def _with_levels(self, info: Info, last: bool = False) -> Info:
        if self._games.has_levels:
            info["level"], info["_level"] = self._games.native.levels(last), info["_score"].copy()
            if "final_info" in info:
                self._with_levels(info["final_info"], last=True)
        return info

    def close_extras(self, **kwargs: Any) -> None:
        if self._tensors is not None:
            self._tensors.close()

    @property
    def batch(self) -> Batch:
        """The games, to copy, to save or to ask a policy about."""
        return self._games.batch

    @property
    def shares_memory(self) -> bool:
        """Whether the tensors are the GPU's own memory, and not copies."""
        return self._tensors is not None and self._tensors.are_shared

    def render(self, games: ArrayLike | None = None) -> tuple[Any, ...]:
        """One frame for each game that a mask or a list picks.

        By default there is one for every game, as Gymnasium's wrappers want, and those that are not
        among the `render_games` are blank.
        """
        self._check_open()
        frames, chosen = self._games.render(self._on_host(games)), self._games.render_games
        if games is not None or chosen is None:
            return tuple(frames)
        (first,) = frames[:1] or self._games.render([0])
        blank = "" if isinstance(first, str) else np.broadcast_to(np.uint8(0), first.shape)
        drawn = dict(zip(chosen.tolist(), frames, strict=True))
        return tuple(drawn.get(game, blank) for game in range(self.num_envs))

    def _on_host(self, picked: Any) -> Any:
        return picked.cpu() if self._tensors is not None and hasattr(picked, "cpu") else picked

    def _check_open(self) -> None:
        if self.closed:
            raise ClosedEnvironmentError("this environment is closed: make a new one")
