"""What the environment does because Gymnasium's conventions ask for it."""

import json

import gymnasium
import numpy as np
import pytest
from gymnasium.error import ClosedEnvironmentError, ResetNeeded
from numpy.testing import assert_array_equal

import viperpit

SNAKE = "viperpit/Snake-v1"
# One cell wide and with a tail that blocks, the snake is trapped once it has eaten on its way down.
TRAP = {"preset": "leetcode", "size": (1, 2), "food": [(1, 0)], "tail": "blocks", "heading": "down"}
TRAPPING = [("absolute", 2, 4), ("relative", 1, 3)]


def test_gymnasium_samples_only_safe_actions_from_the_mask():
    env = gymnasium.make(SNAKE, preset="leetcode")
    _, info = env.reset()
    assert {env.action_space.sample(info["action_mask"]) for _ in range(50)} == {1, 2}
    envs = gymnasium.make_vec(SNAKE, 50, preset="leetcode")
    _, info = envs.reset()
    assert set(envs.action_space.sample(tuple(info["action_mask"]))) == {1, 2}


@pytest.mark.parametrize(("actions", "down", "count"), TRAPPING)
def test_the_mask_of_a_trapped_snake_is_the_same_everywhere(backend, actions, down, count):
    options = {"actions": actions, "observation": "action_mask", "backend": backend, **TRAP}
    env = gymnasium.make(SNAKE, **options)
    env.reset()
    observation, *_, info = env.step(down)
    assert observation in env.observation_space
    masks = [observation, info["action_mask"], env.unwrapped.action_masks()]

    envs = gymnasium.make_vec(SNAKE, 2, autoreset_mode="SameStep", **options)
    envs.reset()
    masks.append(envs.step([down, down])[-1]["action_mask"][0])
    masks.append(envs.reset(options={"reset_mask": [1]})[-1]["action_mask"][0])
    info = envs.step([down, down])[-1]
    masks += [info["final_obs"][0], info["final_info"]["action_mask"][0]]
    for mask in masks:
        assert_array_equal(mask, np.ones(count, np.int8), strict=True)


def test_a_single_games_totals_are_plain_values():
    env = gymnasium.make(SNAKE, **TRAP)
    infos = [env.reset()[-1], env.step(2)[-1], env.step(np.int64(2))[-1]]
    assert all(info.pop("action_mask").shape == (4,) for info in infos)
    assert json.dumps(infos[::2]) == (
        '[{"status": 0, "score": 0, "episode_steps": 0, "episode_return": 0.0}, '
        '{"status": 1, "score": 1, "episode_steps": 2, "episode_return": 1.0}]'
    )


def test_a_step_before_the_first_reset_raises():
    envs = gymnasium.make_vec(SNAKE, 2, seed=1)
    with pytest.raises(ResetNeeded):
        envs.step([0, 0])
    with pytest.raises(ResetNeeded):
        gymnasium.make(SNAKE).unwrapped.step(0)
    assert_array_equal(envs.reset()[0], viperpit.Batch(2, seed=1).grids())


def test_a_closed_vector_environment_raises():
    envs = gymnasium.make_vec(SNAKE, 2, render_mode="ansi")
    envs.reset()
    envs.close()
    for call in [lambda: envs.step([0, 0]), envs.reset, envs.render]:
        with pytest.raises(ClosedEnvironmentError):
            call()


@pytest.mark.parametrize("make", [gymnasium.make, gymnasium.make_vec])
def test_an_unknown_option_of_reset_raises_and_resets_nothing(make):
    env, twin = make(SNAKE, seed=1), make(SNAKE, seed=1)
    with pytest.raises(ValueError, match="no option 'typo'"):
        env.reset(seed=2, options={"typo": 1})
    assert_array_equal(env.reset(options={})[0], twin.reset()[0])


def test_an_unknown_keyword_is_refused_in_the_words_that_torchrl_looks_for():
    with pytest.raises(TypeError, match="unexpected keyword argument 'frameskip'"):
        gymnasium.make(SNAKE, frameskip=1)
