"""A batch as a learner sees it. The Gymnasium and Stable-Baselines3 environments wrap this."""

import math
from collections.abc import Sequence
from numbers import Real
from typing import Any, NamedTuple, Unpack

import numpy as np
from gymnasium import spaces
from numpy.typing import ArrayLike

from viperpit import _native, _render
from viperpit._arrays import as_actions, as_indices
from viperpit._batch import Batch
from viperpit._types import Array, Observation, Options, Restart

Info = dict[str, Any]


class Step(NamedTuple):
    observations: Any
    rewards: Array
    terminated: Array
    truncated: Array
    info: Info
    # The info before the restarts, if any game restarted on the step that ended it.
    final_info: Info | None


class Games:
    def __init__(
        self,
        games: int,
        restart: Restart,
        copy: bool,
        /,
        *,
        observation: Observation | Sequence[Observation] = "grid",
        window: int = 11,
        food_reward: float = 1.0,
        death_reward: float = 0.0,
        win_reward: float = 0.0,
        step_reward: float = 0.0,
        render_mode: str | None = None,
        **options: Unpack[Options],
    ) -> None:
        self._rewards = (food_reward, death_reward, win_reward, step_reward)
        if not all(isinstance(reward, Real) and math.isfinite(reward) for reward in self._rewards):
            raise ValueError(f"rewards must be finite numbers, not {self._rewards}")
        if render_mode not in (None, *_render.MODES):
            raise ValueError(f"render_mode must be one of {[*_render.MODES]}, not {render_mode!r}")
        self._is_dict = isinstance(observation, list | tuple)
        self._names: list[Any] = list(observation) if self._is_dict else [observation]
        if not self._names:
            raise ValueError("the list of observations is empty: name at least one")
        options.setdefault("max_hunger", "auto")
        self.batch = Batch(games, restart=restart, **options)
        self.render_mode = render_mode
        self._window = window
        self._layouts = [*map(self._layout, self._names), self._layout("action_mask")]
        self._reused = None if copy else self._new_buffers()
        self._status = np.zeros(games, np.uint8)
        self._steps = np.zeros(games, np.int32)
        self._is_new = True

    def _layout(self, name: Observation) -> tuple[tuple[str, int], tuple[int, ...], str]:
        shape, dtype = self.batch._native.layout((name, self._window))
        return (name, self._window), (len(self.batch), *shape), dtype

    def _new_buffers(self) -> list[Array]:
        return [np.empty(shape, dtype) for _, shape, dtype in self._layouts]

    def _pack(self, arrays: Sequence[Any]) -> Any:
        """One array, or a dictionary if the observations were given as a list."""
        return dict(zip(self._names, arrays, strict=False)) if self._is_dict else arrays[0]

    def observation_space(self) -> spaces.Space[Any]:
        boxes = []
        for (name, _), (_, *shape), dtype in self._layouts:
            ranges = {"grid": (-1, math.prod(shape)), "plane_bytes": (0, 255), "window": (-1, 2)}
            boxes.append(spaces.Box(*ranges.get(name, (0, 1)), shape, np.dtype(dtype).type))
        return spaces.Dict(self._pack(boxes)) if self._is_dict else boxes[0]

    def action_space(self) -> spaces.Space[Any]:
        return spaces.Discrete(self.batch.action_count)

    def observe(self, games: ArrayLike | None = None, *, last: bool = False) -> Any:
        return self._pack(
            [
                self.batch.observe(name, games, window=self._window, last=last)
                for name in self._names
            ]
        )

    def final_observations(self, ended: Array) -> Sequence[Any]:
        """One observation for each game that the mask picks, from before its restart."""
        finals = self.observe(ended, last=True)
        if self._is_dict:
            return [
                dict(zip(finals, row, strict=True)) for row in zip(*finals.values(), strict=True)
            ]
        return list(finals)

    def reset(self, seed: Any = None, picked: ArrayLike | None = None) -> tuple[Any, Info]:
        """Resets all games or those picked. The info is right only for those."""
        games = len(self.batch)
        chosen = np.zeros(games, bool)
        chosen[slice(None) if picked is None else as_indices(picked, games)] = True
        unseeded = chosen
        if np.iterable(seed) and not isinstance(seed, str):
            seeds = np.fromiter(seed, object)
            if len(seeds) == games:
                seeds[~chosen] = None
            self.batch.reseed(seeds)
            unseeded = chosen & [each is None for each in seeds]
        elif seed is not None and not chosen.all():
            # Seeds s and s + 1 must not share games, as they would with s + index.
            return self.reset(np.random.SeedSequence(seed).generate_state(games, np.uint64), chosen)
        elif seed is not None:
            self.batch.reseed(seed)
            unseeded = ~chosen
        # A new batch stands at the first episode of its seed, which must not be skipped.
        if not self._is_new and unseeded.any():
            self.batch.reset(unseeded)
        self._is_new = False
        self._status[chosen] = 0
        self._steps[chosen] = 0
        return self.observe(), {
            "status": np.zeros(games, np.uint8),
            "score": np.zeros(games, np.int32),
            "episode_steps": np.zeros(games, np.int32),
            "episode_return": np.zeros(games),
            "action_mask": self.batch.observe("action_mask"),
        }

    def step(self, actions: ArrayLike) -> Step:
        arrays = self._reused or self._new_buffers()
        rewards, terminated, truncated, info, final_info = _native.step_environment(
            self.batch._native,
            as_actions(actions, len(self._steps)),
            self._rewards,
            self._status,
            self._steps,
            [
                (layout[0], array.view(np.uint8))
                for layout, array in zip(self._layouts, arrays, strict=True)
            ],
        )
        self._is_new = False
        info["action_mask"] = arrays[-1]
        return Step(self._pack(arrays), rewards, terminated, truncated, info, final_info)

    def render(self) -> list[Any]:
        """One frame for each game."""
        if self.render_mode is None:
            raise ValueError(
                f"to render, make the environment with a render_mode: {[*_render.MODES]}"
            )
        return [_render.MODES[self.render_mode](grid) for grid in self.batch.grids()]
