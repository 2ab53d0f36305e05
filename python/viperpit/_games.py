"""What the Gymnasium and Stable-Baselines3 environments share, around a native environment."""

import secrets
from collections.abc import Callable, Mapping, Sequence
from numbers import Real
from typing import Any, TypeVar, Unpack

import numpy as np
from gymnasium import spaces
from gymnasium.error import ResetNeeded
from numpy.typing import ArrayLike

from viperpit import _native, _observations, _spaces
from viperpit._arrays import action_shape, as_grids, as_indices, as_seeds
from viperpit._batch import Batch
from viperpit._types import Array, Observation, Options, Restart

Info = dict[str, Any]
Step = TypeVar("Step")

RENDER_MODES = ["rgb_array", "ansi"]
# The keys of an `info` that hold an episode's totals, with their types.
TOTALS: dict[str, Any] = {
    "status": np.uint8,
    "score": np.int32,
    "episode_steps": np.int32,
    "episode_return": np.float64,
}
FIRST_TOTALS: Info = {key: scalar(0).item() for key, scalar in TOTALS.items()}


class Games:
    # The columns of its table that hold the `TOTALS`.
    totals = ("status", "scores", "steps", "returns")
    # An older pickle lacks these.
    _copy = True
    _render_games: Array | None = None
    _drawn_seed: int | None = None

    def __init__(
        self,
        games: int | None,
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
        render_games: ArrayLike | None = None,
        **options: Unpack[Options],
    ) -> None:
        self._rewards = (food_reward, death_reward, win_reward, step_reward)
        if not all(isinstance(reward, Real) for reward in self._rewards):
            raise ValueError(f"rewards must be finite numbers, not {self._rewards}")
        if render_mode not in (None, *RENDER_MODES):
            raise ValueError(f"render_mode must be one of {RENDER_MODES}, not {render_mode!r}")
        self._names, self._is_dict = _observations.read(observation)
        self.render_mode = render_mode
        self._window, self._copy, self._is_new = window, bool(copy), True
        options.setdefault("max_hunger", "auto")
        self._open({"games": games, "restart": restart, **options}, None)
        self._drawn_seed = self.batch.seed if options.get("seed") is None else None
        if render_games is not None:
            self._render_games = as_indices(render_games, len(self.batch))

    def _open(self, options: dict[str, Any], snapshot: bytes | None) -> None:
        self.native = _native.Env(options, snapshot, self)
        self.batch = Batch.__new__(Batch)
        self.batch._adopt(self.native.batch(), options)
        # A copy must not settle "auto" in another way.
        self.batch._place["backend"] = self.batch.backend
        self.has_levels: bool = self.batch._settings["has_levels"]

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "native"}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        snapshot, place = self.batch.__getstate__()
        self._open(place, snapshot)
        # Copies of an environment that nobody has seeded must not all play the same games.
        if self._is_new and self._drawn_seed == self.batch.seed and not self.native.has_own_seeds():
            self._drawn_seed = secrets.randbits(64)
            self.native.reseed(self._drawn_seed)

    def observation_space(self, *games: int) -> spaces.Space[Any]:
        """The space of one game, or of so many `games`."""
        board = self.batch._native.layout(("grid", 0))[0]
        boxes: dict[str, spaces.Space[Any]] = {
            name: _spaces.box(name, games, board, self.has_levels, *layout)
            for name, layout in zip(self._names, self.native.layouts(), strict=False)
        }
        return spaces.Dict(boxes) if self._is_dict else boxes[self._names[0]]

    @property
    def copies(self) -> bool:
        return self._copy

    @property
    def backend(self) -> str:
        return self.batch.backend

    def table(self) -> _native.Table:
        return self.native.table()

    def check_actions(self, shape: tuple[int, ...]) -> None:
        action_shape(shape, len(self.batch))

    def join(self, observations: list[Any]) -> Any:
        return _observations.join(self._names, self._is_dict, observations)

    @property
    def render_games(self) -> Array | None:
        return self._render_games

    @property
    def has_started(self) -> bool:
        return not self._is_new

    def action_space(self) -> spaces.Space[Any]:
        return spaces.Discrete(self.batch.action_count)

    def check_reset_options(self, options: Mapping[str, Any] | None, *known: str) -> None:
        if options and (unknown := [*options.keys() - known]):
            others = " and ".join(map(repr, known))
            raise ValueError(f"reset has no option {unknown[0]!r}, only {others}")

    def reset_with(self, options: Mapping[str, Any] | None, seed: Any, picked: Array) -> None:
        """Resets the games that a mask picks, and starts them from any `options["grids"]`."""
        if not options or options.get("grids") is None:
            self.reset(seed, picked)
            return
        games, grids = as_indices(picked, len(picked)), as_grids(options["grids"])
        if len(grids) == len(picked):
            grids = grids[games]
        elif len(grids) == 1:
            grids = grids.repeat(len(games), axis=0)
        self.reset_from(games, grids, seed, picked)

    def reset_from(self, games: Array, grids: ArrayLike, seed: Any, picked: Array) -> None:
        """Resets the games that a mask picks, and starts some of them from a grid each."""
        grids = as_grids(grids) if len(games) > 0 else np.empty((0, 1, 1), np.int32)
        self.native.check_start(games, grids)
        self.reset(seed, picked)
        self.native.start_from(games, grids)

    def reset(self, seed: Any = None, picked: Array | None = None) -> None:
        """Resets all games, or those that a mask picks."""
        seeds = None if seed is None else as_seeds(seed)
        if picked is not None and picked.all():
            picked = None
        if seeds is None and seed is not None and picked is not None:
            # Seeds s and s + 1 must not share games, as they would with s + index.
            seeds = as_seeds(np.random.SeedSequence(seed).generate_state(len(picked), np.uint64))
        if seeds is not None:
            if picked is not None and len(seeds) == len(picked):
                seeds[~picked] = None
            self.native.reseed_games(seeds)
            unseeded = np.array([each is None for each in seeds])
            picked = unseeded if picked is None else unseeded & picked
        elif seed is not None:
            self.native.reseed(seed)
        if seed is None or seeds is not None:
            games = None if picked is None else as_indices(picked, len(picked))
            # The first episode of a seed must not be skipped, whatever has been done to the games.
            self.native.reset(games, from_the_start=self._is_new)
        self._is_new = False

    def step(self, step: Callable[..., Step], *arguments: Any) -> Step:
        """Calls one of the `native` steps."""
        if self._is_new:
            raise ResetNeeded("the games have not started: call reset before step")
        return step(*arguments)

    def render(self, games: ArrayLike | None = None) -> list[Any]:
        """One frame for each game that is picked, by default the `render_games`."""
        if self.render_mode is None:
            raise ValueError(f"to render, make the environment with a render_mode: {RENDER_MODES}")
        games = self._render_games if games is None else as_indices(games, len(self.batch), "list")
        if self.render_mode == "ansi":
            return [*map(_text, self.batch.grids(games))]
        return [*map(self.native.picture, range(len(self.batch)) if games is None else games)]


def _text(grid: Array) -> str:
    kinds = [grid == grid.max(), grid > 0, grid == -1, grid == -2]
    signs = np.select(kinds, ["@", "o", "*", "#"], ".")
    return "".join(" ".join(row) + "\n" for row in signs)
