"""Trains a network to fill the board by imitating `planner`, and saves it with its curve and a GIF.

pip install ".[examples]"
python examples/imitate.py
"""

import argparse
import json
import math
import time
from pathlib import Path
from typing import Any

import matplotlib.pyplot as plt
import torch
from torch import Tensor, nn
from tqdm import tqdm

import viperpit

GAMES, HIDDEN, LEARNING_RATE = 512, 256, 2e-3
UPDATES_A_POINT = 100  # Of the curve.
SEES: Any = {"observation": ["grid", "action_mask"], "device": "cpu"}


class Network(nn.Module):
    """Sees the whole board from the head, so that what it learns in one place holds in all.

    The planner treats the four corners of each 2x2 block alike. So the board is also turned, until
    the head is at the top left of its block.
    """

    windows: Tensor
    turns: Tensor
    places: Tensor

    def __init__(self, size: int) -> None:
        super().__init__()
        self.size, cells, side = size, torch.arange(size**2).view(size, size), 2 * size - 2
        # For each cell of the head: the cells in view, the quarter turns, and where they take it.
        windows = torch.empty(size**2, side**2, dtype=torch.long)
        turns, places = torch.empty(2, size**2, dtype=torch.long)
        for turn in range(4):
            board = nn.functional.pad(cells.rot90(turn), [size - 2] * 4, value=size**2)
            heads = cells.rot90(turn)[::2, ::2].flatten()
            windows[heads] = board.unfold(0, side, 2).unfold(1, side, 2).reshape(len(heads), -1)
            turns[heads], places[heads] = turn, torch.arange(len(heads))
        for name, table in {"windows": windows, "turns": turns, "places": places}.items():
            self.register_buffer(name, table, persistent=False)
        self.body = nn.Linear(2 * side**2, HIDDEN)
        self.food, self.place = nn.Embedding(side**2, HIDDEN), nn.Embedding(size**2 // 4, HIDDEN)
        nn.init.normal_(self.food.weight, std=0.1)
        nn.init.normal_(self.place.weight, std=0.1)
        self.rest = nn.Sequential(
            nn.ReLU(), nn.Linear(HIDDEN, HIDDEN), nn.ReLU(), nn.Linear(HIDDEN, 4)
        )

    def forward(self, grids: Tensor, safe: Tensor) -> Tensor:
        """A logit for each action."""
        cells = nn.functional.pad(grids.flatten(1).float(), (0, 1))
        length, head = cells.max(1, keepdim=True)
        head = head[:, 0]
        seen = cells.gather(1, self.windows[head])
        order = seen.clamp(min=0)
        body = self.body(torch.cat([order.sign(), order / length], 1))
        ways = self.rest(body + self.food(seen.argmin(1)) + self.place(self.places[head]))
        logits: Tensor = ways.gather(1, (torch.arange(4) - self.turns[head, None]) % 4)
        return logits.masked_fill(~safe, -1e4)

    @torch.no_grad()
    def play(self, seen: dict[str, Tensor]) -> Tensor:
        return self.forward(seen["grid"], seen["action_mask"]).argmax(1)


def train(network: Network, minutes: float, **options: Any) -> list[tuple[float, float, float]]:
    """Returns the curve: seconds, and the share of episodes won and their mean steps."""
    size = network.size
    envs = viperpit.SnakeVectorEnv(GAMES, size=size, autoreset_mode="SameStep", **options, **SEES)
    envs.reset()
    # Games that start together would all show the same stage of the game at each update.
    for games in torch.arange(GAMES).chunk(32):
        envs.batch.run("planner", steps=size**4 // 256 + 1)
        envs.batch.reset(games)
    seen = envs.step(envs.batch.choose("planner"))[0]

    optimizer = torch.optim.Adam(network.parameters(), fused=True)
    curve, start, seconds = [], time.perf_counter(), 0.0
    with tqdm(total=60 * minutes, bar_format="{desc} |{bar}| {elapsed}") as progress:
        while seconds < 60 * minutes:
            optimizer.param_groups[0]["lr"] = LEARNING_RATE * (1 - seconds / (60 * minutes))
            wins = episodes = steps = 0
            for _ in range(UPDATES_A_POINT):
                expert = torch.from_numpy(envs.batch.choose("planner")).long()
                logits = network(seen["grid"], seen["action_mask"])
                optimizer.zero_grad()
                nn.functional.cross_entropy(logits, expert).backward()  # type: ignore[no-untyped-call]
                optimizer.step()
                # The network makes every move, so the expert labels where its mistakes lead.
                seen, _, terminated, truncated, info = envs.step(logits.argmax(1))
                won = info["final_info"]["status"] == viperpit.Status.WON
                wins += int(won.sum())
                steps += int(info["final_info"]["episode_steps"][won].sum())
                episodes += int((terminated | truncated).sum())
            seconds = time.perf_counter() - start
            curve.append((seconds, wins / max(episodes, 1), steps / wins if wins else math.nan))
            progress.n = min(seconds, 60 * minutes)
            progress.set_description_str(f"Winning {curve[-1][1]:.1%} in {curve[-1][2]:.0f} steps")
    print(f"Trained on {len(curve) * UPDATES_A_POINT * GAMES:,} positions in {seconds:.0f} s.")
    return curve


def draw(curve: list[tuple[float, float, float]], path: Path) -> None:
    seconds, won, steps = zip(*curve, strict=True)
    figure, (left, right) = plt.subplots(1, 2, figsize=(7, 2.6), layout="constrained")
    left.plot(seconds, [100 * share for share in won])
    left.set(xlabel="Seconds of training", ylabel="Games won (%)", ylim=(0, 102))
    right.plot(seconds, steps)
    right.set(xlabel="Seconds of training", ylabel="Steps to win")
    figure.savefig(path)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--size", type=int, default=8, help="the board's side, an even number")
    parser.add_argument("--minutes", type=float, default=2, help="the time to train")
    parser.add_argument("--games", type=int, default=10_000, help="the games to score it on")
    parser.add_argument("--rules", type=json.loads, default={}, help="other rules, as JSON")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--load", type=Path, help="saved weights to start from")
    parser.add_argument("--out", type=Path, default=Path(), help="the folder for the files")
    arguments = parser.parse_args()
    size, out = arguments.size, arguments.out
    if size < 4 or size % 2:
        parser.error(f"--size must be even and at least 4, not {size}")
    out.mkdir(parents=True, exist_ok=True)

    torch.manual_seed(arguments.seed)
    network = Network(size)
    if arguments.load:
        network.load_state_dict(torch.load(arguments.load))
    if arguments.minutes > 0:
        curve = train(network, arguments.minutes, seed=arguments.seed, **arguments.rules)
        torch.save(network.state_dict(), out / "imitate.pt.part")
        (out / "imitate.pt.part").replace(out / "imitate.pt")
        draw(curve, out / "imitate.png")
        print(f"Wrote {out / 'imitate.pt'} and {out / 'imitate.png'}.")

    # Another seed shares no game with the training.
    fresh = {"size": size, "seed": arguments.seed + 1, **arguments.rules, **SEES}
    players: Any = {"network": network.play, "planner": "planner", "greedy": "greedy"}
    print(viperpit.compare(players, arguments.games, batch_size=1024, **fresh))
    viperpit.watch(network.play, out=out / "imitate.gif", speed=25, **fresh)
    print(f"Wrote {out / 'imitate.gif'}.")


if __name__ == "__main__":
    main()
