"""The `classic` rules against Jumanji's Snake, step by step."""

import jax
import numpy as np
import pytest
from jumanji.environments import Snake
from numpy.testing import assert_allclose, assert_array_equal

from viperpit import Batch, SnakeVectorEnv, Status

GAMES, STEPS = 48, 90
MOVES = np.array([(-1, 0), (0, 1), (1, 0), (0, -1)])


def cells(position):
    return np.stack(position, axis=-1)


def play_jumanji(width, height):
    """Plays clumsily towards the food. Returns the actions, and every state and time step."""
    env, rng = Snake(height, width, time_limit=STEPS), np.random.default_rng(0)
    step = jax.jit(jax.vmap(env.step))
    state, timestep = jax.jit(jax.vmap(env.reset))(jax.random.split(jax.random.key(0), GAMES))
    script, history = [], [(state, timestep)]
    for _ in range(STEPS):
        way = cells(state.fruit_position) - cells(state.head_position)
        careful = rng.random((GAMES, 1)) > 0.01
        liking = np.sign(way) @ MOVES.T + 3 * rng.random((GAMES, 4))
        script.append((liking + 9 * careful * np.asarray(state.action_mask)).argmax(axis=1))
        state, timestep = step(state, script[-1])
        history.append((state, timestep))
    return script, history


def foods_of(game, history):
    """The foods that Jumanji put out in this game, in order."""
    return [
        cells(state.fruit_position)[game]
        for step, (state, timestep) in enumerate(history)
        if step == 0 or np.asarray(timestep.reward)[game] > 0
    ]


@pytest.fixture(scope="module", params=[(12, 12), (5, 5), (7, 3), (2, 3)], ids=str)
def recording(request):
    return request.param, *play_jumanji(*request.param)


def test_classic_agrees_with_jumanji_given_its_starts_and_food(backend, recording):
    (width, height), script, history = recording
    start = history[0][0]
    envs = SnakeVectorEnv(
        GAMES,
        size=(width, height),
        food=[foods_of(game, history) for game in range(GAMES)],
        max_steps=STEPS,
        max_hunger=None,
        observation=["grid", "planes"],
        autoreset_mode="Disabled",
        backend=backend,
    )
    observations, info = envs.reset(options={"grids": np.asarray(start.body_state)})
    assert_array_equal(observations["planes"], history[0][1].observation.grid)

    playing, meals = np.ones(GAMES, bool), 0
    for actions, (state, timestep) in zip(script, history[1:], strict=True):
        observations, rewards, terminated, truncated, info = envs.step(actions)
        # With listed food a full board is no win, so the test must see that end for itself.
        full = (observations["grid"] > 0).all(axis=(1, 2))
        assert_array_equal(rewards[playing], np.asarray(timestep.reward)[playing])
        ended = terminated | truncated | full
        assert_array_equal(ended[playing], np.asarray(timestep.last())[playing])

        alive = playing & ~np.isin(info["status"], [Status.HIT_WALL, Status.HIT_SELF])
        assert_array_equal(observations["grid"].clip(0)[alive], np.asarray(state.body_state)[alive])
        # XLA divides the body's order by multiplying, which can be off in the last bit.
        planes = np.asarray(timestep.observation.grid)
        assert_allclose(observations["planes"][alive], planes[alive], rtol=2**-23)
        # A batch has the mask of a trapped snake as Jumanji does.
        masks = envs.batch.observe("action_mask")
        assert_array_equal(masks[alive], np.asarray(state.action_mask)[alive])
        meals += rewards[playing].sum()
        playing &= ~ended
    assert not playing.any()
    assert meals > 2 * GAMES


def test_classic_with_its_own_random_food_wins_and_dies_where_jumanji_does(backend, recording):
    (width, height), script, history = recording
    batch = Batch(GAMES, size=(width, height), restart="manual", backend=backend)
    playing, seen = np.ones(GAMES, bool), set()
    grids = batch.grids()
    # The last step is left out: Jumanji's time limit is there, and a grid holds no clock.
    for actions, (state, _), (_, timestep) in zip(script[:-1], history, history[1:], strict=False):
        boards = np.array(state.body_state)
        boards[np.arange(GAMES), *map(np.asarray, state.fruit_position)] = -1
        grids[playing] = boards[playing]
        batch.set_grids(grids)
        outcomes = batch.step(actions)
        assert_array_equal(outcomes.ate[playing], np.asarray(timestep.reward)[playing])
        assert_array_equal(outcomes.ended[playing], np.asarray(timestep.last())[playing])
        seen |= set(outcomes.status[playing])
        playing &= ~outcomes.ended
    assert Status.HIT_SELF in seen
    assert Status.WON in seen or width * height > 6
