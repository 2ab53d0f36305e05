"""The arena's examples."""

import http.client
import json
import re
import subprocess
import sys
from pathlib import Path

import pytest

from viperpit.arena import MOVES, Arena

EXAMPLES = Path(__file__).parents[2] / "examples"


@pytest.fixture
def ask():
    """Calls a bot of this test's own, and returns the status and the answer."""
    command = [sys.executable, EXAMPLES / "battlesnake_bot.py", "--port=0", "--ms=1"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as bot:

        def ask(path, body=None):
            connection = http.client.HTTPConnection("127.0.0.1", port, timeout=120)
            connection.request("GET" if body is None else "POST", path, body)
            with connection.getresponse() as response:
                return response.status, json.load(response)

        try:
            port = int(bot.stdout.readline().removeprefix("Listening on http://127.0.0.1:"))
            yield ask
        finally:
            bot.terminate()


def test_the_bot_makes_safe_moves_and_outlives_a_bad_request(ask):
    assert ask("/")[1]["apiversion"] == "1"
    assert ask("/move", "{}") == (400, {"error": "line 1: board: is missing: give an object"})
    assert ask("/dance", "{}")[0] == 404
    arena = Arena(snakes=2, size=7, seed=1)
    assert ask("/start", json.dumps(arena.request())) == (200, {})
    for _ in range(10):
        moves = arena.choose("safe")
        moves[0, 1] = MOVES.index(ask("/move", json.dumps(arena.request(0, 1)))[1]["move"])
        assert arena.observe("action_mask")[0, 1, moves[0, 1]]
        arena.step(moves)
    assert ask("/end", json.dumps(arena.request(0, 1))) == (200, {})


def test_self_play_learns_to_beat_safe():
    command = [sys.executable, EXAMPLES / "self_play.py", "--target=0.8"]
    output = subprocess.check_output(command, text=True)
    fresh = dict(re.findall(r"against (\w+), it wins ([\d.]+)%", output))
    assert float(re.search(r"wins ([\d.]+)%", output)[1]) < 60
    assert float(fresh["safe"]) > 75 > float(fresh["flood"])
