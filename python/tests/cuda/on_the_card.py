"""Tensors on the stand-in's card. test_cuda.py runs these, in a process that can find it."""

import gc
import pickle

import card
import numpy as np
import pytest
import torch
from test_tensors import GAMES, REWARDS, make, play_alike

import viperpit

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")

CUDA = {"device": "cuda", "copy": False}
ONES = torch.ones(GAMES, dtype=torch.int64)


@pytest.fixture(autouse=True)
def plugged_in():
    with card.plugged_in():
        yield
    assert card.driver.stand_in_current_contexts() == 0


def started(**options):
    envs = make(**options)
    return envs, *envs.reset()


@pytest.mark.parametrize(
    "options",
    [
        {"autoreset_mode": "SameStep", "size": (3, 2), "observation": ["grid", "features"]},
        {"autoreset_mode": "Disabled", "copy": True},
        {"autoreset_mode": "SameStep", "size": (19, 17), "food": 3, "observation": "planes"},
    ],
)
def test_every_value_equals_that_of_the_numpy_environment(options):
    options = {"max_steps": 7, **REWARDS, **options}
    envs, arrays = make(**CUDA | options), make(**options)
    assert (envs.shares_memory, envs.batch.adapter) == (True, "Stand-in 0")
    play_alike(envs, arrays, 12)
    assert envs.batch.checksum() == arrays.batch.checksum()


def test_a_step_is_two_kernels_on_the_current_stream_and_neither_waits_nor_allocates():
    (envs, *_), (arrays, *_) = started(**CUDA), started()
    card.call("cuCtxSynchronize")
    before = [card.count(name) for name in ("waits", "allocations", "launches")]
    with card.new_stream():
        envs.step(ONES)
        grids = envs.step(ONES.byte()[:, None])[0]
        envs.reset(options={"reset_mask": ONES == 0})
        after = [card.count(name) for name in ("waits", "allocations", "launches")]
        assert np.subtract(after, before).tolist() == [0, 0, 5]
        arrays.step(ONES)
        np.testing.assert_array_equal(grids.clone(), arrays.step(ONES)[0])


def test_a_graph_plays_on_after_other_seeds_levels_and_copies():
    levels = np.zeros((2, 8, 8), int)
    levels[1, 3] = [0, -2, -2, -2, -2, -2, -2, 0]
    options = {"levels": levels[:1], "autoreset_mode": "Disabled"}
    (envs, _, info), (arrays, *_) = started(**options, **CUDA), started(**options)
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        for _ in range(3):
            actions = info["action_mask"].int().argmin(1)
            _, _, terminated, truncated, info = envs.step(actions)
            grids, info = envs.reset(options={"reset_mask": terminated | truncated})
    for change in [
        lambda it: None,
        lambda it: it.reset(seed=8),
        lambda it: it.batch.set_levels(levels),
        lambda it: it.batch.copy_games(np.arange(GAMES)[::-1]),
    ]:
        change(envs), change(arrays)
        envs.reset(options={"reset_mask": ONES == 0})
        graph.replay()
        expected, seen = arrays.reset(options={"reset_mask": np.zeros(GAMES, bool)})
        for _ in range(3):
            _, _, terminated, truncated, _ = arrays.step(seen["action_mask"].argmin(1))
            expected, seen = arrays.reset(options={"reset_mask": terminated | truncated})
        np.testing.assert_array_equal(grids.clone(), expected)
        np.testing.assert_array_equal(info["level"].clone(), seen["level"])
        assert envs.batch.checksum() == arrays.batch.checksum()


@pytest.mark.parametrize(
    "later", [lambda it: it.batch.checksum(), lambda it: it.reset(), lambda it: it.close()]
)
def test_a_bad_action_stops_all_games_until_a_call_on_the_host_has_named_it(later):
    envs, *_ = started(**CUDA)
    before, actions = envs.batch.checksum(), ONES.index_fill(0, torch.tensor([300, 270]), -5)
    envs.step(actions)
    envs.step(ONES)
    actions.fill_(9)
    with pytest.raises(ValueError, match="action -5 for game 270 is out of range"):
        later(envs)
    assert envs.batch.checksum() == before


def test_a_step_tells_of_an_earlier_bad_action_once_that_has_run():
    (envs, *_), (arrays, *_) = started(**CUDA), started()
    actions = 4 * ONES
    assert not envs.step(actions)[1].any()
    with pytest.raises(ValueError, match="action 4 for game 0"):
        envs.step(ONES)
    np.testing.assert_array_equal(envs.step(ONES)[0].clone(), arrays.step(ONES)[0])


def test_a_capture_survives_the_collector_and_a_call_that_it_cannot_hold_loses_nothing():
    (envs, *_), (garbage, *_) = started(**CUDA), started(**CUDA)
    before, frees = envs.batch.checksum(), card.count("frees")
    with torch.cuda.graph(torch.cuda.CUDAGraph()):
        envs.step(ONES)
        del garbage
        gc.collect()
    assert card.count("frees") > frees
    with (
        pytest.raises(RuntimeError, match="cuStreamEndCapture"),
        torch.cuda.graph(torch.cuda.CUDAGraph()),
        pytest.raises(ValueError, match="graph is being captured"),
    ):
        envs.batch.checksum()
    assert envs.batch.checksum() == before


def test_all_memory_is_freed_with_the_last_tensor_and_a_pickle_has_its_own():
    gc.collect()
    live = card.count("allocations") - card.count("frees")
    envs, grids, _ = started(**CUDA)
    other = pickle.loads(pickle.dumps(envs))
    assert other.step(ONES)[0].equal(envs.step(ONES)[0])
    del envs, other, _
    gc.collect()
    assert card.count("allocations") - card.count("frees") == live + 1
    assert (grids == 1).sum() == GAMES
    del grids
    assert card.count("allocations") - card.count("frees") == live


@pytest.mark.parametrize("place", [{}, {"adapter": "cuda", "batch_size": GAMES}])
def test_evaluate_shows_a_player_on_the_card_what_an_environment_does(place):
    def player(seen):
        shown.append(seen)
        return seen["action_mask"].int().argmax(1)

    shown, options = [], {"observation": ["grid", "features", "action_mask"], "size": (3, 2)}
    options["max_steps"] = 7
    found = viperpit.evaluate(player, GAMES, device="cuda", seed=3, **options, **place)
    for name, expected in started(**options, **CUDA)[1].items():
        assert isinstance(shown[0][name], card.Sent)
        np.testing.assert_array_equal(shown[0][name].cpu(), expected.clone(), strict=True)
    on_host = viperpit.evaluate(lambda it: it["action_mask"].argmax(1), GAMES, seed=3, **options)
    for key in ["scores", "statuses", "episode_steps", "checksum"]:
        np.testing.assert_array_equal(found[key], on_host[key])


def test_an_arena_in_a_graph_equals_one_on_the_host_and_follows_its_games_to_a_wider_store():
    options = {"snakes": 2, "size": 7, "seed": 1, "max_turns": 4, "step_reward": 0.1}
    envs, arrays = (viperpit.ArenaVectorEnv(50, **options, **place) for place in (CUDA, {}))
    envs.reset(), arrays.reset()
    moves, graph = torch.arange(100).view(50, 2) % 3, torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        *found, info = envs.step(moves)
    request = arrays.arena.request()
    request["board"]["hazards"] = [{"x": 3, "y": y} for y in range(7)]
    for step in range(9):
        if step == 5:
            envs.arena.set_requests(request), arrays.arena.set_requests(request)
        graph.replay()
        *expected, seen = arrays.step(moves)
        for one, other in zip(found, expected, strict=True):
            np.testing.assert_array_equal(one.clone(), other)
        for game in np.flatnonzero(seen["game_over"]):
            np.testing.assert_array_equal(info["final_obs"][game], seen["final_obs"][game])
    assert envs.arena.checksum() == arrays.arena.checksum()
    assert envs.arena.totals() == arrays.arena.totals()
