"""One core's share of PufferLib's snake. It runs in the Python that has PufferLib.

Arguments: the board's side, the window's side and the number of games. For each line of input, a
number of seconds, it plays that long and prints its steps a second.
"""

import sys

from pufferlib.ocean.snake.snake import Snake

from timing import random_actions, sampler, serve

side, window, games = map(int, sys.argv[1:])
# Its walls are cells of the board, as thick as a snake can see.
walled = side + window - 1
envs = Snake(
    games,
    width=walled,
    height=walled,
    vision=window // 2,
    num_snakes=1,
    num_food=1,
    max_snake_length=side * side + 1,
    leave_corpse_on_death=False,
)
envs.reset(seed=1)
serve(sampler(envs.step, random_actions(4, games).astype("int32"), games, warm=50))
