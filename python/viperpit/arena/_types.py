"""The names and types of an arena's options and results."""

from collections.abc import Mapping, Sequence
from os import PathLike
from typing import Any, Literal, NamedTuple, NotRequired, TypeAlias, TypedDict

import numpy as np
from numpy.typing import NDArray

from viperpit._types import Place

Mode: TypeAlias = Literal[
    "standard", "solo", "royale", "constrictor", "wrapped", "wrapped_constrictor"
]
Observation: TypeAlias = Literal["planes", "window", "action_mask"]
# "random", "safe", "greedy" or "flood": one for all snakes, or one for each seat.
Policies: TypeAlias = str | Sequence[str]
# As it is sent, as `json.loads` gives it, or in a file.
Request: TypeAlias = str | bytes | Mapping[str, Any] | PathLike[str]


class Numbering(Place, total=False):
    """Which games are played, and where."""

    seed: int | None
    first_game: int


class RuleOptions(TypedDict, total=False):
    """A mode, and changes to its usual settings."""

    mode: Mode
    snakes: int
    size: int | tuple[int, int] | str
    width: int
    height: int
    map: Literal["standard", "royale", "snail_mode"]
    solo: bool
    wrapped: bool
    constrictor: bool
    royale: bool
    snail: bool
    food_spawn_chance: int
    minimum_food: int
    hazard_damage: int
    shrink_every: int
    max_turns: int | None


class Options(Numbering, RuleOptions, total=False):
    """The rules, which games are played, and where."""


class EnvOptions(Options, total=False):
    """As `Options`, with what a learner sees and gets."""

    observation: Observation
    window: int
    win_reward: float
    loss_reward: float
    draw_reward: float
    food_reward: float
    step_reward: float
    render_mode: str | None


class SingleAgentOptions(EnvOptions, total=False):
    """As `EnvOptions`, with the policy of all other seats, or one for each."""

    opponents: Policies


class Scores(NamedTuple):
    """How each game stands. `winner` is a seat or -1, and a snake that is out has no health."""

    turn: NDArray[np.int64]
    over: NDArray[np.bool_]
    winner: NDArray[np.int64]
    health: NDArray[np.int32]
    length: NDArray[np.int32]


class Totals(TypedDict):
    """Sums over games, with `wins` by seat."""

    games: int
    turns: int
    wins: list[int]
    draws: int
    unfinished: int
    causes: dict[str, int]


class Advice(TypedDict):
    """The best move, and for each the chance of a win.

    `wins_in` and `loses_in` have the moves whose end is proved, with the turns until then.
    On a map that the arena does not play, `assumed` says what was played instead.
    """

    move: str
    ratings: dict[str, float]
    wins_in: dict[str, int]
    loses_in: dict[str, int]
    depth: int
    rollouts: int
    turn: NotRequired[int]
    you: NotRequired[str]
    assumed: NotRequired[str]
