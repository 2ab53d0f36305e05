"""What a step did to each snake."""

import json
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from viperpit import _native
from viperpit._types import Array

_LISTS = json.loads(_native.arena_facts())

# The name of each move and of each cause of death, by its number.
MOVES = ("up", "down", "left", "right")
CAUSES: tuple[str | None, ...] = (None, *_LISTS.pop("causes"))
# For each fact, its value in the outcome of each code.
FACTS: dict[str, Array] = {
    name: np.array(values, np.uint8 if name == "cause" else bool) for name, values in _LISTS.items()
}


class Outcomes(NamedTuple):
    """Arrays of (games, snakes), from before any restart. Each is worked out when it is read."""

    codes: NDArray[np.uint8]

    @property
    def played(self) -> NDArray[np.bool_]:
        """Whether the snake moved: it was alive, and its game was not over."""
        return FACTS["played"].take(self.codes)

    @property
    def ate(self) -> NDArray[np.bool_]:
        return FACTS["ate"].take(self.codes)

    @property
    def cause(self) -> NDArray[np.uint8]:
        """Why it went out on this turn, as an index of `CAUSES`, or else 0."""
        return FACTS["cause"].take(self.codes)

    @property
    def won(self) -> NDArray[np.bool_]:
        return FACTS["won"].take(self.codes)

    @property
    def drew(self) -> NDArray[np.bool_]:
        """Whether it went out together with all the others."""
        return FACTS["drew"].take(self.codes)

    @property
    def terminated(self) -> NDArray[np.bool_]:
        """Whether it went out or won."""
        return FACTS["terminated"].take(self.codes)

    @property
    def truncated(self) -> NDArray[np.bool_]:
        """Whether it was still playing at `max_turns`."""
        return FACTS["truncated"].take(self.codes)

    @property
    def game_over(self) -> NDArray[np.bool_]:
        """Whether each game is over. It has the shape (games,)."""
        return FACTS["game_over"].take(self.codes[:, 0])
