"""`viperpit.Arena` and `advise`."""

import json
import pickle
import subprocess
import sys

import numpy as np
import pytest
from numpy.testing import assert_array_equal

from viperpit.arena import CAUSES, MOVES, Arena, advise

UP, DOWN, LEFT, RIGHT = range(4)


def request(*bodies, food=()):
    def points(cells):
        return [{"x": x, "y": y} for x, y in cells]

    snakes = [{"id": str(n), "health": 50, "body": points(body)} for n, body in enumerate(bodies)]
    board = {"width": 5, "height": 5, "snakes": snakes, "food": points(food)}
    ruleset = {"name": "standard", "settings": {"minimumFood": 0, "foodSpawnChance": 0}}
    return {"game": {"ruleset": ruleset}, "turn": 3, "board": board, "you": snakes[0]}


# The second snake is longer, and has only one way to go.
DUEL = request([(1, 1), (2, 1)], [(0, 0), (1, 0), (2, 0)], food=[(1, 2)])


def test_a_step_tells_what_it_did_to_each_snake():
    arena = Arena.from_request(DUEL, 3)
    assert arena.render() == ". . . . .\n. . . . .\n. * . . .\n. A a . .\nB b b . .\n"
    outcomes = arena.step([[UP, UP], [LEFT, UP], [DOWN, DOWN]])
    assert [[CAUSES[cause] for cause in game] for game in outcomes.cause] == [
        [None, None],
        ["head-collision", None],
        [None, "wall-collision"],
    ]
    assert outcomes.ate.tolist() == [[True, False], [False, False], [False, False]]
    assert outcomes.won.tolist() == [[False, False], [False, True], [True, False]]
    assert outcomes.game_over.tolist() == [False, True, True]
    scores = arena.scores()
    assert (scores.winner.tolist(), scores.turn.tolist()) == ([-1, 1, 0], [4] * 3)
    assert (scores.health[0].tolist(), scores.length[0].tolist()) == ([100, 49], [3, 3])
    assert arena.request(1, 0)["you"] is None


def test_a_run_is_the_commands_and_is_its_choices_stepped():
    options = {"mode": "wrapped", "map": "royale", "size": 7, "shrink_every": 4, "seed": 3}
    flags = [f"--{name.replace('_', '-')}={value}" for name, value in options.items()]
    command = [sys.executable, "-m", "viperpit", "arena", "run", "--json", "--games=20", *flags]
    printed = json.loads(subprocess.check_output(command))
    ran, stepped = Arena(20, **options), Arena(20, restart="manual", **options)
    assert ran.run("safe") == printed["turns"]
    assert ran.totals().items() <= printed.items()
    assert ran.rules == printed["rules"]
    while not stepped.scores().over.all():
        stepped.step(stepped.choose("safe"))
    assert ran.checksum() == stepped.checksum() == printed["checksum"]


@pytest.mark.parametrize("mode", ["standard", "solo", "royale", "wrapped_constrictor"])
def test_a_games_request_gives_its_rules_and_its_board_back(mode):
    arena = Arena(mode=mode, hazard_damage=-3, shrink_every=1, size=(9, 13), seed=1)
    arena.run("greedy", 2)
    again = Arena.from_request(json.dumps(arena.request()).encode())
    assert again.rules == arena.rules
    assert_array_equal(again.observe(), arena.observe())
    again.reset()
    again.set_requests([arena.request()])
    assert again.render() == arena.render()


def test_copies_pickles_and_snapshots_carry_on_exactly(tmp_path):
    arena = Arena(3, seed=1, size=7)
    arena.run("greedy", 5)
    arena.copy_games(0, [1])
    arena.save(tmp_path / "games")
    others = [pickle.loads(pickle.dumps(arena)), Arena.load(tmp_path / "games")]
    for each in [arena, *others]:
        each.run("safe", 10)
    assert {each.checksum() for each in others} == {arena.checksum()}
    assert arena.render(0) == arena.render(1) != arena.render(2)


def test_a_picture_has_up_on_top():
    frame = Arena.from_request(DUEL).render(mode="rgb_array")
    # The food is orange, in the second column and the middle row, and a head is white.
    assert (frame.shape, frame[40, 24].tolist()) == ((80, 80, 3), [0xFF, 0xA0, 0x2E])
    assert frame[72, 8].min() > 240


@pytest.mark.parametrize(
    ("call", "error", "words"),
    [
        (lambda it: it.step([0, 0, 0, 0]), ValueError, r"as \(2, 2\)"),
        (lambda it: it.step([[0, 0], [0, 5]]), ValueError, "move 5 for snake 1 of game 1"),
        (lambda it: it.step([[0, 0], [256, 0]]), ValueError, "move 256 for snake 0 of game 1"),
        (lambda it: it.step(np.zeros((2, 2))), TypeError, "integers"),
        (lambda it: it.run("clever"), ValueError, "one of 'random', 'safe', 'greedy'"),
        (lambda it: it.run(["safe"] * 3), ValueError, "3 policies for 2 snakes"),
        (lambda it: it.observe("window", window=4), ValueError, "odd side"),
        (lambda it: it.request(0, 2), ValueError, "no seat 2"),
        (lambda it: it.render(2), ValueError, "2"),
        (lambda it: it.set_requests([DUEL]), ValueError, "not 11x11"),
        (lambda _: Arena(snake=2), TypeError, "unexpected keyword argument 'snake'"),
        (lambda _: advise("{}"), ValueError, "line 1: board: is missing"),
        (lambda _: advise(DUEL, ms=float("nan")), ValueError, "ms must be above 0"),
    ],
)
def test_a_refused_call_says_why_and_moves_no_game(call, error, words):
    arena = Arena(2, snakes=2)
    before = arena.checksum()
    with pytest.raises(error, match=words):
        call(arena)
    assert arena.checksum() == before


def test_advice_beats_greedy_even_with_few_rollouts():
    arena = Arena(10, snakes=2, size=7, seed=1, restart="manual")
    while not (over := arena.scores().over).all():
        moves = arena.choose("greedy")
        for game in np.flatnonzero(~over):
            moves[game, 0] = MOVES.index(advise(arena.request(game), rollouts=1)["move"])
        arena.step(moves)
    assert arena.totals()["wins"][0] >= 8


def test_a_request_in_snail_mode_names_its_map_and_carries_its_trails():
    arena = Arena(map="snail_mode", snakes=2, seed=1, restart="manual")
    arena.run("flood", 9)
    request = arena.request()
    assert request["game"]["map"] == "snail_mode"
    assert arena.observe()[0, 0, 6].sum() == len(request["board"]["hazards"]) > 0
    again = Arena.from_request(request)
    assert again.rules == arena.rules
    again.reset()
    again.set_requests(request)
    for each in (arena, again):
        each.step([[4, 4]])
    assert again.request()["board"]["hazards"] == arena.request()["board"]["hazards"]
    with pytest.raises(ValueError, match="it is snail_mode, and this arena is not"):
        Arena(snakes=2).set_requests(request)


@pytest.mark.parametrize(
    "options", [{}, {"mode": "solo"}, {"mode": "wrapped", "map": "royale"}, {"map": "snail_mode"}]
)
def test_an_arenas_rules_go_back_in(options):
    arena = Arena(3, seed=1, max_turns=9, **options)
    again = Arena(3, seed=1, **arena.rules)
    assert (again.rules, again.checksum()) == (arena.rules, arena.checksum())


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_request_is_read_from_a_path(tmp_path, encoding):
    path = tmp_path / "request.json"
    path.write_text(json.dumps(DUEL), encoding=encoding)
    assert advise(path, rollouts=1) == advise(DUEL, rollouts=1)
    arena = Arena(size=5, snakes=2)
    arena.set_requests(path)
    assert arena.render() == Arena.from_request(path).render()


def test_a_request_under_rules_that_are_not_played_is_refused_but_advised():
    sinking = {**DUEL, "game": {"map": "sinkholes"}}
    arena = Arena(size=5, snakes=2)
    for play in [Arena.from_request, arena.set_requests]:
        with pytest.raises(ValueError, match="does not play the map `sinkholes`"):
            play(sinking)
    with pytest.raises(ValueError, match="it is wrapped, and this arena is not"):
        arena.set_requests({**DUEL, "game": {"ruleset": {"name": "wrapped"}}})
    assert "hazards stay where they are" in advise(sinking, rollouts=1)["assumed"]
    assert "assumed" not in advise(DUEL, rollouts=1)


def test_a_run_stops_games_that_never_end_and_counts_them():
    healing = {"map": "royale", "shrink_every": 1, "hazard_damage": -50}
    arena = Arena(2, mode="wrapped", snakes=1, food_spawn_chance=0, minimum_food=0, **healing)
    assert (arena.run("safe"), arena.totals()["unfinished"]) == (2 * 5000, 2)
