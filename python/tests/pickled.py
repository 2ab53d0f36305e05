"""Everything that can be pickled, part of the way into its games."""

import gymnasium
import numpy as np

import viperpit
from viperpit.arena import parallel_env
from viperpit.sb3 import SnakeVecEnv

SNAKE = {"size": 3, "seed": 1, "step_reward": -0.01}
ARENA = {"size": 7, "seed": 1, "snakes": 2, "step_reward": -0.01, "draw_reward": 0.3}
MAKERS = {
    "batch": lambda: viperpit.Batch(2, size=3, seed=1),
    "arena": lambda: viperpit.Arena(2, size=7, seed=1, snakes=2),
    "single": lambda: gymnasium.make("viperpit/Snake-v1", **SNAKE).unwrapped,
    "vector": lambda: gymnasium.make_vec("viperpit/Snake-v1", 2, copy=False, **SNAKE),
    "tensors": lambda: gymnasium.make_vec("viperpit/Snake-v1", 2, device="cpu", **SNAKE),
    "sb3": lambda: SnakeVecEnv(2, **SNAKE),
    "arena arrays": lambda: viperpit.ArenaVectorEnv(2, copy=False, **ARENA),
    "arena tensors": lambda: viperpit.ArenaVectorEnv(2, device="cpu", **ARENA),
    "pettingzoo": lambda: parallel_env(**ARENA),
}


def step(name, games, action):
    if name == "pettingzoo":
        return games.step(dict.fromkeys(games.agents, action))
    shape = () if name == "single" else (2, 2) if "arena" in name else (2,)
    return games.step(np.full(shape, action))


def under_way(name):
    games = MAKERS[name]()
    games.reset()
    step(name, games, 1)
    return games
