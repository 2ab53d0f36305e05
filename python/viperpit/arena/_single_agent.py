"""Gymnasium's environments for one learner, in seat 0, against built-in policies."""

from collections.abc import Mapping, Sequence
from typing import Any, Unpack

import gymnasium
import numpy as np
from gymnasium import spaces
from gymnasium.error import ClosedEnvironmentError, ResetNeeded
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import ArrayLike

from viperpit import _native
from viperpit._arrays import as_actions, as_indices, as_seeds
from viperpit._games import RENDER_MODES, Info
from viperpit._spaces import bounded
from viperpit._types import Array, Restart
from viperpit._vector import RESTARTS, as_autoreset_mode, limit_episodes
from viperpit.arena._arena import listed
from viperpit.arena._outcomes import FACTS, MOVES
from viperpit.arena._types import Observation, Options, Policies, SingleAgentOptions
from viperpit.arena._vector import arena_to_observe, check_learner, frame


class _Games:
    """What both environments share, around the native learner."""

    def __init__(
        self,
        games: int,
        restart: Restart,
        /,
        *,
        opponents: Policies = "flood",
        observation: Observation = "planes",
        window: int = 11,
        win_reward: float = 1.0,
        loss_reward: float = -1.0,
        draw_reward: float = 0.0,
        food_reward: float = 0.0,
        step_reward: float = 0.0,
        render_mode: str | None = None,
        **options: Unpack[Options],
    ) -> None:
        rewards = (win_reward, loss_reward, draw_reward, food_reward, step_reward)
        check_learner(rewards, render_mode)
        if "restart" in options:
            raise TypeError("there is no option `restart` here: give make_vec an autoreset_mode")
        self.arena = arena_to_observe(games, restart, options)
        self.render_mode, self._is_new = render_mode, True
        self._arguments = (listed(opponents), observation, window, rewards)
        self._native = _native.SingleAgent(self.arena._native, *self._arguments)

    def __getstate__(self) -> dict[str, Any]:
        state = {name: value for name, value in vars(self).items() if name != "_native"}
        return state | {"draws_seed": self._is_new and self.arena._is_seed_drawn}

    def __setstate__(self, state: dict[str, Any]) -> None:
        # Copies of an environment that nobody has seeded must not all play the same games.
        if state.pop("draws_seed"):
            state["arena"]._draw_seed()
        vars(self).update(state)
        self._native = _native.SingleAgent(self.arena._native, *self._arguments)

    def observation_space(self, *games: int) -> spaces.Space[Any]:
        shape = self.arena._native.layout(*self._arguments[1:3])
        return bounded(0, 255, (*games, *shape), np.uint8)

    def reset(self, seed: Any, picked: Array) -> None:
        """Resets the games that a mask picks. A list has a seed or `None` for each game."""
        arena, seeds = self.arena, None if seed is None else as_seeds(seed)
        if seeds is None and seed is not None and not picked.all():
            # Seeds s and s + 1 must not share games, as they would with s + index.
            seeds = as_seeds(np.random.SeedSequence(seed).generate_state(len(picked), np.uint64))
        if seeds is not None:
            if len(seeds) == len(picked):
                seeds[~picked] = None
            arena._native.reseed_games(seeds)
            if not self._is_new:
                arena.reset(picked & [each is None for each in seeds])
        elif seed is not None or self._is_new:
            # The first episode of a seed must not be skipped, whatever has been done to the games.
            arena.reseed(arena.seed if seed is None else seed)
        else:
            arena.reset(None if picked.all() else picked)
        self._is_new = False

    def step(self, actions: ArrayLike) -> list[Array]:
        if self._is_new:
            raise ResetNeeded("the games have not started: call reset before step")
        return self._native.step(as_actions(actions, len(self.arena)))

    def observe(self) -> Array:
        return self._native.observe(False)

    def masks(self) -> Array:
        # Gymnasium's masked sampling takes only this type.
        return self._native.observe(True).view(np.int8)


def _check_reset_options(options: Mapping[str, Any] | None, *known: str) -> None:
    if options and (unknown := [*options.keys() - known]):
        others = f"only {known[0]!r}" if known else "nor any other"
        raise ValueError(f"reset has no option {unknown[0]!r}, {others}")


class SingleAgentEnv(gymnasium.Env[Any, Any]):
    """One game. `gymnasium.make("viperpit/Arena-v1")` makes this.

    An episode ends when the learner's snake goes out or wins, or at `max_turns`.
    """

    metadata = {"render_modes": [*RENDER_MODES], "render_fps": 10}  # noqa: RUF012

    def __init__(self, **options: Unpack[SingleAgentOptions]) -> None:
        self._games = games = _Games(1, "manual", **options)
        self.arena, self.render_mode = games.arena, games.render_mode
        self.observation_space = games.observation_space()
        self.action_space = spaces.Discrete(len(MOVES))

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Any, Info]:
        _check_reset_options(options)
        super().reset(seed=seed)
        self._games.reset(seed, np.ones(1, bool))
        return self._games.observe()[0], self._info(0)

    def step(self, action: Any) -> tuple[Any, float, bool, bool, Info]:
        codes, rewards, _ = self._games.step(action)
        code = codes.item()
        terminated, truncated = FACTS["terminated"].item(code), FACTS["truncated"].item(code)
        return self._games.observe()[0], rewards.item(), terminated, truncated, self._info(code)

    def _info(self, code: int) -> Info:
        cause, won = FACTS["cause"].item(code), FACTS["won"].item(code)
        return {"action_mask": self._games.masks()[0], "cause": cause, "won": won}

    def action_masks(self) -> Array:
        """The action mask, under the name that MaskablePPO looks for."""
        return self._games.masks().ravel().view(bool)

    def render(self) -> Any:
        return frame(self.arena, 0, self.render_mode)


def _info(codes: Array, masks: Array, holds: Array) -> Info:
    """Gymnasium's `_key` entries say for which games a key holds."""
    info = {"action_mask": masks} | {key: FACTS[key].take(codes) for key in ("cause", "won")}
    return info | {f"_{key}": holds.copy() for key in info}


class SingleAgentVectorEnv(VectorEnv[Any, Any, Array]):
    """`num_envs` games in one arena. `gymnasium.make_vec("viperpit/Arena-v1")` makes this."""

    metadata = {**SingleAgentEnv.metadata, "autoreset_mode": AutoresetMode.NEXT_STEP}  # noqa: RUF012

    def __init__(
        self,
        num_envs: int = 1,
        *,
        autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
        max_episode_steps: int | None = None,
        **options: Unpack[SingleAgentOptions],
    ) -> None:
        self.autoreset_mode = as_autoreset_mode(autoreset_mode)
        self.metadata = {**self.metadata, "autoreset_mode": self.autoreset_mode}
        limit_episodes(options, "max_turns", max_episode_steps)
        self._games = games = _Games(num_envs, RESTARTS[self.autoreset_mode], **options)
        self.arena, self.render_mode = games.arena, games.render_mode
        self.num_envs = len(self.arena)
        self.single_observation_space = games.observation_space()
        self.single_action_space = spaces.Discrete(len(MOVES))
        self.observation_space = games.observation_space(self.num_envs)
        self.action_space = batch_space(self.single_action_space, self.num_envs)

    def reset(
        self,
        *,
        seed: int | Sequence[int | None] | None = None,
        options: dict[str, Any] | None = None,
    ) -> tuple[Any, Info]:
        """Resets all games, or those in `options["reset_mask"]`."""
        self._check_open()
        _check_reset_options(options, "reset_mask")
        mask = (options or {}).get("reset_mask")
        picked = np.full(self.num_envs, mask is None)
        if mask is not None:
            picked[as_indices(mask, self.num_envs, "mask")] = True
        self._games.reset(seed, picked)
        if isinstance(seed, int | np.integer):
            super().reset(seed=int(seed))
        codes = np.zeros(self.num_envs, np.uint8)
        return self._games.observe(), _info(codes, self._games.masks(), picked)

    def step(self, actions: ArrayLike) -> tuple[Any, Any, Any, Any, Info]:
        self._check_open()
        codes, rewards, restarted, *finals = self._games.step(actions)
        terminated, truncated = FACTS["terminated"].take(codes), FACTS["truncated"].take(codes)
        masks, ends = self._games.masks(), {}
        if finals and len(restarted) > 0:
            ends = self._ends(codes, restarted, *finals)
            codes[restarted] = 0
        info = _info(codes, masks, np.ones(self.num_envs, bool)) | ends
        return self._games.observe(), rewards, terminated, truncated, info

    def _ends(self, codes: Array, games: Array, observations: Array, masks: Array) -> Info:
        """What an `info` has of the games that a same-step restart has replaced."""
        ended, finals = np.zeros(self.num_envs, bool), np.full(self.num_envs, None)
        all_masks = np.zeros((self.num_envs, len(MOVES)), np.int8)
        ended[games], all_masks[games] = True, masks
        finals[games] = np.fromiter(observations, object, len(games))
        last = {"final_obs": finals, "final_info": _info(codes, all_masks, ended)}
        return last | {f"_{key}": ended.copy() for key in last}

    def action_masks(self) -> Array:
        """For each game, the moves that meet no wall and no body."""
        self._check_open()
        return self._games.masks().view(bool)

    def render(self) -> tuple[Any, ...]:
        """One frame for each game. For one game alone, ask `arena.render`."""
        self._check_open()
        return tuple(frame(self.arena, game, self.render_mode) for game in range(self.num_envs))

    def _check_open(self) -> None:
        if self.closed:
            raise ClosedEnvironmentError("this environment is closed: make a new one")
