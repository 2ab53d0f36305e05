"""Plays up to a billion games of Snake at once, on any GPU or on CPU vector lanes.

Importing this package registers the Gymnasium environments `viperpit/Snake-v1` and
`viperpit/Arena-v1`. The modules `viperpit.sb3` and `viperpit.ray` need the extras of those names.
"""

import gymnasium

from viperpit._batch import Batch, Outcomes, Status, adapters, run
from viperpit._compare import Comparison, compare
from viperpit._env import SnakeEnv
from viperpit._evaluate import evaluate
from viperpit._native import VERSION as __version__
from viperpit._native import SnakeGame
from viperpit._types import Adapter, Evaluation, Result, Rules
from viperpit._vector import SnakeVectorEnv
from viperpit._watch import Picture, watch
from viperpit.arena import Arena, ArenaVectorEnv

__all__ = [
    "Adapter",
    "Arena",
    "ArenaVectorEnv",
    "Batch",
    "Comparison",
    "Evaluation",
    "Outcomes",
    "Picture",
    "Result",
    "Rules",
    "SnakeEnv",
    "SnakeGame",
    "SnakeVectorEnv",
    "Status",
    "__version__",
    "adapters",
    "compare",
    "evaluate",
    "run",
    "watch",
]

gymnasium.register(
    "viperpit/Snake-v1",
    entry_point="viperpit:SnakeEnv",
    vector_entry_point="viperpit:SnakeVectorEnv",
)
gymnasium.register(
    "viperpit/Arena-v1",
    entry_point="viperpit.arena:SingleAgentEnv",
    vector_entry_point="viperpit.arena:SingleAgentVectorEnv",
)
