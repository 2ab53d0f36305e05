"""The names and types of options and results."""

from collections.abc import Callable, Mapping, Sequence
from os import PathLike
from typing import Any, Literal, NotRequired, TypeAlias, TypedDict

from numpy.typing import ArrayLike, NDArray

Array: TypeAlias = NDArray[Any]
Cell: TypeAlias = Sequence[int]
Direction: TypeAlias = Literal["up", "right", "down", "left"]
FilePath: TypeAlias = str | PathLike[str]
Levels: TypeAlias = ArrayLike | Sequence[ArrayLike] | FilePath
Observation: TypeAlias = Literal[
    "grid", "planes", "plane_bytes", "window", "features", "positions", "action_mask"
]
# A function from observations to actions, the name of a policy, a .wgsl file or WGSL source.
Player: TypeAlias = Callable[[Any], Any] | FilePath
Restart: TypeAlias = Literal["same-step", "next-step", "manual"]


class Rules(TypedDict, total=False):
    """A preset, and changes to it. A size is (width, height) and a cell is (row, column)."""

    preset: Literal["classic", "torus", "leetcode"]
    size: int | tuple[int, int] | str
    width: int
    height: int
    edges: Literal["walls", "wrap"]
    actions: Literal["absolute", "relative"]
    tail: Literal["vacates", "blocks"]
    reverse: Literal["allow", "ignore", "fatal"]
    start: Cell | Literal["random"] | None
    heading: Direction
    length: int
    food: int | Sequence[Cell] | Sequence[Sequence[Cell]] | Array | Mapping[str, Any]
    max_steps: int | None
    max_hunger: int | Literal["auto"] | None
    levels: Levels | None


class Place(TypedDict, total=False):
    """Where the games are played. It never changes a result."""

    backend: Literal["auto", "gpu", "cpu", "reference"]
    adapter: str | int | None
    threads: int | None


class Options(Rules, Place, total=False):
    """Which games are played, and where."""

    seed: int | None
    first_game: int


class EnvOptions(Options, total=False):
    """As `Options`, with what a learner sees and gets."""

    observation: Observation | Sequence[Observation]
    window: int
    food_reward: float
    death_reward: float
    win_reward: float
    step_reward: float
    render_mode: str | None
    render_games: ArrayLike | None


class PlayerOptions(EnvOptions, total=False):
    """As `EnvOptions`, with a PyTorch device for a function and parameters for WGSL."""

    device: Any
    parameters: ArrayLike | None


class Extreme(TypedDict):
    """The best or the worst episode."""

    game: int
    episode: int
    score: int


class Result(TypedDict):
    """What a run reports. Means are over the episodes that ended, and `None` if none did."""

    backend: str
    seed: int
    games: int
    steps: int
    episodes: int
    wins: int
    deaths: int
    wall_deaths: int
    self_deaths: int
    truncations: int
    win_rate: float | None
    win_rate_interval: list[float] | None
    mean_score: float | None
    score_margin: float | None
    mean_episode_steps: float | None
    mean_win_steps: float | None
    best: Extreme | None
    worst: Extreme | None
    histogram: dict[int, int]
    checksum: str
    group_scores: NotRequired[list[float]]


class Evaluation(Result):
    """What `evaluate` reports. Each array has a row for each game, and a column an episode."""

    scores: Array
    statuses: Array
    episode_steps: Array
    levels: NotRequired[Array]


class Adapter(TypedDict):
    """A device that can run the shaders, as one graphics API offers it."""

    index: int
    name: str
    kind: Literal["discrete", "integrated", "other", "software"]
    api: str
    driver: str
    vendor_id: int
    device_id: int
    pci_address: str
    uuid: str
    max_buffer_bytes: int
    max_workgroups: int
