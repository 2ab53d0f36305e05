"""What is measured, and what is compared with what."""

from typing import NamedTuple


class Case(NamedTuple):
    simulator: str
    preset: str
    side: int
    games: int


PYTORCH, JUMANJI, PUFFERLIB, CARTPOLE = "PyTorch grid", "Jumanji", "PufferLib", "CartPole-v1"
SINGLE = "gymnasium.make"
SHUFFLED, SORTED = "observe, shuffled", "observe, sorted"
# After the name of a row whose speed is in calls, and not in steps.
CALLS = ", calls"
MODES = ["step", "rollout", "host"]

_WAYS: dict[str, dict[str, object]] = {
    "reused": {"copy": False},
    "fresh": {},
    "same-step": {"copy": False, "autoreset_mode": "SameStep"},
}
# The options of our Gymnasium environment, by the name of their row.
ENVIRONMENTS = {
    f"Gymnasium {observation}, {way}": {"observation": observation, **options}
    for observation in ["grid", "planes", "window"]
    for way, options in _WAYS.items()
}


def _against(peer: str, ours: list[str], *work: tuple[str, int, int]) -> list[tuple[Case, Case]]:
    return [(Case(name, *each), Case(peer, *each)) for name in ours for each in work]


def _environments(observation: str) -> list[str]:
    return [name for name, options in ENVIRONMENTS.items() if options["observation"] == observation]


_LARGE = [("torus", 8, 131_072), ("torus", 12, 131_072)]
_LEARNER = ("classic", 12, 4096)
_CARTPOLE = Case(CARTPOLE, "", 0, 1)

# The table: ours, and the peer that it is set against.
PAIRS = [
    *_against(PYTORCH, ["cpu step", "cpu rollout"], *_LARGE),
    *_against(PYTORCH, ["cpu host"], ("torus", 8, 4096), _LARGE[0]),
    *_against(PYTORCH, ["gpu step", "gpu rollout", "gpu host"], _LARGE[0]),
    *_against(JUMANJI, ["cpu host", *_environments("planes")], _LEARNER),
    *_against(PUFFERLIB, _environments("window"), _LEARNER),
    (Case(SINGLE, "classic", 12, 1), _CARTPOLE),
    *[(Case(name + CALLS, "classic", 12, 16), _CARTPOLE) for name in _environments("window")[:2]],
    *_against("Gymnasium window, reused", ["Gymnasium window, same-step"], _LEARNER),
    *_against(SORTED, [SHUFFLED], ("classic", 12, 131_072)),
]

_BENCHED = [f"{backend} {mode}" for backend in ["cpu", "gpu"] for mode in MODES]
_REUSED = [name for name in ENVIRONMENTS if name.endswith("reused")]

# The plot: for each panel's title, the points of its lines.
PANELS = {
    "viperpit bench, torus 8x8": [
        Case(name, "torus", 8, games)
        for name in [*_BENCHED, PYTORCH]
        for games in [16, 256, 4096, 131_072]
    ],
    "From Python with observations, classic 12x12": [
        Case(name, "classic", 12, games)
        for name in [*_REUSED, JUMANJI, PUFFERLIB]
        for games in [16, 256, 4096, 16_384]
    ],
}

CASES = sorted(
    {case for cases in [*PAIRS, *PANELS.values()] for case in cases}, key=lambda c: (c[1:], c)
)
