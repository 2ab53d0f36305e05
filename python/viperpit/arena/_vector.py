"""An arena as a learner sees it."""

from collections.abc import Sequence
from numbers import Real
from typing import TYPE_CHECKING, Any, NamedTuple, Unpack

import numpy as np
from gymnasium import spaces
from gymnasium.error import ResetNeeded
from numpy.typing import ArrayLike

from viperpit import _native
from viperpit._arrays import as_indices
from viperpit._games import RENDER_MODES, Info
from viperpit._table import Arrays, Columns, by_name
from viperpit._types import Restart
from viperpit.arena._arena import Arena, check_shape, flat_moves
from viperpit.arena._outcomes import MOVES
from viperpit.arena._types import Observation, Options

if TYPE_CHECKING:
    from viperpit._tensors import Tensors


class Learner(NamedTuple):
    """An arena, with what its learner sees and gets."""

    arena: Arena
    observation: tuple[Observation, int]
    rewards: Sequence[float]
    copies: bool
    totals: tuple[str, ...] = ()

    @property
    def backend(self) -> str:
        return self.arena.backend

    def table(self, dense: bool = True) -> _native.Table:
        return self.arena._native.table(*self.observation, self.rewards, dense)

    def check_actions(self, shape: tuple[int, ...]) -> None:
        check_shape(shape, self.arena.shape)


def check_learner(rewards: Sequence[object], render_mode: str | None) -> None:
    if not all(isinstance(reward, Real) for reward in rewards):
        raise ValueError(f"rewards must be finite numbers, not {rewards}")
    if render_mode not in (None, *RENDER_MODES):
        raise ValueError(f"render_mode must be one of {RENDER_MODES}, not {render_mode!r}")


def arena_to_observe(games: int, restart: Restart, options: Options) -> Arena:
    if options.get("backend", "auto") == "auto" and options.get("adapter") is None:
        # Carrying every observation off a card takes longer than making it on the host.
        options["backend"] = "cpu"
    return Arena(games, restart=restart, **options)


def frame(arena: Arena, game: int, render_mode: str | None) -> Any:
    if render_mode is None:
        raise ValueError(f"to render, make the environment with a render_mode: {RENDER_MODES}")
    return arena.render(game, render_mode)


class ArenaVectorEnv:
    """The batched form of `parallel_env`: arrays of (games, snakes, ...) in place of dictionaries.

    A snake that is out keeps its seat until the game restarts. Its action is ignored, and it gets
    zeros. With `copy=False`, each step writes over the last observations.

    With a PyTorch `device`, such as "cuda", it gives and takes tensors there.
    """

    _tensors: "Tensors | None" = None

    def __init__(
        self,
        num_envs: int = 1,
        *,
        restart: Restart = "same-step",
        copy: bool = True,
        device: Any = None,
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
        if device is not None:
            from viperpit._tensors import Tensors, settle

            place = settle(device, options)
        self.arena = arena_to_observe(num_envs, restart, options)
        self.num_envs, self.num_snakes = self.arena.shape
        self.render_mode, self._is_new = render_mode, True
        self._learner = Learner(self.arena, (observation, window), rewards, bool(copy))

        shape = self.arena._native.layout(observation, window)
        self.single_observation_space = spaces.Box(0, 255, shape, np.uint8)
        self.single_action_space: spaces.Space[Any] = spaces.Discrete(len(MOVES))
        self.action_space = spaces.MultiDiscrete(np.full(self.arena.shape, len(MOVES)))
        if device is None:
            self._make_arrays()
        else:
            self._tensors = Tensors(self._learner, *place)

    def _make_arrays(self) -> None:
        reused = ["final_observations", *([] if self._learner.copies else ["observations"])]
        self._arrays = Arrays(self._learner.table(dense=False), reused)

    def __getstate__(self) -> dict[str, Any]:
        state = {name: value for name, value in vars(self).items() if name != "_arrays"}
        return state | {"draws_seed": self._is_new and self.arena._is_seed_drawn}

    def __setstate__(self, state: dict[str, Any]) -> None:
        if state.pop("draws_seed", False):
            state["arena"]._draw_seed()
        vars(self).update(state)
        if "_learner" not in state:
            # Version 1 has the reward of each outcome: a move, a food, a loss, a win and a draw.
            step, food, loss, win, draw = state["_rewards"][[8, 16, 1, 40, 73]].tolist()
            rewards = (win - step, loss, draw - step, food, step)
            self._learner = Learner(self.arena, state["_sight"], rewards, state["_out"] is None)
        if self._tensors is None:
            self._make_arrays()

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Any, Info]:
        """Resets all games, or those in `options["reset_mask"]`."""
        picked = (options or {}).get("reset_mask")
        if unknown := [*(options or {}).keys() - {"reset_mask"}]:
            raise ValueError(f"reset has no option {unknown[0]!r}, only 'reset_mask'")
        if picked is not None and seed is not None:
            raise ValueError("a seed starts all games over: give it or reset_mask, not both")
        tensors = self._tensors
        if tensors is not None and tensors.is_mask(picked) and not self._is_new:
            return self._seen(tensors.reset(picked, "reset"))
        if picked is not None:
            picked = picked.cpu() if hasattr(picked, "cpu") else picked
            picked = as_indices(picked, self.num_envs, "mask")
        # The first episode of a seed must not be skipped, whatever has been done to the games.
        if seed is not None or self._is_new:
            self.arena.reseed(self.arena.seed if seed is None else seed)
        else:
            self.arena.reset(picked)
        self._is_new = False
        if tensors is not None:
            return self._seen(tensors.reset(np.ones(self.num_envs, bool), "observe"))
        return self._seen(by_name(self._arrays.fields, self._arrays.fill("observe")))

    def step(self, actions: ArrayLike) -> tuple[Any, Any, Any, Any, Info]:
        """Returns the observations, rewards, terminations, truncations and info."""
        if self._is_new:
            raise ResetNeeded("the games have not started: call reset before step")
        if self._tensors is None:
            moves = flat_moves(actions, self.arena.shape)
            columns = by_name(self._arrays.fields, self._arrays.fill("step", moves))
        else:
            columns = self._tensors.step(actions)
        observations, info = self._seen(columns)
        info |= {key: columns[key] for key in ("cause", "won", "game_over")}
        if finals := columns["final_observations"]:
            info |= self._finals(finals[0], columns["game_over"])
        return observations, columns["rewards"], columns["terminated"], columns["truncated"], info

    def _seen(self, columns: Columns) -> tuple[Any, Info]:
        observations, masks = columns["observations"]
        if self._tensors is None:
            # Gymnasium's masked sampling takes only this type.
            masks = (masks if self._learner.copies else masks.copy()).view(np.int8)
            observations = observations.view(np.uint8)
        return observations, {"action_mask": masks, "alive": columns["alive"]}

    def _finals(self, dense: Any, ended: Any) -> Info:
        if self._tensors is not None:
            return {"final_obs": dense, "_final_obs": self._tensors.lend(ended)}
        games = np.flatnonzero(ended)
        if len(games) == 0:
            return {}
        finals = np.full(self.num_envs, None)
        finals[games] = np.fromiter(dense[games].view(np.uint8), object, len(games))
        return {"final_obs": finals, "_final_obs": ended.copy()}

    @property
    def shares_memory(self) -> bool:
        """Whether the tensors are the GPU's own memory, and not copies."""
        return self._tensors is not None and self._tensors.are_shared

    def render(self, game: int = 0) -> Any:
        """One game, in the `render_mode`."""
        return frame(self.arena, game, self.render_mode)

    def close(self) -> None:
        """Waits for any steps that are still on the card. The games are freed with it."""
        if self._tensors is not None:
            self._tensors.close()
