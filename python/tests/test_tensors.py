"""Tensors on a device have the values of the NumPy environment, shared or copied."""

import gc
import pickle

import gymnasium
import jax.numpy as jnp
import numpy as np
import pytest
import torch

import viperpit

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")

MODES = ["NextStep", "SameStep", "Disabled"]
REWARDS = {"food_reward": 0.7, "step_reward": -0.013, "death_reward": -1 / 3, "win_reward": 1e9 / 7}
SHARED = {"device": "cpu", "backend": "gpu"}
GAMES = 301


def make(games=GAMES, **options):
    return gymnasium.make_vec("viperpit/Snake-v1", games, seed=3, **options)


def assert_equal(found, expected, picked=slice(None)):
    if isinstance(expected, dict):
        assert found.keys() == expected.keys()
        for key in expected:
            assert_equal(found[key], expected[key], picked)
    elif expected.dtype == np.float64:
        assert found.dtype == torch.float32
        np.testing.assert_allclose(found[picked].clone(), expected, rtol=1e-6, atol=1e-6)
    else:
        expected = expected.astype(bool) if found.dtype == torch.bool else expected
        np.testing.assert_array_equal(found[picked].clone().numpy(), expected, strict=True)


def play_alike(tensors, arrays, steps=30):
    """Plays safe moves, mostly. Returns the statuses that were seen."""
    found, (observations, info) = tensors.reset(), arrays.reset()
    assert_equal(dict(enumerate(found)), dict(enumerate((observations, info))))
    random, seen = np.random.default_rng(1), set()
    for step in range(steps):
        masks = info["action_mask"]
        actions = (random.random(masks.shape) + 0.8 * masks).argmax(1)
        found, expected = tensors.step(torch.from_numpy(actions)), arrays.step(actions)
        info, ended = expected[4], expected[2] | expected[3]
        seen |= set(info.get("final_info", info)["status"].tolist())
        if "final_obs" in found[4]:
            finals, lasts = found[4].pop("final_obs"), info.pop("final_obs", None)
            for game in np.flatnonzero(ended):
                assert_equal(finals, lasts[game], game)
            if not ended.any():
                assert not any(found[4].pop(key).any() for key in ("_final_obs", "_final_info"))
                del found[4]["final_info"]
        assert_equal(dict(enumerate(found)), dict(enumerate(expected)))
        if arrays.autoreset_mode.value == "Disabled" and step % 5 == 0 and ended.any():
            found = tensors.reset(options={"reset_mask": torch.from_numpy(ended)})
            observations, info = arrays.reset(options={"reset_mask": ended})
            assert_equal(dict(enumerate(found)), dict(enumerate((observations, info))))
    return seen


@pytest.mark.parametrize("mode", MODES)
@pytest.mark.parametrize("place", [SHARED, {"device": "cpu"}, {**SHARED, "copy": False}])
def test_every_value_equals_that_of_the_numpy_environment(mode, place):
    options = {"size": (3, 2), "max_steps": 25, "autoreset_mode": mode, **REWARDS}
    options["observation"] = ["grid", "features"]
    tensors = make(**options, **place)
    assert tensors.shares_memory == ("backend" in place)
    assert play_alike(tensors, make(**options), 60) == {0, 1, 2, 3, 4}


@pytest.mark.parametrize(
    "options",
    [
        {"preset": "torus", "observation": "window", "window": 3},
        {"size": (19, 17), "food": 3, "observation": "planes", "max_steps": 7},
        {"levels": -2 * np.eye(17 * 3, dtype=int)[-4:].reshape(4, 3, 17), "max_steps": 7},
    ],
)
def test_relative_actions_boards_in_place_and_levels_are_shared_too(options):
    options = {"autoreset_mode": "SameStep", **REWARDS, **options}
    tensors = make(**options, **SHARED)
    assert tensors.shares_memory
    play_alike(tensors, make(**options))


def test_returns_are_the_same_to_the_last_bit_whether_shared_or_copied():
    random = np.random.default_rng(2)
    for spread in [0, 1, 3, 30]:
        parts = random.normal(size=4) * 2.0 ** random.integers(-spread, spread + 1, 4)
        options = {"size": (3, 2), "max_steps": 25, **dict(zip(REWARDS, parts, strict=True))}
        shared, copied = make(**options, **SHARED), make(**options, device="cpu")
        shared.reset(), copied.reset()
        for _ in range(25):
            actions = copied.batch.choose("greedy")
            returns = [envs.step(actions)[4]["episode_return"] for envs in (shared, copied)]
            assert torch.equal(*returns)
    with pytest.raises(ValueError, match="rewards of 32 bits"):
        make(device="cpu", food_reward=1e60)


@pytest.mark.parametrize("action", [4, -1, 256, 2**32, -(2**63)])
def test_a_bad_action_is_named_and_moves_no_game(action):
    envs, untouched = make(**SHARED), make(**SHARED)
    envs.reset(), untouched.reset()
    actions = torch.ones(GAMES, dtype=torch.int64)
    with pytest.raises(ValueError, match=f"action {action} for game 270 is out of range"):
        envs.step(actions.index_fill(0, torch.tensor([300, 270]), action))
    with pytest.raises(TypeError, match="must be integers"):
        envs.step(actions.float())
    with pytest.raises(ValueError, match="one for each game"):
        envs.step(actions[1:])
    assert envs.step(actions.byte()[:, None])[0].equal(untouched.step([1] * GAMES)[0])


def test_copy_gives_fresh_tensors_and_any_tensor_outlives_its_environment():
    for copy in [True, False]:
        envs = make(**SHARED, copy=copy)
        first, _ = envs.reset()
        before = first.clone()
        second = envs.step(jnp.ones(GAMES, int))[0]
        assert first.equal(before) == copy
        after = second.clone()
        envs.close()
        del envs
        gc.collect()
        make(**SHARED).reset(seed=9)
        assert second.equal(after)
        np.testing.assert_array_equal(jnp.from_dlpack(second), after)


def test_a_pickled_environment_shares_memory_of_its_own_and_plays_on():
    envs = make(**SHARED, copy=False)
    envs.reset()
    envs.step([0] * GAMES)
    other = pickle.loads(pickle.dumps(envs))
    found, expected = other.step([1] * GAMES), envs.step([1] * GAMES)
    assert other.shares_memory
    assert found[0].data_ptr() != expected[0].data_ptr()
    assert found[0].equal(expected[0])
    assert found[4]["episode_steps"].equal(expected[4]["episode_steps"])


def test_where_memory_cannot_be_shared_it_is_copied_after_one_warning():
    options = {"games": 3, "size": 130}
    with pytest.warns(RuntimeWarning, match="copies its tensors.*16,384 cells") as caught:
        tensors = make(**options, **SHARED)
    assert (len(caught), tensors.shares_memory) == (1, False)
    play_alike(tensors, make(**options), 3)
    with pytest.warns(RuntimeWarning, match="not with meta"):
        assert make(device="meta").reset()[0].is_meta


def test_a_restart_that_is_shown_on_a_large_board_is_not_stored():
    options = {"size": 17, "max_steps": 3, "autoreset_mode": "SameStep"}
    tensors, arrays = make(**options, **SHARED), make(**options)
    play_alike(tensors, arrays, 6)
    assert tensors.batch.checksum() == arrays.batch.checksum()
    assert tensors.batch.__getstate__()[0] == arrays.batch.__getstate__()[0]
    np.testing.assert_array_equal(
        *(it.batch.observe("grid", last=True) for it in (tensors, arrays))
    )


def test_a_batch_too_large_to_be_staged_on_a_software_adapter_is_the_same():
    options = {"games": 1030, "size": (3, 2), "autoreset_mode": "SameStep", **REWARDS}
    play_alike(make(**options, **SHARED), make(**options), 9)


ENVIRONMENTS = [make, lambda **options: viperpit.ArenaVectorEnv(5, **options)]


@pytest.mark.parametrize("place", [SHARED, {"device": "cpu"}])
@pytest.mark.parametrize("environment", ENVIRONMENTS)
def test_autograd_refuses_what_a_step_has_written_over(environment, place):
    envs, weight = environment(**place, copy=False), torch.ones(1, requires_grad=True)
    observations, _ = envs.reset()
    loss = (weight * observations).sum()
    envs.step(envs.action_space.sample())
    with pytest.raises(RuntimeError, match="modified by an inplace operation"):
        loss.backward()


@pytest.mark.parametrize("copy", [True, False])
@pytest.mark.parametrize("place", [SHARED, {"device": "cpu"}])
@pytest.mark.parametrize("environment", ENVIRONMENTS)
def test_an_environment_from_inference_mode_works_outside_it(environment, place, copy):
    with torch.inference_mode():
        envs = environment(**place, copy=copy)
        envs.reset()
        envs.step(envs.action_space.sample())
    observations, rewards, *_, info = envs.step(envs.action_space.sample())
    weight = torch.ones(1, requires_grad=True)
    (weight * observations).sum().backward()
    assert weight.grad == observations.sum()
    assert (rewards.dtype, info["action_mask"].dtype) == (torch.float32, torch.bool)
