"""The Stable-Baselines3 environment."""

import gymnasium
import numpy as np
import pytest
from numpy.testing import assert_array_equal, assert_equal
from sb3_contrib import MaskablePPO
from sb3_contrib.common.maskable.evaluation import evaluate_policy as evaluate_masked
from sb3_contrib.common.maskable.utils import get_action_masks
from stable_baselines3 import PPO
from stable_baselines3.common.evaluation import evaluate_policy
from stable_baselines3.common.monitor import Monitor
from stable_baselines3.common.vec_env import DummyVecEnv, VecFrameStack, VecMonitor, VecNormalize

from viperpit import Status
from viperpit.sb3 import SnakeVecEnv


@pytest.mark.parametrize("observation", ["grid", ["window", "features"]])
@pytest.mark.parametrize("rules", [{}, {"actions": "relative"}])
def test_it_equals_sb3s_loop_over_monitored_single_games(backend, observation, rules):
    options = {"size": 3, "max_steps": 4, "seed": 1, "observation": observation, **rules}
    options |= {"death_reward": -1, "step_reward": -0.25}
    native = SnakeVecEnv(8, backend=backend, **options)
    loop = DummyVecEnv(
        [
            lambda game=game: Monitor(
                gymnasium.make("viperpit/Snake-v1", first_game=game, **options)
            )
            for game in range(8)
        ]
    )
    assert_equal(native.reset(), loop.reset())
    limits = set()
    for actions in np.random.default_rng(0).integers(native.action_space.n, size=(40, 8)):
        (*ours, our_infos), (*theirs, their_infos) = native.step(actions), loop.step(actions)
        assert_equal(ours, theirs)
        assert_array_equal(get_action_masks(native), get_action_masks(loop))
        for info, expected in zip(our_infos, their_infos, strict=True):
            if "episode" in expected:
                del expected["episode"]["t"]
                limits.add(info["TimeLimit.truncated"])
                assert info.pop("is_success") == (expected["status"] == Status.WON)
            assert_equal(info, expected)
    assert limits == {False, True}


@pytest.mark.parametrize(
    ("algorithm", "evaluate"), [(PPO, evaluate_policy), (MaskablePPO, evaluate_masked)]
)
def test_it_trains(algorithm, evaluate):
    envs = SnakeVecEnv(64, size=6, actions="relative", observation="features", death_reward=-1)
    model = algorithm("MlpPolicy", envs, 3e-3, n_steps=32, batch_size=512, gamma=0.9, seed=1)
    before, _ = evaluate(model, envs, 128, deterministic=False)
    after, _ = evaluate(model.learn(30_000), envs, 128, deterministic=False)
    assert after > before + 3


def test_sb3s_wrappers_stack_on_it():
    envs = SnakeVecEnv(8, size=2, observation="features", render_mode="rgb_array")
    envs = VecNormalize(VecFrameStack(envs, 2))
    envs.reset()
    infos = [info for _ in range(2) for info in envs.step(np.zeros(8, int))[-1]]
    finals = [info["terminal_observation"] for info in infos if "episode" in info]
    assert {final.shape for final in finals} == {(22,)}
    assert envs.render().shape == (96, 96, 3)


@pytest.mark.filterwarnings("ignore:The environment is already wrapped")
def test_a_monitor_logs_any_key_of_a_games_info():
    envs = VecMonitor(SnakeVecEnv(2, preset="leetcode"), info_keywords=("status", "episode_steps"))
    envs.reset()
    died, moved = envs.step(np.array([0, 1]))[-1]
    assert (died["episode"]["status"], died["episode"]["episode_steps"]) == (Status.HIT_WALL, 1)
    assert "episode" not in moved


def test_writing_into_one_info_changes_no_other():
    envs = SnakeVecEnv(2, preset="torus", food=[])
    envs.reset()
    first, second = envs.step(np.array([1, 1]))[-1]
    first |= {"note": 1, "status": 9}
    for info in [second, *envs.step(np.array([1, 1]))[-1]]:
        assert (info.get("note"), info["status"]) == (None, Status.ALIVE)


def test_a_recorder_gets_the_chosen_games_and_their_pace():
    envs = SnakeVecEnv(8, size=2, seed=1, render_mode="rgb_array", render_games=[5])
    assert envs.metadata["render_fps"] == 10
    assert_array_equal(envs.render(), envs.env_method("render")[5])
    assert_equal(envs.env_method("render", indices=5), envs.get_images())
