"""One episode of an evaluation, as a picture."""

import base64
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Unpack

from viperpit import _native
from viperpit._batch import Status
from viperpit._players import read_player
from viperpit._types import FilePath, Player, PlayerOptions


@dataclass(frozen=True)
class Picture:
    """The episode that `watch` drew. A notebook shows it. `data` is the GIF or the PNG."""

    seed: int
    game: int
    episode: int
    status: Status
    score: int
    episode_steps: int
    data: bytes = field(repr=False)

    def _repr_html_(self) -> str:
        kind = "gif" if self.data.startswith(b"GIF") else "png"
        source = f"data:image/{kind};base64,{base64.b64encode(self.data).decode()}"
        return f'<img src="{source}" alt="Snake, game {self.game}, score {self.score}">'


def watch(
    player: Player,
    *,
    game: int | None = None,
    episode: int = 0,
    out: FilePath | None = None,
    speed: float = 12.5,
    games: int | None = None,
    **options: Unpack[PlayerOptions],
) -> Picture:
    """Draws the episode that `evaluate` plays with the same `seed` and options.

    `out` is a .gif of every step, at `speed` steps a second, or a .png of the last. Without it, the
    GIF is only returned. `games` matters only where several rows of `parameters` share them out.
    """
    given = {"games": games, "game": game, "episode": episode, **options}
    with TemporaryDirectory() as folder:
        path = Path(folder, "game.gif") if out is None else Path(out)
        seed, game, status, score, steps = _native.watch(*read_player(player, given), path, speed)
        # What went into a pipe cannot be read back.
        data = path.read_bytes() if path.is_file() else b""
    return Picture(seed, game, episode, Status(status), score, steps, data)
