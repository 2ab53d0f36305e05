"""The Gymnasium environments."""

import copy
import pickle
import tracemalloc

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from gymnasium.vector import AutoresetMode
from gymnasium.vector.utils import batch_space
from gymnasium.wrappers import vector as wrappers
from numpy.testing import assert_allclose, assert_array_equal, assert_equal

import viperpit
from viperpit import Status

SNAKE = "viperpit/Snake-v1"
UP, RIGHT, DOWN, LEFT = range(4)
REWARDS = {"food_reward": 2, "death_reward": -8, "win_reward": 32, "step_reward": -0.25}
OBSERVATIONS = ["grid", "planes", "plane_bytes", "window", "features", ("window", "features")]


def random_actions(steps, games):
    return np.random.default_rng(0).integers(4, size=(steps, games))


def per_game(result):
    """A reset's or a step's result, with only the info that its masks vouch for."""
    *arrays, info = result
    listing = wrappers.DictInfoToList(viperpit.SnakeVectorEnv(len(info["score"])))
    return arrays, listing._convert_info_to_list(info)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("observation", OBSERVATIONS)
def test_the_single_environment_passes_check_env(observation):
    check_env(gymnasium.make(SNAKE, observation=observation).unwrapped)


@pytest.mark.parametrize("observation", ["planes", ("window", "features")])
@pytest.mark.parametrize("mode", AutoresetMode)
def test_the_native_batch_equals_gymnasiums_loop_over_single_games(backend, mode, observation):
    options = {"size": 2, "max_steps": 7, "observation": observation, **REWARDS}
    native = gymnasium.make_vec(SNAKE, 12, autoreset_mode=mode, backend=backend, **options)
    loop = gymnasium.make_vec(
        SNAKE, 12, "sync", {"autoreset_mode": mode}, backend="reference", **options
    )
    assert isinstance(native, viperpit.SnakeVectorEnv)
    assert native.observation_space == loop.observation_space

    seeds, seen, rng = list(range(12)), set(), np.random.default_rng(0)
    result = native.reset(seed=seeds)
    assert_equal(per_game(result), per_game(loop.reset(seed=seeds)))
    for _ in range(60):
        # Mostly safe moves, so that some games are won and some reach the limit.
        actions = (rng.random((12, 4)) + 0.6 * result[-1]["action_mask"]).argmax(axis=1)
        result = native.step(actions)
        assert_equal(per_game(result), per_game(loop.step(actions)))
        assert result[0] in native.observation_space
        seen |= set(result[-1].get("final_info", result[-1])["status"])
        if mode == AutoresetMode.DISABLED and (ended := result[2] | result[3]).any():
            result = native.reset(options={"reset_mask": ended})
            assert_equal(per_game(result), per_game(loop.reset(options={"reset_mask": ended})))
    assert seen >= {Status.HIT_WALL, Status.WON, Status.TRUNCATED}


def test_rewards_add_up_and_a_time_limit_is_no_death(backend):
    food = [[(0, 1)], [(1, 1)], [(1, 1)]]
    options = {"preset": "leetcode", "food": food, "max_episode_steps": 1, **REWARDS}
    envs = gymnasium.make_vec(SNAKE, 3, backend=backend, **options)
    envs.reset()
    _, rewards, terminated, truncated, _ = envs.step([RIGHT, RIGHT, UP])
    assert rewards.tolist() == [2 - 0.25, -0.25, -8 - 0.25]
    assert terminated.tolist() == [False, False, True]
    assert truncated.tolist() == [True, True, False]


def test_a_win_terminates_with_its_reward_and_then_stays_ended():
    env = gymnasium.make(SNAKE, size=(2, 1), start=(0, 0), **REWARDS)
    env.reset()
    for expected in [2 + 32 - 0.25, 0]:
        grid, reward, terminated, truncated, info = env.step(RIGHT)
        assert (grid.tolist(), reward, terminated, truncated) == ([[1, 2]], expected, True, False)
        assert (info["status"], info["episode_steps"]) == (Status.WON, 1)


@pytest.mark.parametrize(("options", "ends"), [({}, [40]), ({"max_hunger": None}, [])])
def test_circling_is_truncated_unless_the_limit_is_lifted(options, ends):
    envs = viperpit.SnakeVectorEnv(1, preset="leetcode", size=2, edges="wrap", **options)
    envs.reset()
    assert [step for step in range(1, 50) if envs.step([RIGHT])[3][0]] == ends


@pytest.mark.parametrize("mode", [AutoresetMode.NEXT_STEP, AutoresetMode.SAME_STEP])
def test_episode_statistics_equal_those_that_gymnasium_records(mode):
    envs = gymnasium.make_vec(SNAKE, 50, size=4, seed=1, autoreset_mode=mode, **REWARDS)
    envs = wrappers.RecordEpisodeStatistics(envs)
    envs.reset()
    for actions in random_actions(30, 50):
        info = envs.step(actions)[-1]
        ours, ended = info.get("final_info", info), info["_episode"]
        assert_allclose(ours["episode_return"][ended], info["episode"]["r"][ended])
        assert_array_equal(ours["episode_steps"][ended], info["episode"]["l"][ended])


def test_gymnasiums_vector_wrappers_stack_on_it():
    envs = gymnasium.make_vec(SNAKE, 8, observation="planes", size=4, seed=1)
    for wrapper in [
        wrappers.FlattenObservation,
        wrappers.NormalizeObservation,
        wrappers.NormalizeReward,
        wrappers.RecordEpisodeStatistics,
        wrappers.DictInfoToList,
    ]:
        envs = wrapper(envs)
    envs.reset()
    steps = [envs.step(actions) for actions in random_actions(20, 8)]
    assert steps[-1][0].shape == (8, 80)
    assert any("episode" in info for step in steps for info in step[-1])


@pytest.mark.parametrize("mode", AutoresetMode)
def test_nothing_that_was_returned_changes_later(mode):
    envs = gymnasium.make_vec(SNAKE, 20, size=3, autoreset_mode=mode)
    results = [envs.reset()]
    copies = [copy.deepcopy(results[0])]
    for actions in random_actions(10, 20):
        results.append(envs.step(actions))
        copies.append(copy.deepcopy(results[-1]))
    envs.reset()
    assert_equal([*map(per_game, results)], [*map(per_game, copies)])


@pytest.mark.parametrize("mode", AutoresetMode)
def test_reused_arrays_hold_the_same_steps(mode):
    fresh, reused = (
        gymnasium.make_vec(SNAKE, 20, size=4, autoreset_mode=mode, copy=each)
        for each in [True, False]
    )
    assert_equal(reused.reset(seed=1), fresh.reset(seed=1))
    results = []
    for actions in random_actions(9, 20):
        results.append(reused.step(actions))
        assert_equal(per_game(results[-1]), per_game(fresh.step(actions)))
    (first, *first_flags, first_info), (last, *last_flags, last_info) = results[0], results[-1]
    assert first is last
    assert first_info["action_mask"] is last_info["action_mask"]
    others = [*zip(first_flags, last_flags, strict=True)]
    others += [(first_info[key], last_info[key]) for key in ["score", "_score", "episode_return"]]
    assert all(a is b for a, b in others)


@pytest.mark.parametrize("clone", [copy.deepcopy, lambda envs: pickle.loads(pickle.dumps(envs))])
@pytest.mark.parametrize("mode", AutoresetMode)
def test_a_copy_goes_on_identically(backend, mode, clone):
    envs = gymnasium.make_vec(SNAKE, 20, size=4, autoreset_mode=mode, backend=backend, copy=False)
    envs.reset()
    for actions in random_actions(3, 20):
        envs.step(actions)
    twin = clone(envs)
    for actions in random_actions(20, 20):
        assert_equal(per_game(twin.step(actions)), per_game(envs.step(actions)))
    assert_equal(twin.reset(), envs.reset())


def test_a_pickled_single_environment_goes_on_identically():
    env = gymnasium.make(SNAKE, preset="torus")
    env.reset()
    env.step(0)
    twin = pickle.loads(pickle.dumps(env))
    assert_equal([twin.step(1), twin.reset()], [env.step(1), env.reset()])


def test_unseeded_environments_differ():
    first, second = (gymnasium.make_vec(SNAKE, 20).reset()[0] for _ in range(2))
    assert (first != second).any()


def test_a_seed_gives_the_games_of_a_batch_with_that_seed():
    envs, grids = gymnasium.make_vec(SNAKE, 20, seed=7), viperpit.Batch(20, seed=7).grids()
    assert_array_equal(envs.reset()[0], grids)
    assert (envs.reset()[0] != grids).any()
    assert_array_equal(envs.reset(seed=7)[0], grids)


@pytest.mark.parametrize("seed", [None, 3, [3, None] * 10])
def test_a_masked_reset_leaves_the_other_games_alone(seed):
    envs, mask = gymnasium.make_vec(SNAKE, 20, seed=1), np.arange(20) < 10
    before, _ = envs.reset()
    after, _ = envs.reset(seed=seed, options={"reset_mask": mask})
    assert_array_equal((after != before).any(axis=(1, 2)), mask)


def test_each_game_is_rendered():
    options = {"preset": "leetcode", "size": (3, 2), "food": [(0, 1), (1, 2)]}
    text, pictures = (
        gymnasium.make_vec(SNAKE, 2, render_mode=mode, **options) for mode in ["ansi", "rgb_array"]
    )
    for envs in [text, pictures]:
        envs.reset()
        envs.step([RIGHT, DOWN])
    assert text.render() == ("o @ .\n. . *\n", ". * .\n@ . .\n")
    frame = pictures.render()[0]
    assert (frame.shape, frame.dtype) == ((32, 48, 3), np.uint8)
    (tail, head, empty), (_, _, food) = (map(tuple, row) for row in frame[8::16, 8::16])
    assert len({tail, head, empty, food}) == 4


@pytest.mark.parametrize("mode", ["ansi", "rgb_array"])
def test_only_the_chosen_games_are_rendered(backend, mode):
    options = {"seed": 1, "size": 5, "render_mode": mode, "backend": backend}
    every = viperpit.SnakeVectorEnv(9, **options).render()
    envs = viperpit.SnakeVectorEnv(9, render_games=[7, 2, 3], **options)
    blank = "" if mode == "ansi" else 0 * every[0]
    assert_equal(
        envs.render(), [it if game in (7, 2, 3) else blank for game, it in enumerate(every)]
    )
    assert_equal(envs.render([7, 2]), (every[7], every[2]))
    assert_equal(envs.render(np.arange(9) == 4), (every[4],))


@pytest.mark.parametrize(
    ("size", "shape"), [(12, (192, 192)), ((100, 7), (35, 500)), (600, (600, 600))]
)
def test_a_frame_is_at_most_16_pixels_a_cell_and_about_512_a_side(size, shape):
    assert viperpit.SnakeEnv(size=size, render_mode="rgb_array").render().shape == (*shape, 3)


def test_large_spaces_take_no_memory_for_their_bounds():
    tracemalloc.start()
    envs = viperpit.SnakeVectorEnv(20_000, observation=["planes", "features"])
    space = pickle.loads(pickle.dumps(envs.observation_space))["planes"]
    board = viperpit.SnakeEnv(size=2000).observation_space
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 10e6
    assert (board.shape, board.low[-1, -1], board.high[0, 0]) == ((2000, 2000), -1, 4_000_000)
    assert (space.shape, space.dtype) == ((20_000, 12, 12, 5), np.float32)


def test_a_large_space_is_the_one_that_gymnasium_would_make():
    envs = viperpit.SnakeVectorEnv(8000)
    assert envs.observation_space == batch_space(envs.single_observation_space, 8000)
    assert envs.reset()[0] in envs.observation_space
    assert envs.observation_space.sample() in envs.observation_space
