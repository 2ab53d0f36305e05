"""Gymnasium's vector environment."""

from collections.abc import Sequence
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
from viperpit._types import Array, EnvOptions, Restart

if TYPE_CHECKING:
    from viperpit._tensors import Tensors

_RESTARTS: dict[AutoresetMode, Restart] = {
    AutoresetMode.NEXT_STEP: "next-step",
    AutoresetMode.SAME_STEP: "same-step",
    AutoresetMode.DISABLED: "manual",
}


class SnakeVectorEnv(VectorEnv[Any, Any, Array]):
    """`num_envs` games in one native batch. `gymnasium.make_vec` makes this.

    With `copy=False`, every step writes over the last step's arrays: in version 0, only over its
    observations and action masks.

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
        names = [mode.value for mode in AutoresetMode]
        if not isinstance(autoreset_mode, AutoresetMode) and autoreset_mode not in names:
            raise ValueError(f"autoreset_mode must be one of {names}, not {autoreset_mode!r}")
        if max_episode_steps not in (None, -1):
            if options.get("max_steps") is not None:
                raise TypeError("max_episode_steps and max_steps are one limit: give only one")
            options["max_steps"] = max_episode_steps
        self.autoreset_mode = AutoresetMode(autoreset_mode)
        self.metadata = {**self.metadata, "autoreset_mode": self.autoreset_mode}
        if device is not None:
            from viperpit import _tensors

            place = _tensors.settle(device, options)
        self._games = Games(num_envs, _RESTARTS[self.autoreset_mode], copy, **options)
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
        picked = np.ones(self.num_envs, bool)
        if options and "reset_mask" in options:
            picked[:] = False
            picked[as_indices(self._on_host(options["reset_mask"]), self.num_envs)] = True
        if options and "grids" in options:
            options = {"grids": self._on_host(options["grids"])}
        self._games.reset_with(options, seed, picked)
        if isinstance(seed, int | np.integer):
            super().reset(seed=int(seed))
        info = {key: np.zeros(self.num_envs, dtype) for key, dtype in TOTALS.items()}
        # Gymnasium's `_key` entries say for which games a key holds.
        holds = {f"_{key}": picked.copy() for key in (*info, "action_mask")}
        if self._tensors is None:
            observations, masks = self._games.native.observe(is_single=False)
        else:
            observations, masks = self._tensors.observe()
            info, holds = self._tensors.convert(info), self._tensors.convert(holds)
        return observations, info | {"action_mask": masks} | holds

    def step(self, actions: ArrayLike) -> tuple[Any, Array, Array, Array, Info]:
        self._check_open()
        if self._tensors is not None:
            return self._tensors.step(actions, self.autoreset_mode == AutoresetMode.SAME_STEP)
        return self._games.step(self._games.native.step_vector, as_actions(actions, self.num_envs))

    @property
    def batch(self) -> Batch:
        """The games, to copy, to save or to ask a policy about."""
        return self._games.batch

    @property
    def shares_memory(self) -> bool:
        """Whether the tensors are the GPU's own memory, and not copies."""
        return self._tensors is not None and self._tensors.are_shared

    def render(self, games: ArrayLike | None = None) -> tuple[Any, ...]:
        """One frame for each game that a mask or a list picks, by default the `render_games`."""
        self._check_open()
        return tuple(self._games.render(self._on_host(games)))

    def _on_host(self, picked: Any) -> Any:
        return picked.cpu() if self._tensors is not None and hasattr(picked, "cpu") else picked

    def _check_open(self) -> None:
        if self.closed and self._games.version > 0:
            raise ClosedEnvironmentError("this environment is closed: make a new one")
