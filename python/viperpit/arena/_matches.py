"""Matches between bots, and saved games."""

import json
import warnings
from collections.abc import Callable, Iterable, Mapping
from typing import Any, TypeAlias, Unpack, cast

from viperpit import _native
from viperpit._types import FilePath
from viperpit.arena._arena import request_text
from viperpit.arena._types import Request, RuleOptions

# It is given a request, and returns a move such as "up", or a whole answer.
Function: TypeAlias = Callable[[dict[str, Any]], str | Mapping[str, Any]]
# Or a URL, a built-in policy or "advise".
Player: TypeAlias = str | Function


class Report(dict[str, Any]):
    """What `viperpit arena match --json` prints. It shows as that command's tables."""

    _text = ""

    def __repr__(self) -> str:
        return self._text


def match(
    players: Mapping[str, Player] | Iterable[Player],
    games: int = 100,
    *,
    seed: int | None = None,
    timeout: float = 500,
    concurrency: int | None = None,
    record: FilePath | None = None,
    ms: float | None = None,
    rollouts: int | None = None,
    **rules: Unpack[RuleOptions],
) -> Report:
    """Plays `players` against each other, with seats that rotate over the same starts.

    A bot has `timeout` milliseconds for an answer, and "advise" thinks for `ms` or `rollouts`.
    Functions are called on other threads, and one that raises has given a bad answer. Ctrl-C
    returns the games so far, with `interrupted` set.
    """
    if isinstance(players, str):
        raise TypeError(f"give the players in a list or by name, as in [{players!r}, 'flood']")
    named = players.items() if isinstance(players, Mapping) else [(None, it) for it in players]
    options = {"games": games, "seed": seed, "timeout": timeout, "concurrency": concurrency}
    options |= {"ms": ms, "rollouts": rollouts}
    data, text = _native.arena_match([_entry(*it) for it in named], record, {**options, **rules})
    report = Report(json.loads(data))
    report._text = text
    for player in report["players"]:
        if player["bad"]:
            news = f"{player['name']!r} gave {player['bad']} bad answers, the first in "
            warnings.warn(news + repr(player["first_bad"]), stacklevel=2)
    if report["interrupted"]:
        warnings.warn(f"the match was stopped after {report['games']} games", stacklevel=2)
    return report


def _entry(name: str | None, player: Player) -> tuple[str | None, str, Callable[[str], str] | None]:
    if isinstance(player, str):
        return name, player, None
    if not callable(player):
        raise TypeError(f"a player is a URL, a policy, 'advise' or a function, not {player!r}")

    def choose(request: str) -> str:
        answer = player(json.loads(request))
        return json.dumps({"move": answer} if isinstance(answer, str) else answer, default=repr)

    return name, getattr(player, "__name__", type(player).__name__), choose


def replay(
    game: Request,
    snake: str | None = None,
    *,
    out: FilePath | None = None,
    speed: float = 12.5,
    ms: float | None = None,
    rollouts: int | None = None,
) -> dict[str, Any]:
    """Tells how a saved game ended, and with `out` draws it in a GIF or a PNG.

    For a `snake`, by name or id, `blunder` has the `turn` on which it threw the game away, the
    `move` that would have held, and the `request`.
    """
    options = {"ms": ms, "rollouts": rollouts}
    summary = _native.arena_replay(request_text(game), snake, out, str(speed), options)
    return cast(dict[str, Any], json.loads(summary))
