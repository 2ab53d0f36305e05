"""Bad input raises an ordinary exception that names the cause, and moves no game."""

import numpy as np
import pytest
import torch
from numpy.testing import assert_array_equal

import viperpit
from viperpit import Batch, SnakeGame, SnakeVectorEnv

ACTIONS = [0, 1, 2, 3, 1]
INTEGERS = ["i1", "u1", "i2", "u2", "i4", "u4", "i8", "u8", ">i8"]


@pytest.fixture(params=["batch", "environment"])
def stepper(request):
    """Makes a function that steps five games and returns their grids."""

    def batch_step():
        batch = Batch(5, seed=1)
        return lambda actions: (batch.step(actions), batch.grids())[1]

    def environment_step():
        envs = SnakeVectorEnv(5, seed=1)
        envs.reset()
        return lambda actions: envs.step(actions)[0]

    return batch_step if request.param == "batch" else environment_step


@pytest.mark.parametrize(
    "actions",
    [
        *(np.array(ACTIONS, dtype) for dtype in INTEGERS),
        tuple(ACTIONS),
        np.repeat(ACTIONS, 2)[::2],
        np.array(ACTIONS[::-1])[::-1],
        np.array(ACTIONS)[:, None],
        np.frombuffer(b"\0" + np.array(ACTIONS).tobytes(), np.int64, offset=1),
        torch.tensor(ACTIONS),
    ],
)
def test_actions_in_any_form_give_the_same_games(stepper, actions):
    assert_array_equal(stepper()(actions), stepper()(ACTIONS))


@pytest.mark.parametrize(
    ("actions", "message"),
    [
        ([0, 0, 0, 0, 4], "action 4 for game 4"),
        ([0, 0, 256, 0, 0], "action 256 for game 2"),
        ([0, -1, 0, 0, 0], "action -1 for game 1"),
        (np.full(5, 255, np.uint8), "action 255"),
        ([0, 0, 0, 0, 1.5], "must be integers"),
        ([True] * 5, "must be integers"),
        (None, "must be integers"),
        ([0, 0, 0, 0], "one for each game"),
        ([], "one for each game"),
        (1, "one for each game"),
        ([[0] * 5], "one for each game"),
    ],
)
def test_bad_actions_raise_and_no_game_moves(stepper, actions, message):
    step = stepper()
    with pytest.raises((TypeError, ValueError), match=message):
        step(actions)
    assert_array_equal(step(ACTIONS), stepper()(ACTIONS))


@pytest.mark.parametrize(
    ("options", "error", "message"),
    [
        ({"games": 0}, ValueError, "at least 1"),
        ({"games": -1}, ValueError, "games must be from 0"),
        ({"games": 1e6}, TypeError, "games must be an integer"),
        ({"games": 10**15, "backend": "cpu"}, MemoryError, "memory"),
        ({"seed": 2**64}, ValueError, "seed must be from 0"),
        ({"sise": 8}, TypeError, "no option `sise`.*size"),
        ({"size": "big"}, ValueError, "20x10"),
        ({"size": 10_001}, ValueError, "from 1 to 10000"),
        ({"size": 8, "width": 4}, TypeError, "not both"),
        ({"edges": "round"}, ValueError, "'walls', 'wrap'"),
        ({"start": (0, -1)}, ValueError, r"\(row, column\)"),
        ({"food": [(99, 0)]}, ValueError, "off the 12x12 board"),
        ({"food": [1, 2]}, ValueError, r"\(row, column\)"),
        ({"food": [(0.5, 2)]}, ValueError, r"\(row, column\)"),
        ({"food": "lots"}, TypeError, "must be an integer"),
        ({"adapter": "no such card"}, RuntimeError, "no adapter matches"),
    ],
)
def test_bad_options_name_the_cause(options, error, message):
    with pytest.raises(error, match=message):
        Batch(**options)


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda b: b.observe("pixels"), ValueError, "no observation 'pixels'"),
        (lambda b: b.observe("window", window=4), ValueError, "odd side"),
        (
            lambda b: b.observe(out=np.empty((2, 2, 2))),
            ValueError,
            r"np.empty\(\(2, 2, 2\), 'int8'",
        ),
        (lambda b: b.observe(out=np.empty((2, 2, 4), "i1")[..., ::2]), ValueError, "contiguous"),
        (lambda b: b.reset([0, 2]), IndexError, "no game 2"),
        (lambda b: b.reset([True]), ValueError, "mask of 2"),
        (lambda b: b.reseed([1]), ValueError, "1 seeds for 2 games"),
        (lambda b: b.reseed([1, -1]), ValueError, "seed must be"),
        (lambda b: b.set_grids([[1, 0], [0, 2]]), ValueError, "body is broken"),
        (lambda b: b.set_grids([[1, 0], [0, 2**32]]), ValueError, "means nothing"),
        (lambda b: b.set_grids([[1, 0], [0, 0.5]]), ValueError, "0.5 means nothing"),
        (lambda b: b.set_grids([[1, 0], [0, np.nan]]), ValueError, "nan means nothing"),
        (lambda b: b.set_grids([[True, False]] * 2), TypeError, "whole numbers"),
        (lambda b: b.run("no {such}.wgsl"), FileNotFoundError, "no {such}.wgsl"),
        (lambda b: b.set_grids([[1, 0], [0, 0]], first=2), ValueError, "not a range"),
        (lambda b: b.set_grids([1, 0]), ValueError, "shape"),
        (lambda b: b.run("clever"), ValueError, "no policy `clever`"),
        (lambda b: b.run(print), TypeError, "call `step`"),
        (lambda b: b.run("greedy", steps=1, episodes=1), TypeError, "not both"),
        (lambda b: b.run("greedy", parameters=[1]), ValueError, "takes no parameters"),
        (lambda b: b.run("fn policy() {}"), ValueError, "gpu backend"),
        (lambda b: b.save("no/such/folder"), FileNotFoundError, "cannot write"),
    ],
)
def test_a_refused_call_changes_no_game(call, error, message):
    batch = Batch(2, size=2, backend="cpu")
    before = batch.checksum()
    with pytest.raises(error, match=message):
        call(batch)
    assert batch.checksum() == before


def started():
    env = viperpit.SnakeEnv()
    env.reset()
    return env


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: SnakeVectorEnv(autoreset_mode="never"), "NextStep"),
        (lambda: SnakeVectorEnv(death_reward=float("nan")), "finite"),
        (lambda: SnakeVectorEnv(observation=[]), "at least one"),
        (lambda: started().step(256), "action 256 for game 0"),
        (lambda: started().step(np.int8(-1)), "action -1 for game 0"),
        (lambda: viperpit.SnakeEnv().step([0, 1]), "one for each game"),
        (lambda: SnakeVectorEnv().render(), "render_mode"),
        (lambda: SnakeGame(2, 2, []).move("up"), "'U', 'R', 'D' or 'L'"),
        (lambda: Batch.load(__file__), "cannot load"),
        (lambda: viperpit.run("fn policy(view: View) -> u32 { return }"), "policy.wgsl"),
    ],
)
def test_other_mistakes_are_value_errors(call, message):
    with pytest.raises(ValueError, match=message):
        call()
