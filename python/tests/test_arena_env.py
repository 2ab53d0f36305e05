"""The arena's PettingZoo environment, and its batched form."""

import pickle
import subprocess
import sys

import numpy as np
import pytest
import torch
from gymnasium.error import ResetNeeded
from numpy.testing import assert_array_equal, assert_equal
from pettingzoo.test import api_test, parallel_api_test, parallel_seed_test
from pettingzoo.utils import parallel_to_aec

from viperpit.arena import ArenaVectorEnv, parallel_env


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    "options",
    [
        {},
        {"mode": "solo", "size": 7},
        {"mode": "wrapped_constrictor", "snakes": 8, "observation": "window"},
        {"mode": "royale", "snakes": 2, "max_turns": 5},
    ],
    ids=str,
)
def test_pettingzoos_own_tests_pass(options):
    parallel_api_test(parallel_env(**options))
    parallel_seed_test(lambda: parallel_env(**options))


@pytest.mark.filterwarnings("ignore")
def test_it_passes_as_a_turn_based_environment_too():
    api_test(parallel_to_aec(parallel_env(render_mode="ansi")), num_cycles=100)


def test_one_game_is_the_first_of_a_batch():
    env, envs = parallel_env(size=7), ArenaVectorEnv(2, size=7, restart="manual")
    env.reset(seed=5)
    envs.reset(seed=5)
    returns = np.zeros(4)
    while env.agents:
        moves = envs.arena.choose("greedy")
        seats = {agent: env.possible_agents.index(agent) for agent in env.agents}
        *one, infos = env.step({agent: moves[0, seat] for agent, seat in seats.items()})
        *batched, info = envs.step(moves)
        assert_equal(one, [{it: array[0, seats[it]] for it in seats} for array in batched])
        assert all(
            (infos[it]["cause"] is None) == (info["cause"][0, seats[it]] == 0) for it in seats
        )
        returns += batched[1][0]
    assert sorted(returns) in ([-1, -1, -1, 1], [-1, -1, 0, 0])
    with pytest.raises(ResetNeeded):
        env.step({"snake_0": 0})
    with pytest.raises(ValueError, match="no agent 'snake_4'"):
        env.step({"snake_4": 0})


@pytest.mark.parametrize("restart", ["same-step", "next-step", "manual"])
def test_alive_marks_the_snakes_that_the_next_step_moves(restart):
    zeros = {"win_reward": 0, "loss_reward": 0}
    envs = ArenaVectorEnv(20, size=7, max_turns=6, restart=restart, step_reward=1, **zeros)
    _, info = envs.reset(seed=1)
    moved = 0
    for _ in range(20):
        _, rewards, *_, after = envs.step(envs.arena.choose(["random", "safe"] * 2))
        assert_array_equal(rewards, info["alive"])
        info, moved = after, moved + rewards.sum()
    assert (moved > 20 * 4 * 6) == (restart != "manual")
    _, info = envs.reset(options={"reset_mask": np.arange(20) == 3})
    assert info["alive"][3].all()
    assert info["alive"][4:].any() == (restart != "manual")


@pytest.mark.parametrize("restart", ["same-step", "next-step"])
def test_tensors_have_the_values_of_the_arrays(backend, restart):
    options = {"size": 7, "max_turns": 9, "food_reward": 0.1, "restart": restart}
    plain = ArenaVectorEnv(9, backend="reference", **options)
    envs = ArenaVectorEnv(9, backend=backend, device="cpu", **options)
    assert envs.shares_memory == (backend == "gpu")

    def check(tensors, arrays):
        info = arrays[-1]
        info["action_mask"] = info["action_mask"].view(bool)
        if "final_obs" in tensors[-1]:
            finals, ended = tensors[-1].pop("final_obs"), tensors[-1].pop("_final_obs")
            assert_array_equal(ended, info.pop("_final_obs", False))
            lasts = info.pop("final_obs", [None] * 9)
            for final, last, seen in zip(finals, lasts, arrays[0], strict=True):
                assert_array_equal(final, seen if last is None else last)
        expected = torch.utils._pytree.tree_map(torch.from_numpy, arrays)
        torch.testing.assert_close(tensors, expected, rtol=0, atol=0)

    check(envs.reset(seed=1), plain.reset(seed=1))
    with pytest.raises(ValueError, match="move -1 for snake 0 of game 0"):
        envs.step(torch.full((9, 4), -1))
    for turn in range(25):
        moves = plain.arena.choose(["random", "greedy"] * 2)
        envs = pickle.loads(pickle.dumps(envs)) if turn == 12 else envs
        check(envs.step(torch.from_numpy(moves)), plain.step(moves))


def test_only_the_parallel_environment_needs_pettingzoo():
    script = """
import sys
sys.modules["pettingzoo"] = None
import viperpit
viperpit.ArenaVectorEnv(2).reset()
viperpit.arena.parallel_env()
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert done.stderr.endswith("Install it with `pip install viperpit[pettingzoo]`.\n")
