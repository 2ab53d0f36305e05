"""The plain API."""

import copy
import json
import pickle
import subprocess
import sys

import matplotlib.pyplot as plt
import numpy as np
import pytest
from numpy.testing import assert_array_equal

import viperpit
from viperpit import Batch, Status

UP, RIGHT, DOWN, LEFT = range(4)
OBSERVATIONS = ["grid", "planes", "plane_bytes", "window", "features", "action_mask"]


def play_randomly(batch, steps):
    for actions in np.random.default_rng(0).integers(batch.action_count, size=(steps, len(batch))):
        outcomes = batch.step(actions)
    return outcomes


def test_a_step_moves_the_grids_that_were_set(backend):
    batch = Batch(3, preset="leetcode", size=(3, 2), food=[(0, 2)], backend=backend)
    grid = [[1, 2, -1], [0, 0, 0]]
    batch.set_grids([grid] * 3)
    outcomes = batch.step([RIGHT, DOWN, UP])
    assert outcomes.status.tolist() == [Status.ALIVE, Status.ALIVE, Status.HIT_WALL]
    assert outcomes.ate.tolist() == [True, False, False]
    assert outcomes.ended.tolist() == [False, False, True]
    assert_array_equal(batch.grids()[0], [[1, 2, 3], [0, 0, 0]])
    assert_array_equal(batch.observe(games=[2], last=True), [grid])
    assert_array_equal(batch.grids([2]), [[[1, 0, -1], [0, 0, 0]]])


@pytest.mark.parametrize("rules", [{"preset": "torus"}, {"size": "13x11", "food": 3}])
def test_every_observation_equals_the_references(backend, rules):
    batch, reference = (Batch(70, seed=1, backend=b, **rules) for b in [backend, "reference"])
    for each in [batch, reference]:
        each.run("greedy", steps=60)
        play_randomly(each, 2)
    for name in OBSERVATIONS:
        for last in [False, True]:
            expected = reference.observe(name, window=7, last=last)
            assert_array_equal(batch.observe(name, window=7, last=last), expected, strict=True)


@pytest.mark.parametrize("games", [[], [499], [7, 3, 7, 480], list(range(0, 500, 3))])
def test_picked_games_are_rows_of_the_whole_observation(backend, games):
    batch = Batch(500, seed=1, backend=backend)
    for name in ["planes", "features"]:
        assert_array_equal(batch.observe(name, games), batch.observe(name)[games])


def test_an_observation_can_go_into_the_callers_array():
    batch, out = Batch(5), np.zeros((2, 5, 12, 12), np.int16)
    batch.observe(out=out[1])
    assert_array_equal(out[1], batch.grids())


def test_a_grid_goes_straight_into_imshow():
    image = plt.imshow(Batch(size=(5, 3)).grids()[0])
    assert image.get_size() == (3, 5)
    plt.close()


@pytest.mark.parametrize("food", [2, [(1, 2), (0, 0)], [[], [(1, 2)]]])
def test_the_rules_of_a_batch_are_the_options_that_give_them(food):
    rules = {"width": 5, "height": 7, "edges": "wrap", "actions": "relative", "tail": "blocks"}
    rules |= {"reverse": "fatal", "start": (3, 1), "heading": "up", "length": 3, "food": food}
    rules |= {"max_steps": 50, "max_hunger": 9}
    assert Batch(**rules).rules == rules


def test_options_may_be_numpy_values():
    plain = Batch(2, size=(4, 3), seed=5, food=[[(1, 2)], [(0, 1)]])
    food = np.array([[(1, 2)], [(0, 1)]])
    arrays = Batch(np.int64(2), size=np.array([4, 3]), seed=np.uint64(5), food=food)
    assert (arrays.rules, arrays.checksum()) == (plain.rules, plain.checksum())


@pytest.mark.parametrize("dtype", [np.float16, np.float32, float])
def test_whole_numbers_may_be_stored_as_floats(dtype):
    grid, food = [[1, 2, -1], [0, 0, 0]], [(0, 2), (1, 1)]
    batch = Batch(size=np.array([3, 2], dtype), food=np.array(food, dtype), start=(0.0, 1.0))
    batch.set_grids(np.array(grid, dtype))
    assert_array_equal(batch.grids(), [grid])
    assert (batch.rules["food"], batch.rules["start"]) == (food, (0, 1))


def test_an_unseeded_batch_draws_a_seed_that_repeats_it():
    batch = Batch(50)
    assert Batch(50).checksum() != batch.checksum() == Batch(50, seed=batch.seed).checksum()


def test_reseeding_starts_over_and_resetting_goes_on():
    batch = Batch(50, seed=1)
    first = batch.grids()
    batch.reset(np.arange(50) < 25)
    assert (batch.grids()[:25] != first[:25]).any()
    assert_array_equal(batch.grids()[25:], first[25:])
    batch.reseed(1)
    assert_array_equal(batch.grids(), first)


@pytest.mark.parametrize(
    "clone", [copy.copy, copy.deepcopy, lambda b: pickle.loads(pickle.dumps(b))]
)
def test_a_copy_goes_on_identically(backend, clone):
    batch = Batch(40, backend=backend)
    batch.reseed(range(40))
    play_randomly(batch, 9)
    twin = clone(batch)
    assert_array_equal(play_randomly(twin, 30), play_randomly(batch, 30))
    assert (twin.backend, twin.checksum()) == (backend, batch.checksum())


def test_a_snapshot_goes_on_on_another_backend(tmp_path):
    batch = Batch(40, preset="torus", backend="cpu")
    batch.run("greedy", steps=20)
    batch.save(tmp_path / "games.snapshot")
    loaded = Batch.load(tmp_path / "games.snapshot", backend="gpu")
    assert loaded.run("greedy", steps=50) == batch.run("greedy", steps=50) | {"backend": "gpu"}


def test_the_cycle_policy_fills_every_board(backend):
    result = viperpit.run("cycle", 30, episodes=2, size=4, backend=backend)
    assert (result["episodes"], result["wins"], result["mean_score"]) == (60, 60, 15)
    assert result["histogram"] == {15: 60}


def test_a_wgsl_policy_reads_the_parameters_of_its_group(tmp_path):
    source = "fn policy(view: View) -> u32 { return u32(parameter(0u)); }"
    path = tmp_path / "fixed {1}.wgsl"
    path.write_text(source)
    rules = {"preset": "leetcode", "size": 4, "food": [(0, 1), (0, 2)]}
    for policy in [source, f"{source} // As in fixed.wgsl", path, str(path)]:
        result = viperpit.run(policy, 6, parameters=[[RIGHT], [DOWN]], **rules)
        assert (result["backend"], result["group_scores"]) == ("gpu", [2, 0])


def test_an_adapter_is_picked_by_its_index():
    adapter = viperpit.adapters()[-1]
    assert Batch(adapter=adapter["index"]).adapter == adapter["name"]


def test_snake_game_answers_leetcodes_example():
    game = viperpit.SnakeGame(3, 2, [[1, 2], [0, 1]])
    twin = copy.deepcopy(game)
    assert [game.move(direction) for direction in "RDRULUD"] == [0, 0, 1, 1, 2, -1, -1]
    assert twin.move("R") == 0


def test_a_run_by_episodes_truncates_a_snake_that_circles(backend):
    batch = Batch(2, preset="leetcode", size=(3, 2), food=[(1, 2), (0, 1)], backend=backend)
    assert batch.run("greedy")["truncations"] == 2
    assert viperpit.run("greedy", 2, **batch.rules)["truncations"] == 2


@pytest.mark.parametrize("food", [2, [(0, 1)]])
def test_rules_go_from_a_batch_into_a_recording_and_from_a_report_into_a_batch(tmp_path, food):
    def command(*words):
        return subprocess.check_output([sys.executable, "-m", "viperpit", *words], text=True)

    rules = Batch(food=food).rules
    game = {"version": 1, "rules": rules, "seed": 1, "game": 0, "episode": 0, "actions": ""}
    (tmp_path / "game.json").write_text(json.dumps(game))
    assert "step 0" in command("replay", tmp_path / "game.json")
    report = command("run", "--json", "--games=1", "--steps=1", f"--food={json.dumps(food)}")
    assert Batch(**json.loads(report)["rules"]).rules == rules


def test_a_policy_file_is_decoded_as_the_command_does(tmp_path):
    path = tmp_path / "right.wgsl"
    path.write_text("fn policy(view: View) -> u32 { return RIGHT; }", encoding="utf-16")
    assert Batch(2, backend="gpu").choose(path).tolist() == [RIGHT, RIGHT]
