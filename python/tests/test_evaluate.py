"""`evaluate`, `compare` and `watch`, and the level of each episode."""

import io
import json
import signal
import subprocess
import sys
import time

import numpy as np
import pytest
import torch
from PIL import Image

import viperpit
from viperpit import Batch, SnakeEnv, SnakeVectorEnv, Status
from viperpit.sb3 import SnakeVecEnv

SEES = {"observation": ["positions", "action_mask"]}
GAMES = {"size": 4, "seed": 3, "first_game": 9}
SHARED = {"device": "cpu", "backend": "gpu"}
FIXED = "fn policy(view: View) -> u32 { return u32(parameter(0u)); }"
# Level i has i walls, so a grid tells its level.
LEVELS = [-2 * (np.arange(16) < walls).reshape(4, 4) for walls in range(4)]


def chase(seen):
    rows, columns = (seen["positions"][:, 4:6] - seen["positions"][:, :2]).T
    towards = np.stack([rows < 0, columns > 0, rows > 0, columns < 0], 1)
    return (seen["action_mask"] * (1 + towards)).argmax(1)


def plain(result):
    return {key: np.asarray(value).tolist() for key, value in result.items()}


def walls(grids):
    return (np.asarray(grids) == -2).sum((-2, -1)).tolist()


def test_a_policys_results_agree_with_its_episodes_and_with_the_command(tmp_path):
    result = viperpit.evaluate("greedy", 200, episodes=3, size=(3, 2), seed=3, first_game=9)
    flags = "--policy greedy --games 200 --episodes 3 --size 3x2 --seed 3 --first-game 9 --json"
    command = [sys.executable, "-m", "viperpit", "run", *flags.split(), "--csv", tmp_path / "a.csv"]
    printed = json.loads(subprocess.check_output(command))
    for end in ("best", "worst"):
        del printed[end]["watch"]
    for key in viperpit.Result.__required_keys__ - {"histogram"}:
        assert result[key] == printed[key], key

    rows = [line.split(",") for line in (tmp_path / "a.csv").read_text().split()[1:]]
    assert len(rows) == result["scores"].size
    for game, episode, status, score, steps in rows:
        at = int(game) - 9, int(episode)
        found = [result[key][at] for key in ("statuses", "scores", "episode_steps")]
        assert found == [Status[status.upper()], int(score), int(steps)]
    won = result["statuses"] == Status.WON
    assert 0 < result["win_rate"] == won.mean() < 1
    assert result["mean_win_steps"] == pytest.approx(result["episode_steps"][won].mean())
    # Wilson's ends are the rates from which the one that was seen is 1.96 deviations away.
    for end in result["win_rate_interval"]:
        assert abs(won.mean() - end) == pytest.approx(1.96 * (end * (1 - end) / 600) ** 0.5)


def test_there_are_a_thousand_games_unless_each_has_a_list_of_food():
    assert viperpit.evaluate("random", size=4)["scores"].shape == (1000, 1)
    food = [[(0, 1)], [(0, 1), (0, 2)], [(1, 1)]]
    options = {"preset": "leetcode", "size": 3, "food": food}
    result = viperpit.evaluate(lambda grids: [1] * len(grids), batch_size=2, **options)
    assert result["scores"].tolist() == [[1], [2], [0]]
    assert viperpit.watch(lambda _: [1], game=1, **options).score == 2


@pytest.mark.parametrize("batch_size", [1, 7, 1000])
def test_batch_size_changes_no_result_and_hides_finished_games(batch_size):
    def counting(seen):
        rows.append(len(seen["positions"]))
        return chase(seen)

    rows, options = [], {"games": 20, "episodes": 2, "levels": LEVELS, **GAMES, **SEES}
    whole = viperpit.evaluate(counting, **options)
    assert set(rows) == {20}
    rows.clear()
    assert plain(viperpit.evaluate(counting, batch_size=batch_size, **options)) == plain(whole)
    assert (max(rows), sum(rows)) == (min(batch_size, 20), whole["steps"])
    parts = viperpit.evaluate("planner", batch_size=batch_size, **options)
    assert plain(parts) == plain(viperpit.evaluate("planner", **options))


def test_device_gives_the_tensors_of_an_environment():
    def with_tensors(seen):
        assert (seen["action_mask"].dtype, torch.is_grad_enabled()) == (torch.bool, False)
        return torch.from_numpy(chase({name: it.numpy() for name, it in seen.items()}))

    result = viperpit.evaluate(with_tensors, 10, device="cpu", **GAMES, **SEES)
    assert plain(result) == plain(viperpit.evaluate(chase, 10, **GAMES, **SEES))


def test_wgsl_is_scored_and_watched_with_each_games_parameters():
    options = {"games": 4, "size": 5, "start": (1, 1), "parameters": [[0], [1]], "seed": 1}
    result = viperpit.evaluate(FIXED, batch_size=3, **options)
    assert result["episode_steps"].ravel().tolist() == [2, 2, 4, 4]
    assert viperpit.watch(FIXED, game=2, **options).episode_steps == 4
    with pytest.raises(ValueError, match="from 0 to 3"):
        viperpit.watch(FIXED, game=4, **options)


def test_a_snake_that_circles_ends_with_no_limit_on_hunger():
    options = {"preset": "torus", "seed": 1, "max_hunger": None}
    straight = lambda grids: np.ones(len(grids), int)  # noqa: E731
    assert viperpit.evaluate(straight, 5, **options)["truncations"] == 5
    assert viperpit.evaluate(straight, 1, max_steps=5000, **options)["steps"] == 5000
    assert viperpit.watch(straight, speed=1000, **options).status == Status.TRUNCATED


def test_a_long_evaluation_shows_progress_and_ctrl_c_stops_it(monkeypatch, capsys):
    monkeypatch.setattr("viperpit._evaluate._QUIET_SECONDS", 0.01)
    before, start = signal.signal(signal.SIGALRM, signal.default_int_handler), time.monotonic()
    signal.setitimer(signal.ITIMER_REAL, 1)
    try:
        with pytest.raises(KeyboardInterrupt):
            viperpit.evaluate("cycle", 64, size=1000, backend="cpu", progress=True)
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, before)
    assert time.monotonic() - start < 10
    printed = capsys.readouterr()
    assert ("0/64" in printed.err, printed.out) == (True, "")


def test_compare_pairs_the_episodes_of_a_drawn_seed():
    players = {"mine": (chase, SEES), "cycle": "cycle", "planner": "planner"}
    comparison = viperpit.compare(players, 100, size=4, baseline="planner")
    mine, cycle, planner = comparison.results.values()
    assert mine["seed"] == cycle["seed"] == planner["seed"]
    table = comparison.to_pandas()
    for name, figure, key in [("mine", "score", "scores"), ("cycle", "win_steps", "episode_steps")]:
        pairs = comparison.results[name][key] - planner[key]
        found = table.loc[name, [f"{figure}_difference", f"{figure}_difference_margin"]]
        assert found.tolist() == pytest.approx([pairs.mean(), 1.96 * pairs.std(ddof=1) / 10])
    assert table.loc["mine", "win_rate_difference"] == pytest.approx(mine["win_rate"] - 1)
    assert table.loc["cycle", "win_rate_difference_margin"] == pytest.approx(1.96 / 102)
    assert np.isnan(table.loc["planner", "score_difference"])
    assert str(comparison).splitlines()[3].split()[:3] == ["planner", "15.0", "100.0%"]


def test_a_players_name_stays_text():
    comparison = viperpit.compare({"<b>\x1b[2J\n": "greedy", "other": "random"}, 1, size=4)
    assert str(comparison).count(r"<b>\x1b[2J\n") == 2
    assert "<b>" not in comparison._repr_html_()
    assert comparison._repr_html_().count("&lt;b&gt;") == 2


@pytest.mark.parametrize("player", [chase, "random", "planner"])
def test_watch_draws_the_episode_that_evaluate_played(player, tmp_path):
    options = {"levels": LEVELS[:1] * 2, **GAMES, **SEES}
    result = viperpit.evaluate(player, 5, episodes=3, **options)
    picture = viperpit.watch(player, game=11, episode=2, **options)
    expected = [result[key][2, 2] for key in ("statuses", "scores", "episode_steps")]
    assert [picture.status, picture.score, picture.episode_steps] == expected
    assert Image.open(io.BytesIO(picture.data)).n_frames == picture.episode_steps + 1
    assert picture._repr_html_().startswith('<img src="data:image/gif;base64,R0lGOD')
    viperpit.watch(player, out=tmp_path / "a.png", **options)
    assert (tmp_path / "a.png").read_bytes().startswith(b"\x89PNG")


def test_watch_draws_what_the_command_does_and_a_failure_leaves_the_file(tmp_path):
    out, flags = tmp_path / "a.gif", "--policy greedy --size 4x4 --seed 3 --game 7 --episode 1"
    subprocess.check_output(
        [sys.executable, "-m", "viperpit", "watch", *flags.split(), "--out", out]
    )
    drawn = viperpit.watch("greedy", size=4, seed=3, game=7, episode=1).data
    with pytest.raises(ZeroDivisionError):
        viperpit.watch(lambda _: 1 / 0, out=out)
    assert (out.read_bytes(), [*tmp_path.iterdir()]) == (drawn, [out])


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: viperpit.evaluate(3), "a player is a function"),
        (lambda: viperpit.evaluate("gredy"), "no policy `gredy`"),
        (lambda: viperpit.evaluate("greedy", 0), "at least 1"),
        (lambda: viperpit.evaluate("greedy", batch_size=0), "batch_size of 0"),
        (lambda: viperpit.evaluate("greedy", episodes=-1), "episodes must be"),
        (lambda: viperpit.evaluate("greedy", sise=4), "sise"),
        (lambda: viperpit.evaluate(chase, parameters=[1]), "takes no parameters"),
        (lambda: viperpit.evaluate(chase, observation="pixels"), "no observation"),
        (lambda: viperpit.evaluate(lambda _: [4], 1), "out of range"),
        (lambda: viperpit.evaluate(torch.nn.Flatten(), 1), 'give device="cpu"'),
        (lambda: viperpit.compare(["greedy"]), "by name"),
        (lambda: viperpit.compare({"a": "greedy"}, baseline="b"), "not a player"),
        (lambda: viperpit.compare({"a": ("greedy", {"size": 4})}), "the same games"),
        (lambda: viperpit.watch("greedy", out="a.jpg"), r"\.gif or \.png"),
        (lambda: viperpit.watch("greedy", speed=0), "steps a second"),
        (lambda: viperpit.watch("cycle", size=30), "higher speed"),
    ],
)
def test_bad_input_is_named(call, words, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises((TypeError, ValueError), match=words):
        call()


def test_results_have_each_episodes_level():
    result = viperpit.evaluate("random", 30, episodes=3, levels=LEVELS, **GAMES)
    batch = Batch(30, levels=LEVELS, restart="manual", **GAMES)
    for episode in range(3):
        assert result["levels"][:, episode].tolist() == walls(batch.grids())
        batch.reset()
    assert "levels" not in viperpit.evaluate("random", 1)


@pytest.mark.parametrize("place", [{}, {"device": "cpu"}, SHARED])
@pytest.mark.parametrize("mode", ["NextStep", "SameStep", "Disabled"])
def test_info_has_each_games_level(mode, place):
    envs = SnakeVectorEnv(30, levels=LEVELS, autoreset_mode=mode, **place)
    assert envs.shares_memory == (place is SHARED)
    grids, info = envs.reset(seed=1)
    for step in range(30):
        assert info["level"].tolist() == (before := walls(grids))
        grids, _, ended, _, info = envs.step(np.full(30, step // 3 % 4))
        if "final_info" in info:
            assert info["final_info"]["level"].tolist() == before
        if mode == "Disabled" and step % 2:
            grids, info = envs.reset(options={"reset_mask": ended})
        if step == 10:
            envs.batch.copy_games(np.arange(30)[::-1])
            grids, info = envs.batch.grids(), {"level": np.array(info["level"].tolist()[::-1])}
    assert "level" not in SnakeVectorEnv(2).reset()[1]


@pytest.mark.parametrize("place", [{}, SHARED])
def test_a_game_on_walls_that_left_the_list_has_no_level(place):
    envs = SnakeVectorEnv(8, levels=LEVELS[1], start=(2, 0), autoreset_mode="SameStep", **place)
    envs.reset(seed=1)
    envs.batch.set_levels(LEVELS[2])
    assert envs.step([1] * 4 + [3] * 4)[4]["level"].tolist() == [-1] * 4 + [0] * 4


def test_a_single_game_and_stable_baselines_have_the_level_too():
    env, envs = SnakeEnv(levels=LEVELS), SnakeVecEnv(30, levels=LEVELS, seed=1)
    for seed in range(8):
        grid, info = env.reset(seed=seed)
        assert info["level"] == env.step(0)[4]["level"] == walls(grid)
    grids = envs.reset()
    for _ in range(8):
        before, (grids, _, _, infos) = walls(grids), envs.step(np.zeros(30, int))
        assert [info["level"] for info in infos] == before
