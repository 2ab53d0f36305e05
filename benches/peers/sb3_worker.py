"""`SnakeVecEnv` in a process of its own, so that two versions of viperpit can take turns.

Arguments: the board's side and the number of games. It answers as `pufferlib_worker.py` does.
"""

import sys

from timing import random_actions, sampler, serve
from viperpit.sb3 import SnakeVecEnv

side, games = map(int, sys.argv[1:])
envs = SnakeVecEnv(games, size=side, seed=1, backend="cpu")
envs.reset()
serve(sampler(envs.step, random_actions(4, games), games, warm=50))
