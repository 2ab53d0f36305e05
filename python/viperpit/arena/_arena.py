"""The plain API: an arena of games, with NumPy arrays in and out."""

import json
import secrets
from collections.abc import Iterable, Mapping
from os import PathLike
from pathlib import Path
from typing import Any, Literal, Self, Unpack, cast, overload

import numpy as np
from numpy.typing import ArrayLike, NDArray

from viperpit import _native
from viperpit._arrays import as_actions, as_indices, check_out
from viperpit._handle import Handle
from viperpit._types import Array, FilePath, Place, Restart
from viperpit.arena._outcomes import Outcomes
from viperpit.arena._types import (
    Advice,
    Numbering,
    Observation,
    Options,
    Policies,
    Request,
    Scores,
    Totals,
)


class Arena(Handle[_native.Arena]):
    """Many games under one set of rules, advanced together. Arrays are (games, snakes, ...).

    A call that is refused changes no game. A pickled or copied arena carries on exactly.
    """

    _is_seed_drawn = False

    def __init__(
        self, games: int = 1, *, restart: Restart = "same-step", **options: Unpack[Options]
    ) -> None:
        self._adopt(_native.Arena({"games": games, "restart": restart, **options}), options)
        self._is_seed_drawn = options.get("seed") is None

    @classmethod
    def from_request(
        cls,
        request: Request,
        games: int = 1,
        *,
        restart: Restart = "manual",
        **options: Unpack[Numbering],
    ) -> Self:
        """Games under a request's rules and in its position, each with a future of its own."""
        given = {"games": games, "restart": restart, **options}
        return cls.__new__(cls)._adopt(
            _native.Arena.from_request(request_text(request), given), options
        )

    @property
    def shape(self) -> tuple[int, int]:
        return len(self), self._settings["rules"]["snakes"]

    @property
    def rules(self) -> dict[str, Any]:
        """The value of every rule, as `viperpit arena run --json` prints them.

        `Arena(**arena.rules)` plays by the same ones.
        """
        return dict(self._settings["rules"])

    @property
    def restart(self) -> Restart:
        return cast(Restart, self._settings["restart"])

    def step(self, moves: ArrayLike) -> Outcomes:
        """Plays a turn of every game. A move is an index of `MOVES`, or 4 to repeat the last."""
        return Outcomes(self._native.step(flat_moves(moves, self.shape)))

    def choose(self, policies: Policies) -> NDArray[np.uint8]:
        """The moves that "random", "safe", "greedy" or "flood" would make now."""
        return self._native.choose(listed(policies))

    def run(self, policies: Policies, turns: int | None = None) -> int:
        """Plays each game until it is over, or for `turns`, and counts the turns played.

        No game restarts, so `scores` and `totals` then tell how they went. Some games never end, so
        `turns` is by default `max_turns` or else 5,000, and `totals` counts those `unfinished`.
        """
        return self._native.run(listed(policies), turns)

    def observe(
        self, observation: Observation = "planes", *, window: int = 11, out: Array | None = None
    ) -> NDArray[np.uint8]:
        """What each snake sees from its own side."""
        shape = (*self.shape, *self._native.layout(observation, window))
        if out is None:
            out = np.empty(shape, np.uint8)
        else:
            check_out(out, shape, np.dtype(np.uint8))
        self._native.observe(observation, window, out)
        return out

    def reseed(self, seed: int) -> None:
        """Starts over, as a new arena with this seed would."""
        self._native.reseed(seed)
        self._is_seed_drawn = False

    def _draw_seed(self) -> None:
        self.reseed(secrets.randbits(64))
        self._is_seed_drawn = True

    def copy_games(self, sources: ArrayLike, targets: ArrayLike, seed: int | None = None) -> None:
        """Makes each target a copy of its source, or of the only one.

        A copy is exact. With a `seed` it keeps its board, but has a future of its own.
        """
        to = as_indices(targets, len(self))
        sources = np.full(len(to), sources) if np.ndim(sources) == 0 else sources
        self._native.copy_games(as_indices(sources, len(self), "sources"), to, seed)

    def set_requests(self, requests: Request | Iterable[Request], *, first: int = 0) -> None:
        """Puts the games from index `first` on in these positions. The arena keeps its rules."""
        if isinstance(requests, str | bytes | Mapping | PathLike):
            requests = [requests]
        self._native.set_requests("\n".join(request_text(each).strip() for each in requests), first)

    def request(self, game: int = 0, seat: int = 0) -> dict[str, Any]:
        """What the bot in a seat would be sent now. Its `you` is `None` if that snake is out."""
        return cast(dict[str, Any], json.loads(self._native.request(game, seat)))

    def scores(self) -> Scores:
        return Scores(*self._native.scores())

    def totals(self) -> Totals:
        """Sums over the games as they stand, and those that ended since the last full reset."""
        return cast(Totals, json.loads(self._native.totals()))

    @overload
    def render(self, game: int = 0, mode: Literal["ansi"] = "ansi") -> str: ...
    @overload
    def render(self, game: int = 0, mode: str = ...) -> Any: ...
    def render(self, game: int = 0, mode: str = "ansi") -> Any:
        """One game as text, or as RGB pixels for "rgb_array"."""
        if mode not in ("ansi", "rgb_array"):
            raise ValueError(f"mode must be 'ansi' or 'rgb_array', not {mode!r}")
        return self._native.text(game) if mode == "ansi" else self._native.picture(game)

    @classmethod
    def load(cls, path: FilePath, **place: Unpack[Place]) -> Self:
        """Carries on from a snapshot, on any backend."""
        native = _native.Arena.from_bytes(Path(path).read_bytes(), place)
        return cls.__new__(cls)._adopt(native, place)

    def __setstate__(self, state: tuple[bytes, Place]) -> None:
        self._adopt(_native.Arena.from_bytes(*state), state[1])


def advise(
    request: Request,
    *,
    ms: float | None = None,
    rollouts: int | None = None,
    seed: int = 0,
    snake: str | None = None,
    turn: int | None = None,
    **place: Unpack[Place],
) -> Advice:
    """Rates each move of `you` by a search on this thread, while other threads run.

    It thinks for `ms`, by default the request's timeout less 150 for the network. With `rollouts`
    instead, a seed always gives the same advice, under any backend. Of a saved game, give the
    `turn`, and the `snake` by name or id.
    """
    options = {"ms": ms, "rollouts": rollouts, "seed": seed, "snake": snake, "turn": turn, **place}
    return cast(Advice, json.loads(_native.advise(request_text(request), options)))


def check_shape(given: tuple[int, ...], shape: tuple[int, int]) -> None:
    if given != shape and (1, *given) != shape:
        raise ValueError(f"got moves of shape {given}: give one for each snake, as {shape}")


def flat_moves(moves: ArrayLike, shape: tuple[int, int]) -> Array:
    array = np.asarray(moves)
    check_shape(array.shape, shape)
    return as_actions(array.ravel(), array.size)


def listed(policies: Policies) -> list[str]:
    return [policies] if isinstance(policies, str) else list(policies)


def request_text(request: Request) -> str:
    if isinstance(request, PathLike):
        request = Path(request).read_bytes()
    if isinstance(request, bytes):
        return _native.decode(request)
    if isinstance(request, str):
        return request.removeprefix("\ufeff")
    if not isinstance(request, Mapping):
        raise TypeError(f"a request is a dict, its JSON or a Path, not {type(request).__name__}")
    return json.dumps(dict(request))
