"""What programs written for viperpit 1.0 rely on. Add to these lists, and never change them."""

import inspect
import pickle
from operator import attrgetter
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_equal

import viperpit
import viperpit.ray
import viperpit.sb3
from viperpit._types import EnvOptions

SIGNATURES = """
Batch(games=None, *, restart='same-step', **options)
Batch.step(self, actions)
Batch.observe(self, observation='grid', games=None, *, window=11, last=False, out=None)
Batch.grids(self, games=None)
Batch.set_grids(self, grids, *, first=0, heading=None)
Batch.reset(self, games=None)
Batch.reseed(self, seed)
Batch.run(self, policy, *, steps=None, episodes=None, parameters=None)
Batch.checksum(self)
Batch.save(self, path)
Batch.load(path, **place)
Outcomes(status, ate, score)
SnakeEnv(**options)
SnakeEnv.reset(self, *, seed=None, options=None)
SnakeEnv.step(self, action)
SnakeEnv.render(self)
SnakeEnv.action_masks(self)
SnakeGame(width, height, food)
SnakeGame.move(self, /, direction)
SnakeVectorEnv(num_envs=1, *, autoreset_mode=NEXT, copy=True, max_episode_steps=None, **options)
SnakeVectorEnv.reset(self, *, seed=None, options=None)
SnakeVectorEnv.step(self, actions)
SnakeVectorEnv.render(self)
adapters()
run(policy, games=None, *, steps=None, episodes=None, parameters=None, **options)
sb3.SnakeVecEnv(num_envs=1, **options)
sb3.SnakeVecEnv.seed(self, seed=None)
sb3.SnakeVecEnv.action_masks(self)
sb3.SnakeVecEnv.env_method(self, method_name, *args, indices=None, **kwargs)
ray.run(policy, games, *, steps=None, episodes=None, parameters=None, games_per_task=None, **options)
"""  # noqa: E501

KEYS = {
    viperpit.Adapter: "index name kind api driver vendor_id device_id pci_address "
    "max_buffer_bytes max_workgroups",
    viperpit.Result: "backend seed games steps episodes wins deaths truncations mean_score "
    "score_margin mean_episode_steps histogram checksum group_scores",
    viperpit.Rules: "preset size width height edges actions tail reverse start heading length "
    "food max_steps max_hunger",
    EnvOptions: "backend adapter threads seed first_game observation window food_reward "
    "death_reward win_reward step_reward render_mode",
}


def parameters(function):
    found = inspect.signature(function).parameters.values()
    return [(each.name, each.kind, each.default) for each in found]


@pytest.mark.parametrize("line", SIGNATURES.strip().splitlines())
def test_a_released_call_binds_as_it_did(line):
    name, _, arguments = line.partition("(")
    next_step = viperpit.SnakeVectorEnv.metadata["autoreset_mode"]
    released = parameters(eval(f"lambda {arguments[:-1]}: None", {"NEXT": next_step}))
    today = parameters(attrgetter(name)(viperpit))
    added = [each for each in today if each not in released]
    assert [each for each in today if each in released] == released
    for each in added:
        _, kind, default = each
        assert default is not inspect.Parameter.empty
        assert kind is inspect.Parameter.KEYWORD_ONLY or today.index(each) >= len(released)


def test_the_released_names_are_there():
    for kind, keys in KEYS.items():
        assert set(keys.split()) <= set(kind.__annotations__)
    batch = viperpit.Batch(seed=1, backend="gpu")
    assert (batch.seed, batch.backend, batch.action_count) == (1, "gpu", 4)
    assert batch.adapter == viperpit.adapters()[0]["name"]
    assert set(viperpit.adapters()[0]) == set(viperpit.Adapter.__annotations__)
    assert {*batch.rules, "preset", "size", "levels"} == set(viperpit.Rules.__annotations__)
    statuses = "ALIVE HIT_WALL HIT_SELF WON TRUNCATED ALREADY_ENDED RESTARTED"
    assert [viperpit.Status[name] for name in statuses.split()] == [*range(7)]
    assert viperpit.SnakeVectorEnv().autoreset_mode.value == "NextStep"


def test_a_seed_keeps_its_result():
    assert viperpit.run("greedy", 20, size=4, seed=1, backend="cpu") == {
        "backend": "cpu",
        "seed": 1,
        "games": 20,
        "steps": 649,
        "episodes": 20,
        "wins": 4,
        "deaths": 16,
        "truncations": 0,
        "mean_score": 11.05,
        "score_margin": 1.227112914634654,
        "mean_episode_steps": 32.45,
        "histogram": {6: 1, 7: 1, 8: 2, 9: 1, 10: 6, 12: 3, 13: 1, 14: 1, 15: 4},
        "checksum": "51b412d0bb25539c",
    }


def test_a_released_pickle_goes_on_as_a_new_environment_would():
    old = pickle.loads((Path(__file__).parent / "data/vector-env-1.0.pickle").read_bytes())
    new = viperpit.SnakeVectorEnv(4, size=3, seed=1, step_reward=-0.01)
    for actions in [[0, 1, 2, 3]] * 2:
        new.step(actions)
    for actions in np.random.default_rng(0).integers(4, size=(9, 4)):
        assert_equal(old.step(actions), new.step(actions))
