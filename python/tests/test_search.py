"""Copying games, asking a policy and scoring a function."""

import copy
import pickle
import re
import subprocess
import sys
from pathlib import Path

import gymnasium
import numpy as np
import pytest

import viperpit
from viperpit import Batch
from viperpit.sb3 import SnakeVecEnv

BACKENDS = ["reference", "cpu", "gpu"]


def played(games=40, **options):
    batch = Batch(games, size=5, seed=1, **options)
    batch.run("random", steps=9)
    return batch


def future(batch):
    batch.run("random", steps=30)
    return batch.grids()


@pytest.mark.parametrize("backend", BACKENDS)
def test_a_copy_has_its_sources_future_even_after_a_pickle(backend):
    real, copies = played(backend=backend), Batch(60, size=5, backend=backend)
    sources = np.arange(60) * 7 % 40
    copies.copy_games(sources, origin=real)
    copies.copy_games([0, 1], [1, 0], origin=copies)
    sources[:2] = sources[1::-1]
    assert np.array_equal(future(pickle.loads(pickle.dumps(copies))), future(real)[sources])


def test_one_index_is_the_source_of_all_and_a_mask_picks_targets():
    batch = played()
    expected, mask = batch.grids(), np.arange(40) % 3 == 0
    batch.copy_games(4, mask)
    batch.copy_games(5, 1)
    expected[mask], expected[1] = expected[4], expected[5]
    assert np.array_equal(batch.grids(), expected)
    batch.copy_games(np.int32(2), seed=1)
    assert (batch.grids() == expected[2]).all()
    assert len(np.unique(future(batch), axis=0)) > 30


@pytest.mark.parametrize(
    ("call", "error", "reason"),
    [
        (lambda batch: batch.copy_games([0, 1]), ValueError, "2 sources for 40 games"),
        (lambda batch: batch.copy_games([-1], [0]), IndexError, "no game -1"),
        (lambda batch: batch.copy_games([0], [40]), IndexError, "no game 40"),
        (lambda batch: batch.copy_games(0.5), TypeError, "integers"),
        (lambda batch: batch.copy_games([0, 1], [2, 2]), ValueError, "twice"),
        (lambda batch: batch.copy_games(0, seed=-1), ValueError, "seed"),
        (lambda batch: batch.copy_games(0, origin=Batch(1)), ValueError, "other rules"),
        (lambda batch: batch.copy_games(1, origin=Batch(1, size=5)), IndexError, "no game 1"),
        (lambda batch: batch.copy_games(0, origin=viperpit.SnakeEnv()), TypeError, "envs.batch"),
        (lambda batch: batch.step([0] * 40, games=[1, 2]), ValueError, "for 2 games"),
        (lambda batch: batch.step([0, -1], games=[1, 7]), ValueError, "-1 for game 7"),
        (lambda batch: batch.choose("wise"), ValueError, "no policy"),
    ],
)
def test_a_refused_call_changes_no_game(call, error, reason):
    batch = played()
    with pytest.raises(error, match=reason):
        call(batch)
    assert np.array_equal(future(batch), future(played()))


def test_only_the_picked_games_step():
    batch, twin = played(), played()
    expected, actions = batch.grids(), np.arange(40) % 4
    picked = actions > 1
    outcomes, whole = batch.step(actions[picked], games=picked), twin.step(actions)
    expected[picked] = twin.grids(picked)
    assert np.array_equal(batch.grids(), expected)
    assert all(np.array_equal(some, all[picked]) for some, all in zip(outcomes, whole, strict=True))
    assert batch.step([], games=[]).status.shape == (0,)


def test_a_shader_is_asked_with_its_parameters():
    fixed = "fn policy(view: View) -> u32 { return u32(parameter(0u)); }"
    actions = Batch(4, backend="gpu").choose(fixed, parameters=[[3], [1]])
    assert (actions.tolist(), actions.dtype) == ([3, 3, 1, 1], np.uint8)


def test_evaluate_reports_what_run_does_and_each_games_scores():
    options = {"size": 6, "seed": 3, "first_game": 9}
    twin = Batch(30, max_hunger="auto", **options)

    def greedy(observations):
        assert observations["action_mask"].dtype == np.int8
        twin.set_grids(observations["grid"])
        # At length 1 no action reverses, so the heading that a grid lacks does not matter.
        return twin.choose("greedy")

    observation = ["grid", "action_mask"]
    result = viperpit.evaluate(greedy, 30, episodes=3, observation=observation, **options)
    scores, run = result["scores"], viperpit.run("greedy", 30, episodes=3, **options)
    assert {key: result[key] for key in run} == run
    alone = Batch(1, max_hunger="auto", **options | {"first_game": 9 + 17})
    assert scores.shape == (30, 3)
    assert scores[17].tolist() == [alone.run("greedy")["mean_score"] for _ in range(3)]


def test_evaluate_truncates_a_function_that_circles_and_passes_on_its_errors():
    result = viperpit.evaluate(lambda grids: np.ones(len(grids), int), 5, preset="torus", seed=1)
    assert result["truncations"] == 5
    with pytest.raises(ZeroDivisionError):
        viperpit.evaluate(lambda _: 1 / 0, 5)
    with pytest.raises(ValueError, match="for 5 games"):
        viperpit.evaluate(lambda _: [0], 5)


@pytest.mark.parametrize("size", [(2, 1), (4, 4)])
def test_positions_lie_in_their_space_and_match_the_grid(size):
    envs = gymnasium.make_vec("viperpit/Snake-v1", 8, size=size, observation="positions")
    envs.reset(seed=1)
    for _ in range(150):
        positions = envs.step(envs.batch.choose("cycle"))[0]
        assert positions in envs.observation_space
        heads = envs.batch.grids()[range(8), positions[:, 0], positions[:, 1]]
        assert np.array_equal(heads, positions[:, 7])


def test_an_environments_totals_follow_a_copy_into_its_batch():
    envs = gymnasium.make_vec("viperpit/Snake-v1", 2, preset="torus")
    envs.reset(seed=1)
    for _ in range(3):
        envs.step([1, 1])
    envs.reset(options={"reset_mask": np.array([False, True])})
    envs.batch.copy_games([1, 0])
    for each in [copy.deepcopy(envs), envs]:
        assert each.step([1, 1])[-1]["episode_steps"].tolist() == [1, 4]
    assert (len(SnakeVecEnv(3).batch), len(viperpit.SnakeEnv().batch)) == (3, 1)


def test_the_monte_carlo_example_beats_greedy_by_half():
    example = Path(__file__).parents[2] / "examples/monte_carlo.py"
    output = subprocess.check_output([sys.executable, example, "--games", "24"], text=True)
    search, greedy = (
        float(re.search(rf"{it}: ([\d.]+)", output)[1]) for it in ["search", "greedy"]
    )
    assert search >= 1.5 * greedy
