"""Tensors on a device have the values of the NumPy environment, shared or copied."""

import ctypes
import gc
import os
import pickle
import subprocess
import sys
import sysconfig
from pathlib import Path

import gymnasium
import jax.numpy as jnp
import numpy as np
import pytest
import torch

import viperpit

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")

MODES = ["NextStep", "SameStep", "Disabled"]
# None of these is exact in binary, so the returns show any wrong rounding.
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
    else:
        np.testing.assert_array_equal(found[picked].numpy(), expected, strict=True)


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
    ],
)
def test_relative_actions_and_boards_in_place_are_shared_too(options):
    options = {"autoreset_mode": "SameStep", **REWARDS, **options}
    tensors = make(**options, **SHARED)
    assert tensors.shares_memory
    play_alike(tensors, make(**options))


def test_returns_are_rounded_as_on_a_cpu_for_any_rewards():
    random = np.random.default_rng(2)
    for spread in [0, 0, 1, 1, 3, 30, 60, 200]:
        parts = random.normal(size=4) * 2.0 ** random.integers(-spread, spread + 1, 4)
        # Powers of two and opposites make ties and cancellations.
        parts[1] = random.choice([parts[1], -parts[0], -parts[0] / 3, parts[0] * 2.0**-53])
        options = {"size": (3, 2), "max_steps": 25, **dict(zip(REWARDS, parts, strict=True))}
        play_alike(make(**options, **SHARED), make(**options), 25)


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


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux exports memory")
def test_the_import_into_cuda_against_a_stand_in_for_its_driver(tmp_path):
    here = Path(__file__).parent
    header = next(Path(sysconfig.get_path("purelib")).glob("nvidia/*/include/cuda.h"))
    build = ["cc", "-shared", "-fPIC", f"-I{header.parent}", here / "fake_cuda.c"]
    subprocess.run(
        [*build, "-Wl,-soname,libcuda.so.1", "-o", tmp_path / "libcuda.so.1"], check=True
    )
    code = f"import test_tensors; test_tensors.use_the_stand_in({str(tmp_path)!r})"
    subprocess.run([sys.executable, "-c", code], cwd=here, check=True)


def use_the_stand_in(folder):
    """Runs in a process of its own, where PyTorch is told that the card's memory is the host's."""
    # A library that is loaded already answers to its name.
    cuda = ctypes.CDLL(f"{folder}/libcuda.so.1")
    count = lambda name: ctypes.c_int.in_dll(cuda, f"fake_{name}").value  # noqa: E731
    pointer = ctypes.PYFUNCTYPE(ctypes.c_void_p, ctypes.py_object, ctypes.c_char_p)
    pointer = pointer(("PyCapsule_GetPointer", ctypes.pythonapi))
    from_dlpack, empty, to = torch.from_dlpack, torch.empty, torch.Tensor.to

    def as_if_on_the_host(capsule):
        device = (ctypes.c_int32 * 2).from_address(pointer(capsule, b"dltensor") + 8)
        assert device[:] == [2, 0]
        device[0] = 1
        return from_dlpack(capsule)

    card = type("Empty", (), {"device": torch.device("cuda:0")})
    torch.utils.dlpack.from_dlpack = as_if_on_the_host
    torch.empty = lambda *shape, **rest: (
        card if rest == {"device": "cuda"} else empty(*shape, **rest)
    )
    torch.Tensor.to = lambda tensor, device: tensor if device == card.device else to(tensor, device)
    lavapipe = next(each for each in viperpit.adapters() if "llvmpipe" in each["name"])
    os.environ["FAKE_CUDA_UUID"] = lavapipe["uuid"]

    options = {"autoreset_mode": "SameStep", **REWARDS}
    envs = make(**options, device="cuda", copy=False)
    assert (envs.shares_memory, envs.backend, count("imports")) == (True, "gpu", 1)
    waits = count("waits")
    play_alike(envs, make(**options), 20)
    assert count("waits") == waits + 21
    kept = envs.reset()[0]
    del envs
    gc.collect()
    assert (count("imports"), (kept == 1).sum()) == (1, GAMES)
    del kept
    assert [count(name) for name in ("imports", "mappings", "retained")] == [0, 0, 0]

    descriptors = len(list(Path("/proc/self/fd").iterdir()))
    for variable, value, reason in [
        ("FAKE_CUDA_FAULT", "import", "cuImportExternalMemory gave CUDA's error 304"),
        ("FAKE_CUDA_FAULT", "blind", "did not reach the other"),
        ("FAKE_CUDA_UUID", "ab" * 16, "Vulkan does not offer CUDA's device 0"),
    ]:
        os.environ[variable] = value
        with pytest.warns(RuntimeWarning, match=reason):
            envs = make(**options, device="cuda")
        play_alike(envs, make(**options), 3)
        assert [count(name) for name in ("imports", "mappings", "retained")] == [0, 0, 0]
    assert len(list(Path("/proc/self/fd").iterdir())) == descriptors
