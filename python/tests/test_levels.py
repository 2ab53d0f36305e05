"""Levels in a batch and in the environments, and episodes that start from given grids."""

import pickle

import gymnasium
import numpy as np
import pytest

import viperpit

OPEN = np.zeros((3, 4), int)
WALLED = np.array([[0, -2, 0, 0], [0, 0, 0, 0], [0, 0, -2, -2]])
START = np.array([[1, 2, -1, 0], [0, -2, 0, 0], [0, 0, 0, 0]])


def make(games, **options):
    return gymnasium.make_vec("viperpit/Snake-v1", games, **options)


def test_levels_are_lists_arrays_one_grid_or_a_file(tmp_path):
    np.savetxt(tmp_path / "level.txt", WALLED)
    forms = [[WALLED], WALLED, WALLED.tolist(), WALLED[None] * 1.0, tmp_path / "level.txt"]
    for levels in forms:
        rules = viperpit.Batch(levels=levels).rules
        assert (rules["levels"], rules["width"], rules["height"]) == ([WALLED.tolist()], 4, 3)
    assert viperpit.Batch(**rules).rules == rules
    assert "levels" not in viperpit.Batch(levels=None).rules
    assert viperpit.run("greedy", 50, levels=[WALLED])["episodes"] == 50


@pytest.mark.parametrize(
    ("levels", "error", "message"),
    [
        ([WALLED, np.zeros((2, 2))], ValueError, "level 1: the grid is 2x2"),
        ([WALLED, OPEN - 2], ValueError, "level 1: there is no room"),
        ([WALLED, OPEN + 0.5], ValueError, "level 1: 0.5 means nothing"),
        ([WALLED, [[0, 0], [0]]], ValueError, "level 1: row 1"),
        ([WALLED, "maze"], TypeError, "level 1 must be rows of numbers"),
        (3, TypeError, "levels must be a list of grids"),
    ],
)
def test_bad_levels_are_refused_by_number(levels, error, message):
    with pytest.raises(error, match=message):
        viperpit.Batch(levels=levels)
    batch = viperpit.Batch(levels=[OPEN])
    with pytest.raises(error, match=message):
        batch.set_levels(levels)
    assert batch.rules["levels"] == [OPEN.tolist()]


@pytest.mark.parametrize("mode", ["SameStep", "NextStep"])
def test_a_curriculum_changes_only_later_episodes_and_survives_a_pickle(backend, mode):
    observation = ["grid", "planes"]
    envs = make(64, levels=[OPEN], observation=observation, autoreset_mode=mode, backend=backend)
    envs.reset(seed=1)
    seen, *_ = envs.step(np.zeros(64, int))
    envs.batch.set_levels([WALLED])
    assert (envs.batch.grids() == seen["grid"]).all()
    copy = pickle.loads(pickle.dumps(envs))
    for _ in range(5):
        seen, _, _, _, info = envs.step(np.zeros(64, int))
        copied, _, _, _, copied_info = copy.step(np.zeros(64, int))
        assert (copied["grid"] == seen["grid"]).all()
        assert (copied_info["episode_steps"] == info["episode_steps"]).all()
    assert seen in envs.observation_space
    assert ((seen["grid"] == -2) == (WALLED == -2)).all()
    assert (seen["planes"][..., 5] == (WALLED == -2)).all()


def test_a_reset_starts_the_picked_games_from_grids_with_no_score(backend):
    envs = make(4, levels=[OPEN], backend=backend)
    before, _ = envs.reset(seed=1)
    grids, _ = envs.reset(options={"grids": [START, START[::-1]], "reset_mask": [3, 1]})
    assert (grids == [before[0], START, before[2], START[::-1]]).all()
    grids, _ = envs.reset(options={"grids": START})
    assert (grids == START).all()
    *_, info = envs.step([1, 1, 2, 0])
    assert info["episode_return"].tolist() == info["score"].tolist() == [1, 1, 0, 0]
    assert info["status"].tolist() == [0, 0, 1, 1]


def test_a_reset_with_bad_grids_changes_no_game():
    envs = make(3, size=(4, 3))
    before, _ = envs.reset(seed=1)
    good, full = (
        np.maximum(START, -1 * (START == -1)),
        [[1, 2, 3, 4], [8, 7, 6, 5], [9, 10, 11, 12]],
    )
    for grids, message in [
        ([good, good], "got 2 grids for 3 games"),
        ([good, good, START], "grid 2: -2 at .* is a wall"),
        (full, "has won already"),
    ]:
        with pytest.raises(ValueError, match=message):
            envs.reset(seed=2, options={"grids": grids})
    assert (envs.batch.grids() == before).all()


def test_a_single_environment_starts_from_a_grid_and_draws_its_walls():
    env = gymnasium.make("viperpit/Snake-v1", levels=[OPEN], render_mode="ansi")
    assert (env.reset(options={"grids": START})[0] == START).all()
    assert env.render() == "o @ * .\n. # . .\n. . . .\n"
