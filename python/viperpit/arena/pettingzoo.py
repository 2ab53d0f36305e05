"""PettingZoo's parallel environment. It needs `pip install viperpit[pettingzoo]`."""

from collections.abc import Mapping
from copy import deepcopy
from typing import Any, TypeAlias, Unpack

import numpy as np
from gymnasium import spaces
from gymnasium.error import ResetNeeded

from viperpit._games import RENDER_MODES, Info
from viperpit._types import Array
from viperpit.arena._outcomes import CAUSES, MOVES
from viperpit.arena._types import EnvOptions
from viperpit.arena._vector import ArenaVectorEnv

try:
    from pettingzoo import ParallelEnv
except ModuleNotFoundError as error:
    error.add_note("Install it with `pip install viperpit[pettingzoo]`.")
    raise

__all__ = ["ArenaEnv"]

Step: TypeAlias = tuple[
    dict[str, Array], dict[str, float], dict[str, bool], dict[str, bool], dict[str, Info]
]


class ArenaEnv(ParallelEnv[str, Array, Any]):  # type: ignore[misc]
    """One game, whose agents are `snake_0` and on. One that gives no action repeats its last."""

    metadata = {  # noqa: RUF012
        "name": "viperpit_arena_v0",
        "render_modes": [*RENDER_MODES],
        "render_fps": 10,
        "is_parallelizable": True,
    }

    def __init__(self, **options: Unpack[EnvOptions]) -> None:
        self._envs = envs = ArenaVectorEnv(1, restart="manual", copy=True, device=None, **options)
        self.arena, self.render_mode = envs.arena, envs.render_mode
        self._seats = {f"snake_{seat}": seat for seat in range(envs.num_snakes)}
        self.possible_agents = list(self._seats)
        self.agents: list[str] = []
        # Each agent has spaces of its own, since they are seeded apart.
        self.observation_spaces = {
            it: deepcopy(envs.single_observation_space) for it in self._seats
        }
        self.action_spaces = {it: deepcopy(envs.single_action_space) for it in self._seats}
        self.state_space = spaces.Box(0, 255, self.state().shape, np.uint8)

    def observation_space(self, agent: str) -> spaces.Space[Any]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[agent]

    def reset(
        self, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[dict[str, Array], dict[str, Info]]:
        """There are no `options`, and PettingZoo asks that any be taken."""
        observations, info = self._envs.reset(seed=seed)
        self.agents = list(self._seats)
        masks = self._by_agent(info["action_mask"][0])
        return self._by_agent(observations[0]), {it: {"action_mask": masks[it]} for it in masks}

    def step(self, actions: Mapping[str, Any]) -> Step:
        if unknown := [*actions.keys() - self._seats.keys()]:
            raise ValueError(f"there is no agent {unknown[0]!r}, only {self.possible_agents}")
        if not self.agents and actions:
            raise ResetNeeded("no game is going on: call reset before step")
        moves = [len(MOVES)] * len(self._seats)
        for agent in actions.keys() & self.agents:
            moves[self._seats[agent]] = np.asarray(actions[agent]).item()
        observations, rewards, terminated, truncated, info = self._envs.step([moves])
        masks, causes, alive = (
            self._by_agent(info[key][0]) for key in ("action_mask", "cause", "alive")
        )
        step = (
            self._by_agent(observations[0]),
            self._by_agent(rewards[0].tolist()),
            self._by_agent(terminated[0].tolist()),
            self._by_agent(truncated[0].tolist()),
            {it: {"action_mask": masks[it], "cause": CAUSES[causes[it]]} for it in masks},
        )
        self.agents = [agent for agent in self.agents if alive[agent]]
        return step

    def state(self) -> Array:
        """The planes of every seat."""
        planes: Array = self.arena.observe("planes")[0]
        return planes

    def render(self) -> Any:
        return self._envs.render()

    def close(self) -> None:
        self._envs.close()

    def _by_agent(self, by_seat: Any) -> dict[str, Any]:
        return {agent: by_seat[self._seats[agent]] for agent in self.agents}
