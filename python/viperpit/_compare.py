"""Several players on the same games, as a table."""

import html
import json
import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Unpack

from viperpit._evaluate import play, report
from viperpit._types import Evaluation, Player, PlayerOptions

# What a player may have to itself. All else decides the games, and is the same for all.
_OWN = (
    "observation",
    "window",
    "device",
    "parameters",
    "batch_size",
    "backend",
    "adapter",
    "threads",
)
_HEADER = ("player", "mean score", "difference", "won", "difference", "steps to win", "difference")


@dataclass(frozen=True, repr=False, eq=False)
class Comparison:
    """What `compare` found. `rows` has each player's figures, and `results` all of `evaluate`'s."""

    baseline: str
    rows: list[dict[str, Any]]
    results: dict[str, Evaluation]

    def to_pandas(self) -> Any:
        """The `rows` as a `DataFrame`, indexed by player. What is missing is NaN."""
        import pandas

        return pandas.DataFrame(self.rows).set_index("player").astype(float)

    def __repr__(self) -> str:
        lines = [_HEADER, *map(_cells, self.rows)]
        first, *widths = (max(map(len, column)) for column in zip(*lines, strict=True))
        table = (
            "  ".join([name.ljust(first), *map(str.rjust, cells, widths)]).rstrip()
            for name, *cells in lines
        )
        return "\n".join([*table, self._caption()])

    def _repr_html_(self) -> str:
        def row(tag: str, cells: tuple[str, ...]) -> str:
            return f"<tr>{''.join(f'<{tag}>{html.escape(cell)}</{tag}>' for cell in cells)}</tr>"

        return (
            f"<table><caption>{html.escape(self._caption())}</caption>"
            f"<thead>{row('th', _HEADER)}</thead>"
            f"<tbody>{''.join(row('td', _cells(each)) for each in self.rows)}</tbody></table>"
        )

    def _caption(self) -> str:
        result = self.results[self.baseline]
        return (
            f"Episodes: {result['episodes']:,} each, of seed {result['seed']}. "
            f"Differences are from {_printable(self.baseline)}, and intervals at 95%."
        )


def compare(
    players: Mapping[str, Player | tuple[Player, Mapping[str, Any]]],
    games: int | None = None,
    *,
    baseline: str | None = None,
    episodes: int = 1,
    batch_size: int | None = None,
    progress: bool | None = None,
    **options: Unpack[PlayerOptions],
) -> Comparison:
    """Evaluates each player on the same games, and pairs its episodes with the `baseline`'s.

    The baseline is by default the first. A player that needs options of its own is a pair, such as
    `(network, {"observation": "planes"})`. All else is as in `evaluate`.
    """
    if not isinstance(players, Mapping):
        raise TypeError('give the players by name, as in {"mine": function, "greedy": "greedy"}')
    if not players:
        raise ValueError("there are no players: give at least one")
    baseline = next(iter(players)) if baseline is None else baseline
    if baseline not in players:
        raise ValueError(f"the baseline {baseline!r} is not a player: give one of {[*players]}")
    entries = {name: _entry(name, entry) for name, entry in players.items()}

    shared = {"games": games, "episodes": episodes, "batch_size": batch_size, **options}
    played, results = {}, {}
    for name, (player, own) in entries.items():
        played[name] = play(player, {**shared, **own}, progress, _printable(name))
        results[name] = report(played[name])
        shared["seed"] = results[name]["seed"]

    rows = []
    for name, result in results.items():
        low, high = result["win_rate_interval"] or (None, None)
        row = {
            "player": name,
            "mean_score": result["mean_score"],
            "score_margin": result["score_margin"],
            "win_rate": result["win_rate"],
            "win_rate_low": low,
            "win_rate_high": high,
            "mean_win_steps": result["mean_win_steps"],
        }
        for figure, found in json.loads(played[name].difference(played[baseline])).items():
            estimate = found if found and name != baseline else {}
            row[f"{figure}_difference"] = estimate.get("mean")
            row[f"{figure}_difference_margin"] = estimate.get("margin")
        rows.append(row)
    return Comparison(baseline, rows, results)


def _entry(name: str, entry: Any) -> tuple[Player, Mapping[str, Any]]:
    is_pair = isinstance(entry, tuple) and len(entry) == 2 and isinstance(entry[1], Mapping)
    player, own = entry if is_pair else (entry, {})
    if others := [option for option in own if option not in _OWN]:
        raise TypeError(
            f"{name!r} cannot have its own {others[0]!r}, since all play the same games: "
            f"give that to compare itself, and to a player only {', '.join(_OWN)}"
        )
    return player, own


def _printable(name: object) -> str:
    """A name in which nothing can steer a terminal."""
    return "".join(it if it.isprintable() else ascii(it)[1:-1] for it in str(name))


def _cells(row: Mapping[str, Any]) -> tuple[str, ...]:
    def difference(figure: str, scale: int = 1, unit: str = "") -> str:
        mean, margin = row[f"{figure}_difference"], row[f"{figure}_difference_margin"]
        return "" if mean is None else _figure(scale * mean, margin and scale * margin, "+") + unit

    won, steps = "", row["mean_win_steps"]
    if row["win_rate"] is not None:
        low, high = 100 * row["win_rate_low"], 100 * row["win_rate_high"]
        digits = _digits((high - low) / 2)
        won = f"{row['win_rate']:.{digits}%} ({low:.{digits}f} to {high:.{digits}f})"
    return (
        _printable(row["player"]),
        "" if row["mean_score"] is None else _figure(row["mean_score"], row["score_margin"]),
        difference("score"),
        won,
        difference("win_rate", 100, "%"),
        "" if steps is None else _figure(steps, None),
        difference("win_steps"),
    )


def _digits(margin: float) -> int:
    """The decimals that show a margin's first digit, and at least one."""
    return max(1, -math.floor(math.log10(margin)))


def _figure(mean: float, margin: float | None, sign: str = "") -> str:
    if not margin:
        return f"{mean:{sign},.1f}"
    return f"{mean:{sign},.{_digits(margin)}f} ± {margin:,.{_digits(margin)}f}"
