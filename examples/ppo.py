"""Trains a Snake player with PPO, and saves its learning curve and a GIF of it playing.

pip install ".[examples]"
python examples/ppo.py
"""

import argparse
import time
from pathlib import Path
from typing import Any, NamedTuple

import gymnasium
import matplotlib.pyplot as plt
import numpy as np
import torch
from PIL import Image
from torch import Tensor, nn
from torch.distributions import Categorical
from tqdm import tqdm

import viperpit

HORIZON = 32  # An update learns from this many steps of every game.
GAMES, GAMES_ON_A_CARD = 1024, 65536
EPOCHS, MINIBATCHES = 2, 16
LEARNING_RATE, DISCOUNT, LAMBDA, CLIP, ENTROPY = 3e-3, 0.97, 0.9, 0.2, 0.01
WINDOW, HIDDEN = 7, 128
ENOUGH_EPISODES = 20


def make_envs(games: int, **options: Any) -> Any:
    options |= {"observation": ["window", "features"], "window": WINDOW, "death_reward": -1}
    return gymnasium.make_vec("viperpit/Snake-v1", games, copy=False, **options)


class View(NamedTuple):
    """The games as their snakes see them, so that what is learnt holds for every heading."""

    inputs: Tensor
    safe: Tensor  # Which of ahead, right, back and left would not kill.
    actions: Tensor  # The action that goes each of those ways.

    @classmethod
    def of(cls, observations: dict[str, Tensor], info: dict[str, Any]) -> "View":
        window, features = observations["window"].flatten(1), observations["features"]
        heading = features[:, 3:7].argmax(1, keepdim=True)
        actions = (heading + torch.arange(4)) % 4
        food_sides = features[:, 7:].gather(1, actions)
        inputs = torch.cat([window == -1, window == 1, window == 2, food_sides == 1], 1)
        return cls(inputs, info["action_mask"].gather(1, actions), actions)

    def action(self, ways: Tensor) -> Tensor:
        return self.actions.gather(1, ways[:, None])[:, 0]


class Agent(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.body = nn.Sequential(
            nn.Linear(3 * WINDOW**2 + 4, HIDDEN), nn.ReLU(), nn.Linear(HIDDEN, HIDDEN), nn.ReLU()
        )
        self.actor, self.critic = nn.Linear(HIDDEN, 4), nn.Linear(HIDDEN, 1)

    def forward(self, inputs: Tensor, safe: Tensor) -> tuple[Categorical, Tensor]:
        hidden = self.body(inputs.float())
        logits = self.actor(hidden).masked_fill(~safe, -1e4)
        return Categorical(logits=logits, validate_args=False), self.critic(hidden)[:, 0]


class Collector:
    """Plays the training games. On a card, a whole rollout is one CUDA graph."""

    def __init__(self, envs: Any, agent: Agent, in_a_graph: bool) -> None:
        self.envs, self.agent = envs, agent
        self.observations, self.info = envs.reset()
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
            view = View.of(self.observations, self.info)
            policy, value = self.agent(view.inputs, view.safe)
            ways = (policy.probs / torch.empty_like(policy.probs).exponential_()).argmax(1)
            step = self.envs.step(view.action(ways))
            self.observations, reward, terminated, truncated, self.info = step
            # The step after an episode's end only restarts the game, and teaches nothing.
            moved = ~self.ended
            self.ended.copy_(terminated | truncated)
            score = torch.where(self.ended, self.info["score"], -1)
            choice = (view.inputs, view.safe, ways, policy.log_prob(ways))
            rows.append((*choice, value, reward.clone(), ~terminated, moved, score))

        *choices, values, rewards, goes_on, moved, scores = map(
            torch.stack, zip(*rows, strict=True)
        )
        view = View.of(self.observations, self.info)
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


def train(collector: Collector, target: float, minutes: float) -> list[float]:
    """Trains until the target or the time is reached. Returns each update's mean score."""
    agent = collector.agent
    optimizer = torch.optim.Adam(agent.parameters(), LEARNING_RATE)
    curve, start = [], time.perf_counter()
    with tqdm(total=target, bar_format="Score {n:.1f} of {total:g} |{bar}| {elapsed}") as progress:
        while progress.n < target and time.perf_counter() - start < 60 * minutes:
            samples, scores = collector.collect()
            learn(agent, optimizer, samples)
            curve.append(scores.float().mean().item())
            # A mean of a few episodes is noise.
            if len(scores) >= ENOUGH_EPISODES:
                progress.n = min(curve[-1], target)
            progress.refresh()
    steps, seconds = len(curve) * collector.envs.num_envs * HORIZON, time.perf_counter() - start
    how = ", with each rollout in a CUDA graph" if collector.graph else ""
    print(f"Trained on {steps:,} steps in {seconds:.0f} s, {steps / seconds:,.0f} a second{how}.")
    return curve


@torch.no_grad()
def play(agent: Agent, envs: Any) -> tuple[Tensor, list[Image.Image]]:
    """Plays one episode of each game. Returns the scores, and the first game if it is rendered."""
    observations, info = envs.reset()
    frames, ended = [], torch.zeros(envs.num_envs, dtype=torch.bool)
    while not ended.all():
        view = View.of(observations, info)
        ways = agent(view.inputs, view.safe)[0].mode
        observations, _, terminated, truncated, info = envs.step(view.action(ways))
        ended = terminated | truncated
        if envs.render_mode and (pictures := envs.render()):
            frames.append(Image.fromarray(np.asarray(pictures[0])))
    return info["score"].float(), frames


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--size", type=int, default=8, help="the board's side")
    parser.add_argument("--target", type=float, default=20, help="the mean score to stop at")
    parser.add_argument("--minutes", type=float, default=10, help="the longest time to train")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--device", default="cpu", help="where to play and learn, such as cuda")
    parser.add_argument("--games", type=int, help="at once (default: 1,024, or 65,536 on cuda)")
    parser.add_argument("--out", type=Path, default=Path(), help="the folder for the pictures")
    arguments = parser.parse_args()
    size, seed, out = arguments.size, arguments.seed, arguments.out
    out.mkdir(parents=True, exist_ok=True)

    device = torch.device(arguments.device)
    games = arguments.games or (GAMES_ON_A_CARD if device.type == "cuda" else GAMES)
    torch.set_default_device(device)
    torch.backends.cuda.matmul.fp32_precision = "tf32"
    torch.manual_seed(seed)
    agent = Agent()
    envs = make_envs(games, size=size, seed=seed, device=device)
    collector = Collector(envs, agent, device.type == "cuda" and envs.shares_memory)
    curve = train(collector, arguments.target, arguments.minutes)

    # Another seed shares no game with the training.
    fresh = {"size": size, "seed": seed + 1, "autoreset_mode": "Disabled", "device": device}
    scores, _ = play(agent, make_envs(GAMES, **fresh))
    greedy = viperpit.run("greedy", GAMES, size=size, seed=seed + 1)["mean_score"] or 0
    print(f"Mean score of {GAMES} fresh games: {scores.mean():.1f} (greedy policy: {greedy:.1f}).")

    _, frames = play(agent, make_envs(1, render_mode="rgb_array", **fresh))
    frames[0].save(out / "ppo.gif", save_all=True, append_images=frames[1:], duration=70, loop=0)
    figure, axes = plt.subplots(figsize=(6, 3), layout="constrained")
    axes.plot(np.arange(1, len(curve) + 1) * games * HORIZON / 1e6, curve, label="PPO, training")
    axes.axhline(greedy, color="gray", linestyle="--", label="greedy policy")
    axes.set(xlabel="Steps (millions)", ylabel="Mean score", title=f"classic {size}x{size}")
    axes.legend()
    figure.savefig(out / "ppo.png")
    print(f"Wrote {out / 'ppo.png'} and {out / 'ppo.gif'}.")
    if scores.mean() < arguments.target:
        raise SystemExit("The fresh games missed the target: raise --minutes, or lower --target.")


if __name__ == "__main__":
    main()
