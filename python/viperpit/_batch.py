"""The plain API: a batch of games, with NumPy arrays in and out."""

import json
from collections.abc import Sequence
from enum import IntEnum
from typing import NamedTuple, Self, Unpack, cast

import numpy as np
from numpy.typing import ArrayLike, NDArray

from viperpit import _native, _runs
from viperpit._arrays import as_actions, as_grids, as_indices, as_seeds, check_out
from viperpit._handle import Handle
from viperpit._types import (
    Adapter,
    Array,
    Direction,
    FilePath,
    Levels,
    Observation,
    Options,
    Place,
    Restart,
    Result,
    Rules,
)


class Status(IntEnum):
    """How a game stands after a step."""

    ALIVE = 0
    HIT_WALL = 1
    HIT_SELF = 2
    WON = 3
    TRUNCATED = 4
    ALREADY_ENDED = 5
    RESTARTED = 6


class Outcomes(NamedTuple):
    """What a step did to each game, before any same-step restart."""

    status: NDArray[np.uint8]
    ate: NDArray[np.bool_]
    score: NDArray[np.int32]

    @property
    def ended(self) -> NDArray[np.bool_]:
        """Whether this step ended the episode, by a death, a win or a truncation."""
        return (self.status >= Status.HIT_WALL) & (self.status <= Status.TRUNCATED)


class Batch(Handle[_native.Batch]):
    """Many games under one set of rules, advanced together.

    A call that is refused changes no game. A pickled or copied batch carries on exactly.
    """

    def __init__(
        self,
        games: int | None = None,
        *,
        restart: Restart = "same-step",
        **options: Unpack[Options],
    ) -> None:
        self._adopt(_native.Batch({"games": games, "restart": restart, **options}), options)

    @property
    def seed(self) -> int:
        """The seed that was given, or else the one that was drawn."""
        return self._native.seed()

    @property
    def rules(self) -> Rules:
        """The value of every rule. `Batch(**batch.rules)` plays by the same ones."""
        return self._native.rules()

    @property
    def action_count(self) -> int:
        """The number of actions: 4 absolute or 3 relative."""
        return int(self._settings["action_count"])

    def step(self, actions: ArrayLike, games: ArrayLike | None = None) -> Outcomes:
        """Moves every game by its action, or only those that a mask or a list of indices picks.

        There is an action, and an outcome, for each game that is picked.
        """
        indices = None if games is None else as_indices(games, len(self))
        count = len(self if indices is None else indices)
        return Outcomes(*self._native.step(as_actions(actions, count), indices))

    def choose(self, policy: FilePath, *, parameters: ArrayLike | None = None) -> NDArray[np.uint8]:
        """The action that a policy of `run` would take in each game. No game moves.

        It is 0 for a game that has ended, and whose next step ignores its action.
        """
        return self._native.choose(_runs.read_policy(policy, parameters))

    def copy_games(
        self,
        sources: ArrayLike,
        targets: ArrayLike | None = None,
        *,
        origin: "Batch | None" = None,
        seed: int | None = None,
    ) -> None:
        """Makes game `targets[i]` an exact copy of game `sources[i]`, of this batch or of `origin`.

        The targets are by default all the games in order, and one index alone is the source of all.
        Every source is read before any target is written. With a `seed`, each copy keeps its board
        but draws a future of its own.
        """
        if not isinstance(origin, Batch | None):
            raise TypeError(
                f"origin must be a Batch, such as `envs.batch`, not {type(origin).__name__}"
            )
        places = None if targets is None else as_indices(np.atleast_1d(targets), len(self))
        if np.ndim(sources) == 0:
            sources = np.full(len(self if places is None else places), sources)
        indices = as_indices(sources, len(origin or self), "sources")
        self._native.copy_games(indices, places, None if origin is None else origin._native, seed)

    def observe(
        self,
        observation: Observation = "grid",
        games: ArrayLike | None = None,
        *,
        window: int = 11,
        last: bool = False,
        out: Array | None = None,
    ) -> Array:
        """An observation of every game, or of those that a mask or a list of indices picks.

        With `last`, a game that has just ended shows its last board, not its restart.
        """
        indices = None if games is None else as_indices(games, len(self), "list")
        each, dtype = self._native.layout((observation, window))
        shape = (len(self if indices is None else indices), *each)
        if out is None:
            out = np.empty(shape, dtype)
        else:
            check_out(out, shape, dtype)
        self._native.observe((observation, window), indices, last, out)
        return out

    def grids(self, games: ArrayLike | None = None) -> Array:
        """The boards: 0 is empty, -1 food and -2 a wall. The body counts from 1 at the tail."""
        return self.observe("grid", games)

    def set_grids(
        self, grids: ArrayLike, *, first: int = 0, heading: Direction | None = None
    ) -> None:
        """Replaces the games from index `first` on with one grid or a stack of them.

        `heading` is for snakes whose grid does not show it, as at length 1.
        """
        self._native.set_grids(as_grids(grids), first, heading)

    def set_levels(self, levels: Levels) -> None:
        """Replaces the levels from which later episodes draw, in a batch that was made with some.

        Every game stays as `grids` shows it. `reset` moves them all to the new levels at once.
        """
        self._native.set_levels(levels)

    def reseed(self, seed: int | Sequence[int | None] | Array) -> None:
        """Starts over, as a new batch with this seed would.

        A list gives each game a seed of its own, and leaves a game alone for `None`.
        """
        if (seeds := as_seeds(seed)) is not None:
            self._native.reseed_games(seeds)
        else:
            self._native.reseed(seed)

    def run(
        self,
        policy: FilePath,
        *,
        steps: int | None = None,
        episodes: int | None = None,
        parameters: ArrayLike | None = None,
    ) -> Result:
        """Plays each game for so many steps or episodes, by default one episode.

        `policy` is "random", "greedy", "cycle", "shortcut", a .wgsl file or WGSL source. Several
        rows of `parameters` split the games into as many groups. Ctrl-C stops the run, and leaves
        each game where it has got to. If episodes are counted and the rules have no limit, a snake
        that circles is truncated, as by `max_hunger="auto"`.
        """
        chosen = _runs.read_policy(policy, parameters)
        return _runs.merge([self._native.run(chosen, {"steps": steps, "episodes": episodes})])

    @classmethod
    def load(cls, path: FilePath, **place: Unpack[Place]) -> Self:
        """Carries on from a snapshot, on any backend."""
        return cls.__new__(cls)._adopt(_native.Batch.load(path, place), place)

    def __setstate__(self, state: tuple[bytes, Place]) -> None:
        self._adopt(_native.Batch.from_bytes(*state), state[1])


def run(
    policy: FilePath,
    games: int | None = None,
    *,
    steps: int | None = None,
    episodes: int | None = None,
    parameters: ArrayLike | None = None,
    **options: Unpack[Options],
) -> Result:
    """Makes a batch and runs it, as the `viperpit run` command does. See `Batch.run`.

    Unless `steps` is given, `max_hunger` is "auto", which ends a snake that circles for ever.
    """
    chosen, length = _runs.read_policy(policy, parameters), {"steps": steps, "episodes": episodes}
    batch = _native.Batch({"games": games, **_native.settle(options, chosen, length)})
    return _runs.merge([batch.run(chosen, length)])


def adapters() -> list[Adapter]:
    """The adapters of this machine, fastest kind first."""
    return cast(list[Adapter], json.loads(_native.adapters()))
