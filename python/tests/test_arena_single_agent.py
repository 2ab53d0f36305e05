"""`viperpit/Arena-v1`: one learner against built-in policies."""

import pickle

import gymnasium
import numpy as np
import pytest
from gymnasium.error import ClosedEnvironmentError, ResetNeeded
from gymnasium.utils.env_checker import check_env
from gymnasium.vector import AutoresetMode, SyncVectorEnv
from numpy.testing import assert_array_equal, assert_equal
from sb3_contrib import MaskablePPO
from stable_baselines3 import PPO
from stable_baselines3.common.env_util import make_vec_env

from viperpit.arena import CAUSES, Arena

ID = "viperpit/Arena-v1"
UP, DOWN = 0, 1


def plain(value):
    """Lists for arrays of objects, which NumPy does not compare."""
    if isinstance(value, dict):
        return {key: plain(each) for key, each in value.items()}
    if isinstance(value, tuple) or getattr(value, "dtype", None) == np.dtype(object):
        return [*map(plain, value)]
    return value


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    "options",
    [{}, {"mode": "solo"}, {"map": "snail_mode", "observation": "window", "max_turns": 5}],
    ids=str,
)
def test_gymnasiums_own_check_passes(options):
    check_env(gymnasium.make(ID, **options).unwrapped)


@pytest.mark.parametrize("opponents", [None, "safe", ["greedy", "flood", "random"]], ids=str)
def test_the_other_seats_play_their_policies(opponents):
    env = gymnasium.make(ID, **({"opponents": opponents} if opponents else {}))
    arena, (observation, info) = Arena(seed=3, restart="manual"), env.reset(seed=3)
    policies = ["flood", *np.resize(opponents or "flood", 3).tolist()]
    terminated = False
    while not terminated:
        assert_array_equal(observation, arena.observe()[0, 0])
        assert_array_equal(info["action_mask"], arena.observe("action_mask")[0, 0])
        assert_array_equal(env.unwrapped.action_masks(), info["action_mask"])
        moves = arena.choose(policies)
        outcomes = arena.step(moves)
        observation, reward, terminated, _, info = env.step(moves[0, 0])
    assert env.unwrapped.arena.checksum() == arena.checksum()
    assert (info["won"], info["cause"]) == (outcomes.won[0, 0], outcomes.cause[0, 0])
    assert reward == (1 if info["won"] else -1)


def test_an_episode_ends_with_the_learners_snake_though_others_live():
    env = gymnasium.make(ID, loss_reward=-3, step_reward=0.5)
    env.reset(seed=1)
    assert env.step(UP)[1:4] == (0.5, False, False)
    _, *results, info = env.step(DOWN)
    assert (results, CAUSES[info["cause"]]) == ([-2.5, True, False], "snake-self-collision")
    assert not env.unwrapped.arena.scores().over[0]


@pytest.mark.parametrize("mode", AutoresetMode)
def test_the_vector_equals_gymnasiums_loop_over_single_games(backend, mode):
    options = {"size": 7, "snakes": 3, "opponents": ["flood", "random"], "food_reward": 0.25}
    native = gymnasium.make_vec(
        ID, 6, autoreset_mode=mode, max_episode_steps=9, backend=backend, **options
    )
    makers = [lambda: gymnasium.make(ID, max_turns=9, **options)] * 6
    loop, seeds = SyncVectorEnv(makers, autoreset_mode=mode), [5, 4, 3, 2, 1, 0]
    assert (native.observation_space, native.action_space) == (
        loop.observation_space,
        loop.action_space,
    )
    assert_equal(native.reset(seed=seeds), loop.reset(seed=seeds))
    ends = np.zeros(2, int)
    for turn in range(30):
        actions = native.arena.choose("safe" if turn % 7 else "random")[:, 0]
        step = native.step(actions)
        assert_equal(plain(step), plain(loop.step(actions)))
        ends += np.sum(step[2:4], axis=1)
        if mode == AutoresetMode.DISABLED and (ended := step[2] | step[3]).any():
            found, expected = (it.reset(options={"reset_mask": ended})[0] for it in (native, loop))
            assert_array_equal(found, expected)
    assert ends.all()


def test_one_seed_gives_each_game_its_own_and_a_mask_leaves_the_others():
    envs = gymnasium.make_vec(ID, 3)
    first = envs.reset(seed=1)[0]
    assert_array_equal(first[2], gymnasium.make(ID, first_game=2).reset(seed=1)[0])
    moved = envs.step([UP] * 3)[0]
    again = envs.reset(seed=2, options={"reset_mask": np.array([False, True, False])})[0]
    assert_array_equal(again[::2], moved[::2])
    assert envs.arena.scores().turn.tolist() == [1, 0, 1]


@pytest.mark.parametrize("games", [None, 3])
def test_a_pickle_goes_on_exactly_and_unseeded_copies_differ(games):
    options = {"opponents": "greedy", "step_reward": 0.5}
    env = gymnasium.make_vec(ID, games, **options) if games else gymnasium.make(ID, **options)
    assert pickle.loads(pickle.dumps(env)).unwrapped.arena.seed != env.unwrapped.arena.seed
    up, down = ([way] * games if games else way for way in (UP, DOWN))
    env.reset(seed=1)
    env.step(up)
    copy = pickle.loads(pickle.dumps(env))
    for action in (down, up, up):
        assert_equal(copy.step(action), env.step(action))
    assert copy.unwrapped.arena.checksum() == env.unwrapped.arena.checksum()


def test_each_game_has_its_frame():
    envs = gymnasium.make_vec(ID, 2, render_mode="ansi")
    env = gymnasium.make(ID, render_mode="rgb_array")
    for each in (envs, env):
        each.reset(seed=1)
    assert envs.render() == (envs.arena.render(0), envs.arena.render(1))
    assert_array_equal(env.render(), envs.arena.render(0, "rgb_array"))


def test_misuse_is_named_and_changes_no_game():
    with pytest.raises(ValueError, match="got 2 opponents for 3 other snakes"):
        gymnasium.make(ID, opponents=["safe", "safe"])
    with pytest.raises(ValueError, match=r"an opponent must be one of .*'flood'"):
        gymnasium.make(ID, opponents="clever")
    with pytest.raises(TypeError, match="give make_vec an autoreset_mode"):
        gymnasium.make_vec(ID, 2, restart="manual")
    envs = gymnasium.make_vec(ID, 2)
    with pytest.raises(ResetNeeded):
        envs.step([UP, UP])
    envs.reset()
    before = envs.arena.checksum()
    for call, reason in [
        (lambda: envs.step([UP, 7]), "move 7 for snake 0 of game 1"),
        (lambda: envs.step([UP, -1]), "move -1 for snake 0 of game 1"),
        (lambda: envs.step([UP]), "for 2 games"),
        (lambda: envs.reset(seed=[1]), "got 1 seeds for 2 games"),
        (lambda: envs.reset(options={"grids": []}), "no option 'grids'"),
    ]:
        with pytest.raises(ValueError, match=reason):
            call()
    assert envs.arena.checksum() == before
    envs.close()
    with pytest.raises(ClosedEnvironmentError):
        envs.reset()


@pytest.mark.parametrize("kind", [PPO, MaskablePPO])
def test_stable_baselines3_trains_on_it_as_it_is(kind):
    env = gymnasium.make(ID) if kind is PPO else make_vec_env(ID, 2, seed=1)
    model = kind("MlpPolicy", env, n_steps=128, n_epochs=1, seed=1)
    before = model.policy.parameters_to_vector()
    model.learn(256)
    assert (model.policy.parameters_to_vector() != before).any()
    assert {episode["r"] for episode in model.ep_info_buffer} == {-1}
