"""Trains a Battlesnake player by self-play, and sets it against the built-in policies.

pip install ".[examples]"
python examples/self_play.py
"""

import argparse
import time
from typing import Any

import torch
from torch import Tensor, nn
from torch.distributions import Categorical

from viperpit.arena import ArenaVectorEnv

GAMES, HORIZON, MINIBATCH = 512, 32, 2048
LEARNING_RATE, DISCOUNT, LAMBDA, CLIP, ENTROPY = 2e-3, 0.97, 0.9, 0.2, 0.01
WINDOW, HIDDEN = 9, 128
UPDATES_BETWEEN_TRIALS, TRIAL_GAMES, TRIAL_TURNS = 10, 1000, 1000


def make_envs(games: int, seed: int, **options: Any) -> ArenaVectorEnv:
    options |= {"observation": "window", "window": WINDOW, "device": torch.get_default_device()}
    return ArenaVectorEnv(games, snakes=2, seed=seed, copy=False, **options)


def inputs_of(windows: Tensor) -> Tensor:
    """For each snake: where it cannot go, both kinds of heads, food, and whether it is hungry."""
    own, others, head, longer, shorter, food, _, board = windows.flatten(-2).unbind(-2)
    blocked = (own > 1) | (others > 1) | (board == 0)
    is_hungry = head[..., WINDOW**2 // 2, None] < 30
    return torch.cat([blocked, longer > 0, shorter > 0, food > 0, is_hungry], -1)


class Player(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.layers = nn.Sequential(
            nn.Linear(4 * WINDOW**2 + 1, HIDDEN),
            nn.ReLU(),
            nn.Linear(HIDDEN, HIDDEN),
            nn.ReLU(),
            nn.Linear(HIDDEN, 5),
        )

    def forward(self, inputs: Tensor, safe: Tensor) -> tuple[Categorical, Tensor]:
        """The chance of each move, and the value of the position."""
        outputs = self.layers(inputs.float())
        logits = outputs[..., :4].masked_fill(~safe, -1e4)
        return Categorical(logits=logits, validate_args=False), outputs[..., 4]


class SelfPlay:
    """Duels in which one player has both seats. Both end together, so every seat always counts."""

    def __init__(self, player: Player, seed: int) -> None:
        self.player, self.envs = player, make_envs(GAMES, seed, food_reward=0.1, draw_reward=-0.5)
        self.optimizer = torch.optim.Adam(player.parameters(), LEARNING_RATE)
        self.see(*self.envs.reset())

    def see(self, windows: Tensor, info: dict[str, Tensor]) -> None:
        self.view = inputs_of(windows), info["action_mask"].bool()

    @torch.no_grad()
    def collect(self) -> list[Tensor]:
        rows = []
        for _ in range(HORIZON):
            policy, value = self.player(*self.view)
            moves = policy.sample()
            windows, reward, terminated, _, info = self.envs.step(moves)
            rows.append(
                (*self.view, moves, policy.log_prob(moves), value, reward.clone(), ~terminated)
            )
            self.see(windows, info)
        *choices, values, rewards, goes_on = map(torch.stack, zip(*rows, strict=True))
        following = torch.cat([values[1:], self.player(*self.view)[1][None]])
        gains = rewards + DISCOUNT * goes_on * following - values
        for turn in reversed(range(HORIZON - 1)):
            gains[turn] += DISCOUNT * LAMBDA * goes_on[turn] * gains[turn + 1]
        scaled = (gains - gains.mean()) / gains.std()
        return [column.flatten(0, 2) for column in (*choices, scaled, gains + values)]

    def update(self) -> None:
        """One pass of PPO over fresh games, which cost less than a second pass would."""
        samples = self.collect()
        for picked in torch.randperm(len(samples[0])).view(-1, MINIBATCH):
            inputs, safe, moves, log_prob, gain, target = (column[picked] for column in samples)
            policy, value = self.player(inputs, safe)
            ratio = (policy.log_prob(moves) - log_prob).exp()
            clipped = torch.min(ratio * gain, ratio.clamp(1 - CLIP, 1 + CLIP) * gain)
            self.optimizer.zero_grad()
            ((value - target) ** 2 - clipped - ENTROPY * policy.entropy()).mean().backward()
            self.optimizer.step()


@torch.no_grad()
def share_won(player: Player, rival: str, seed: int) -> float:
    """The share of duels that the player wins against a built-in policy. A draw is no win."""
    envs = make_envs(TRIAL_GAMES, seed, restart="manual", max_turns=TRIAL_TURNS)
    windows, info = envs.reset()
    while (alive := info["alive"][:, 0]).any():
        moves = torch.tensor(envs.arena.choose(rival), dtype=torch.int64)
        policy, _ = player(inputs_of(windows[alive, 0]), info["action_mask"][alive, 0].bool())
        moves[alive, 0] = policy.mode
        windows, *_, info = envs.step(moves)
    return envs.arena.totals()["wins"][0] / TRIAL_GAMES


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--target", type=float, default=0.95, help="the share of wins to stop at")
    parser.add_argument("--minutes", type=float, default=5, help="the longest time to train")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--device", default="cpu", help="where to play and learn, such as cuda")
    parser.add_argument("--out", help="a file for the player's weights")
    arguments = parser.parse_args()

    torch.set_default_device(arguments.device)
    torch.manual_seed(arguments.seed)
    player = Player()
    training, start, turns = SelfPlay(player, arguments.seed), time.perf_counter(), 0
    while True:
        share, seconds = share_won(player, "safe", arguments.seed + 1), time.perf_counter() - start
        print(f"{seconds:4.0f} s {turns:12,} turns   wins {share:.1%} against safe", flush=True)
        if share >= arguments.target or seconds > 60 * arguments.minutes:
            break
        for _ in range(UPDATES_BETWEEN_TRIALS):
            training.update()
            turns += GAMES * HORIZON

    # These games had no part in the training, nor in when it stopped.
    for rival in ["safe", "greedy", "flood"]:
        fresh = share_won(player, rival, arguments.seed + 2)
        print(f"Of {TRIAL_GAMES} fresh duels against {rival}, it wins {fresh:.1%}.")
    if arguments.out:
        torch.save(player.state_dict(), arguments.out)
    if share < arguments.target:
        raise SystemExit("The time ran out: raise --minutes, or lower --target.")


if __name__ == "__main__":
    main()
