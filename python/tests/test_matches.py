"""`match` and `replay`."""

import json
import signal
import time

import pytest
from PIL import Image

from viperpit.arena import Arena, advise, match, replay


def thinker(request):
    return advise(request, rollouts=1)


def test_functions_play_by_name_and_a_seed_repeats_the_match():
    report = match([thinker, "safe"], 8, seed=1, size=7, timeout=60_000)
    assert [(it["name"], it["wins"]) for it in report["players"]] == [("thinker", 8), ("safe", 0)]
    assert report["head_to_head"]["verdict"] == "better"
    assert "thinker is better than safe" in str(report)
    named = {"mine": lambda request: thinker(request)["move"], "theirs": "safe"}
    again = match(named, 8, seed=1, size=7, timeout=60_000, concurrency=3)
    assert (again["turns"], again["players"][0]["name"]) == (report["turns"], "mine")
    assert json.loads(json.dumps(report)) == report


@pytest.mark.parametrize(
    ("player", "words"),
    [
        (lambda _: 1 / 0, "ZeroDivisionError"),
        (lambda _: "UP", "UP"),
        (lambda _: object(), "object"),
    ],
)
def test_a_function_that_fails_goes_straight_on_and_is_warned_of(player, words):
    with pytest.warns(UserWarning, match=words):
        report = match({"broken": player}, 2, seed=1, timeout=60_000)
    [broken] = report["players"]
    assert (broken["bad"], broken["causes"]["wall-collision"]) == (report["turns"], 2)


def test_a_late_answer_is_no_move():
    def late(_):
        time.sleep(0.003)
        return "down"

    [slow] = match([late], 1, seed=1, timeout=1)["players"]
    head = Arena(snakes=1, seed=1).request()["you"]["head"]
    assert slow["late"] == 11 - head["y"]


def test_ctrl_c_returns_the_games_so_far(tmp_path):
    def stopper(request):
        if request["game"]["id"].endswith("-2") and request["turn"] == 0:
            signal.raise_signal(signal.SIGINT)
        return "up"

    old = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        with pytest.warns(UserWarning, match="stopped after"):
            report = match([stopper, "safe"], 10**9, record=tmp_path, timeout=60_000)
    finally:
        signal.signal(signal.SIGINT, old)
    assert report["interrupted"]
    assert report["games"] == len(list(tmp_path.iterdir())) >= 2


def test_a_recorded_game_is_drawn_reviewed_and_advised(tmp_path):
    match({"upward": lambda _: "up", "b": "flood"}, 1, seed=1, record=tmp_path, timeout=60_000)
    [path] = tmp_path.iterdir()
    game = replay(path, "upward", out=tmp_path / "game.gif", rollouts=2000)
    blunder = game["blunder"]
    assert (game["winner"]["name"], blunder["played"]) == ("b", "up")
    assert blunder["turn"] + 1 == game["out_on"] == game["turns"]
    assert advise(blunder["request"], rollouts=1)["loses_in"]["up"] == 1
    assert advise(path, snake="upward", turn=blunder["turn"], rollouts=1)["loses_in"]["up"] == 1
    with Image.open(tmp_path / "game.gif") as gif:
        assert gif.n_frames == game["turns"] + 1


@pytest.mark.parametrize(
    ("call", "error", "words"),
    [
        (lambda: match("flood"), TypeError, "in a list"),
        (lambda: match([3, "flood"]), TypeError, "not 3"),
        (lambda: match([]), ValueError, "0 players"),
        (lambda: match(["flod"]), ValueError, "there is no player"),
        (lambda: match(["flood"], 0), ValueError, "0 games"),
        (lambda: match(["flood"], colour=1), TypeError, "colour"),
        (lambda: replay(Arena().request(), "Z"), ValueError, "there is no snake `Z`"),
    ],
)
def test_misuse_is_named(call, error, words):
    with pytest.raises(error, match=words):
        call()
