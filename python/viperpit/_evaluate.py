"""A fair score for any player."""

import sys
from collections.abc import Mapping
from typing import Any, Unpack, cast

from tqdm import tqdm

from viperpit import _native, _runs
from viperpit._players import read_player
from viperpit._types import Evaluation, Player, PlayerOptions

_QUIET_SECONDS = 2


def evaluate(
    player: Player,
    games: int | None = None,
    *,
    episodes: int = 1,
    batch_size: int | None = None,
    progress: bool | None = None,
    **options: Unpack[PlayerOptions],
) -> Evaluation:
    """Scores a function, a built-in policy or WGSL, by default on 1,000 games.

    Players with the same `seed` and rules get the same games. A function is given an `observation`
    of every game as `Snake-v1` shows it, or tensors on a `device`, and returns an action for each.
    With a `batch_size` it gets at most so many rows, and only those of games that go on.

    A long evaluation shows its `progress` in a terminal or a notebook, and Ctrl-C stops it.
    """
    given = {"games": games, "episodes": episodes, "batch_size": batch_size, **options}
    return report(play(player, given, progress))


def play(
    player: Player, options: Mapping[str, Any], progress: bool | None, name: str | None = None
) -> _native.Evaluation:
    native_player, games = read_player(player, options)
    if progress is None:
        progress = "ipykernel" in sys.modules or (sys.stderr is not None and sys.stderr.isatty())
    if not progress:
        return _native.Evaluation(native_player, games, lambda *_: None)
    with tqdm(desc=name, unit=" episodes", delay=_QUIET_SECONDS, leave=False, miniters=0) as bar:

        def show(ended: int, episodes: int) -> None:
            bar.total = episodes
            bar.update(ended - bar.n)

        return _native.Evaluation(native_player, games, show)


def report(played: _native.Evaluation) -> Evaluation:
    return cast(Evaluation, {**_runs.merge([played.portion()]), **played.arrays()})
