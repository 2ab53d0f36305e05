"""An arena as a learner sees it."""

from numbers import Real
from typing import TYPE_CHECKING, Any, Unpack

import numpy as np
from gymnasium import spaces
from gymnasium.error import ResetNeeded
from numpy.typing import ArrayLike

from viperpit import _native
from viperpit._arrays import as_indices
from viperpit._games import RENDER_MODES, Info
from viperpit._types import Array, Restart
from viperpit.arena._arena import Arena
from viperpit.arena._outcomes import FACTS, MOVES
from viperpit.arena._types import Observation, Options

if TYPE_CHECKING:
    from viperpit.arena._tensors import Tensors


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
        if not all(isinstance(reward, Real) for reward in rewards):
            raise ValueError(f"rewards must be finite numbers, not {rewards}")
        if render_mode not in (None, *RENDER_MODES):
            raise ValueError(f"render_mode must be one of {RENDER_MODES}, not {render_mode!r}")
        self._rewards = np.array(_native.arena_rewards(rewards), np.float32)
        if device is not None:
            from viperpit._tensors import settle

            place = settle(device, options)
        if options.get("backend", "auto") == "auto" and options.get("adapter") is None:
            # Carrying every observation off a card takes longer than making it on the host.
            options["backend"] = "cpu"
        self.arena = Arena(num_envs, restart=restart, **options)
        self.num_envs, self.num_snakes = self.arena.shape
        self.render_mode, self._sight, self._is_new = render_mode, (observation, window), True

        shape = self.arena._native.layout(*self._sight)
        self.single_observation_space = spaces.Box(0, 255, shape, np.uint8)
        self.single_action_space: spaces.Space[Any] = spaces.Discrete(len(MOVES))
        self.action_space = spaces.MultiDiscrete(np.full(self.arena.shape, len(MOVES)))
        self._out = None if copy else np.empty((*self.arena.shape, *shape), np.uint8)
        self._alive = FACTS["played"] & (FACTS["cause"] == 0) & ~FACTS["game_over"]
        if self.arena.restart == "same-step":
            self._alive |= FACTS["game_over"]
        if device is not None:
            from viperpit.arena._tensors import Tensors

            self._tensors = Tensors(self.arena, self._sight, rewards, copy, *place)

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Any, Info]:
        """Resets all games, or those in `options["reset_mask"]`."""
        picked = (options or {}).get("reset_mask")
        if unknown := [*(options or {}).keys() - {"reset_mask"}]:
            raise ValueError(f"reset has no option {unknown[0]!r}, only 'reset_mask'")
        if picked is not None:
            if seed is not None:
                raise ValueError("a seed starts all games over: give it or reset_mask, not both")
            picked = as_indices(picked.cpu() if hasattr(picked, "cpu") else picked, self.num_envs)
        if seed is not None:
            self.arena.reseed(seed)
        # A new arena stands at the first episode of its seed, which must not be skipped.
        elif not self._is_new:
            self.arena.reset(picked)
        self._is_new = False
        if self._tensors is not None and self.shares_memory:
            return self._tensors.observe()
        scores = self.arena.scores()
        alive = (scores.health > 0) & ~scores.over[:, None]
        observations, masks = self._observe()
        return self._convert(observations), self._convert({"action_mask": masks, "alive": alive})

    def step(self, actions: ArrayLike) -> tuple[Any, Any, Any, Any, Info]:
        """Returns the observations, rewards, terminations, truncations and info."""
        if self._is_new:
            raise ResetNeeded("the games have not started: call reset before step")
        if self._tensors is not None:
            if self.shares_memory:
                return self._tensors.step(actions)
            actions = self._tensors.on_host(actions)
        codes = self.arena.step(actions).codes.astype(np.intp)
        observations, masks = self._observe()
        alive = self._alive.take(codes)
        if self.arena.restart == "next-step":
            alive |= ~codes.any(1, keepdims=True)
        info = {
            "action_mask": masks,
            "alive": alive,
            "cause": FACTS["cause"].take(codes),
            "won": FACTS["won"].take(codes),
            "game_over": FACTS["game_over"].take(codes[:, 0]),
        }
        convert = self._convert
        return (
            convert(observations),
            convert(self._rewards.take(codes)),
            convert(FACTS["terminated"].take(codes)),
            convert(FACTS["truncated"].take(codes)),
            convert(info),
        )

    @property
    def shares_memory(self) -> bool:
        """Whether the tensors are the GPU's own memory, and not copies."""
        return self._tensors is not None and self._tensors.are_shared

    def render(self, game: int = 0) -> Any:
        """One game, in the `render_mode`."""
        if self.render_mode is None:
            raise ValueError(f"to render, make the environment with a render_mode: {RENDER_MODES}")
        return self.arena.render(game, self.render_mode)

    def close(self) -> None:
        """There is nothing to do: the games are freed with the environment."""

    def _observe(self) -> tuple[Array, Array]:
        name, window = self._sight
        # Gymnasium's masked sampling takes only this type.
        masks = self.arena.observe("action_mask").view(np.int8)
        return self.arena.observe(name, window=window, out=self._out), masks

    def _convert(self, arrays: Any) -> Any:
        return arrays if self._tensors is None else self._tensors.convert(arrays)
