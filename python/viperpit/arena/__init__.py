"""Several snakes on one board, under the rules of Battlesnake.

`parallel_env` needs `pip install viperpit[pettingzoo]`.
"""

from typing import TYPE_CHECKING, Unpack

from viperpit.arena._arena import Arena, advise
from viperpit.arena._matches import Report, match, replay
from viperpit.arena._outcomes import CAUSES, MOVES, Outcomes
from viperpit.arena._single_agent import SingleAgentEnv, SingleAgentVectorEnv
from viperpit.arena._types import Advice, EnvOptions, Scores, Totals
from viperpit.arena._vector import ArenaVectorEnv

if TYPE_CHECKING:
    from viperpit.arena.pettingzoo import ArenaEnv

__all__ = [
    "CAUSES",
    "MOVES",
    "Advice",
    "Arena",
    "ArenaVectorEnv",
    "Outcomes",
    "Report",
    "Scores",
    "SingleAgentEnv",
    "SingleAgentVectorEnv",
    "Totals",
    "advise",
    "match",
    "parallel_env",
    "replay",
]


def parallel_env(**options: Unpack[EnvOptions]) -> "ArenaEnv":
    """One game as a PettingZoo `ParallelEnv`. For many, `ArenaVectorEnv` is far faster."""
    from viperpit.arena.pettingzoo import ArenaEnv

    return ArenaEnv(**options)
