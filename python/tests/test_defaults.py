"""Under default settings an environment misreads, skips and loses nothing."""

import pickle
import sys
from unittest.mock import Mock

import gymnasium
import numpy as np
import pytest
from gymnasium.wrappers.vector import RecordVideo
from numpy.testing import assert_array_equal, assert_equal

import viperpit
from viperpit import Arena, ArenaVectorEnv, Batch
from viperpit.arena import parallel_env
from viperpit.sb3 import SnakeVecEnv

SNAKE = "viperpit/Snake-v1"
BOARDS = np.array([[[1, 2, -1], [0, 0, 0]], [[0, 0, 0], [-1, 2, 1]]])
MAKERS = {
    "single": lambda **options: gymnasium.make(SNAKE, **options).unwrapped,
    "vector": lambda **options: gymnasium.make_vec(SNAKE, 4, **options),
    "tensors": lambda **options: gymnasium.make_vec(SNAKE, 4, device="cpu", **options),
    "sb3": lambda **options: SnakeVecEnv(4, **options),
    "arena": lambda **options: ArenaVectorEnv(4, **options),
    "pettingzoo": parallel_env,
}


def games_of(env):
    return env.arena if hasattr(env, "arena") else env.batch


@pytest.mark.parametrize("make", MAKERS.values(), ids=MAKERS)
def test_the_first_reset_gives_fresh_episodes_whatever_was_played_before(make, backend):
    played, untouched = make(seed=1, backend=backend), make(seed=1)
    games = games_of(played)
    games.run("greedy", 9) if isinstance(games, Arena) else games.run("greedy", steps=9)
    played.reset(), untouched.reset()
    assert games.checksum() == games_of(untouched).checksum()


@pytest.mark.parametrize("name", ["single", "vector", "tensors", "arena", "pettingzoo"])
def test_the_games_tell_the_seed_of_the_last_reset(name):
    env = MAKERS[name](seed=1)
    env.reset(seed=7)
    assert games_of(env).seed == 7


@pytest.mark.parametrize("make", MAKERS.values(), ids=MAKERS)
def test_copies_draw_their_own_seeds_unless_there_is_one_or_play_has_started(make):
    def checksums(env):
        again = pickle.dumps(pickle.loads(pickle.dumps(env)))
        return {games_of(pickle.loads(again)).checksum() for _ in range(12)}

    env, seeded, reseeded = make(size=19), make(seed=1), make()
    assert len(checksums(env)) > 6
    env.reset()
    games_of(reseeded).reseed(5)
    for each in (env, seeded, reseeded):
        assert checksums(each) == {games_of(each).checksum()}


@pytest.mark.parametrize("kind", [np.uint8, np.int8, np.int64, list])
def test_zeros_and_ones_for_each_game_are_a_mask(kind):
    mask = [0, 0, 0, 1] if kind is list else np.array([0, 0, 0, 1], kind)
    for name in ["vector", "tensors", "arena"]:
        found, expected = MAKERS[name](seed=1), MAKERS[name](seed=1)
        for envs, picked in [(found, mask), (expected, np.arange(4) == 3)]:
            envs.reset()
            envs.reset(options={"reset_mask": picked})
        assert games_of(found).checksum() == games_of(expected).checksum()
    for make in (Batch, Arena):
        found, expected = make(4, seed=1), make(4, seed=1)
        found.reset(mask), expected.reset([3])
        assert found.checksum() == expected.checksum()


def test_zeros_and_ones_that_could_be_either_are_refused():
    envs, batch = gymnasium.make_vec(SNAKE, 2), Batch(4, seed=1)
    envs.reset()
    for call in [
        lambda: envs.reset(options={"reset_mask": [0, 1]}),
        lambda: envs.batch.reset(np.array([1, 0], np.uint8)),
        lambda: batch.grids([0, 0, 0, 1]),
    ]:
        with pytest.raises(ValueError, match="could be a mask or indices"):
            call()
    assert len(envs.batch.step([1, 1], [1, 0]).status) == 2
    grids = batch.grids(np.array([0, 0, 0, 1], np.uintp))
    batch.copy_games([0, 0, 0, 1])
    assert_array_equal(batch.grids(), grids)


def test_stable_baselines_options_give_the_boards_of_one_reset():
    envs = SnakeVecEnv(2, size=(3, 2), seed=1)
    envs.set_options({"grids": BOARDS})
    assert_array_equal(envs.reset(), BOARDS)
    assert envs.reset().max() == 1
    envs.set_options([{}, {"grids": BOARDS[0]}])
    grids = envs.reset()
    assert (grids[0].max(), grids[1].tolist()) == (1, BOARDS[0].tolist())
    envs.set_options({"grid": BOARDS})
    with pytest.raises(ValueError, match="no option 'grid'"):
        envs.reset()


def test_an_arena_shows_the_last_board_of_a_game_that_restarts_at_once(backend):
    envs = ArenaVectorEnv(5, max_turns=3, seed=1, backend=backend)
    waiting = ArenaVectorEnv(5, max_turns=3, seed=1, restart="manual")
    envs.reset(), waiting.reset()
    for turn in range(1, 4):
        moves = waiting.arena.choose("safe")
        info, lasts = envs.step(moves)[-1], waiting.step(moves)[0]
        assert ("final_obs" in info) == (turn == 3)
    assert info["_final_obs"].all()
    assert_equal(list(info["final_obs"]), list(lasts))


@pytest.mark.parametrize("restart", ["same-step", "next-step", "manual"])
@pytest.mark.parametrize("device", [None, "cpu"])
def test_an_arenas_totals_keep_the_games_that_have_restarted(backend, restart, device):
    options = {"snakes": 2, "size": 7, "max_turns": 9, "restart": restart, "device": device}
    envs = ArenaVectorEnv(30, seed=1, backend=backend, **options)
    envs.reset()
    wins, causes = np.zeros(2, int), 0
    for step in range(40):
        info = envs.step(envs.arena.choose(["safe", "random"]))[-1]
        wins, causes = wins + np.sum(info["won"].tolist(), 0), causes + (info["cause"] > 0).sum()
        if restart == "manual":
            envs.reset(options={"reset_mask": info["game_over"]})
        envs = pickle.loads(pickle.dumps(envs)) if step == 20 else envs
    totals = envs.arena.totals()
    assert (totals["wins"], sum(totals["causes"].values())) == (wins.tolist(), causes)
    assert totals["games"] == wins.sum() + totals["draws"] + totals["unfinished"] > 100
    envs.reset()
    assert envs.arena.totals()["games"] == 30


def test_a_plain_arena_counts_its_wins_as_it_steps():
    arena, wins = viperpit.Arena(100, snakes=2, seed=1), 0
    for _ in range(300):
        wins += arena.step(arena.choose("greedy")).won.sum(0)
    assert arena.totals()["wins"] == wins.tolist() != [0, 0]


def test_gymnasiums_recorder_makes_a_video_of_the_chosen_games(tmp_path, monkeypatch):
    # Only the frames are ours, and not their encoding.
    for module in ["moviepy", "moviepy.video.io.ImageSequenceClip"]:
        monkeypatch.setitem(sys.modules, module, Mock())
    envs = gymnasium.make_vec(SNAKE, 4, size=3, render_mode="rgb_array", render_games=[0])
    recorder = RecordVideo(envs, str(tmp_path))
    recorder.reset(seed=1)
    (drawn,), (frame,) = envs.render([0]), recorder.recorded_frames
    assert frame.sum() == drawn.sum() > 0
    recorder.step(np.zeros(4, int))
    assert len(recorder.recorded_frames) == 2
    recorder.recorded_frames.clear()
