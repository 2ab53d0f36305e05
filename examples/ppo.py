"""Trains a Snake player from rewards alone with PPO, and saves it with its curve and a GIF.

pip install ".[examples]"
python examples/ppo.py --minutes 10
"""

import argparse
import copy
import math
import time
from pathlib import Path
from typing import Any, NamedTuple

import matplotlib.pyplot as plt
import numpy as np
import torch
from torch import Tensor, nn
from torch.distributions import Categorical
from tqdm import tqdm

import viperpit

HORIZON = 32  # An update learns from this many steps of every game.
GAMES, GAMES_ON_A_CARD = 1024, 65536
EPOCHS, MINIBATCHES = 2, 16
LEARNING_RATE, DISCOUNT, LAMBDA, CLIP, ENTROPY = 3e-3, 0.99, 0.9, 0.2, 0.01
# If a meal is worth as much as a life, the snake learns to dash for food, and stalls under 30.
FOOD_REWARD, DEATH_REWARD = 0.1, -1
WINDOW, HIDDEN = 9, 128
ENOUGH_EPISODES = 20
SEES: Any = {"observation": ["grid", "positions", "action_mask"]}


class View(NamedTuple):
    """The games as their snakes see them, so that what is learnt holds for every heading."""

    inputs: Tensor
    safe: Tensor  # Which of ahead, right, back and left would not kill.
    actions: Tensor  # The action that goes each of those ways.

    def action(self, ways: Tensor) -> Tensor:
        return self.actions.gather(1, ways[:, None])[:, 0]


class Agent(nn.Module):
    windows: Tensor

    def __init__(self, size: int) -> None:
        super().__init__()
        # For each cell of the head and each heading, the cells in view. One more is for the walls.
        cells = torch.arange(size**2).view(size, size)
        board = nn.functional.pad(cells, [WINDOW // 2] * 4, value=size**2)
        windows = board.unfold(0, WINDOW, 1).unfold(1, WINDOW, 1)
        turned = torch.stack([windows.rot90(turn, (2, 3)).flatten(2) for turn in range(4)])
        self.register_buffer("windows", turned, persistent=False)
        self.size = size
        self.body = nn.Sequential(
            nn.Linear(2 * WINDOW**2 + 13, HIDDEN), nn.ReLU(), nn.Linear(HIDDEN, HIDDEN), nn.ReLU()
        )
        self.actor, self.critic = nn.Linear(HIDDEN, 4), nn.Linear(HIDDEN, 1)

    def view(self, observations: dict[str, Tensor]) -> View:
        places = observations["positions"].long()
        heading, length = places[:, 6], places[:, 7:]
        actions = (heading[:, None] + torch.arange(4)) % 4
        cells = nn.functional.pad(observations["grid"].flatten(1).float(), (0, 1), value=math.inf)
        # The body counts from the tail, so this is the steps until each cell is free.
        waits = cells.gather(1, self.windows[heading, places[:, 0], places[:, 1]]).clamp(min=0)
        # How far the tail and the food lie ahead, to the right, behind and to the left.
        down, right = (places[:, 2:6].view(-1, 2, 2) - places[:, None, :2]).unbind(2)
        far = torch.stack([-down, right, down, -right], 2).gather(
            2, actions[:, None].repeat(1, 2, 1)
        )
        far = far.flatten(1).clamp(min=0)
        near = [waits.sign(), 4 * waits.sign() / (waits + 3), far / 4, far[:, 4:].sign()]
        inputs = torch.cat([*near, length / self.size**2], 1)
        return View(inputs, observations["action_mask"].gather(1, actions), actions)

    def forward(self, inputs: Tensor, safe: Tensor) -> tuple[Categorical, Tensor]:
        hidden = self.body(inputs)
        logits = self.actor(hidden).masked_fill(~safe, -1e4)
        return Categorical(logits=logits, validate_args=False), self.critic(hidden)[:, 0]

    @torch.no_grad()
    def play(self, observations: dict[str, Tensor]) -> Tensor:
        view = self.view(observations)
        return view.action(self.forward(view.inputs, view.safe)[0].mode)


class Collector:
    """Plays the training games. On a card, a whole rollout is one CUDA graph."""

    def __init__(self, envs: Any, agent: Agent, in_a_graph: bool) -> None:
        self.envs, self.agent = envs, agent
        self.observations, _ = envs.reset()
        self.ended = torch.zeros(envs.num_envs, dtype=torch.bool)
        # This first one loads PyTorch's kernels, which a capture cannot.
        self.results, self.graph = self.roll_out(), None
        if in_a_graph:
            self.graph = torch.cuda.CUDAGraph()
            with torch.cuda.graph(self.graph):
                self.results = self.roll_out()

    def collect(self) -> tuple[list[Tensor], Tensor]:
        """Returns samples to learn from, and the scores of the episodes that ended."""
        if self.graph:
            self.graph.replay()
        else:
            self.results = self.roll_out()
        *samples, moved, scores = self.results
        return [column[moved] for column in samples], scores[scores >= 0]

    @torch.no_grad()
    def roll_out(self) -> list[Tensor]:
        """Nothing here waits for the device, and all that changes is in tensors."""
        rows = []
        for _ in range(HORIZON):
            view = self.agent.view(self.observations)
            policy, value = self.agent(view.inputs, view.safe)
            ways = (policy.probs / torch.empty_like(policy.probs).exponential_()).argmax(1)
            step = self.envs.step(view.action(ways))
            self.observations, reward, terminated, truncated, info = step
            # The step after an episode's end only restarts the game, and teaches nothing.
            moved = ~self.ended
            self.ended.copy_(terminated | truncated)
            score = torch.where(self.ended, info["score"], -1)
            choice = (view.inputs, view.safe, ways, policy.log_prob(ways))
            rows.append((*choice, value, reward.clone(), ~terminated, moved, score))

        *choices, values, rewards, goes_on, moved, scores = map(
            torch.stack, zip(*rows, strict=True)
        )
        view = self.agent.view(self.observations)
        next_values = torch.cat([values[1:], self.agent(view.inputs, view.safe)[1][None]])
        advantages = (rewards + DISCOUNT * goes_on * next_values - values) * moved
        for turn in reversed(range(HORIZON - 1)):
            advantages[turn] += DISCOUNT * LAMBDA * moved[turn] * advantages[turn + 1]
        return [*choices, advantages, advantages + values, moved, scores]


def learn(agent: Agent, optimizer: torch.optim.Optimizer, samples: list[Tensor]) -> None:
    for _ in range(EPOCHS):
        for picked in torch.randperm(len(samples[0])).chunk(MINIBATCHES):
            inputs, safe, ways, old_log_prob, advantage, target = (each[picked] for each in samples)
            policy, value = agent(inputs, safe)
            advantage = (advantage - advantage.mean()) / (advantage.std() + 1e-8)
            ratio = (policy.log_prob(ways) - old_log_prob).exp()
            gain = torch.min(ratio * advantage, ratio.clamp(1 - CLIP, 1 + CLIP) * advantage)
            loss = 0.5 * (value - target) ** 2 - gain - ENTROPY * policy.entropy()
            optimizer.zero_grad()
            loss.mean().backward()
            nn.utils.clip_grad_norm_(agent.parameters(), 0.5)
            optimizer.step()


def check(agent: Agent) -> float:
    """The score of its likeliest moves. Early on they may circle, where moves by chance do not."""
    with torch.device("cpu"):
        player = copy.deepcopy(agent).cpu().play
        result = viperpit.evaluate(player, 256, size=agent.size, seed=0, device="cpu", **SEES)
    return result["mean_score"] or 0


def train(collector: Collector, target: float, minutes: float) -> tuple[list[float], bool]:
    """Returns each update's mean score, and whether the target was reached before the time."""
    agent = collector.agent
    optimizer = torch.optim.Adam(agent.parameters(), LEARNING_RATE)
    curve, seconds, is_reached = [], 0.0, False
    with tqdm(total=1, bar_format="{desc} |{bar}| {elapsed}") as progress:
        while not is_reached and progress.n < 1:
            start = time.perf_counter()
            optimizer.param_groups[0]["lr"] = LEARNING_RATE * (1 - progress.n)
            samples, scores = collector.collect()
            learn(agent, optimizer, samples)
            curve.append(scores.float().mean().item())
            seconds += time.perf_counter() - start
            # A mean of a few episodes is noise.
            if len(scores) >= ENOUGH_EPISODES and curve[-1] >= target:
                is_reached = check(agent) >= target
            progress.n = min(seconds / (60 * minutes), 1)
            progress.set_description_str(f"Score {curve[-1]:.1f}")
    steps = len(curve) * collector.envs.num_envs * HORIZON
    how = ", with each rollout in a CUDA graph" if collector.graph else ""
    print(f"Trained on {steps:,} steps in {seconds:.0f} s, {steps / seconds:,.0f} a second{how}.")
    return curve, is_reached


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--size", type=int, default=8, help="the board's side")
    parser.add_argument("--minutes", type=float, help="the time to train (default: up to 10)")
    parser.add_argument("--target", type=float, help="a score to stop at (20 if no --minutes)")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--device", default="cpu", help="where to play and learn, such as cuda")
    parser.add_argument("--games", type=int, help="at once (default: 1,024, or 65,536 on cuda)")
    parser.add_argument("--out", type=Path, default=Path(), help="the folder for the files")
    arguments = parser.parse_args()
    size, seed, out = arguments.size, arguments.seed, arguments.out
    if any(value is not None and value <= 0 for value in (arguments.minutes, arguments.target)):
        parser.error("--minutes and --target must be above 0")
    target = arguments.target or (math.inf if arguments.minutes else 20)
    out.mkdir(parents=True, exist_ok=True)

    device = torch.device(arguments.device)
    games = arguments.games or (GAMES_ON_A_CARD if device.type == "cuda" else GAMES)
    torch.set_default_device(device)
    torch.backends.cuda.matmul.fp32_precision = "tf32"
    torch.manual_seed(seed)
    agent = Agent(size)
    options = {"size": size, **SEES}
    rewards: Any = {"food_reward": FOOD_REWARD, "death_reward": DEATH_REWARD}
    envs = viperpit.SnakeVectorEnv(
        games, seed=seed, device=device, copy=False, **rewards, **options
    )
    collector = Collector(envs, agent, device.type == "cuda" and envs.shares_memory)
    curve, is_reached = train(collector, target, arguments.minutes or 10)
    # Weights from the host load on any machine.
    torch.set_default_device("cpu")
    torch.save(agent.cpu().state_dict(), out / "ppo.pt.part")
    (out / "ppo.pt.part").replace(out / "ppo.pt")

    # Another seed shares no game with the training.
    fresh = {"seed": seed + 1, "device": "cpu", **options}
    comparison = viperpit.compare({"PPO": agent.play, "greedy": "greedy"}, GAMES, **fresh)
    score, greedy = (result["mean_score"] or 0 for result in comparison.results.values())
    print(comparison)
    print(f"Mean score of {GAMES} fresh games: {score:.1f} (greedy policy: {greedy:.1f}).")

    viperpit.watch(agent.play, out=out / "ppo.gif", speed=25, **fresh)
    figure, axes = plt.subplots(figsize=(6, 3), layout="constrained")
    axes.plot(np.arange(1, len(curve) + 1) * games * HORIZON / 1e6, curve, label="PPO, training")
    axes.axhline(greedy, color="gray", linestyle="--", label="greedy policy")
    axes.set(xlabel="Steps (millions)", ylabel="Mean score", title=f"classic {size}x{size}")
    axes.legend()
    figure.savefig(out / "ppo.png")
    print(f"Wrote {out / 'ppo.pt'}, {out / 'ppo.png'} and {out / 'ppo.gif'}.")
    if target < math.inf and not is_reached:
        raise SystemExit("The target was not reached: raise --minutes, or lower --target.")


if __name__ == "__main__":
    main()
