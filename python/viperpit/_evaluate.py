"""A fair score for a function from observations to actions."""

from collections.abc import Callable
from typing import Any, Unpack

from numpy.typing import ArrayLike

from viperpit import _runs
from viperpit._arrays import as_actions
from viperpit._games import Games
from viperpit._types import Array, EnvOptions, Evaluation


def evaluate(
    function: Callable[[Any], ArrayLike],
    games: int | None = None,
    *,
    episodes: int = 1,
    **options: Unpack[EnvOptions],
) -> Evaluation:
    """Scores a function that is given an observation of every game, and returns an action for each.

    It takes the options of `Snake-v1`, such as `observation`, and is shown what that shows. Every
    game plays the same number of episodes. One that has played them all keeps its row, and its
    action is ignored. The result is that of `run`, with each game's `scores` by episode.
    """
    if not callable(function):
        raise TypeError(
            f"evaluate scores a function, not {type(function).__name__}: "
            "for a built-in or WGSL policy, call `run`"
        )
    if "restart" in options:
        raise TypeError("evaluate has no option `restart`: a game goes on to its next episode")
    if options.get("max_hunger") is None and options.get("max_steps") is None:
        options["max_hunger"] = "auto"
    played = Games(games, "same-step", True, **options)

    def choose() -> Array:
        observations, _ = played.native.observe(is_single=False)
        return as_actions(function(observations), len(played.batch))

    portion, scores = played.native.evaluate(episodes, choose)
    return {**_runs.merge([portion]), "scores": scores}
