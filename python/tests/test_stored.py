"""A seed keeps its games, and what a release has pickled goes on as it would have."""

import pickle
from pathlib import Path

import numpy as np
import pickled
import pytest
from numpy.testing import assert_equal

import viperpit

DATA = Path(__file__).parent / "data"


def test_a_seed_keeps_its_result():
    assert viperpit.run("greedy", 20, size=4, seed=1, backend="cpu") == {
        "backend": "cpu",
        "seed": 1,
        "games": 20,
        "steps": 649,
        "episodes": 20,
        "wins": 4,
        "deaths": 16,
        "wall_deaths": 6,
        "self_deaths": 10,
        "truncations": 0,
        "win_rate": 0.2,
        "win_rate_interval": pytest.approx([0.0807, 0.4160], abs=1e-4),
        "best": {"game": 5, "episode": 0, "score": 15},
        "worst": {"game": 10, "episode": 0, "score": 6},
        "mean_score": 11.05,
        "score_margin": 1.227112914634654,
        "mean_episode_steps": 32.45,
        "mean_win_steps": 45.0,
        "histogram": {6: 1, 7: 1, 8: 2, 9: 1, 10: 6, 12: 3, 13: 1, 14: 1, 15: 4},
        "checksum": "51b412d0bb25539c",
    }


def test_the_oldest_pickle_goes_on_as_a_new_environment_would():
    old = pickle.loads((DATA / "vector-env-1.0.pickle").read_bytes())
    new = viperpit.SnakeVectorEnv(4, size=3, seed=1, step_reward=-0.01)
    new.reset()
    for actions in [[0, 1, 2, 3]] * 2:
        new.step(actions)
    for actions in np.random.default_rng(0).integers(4, size=(9, 4)):
        assert_equal(old.step(actions), new.step(actions))


def plain(result):
    """A step's result with arrays for tensors, and nothing that a later step writes over."""
    if isinstance(result, dict):
        return {key: plain(value) for key, value in result.items()}
    if isinstance(result, tuple) or getattr(result, "dtype", None) == np.dtype(object):
        return [*map(plain, result)]
    return np.array(getattr(result, "numpy", lambda: result)())


@pytest.mark.parametrize("name", pickled.MAKERS)
def test_a_pickle_of_version_1_goes_on_as_a_new_one_would(name):
    stored = pickle.loads((DATA / "pickles-version-1.pickle").read_bytes())
    old, new = pickle.loads(stored[name]), pickled.under_way(name)
    for action in [2, 2, 0, 3, 3, 3, 1, 0, 0, 0, 0, 0]:
        found, expected = (plain(pickled.step(name, each, action)) for each in (old, new))
        if name == "sb3":
            # An episode's report has the time that it took.
            found[-1], expected[-1] = (
                [it["score"] for it in each[-1]] for each in (found, expected)
            )
        assert_equal(found, expected)
        if name == "pettingzoo" and not new.agents:
            break
