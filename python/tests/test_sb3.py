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
from stable_baselines3.common.vec_env import DummyVecEnv, VecFrameStack, VecNormalize

from viperpit.sb3 import SnakeVecEnv


@pytest.mark.parametrize("observation", ["grid", ["window", "features"]])
def test_it_equals_sb3s_loop_over_monitored_single_games(backend, observation):
    options = {"size": 3, "max_steps": 4, "seed": 1, "observation": observation, "death_reward": -1}
    native = SnakeVecEnv(8, backend=backend, **options)
    loop = DummyVecEnv(
        [
            lambda game=game: Monitor(
                gymnasium.make("viperpit/Snake-v0", first_game=game, **options)
            )
            for game in range(8)
        ]
    )
    assert_equal(native.reset(), loop.reset())
    limits = set()
    for actions in np.random.default_rng(0).integers(4, size=(40, 8)):
        (*ours, our_infos), (*theirs, their_infos) = native.step(actions), loop.step(actions)
        assert_equal(ours, theirs)
        assert_array_equal(get_action_masks(native), get_action_masks(loop))
        for info, expected in zip(our_infos, their_infos, strict=True):
            if "episode" in expected:
                del expected["episode"]["t"]
                limits.add(info["TimeLimit.truncated"])
            for key in ["TimeLimit.truncated", "terminal_observation", "episode"]:
                assert_equal(info.get(key), expected.get(key))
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
