"""Sets each simulator up to be timed."""

import json
import os
import subprocess
import sys
import tempfile
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import gymnasium
import jax
import numpy as np
import torch

import viperpit
from timing import Sampler, random_actions, sampler
from torch_grid import TorchGrid

CORES = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
# Peers that share a batch between cores need a number of them that divides it.
SHARES = min(2 ** (CORES.bit_length() - 1), 16)
SNAKE, WINDOW = "viperpit/Snake-v1", 11

jax.config.update("jax_platforms", "cpu")
jax.config.update("jax_num_cpu_devices", SHARES)


def command(backend: str, mode: str, preset: str, side: int, games: int) -> Sampler:
    """`viperpit bench`, as the wheel installs it."""
    flags = f"--backend {backend} --mode {mode} --preset {preset} --size {side}x{side}"
    bench = [sys.executable, "-m", "viperpit", "bench", "--json", *flags.split()]

    def sample(seconds: float) -> float:
        output = subprocess.check_output([*bench, f"--games={games}", f"--seconds={seconds}"])
        return float(json.loads(output)["results"][0]["steps_per_second"])

    return sample


def vector_env(side: int, games: int, steps_a_call: int, **options: Any) -> Sampler:
    """Our environment, through Gymnasium's `step`."""
    envs = gymnasium.make_vec(SNAKE, games, size=side, window=WINDOW, **options)
    envs.reset(seed=1)
    return sampler(envs.step, random_actions(4, games), steps_a_call, warm=50)


def single_env(name: str, **options: Any) -> Sampler:
    """One game with the wrappers that `gymnasium.make` adds, and its resets."""
    env: Any = gymnasium.make(name, **options)
    env.reset(seed=1)

    def play(actions: list[int]) -> None:
        for action in actions:
            _, _, terminated, truncated, _ = env.step(action)
            if terminated or truncated:
                env.reset()

    return sampler(play, random_actions(env.action_space.n, 100).tolist(), 100, warm=1)


def observe(side: int, games: int, is_shuffled: bool) -> Sampler:
    """The grids of half the games, picked at random."""
    batch = viperpit.Batch(games, size=side, seed=1, backend="cpu")
    batch.run("random", steps=20)
    picked = np.random.default_rng(0).permutation(games)[: games // 2]
    out = batch.grids(picked)
    rows = [picked if is_shuffled else np.sort(picked)]
    return sampler(lambda row: batch.observe("grid", row, out=out), rows, len(picked), warm=1)


def pytorch(side: int, games: int) -> Sampler:
    step = torch.inference_mode()(TorchGrid(side, games).step)
    # Enough steps for the snakes to have grown, and for deaths to come at their usual rate.
    return sampler(step, torch.from_numpy(random_actions(3, games)), games, warm=100)


def jumanji(side: int, games: int) -> Sampler:
    """One device for each core, which is faster than leaving the threads to XLA."""
    # Importing Jumanji starts JAX, whose devices must have been set by then.
    from jumanji.environments import Snake
    from jumanji.wrappers import AutoResetWrapper

    env, shape = AutoResetWrapper(Snake(side, side)), (SHARES, games // SHARES)
    states, _ = jax.pmap(jax.vmap(env.reset))(jax.random.split(jax.random.PRNGKey(1), shape))
    advance = jax.pmap(jax.vmap(env.step), donate_argnums=0)

    def step(actions: Any) -> None:
        nonlocal states
        states, _ = jax.block_until_ready(advance(states, actions))

    return sampler(step, random_actions(4, *shape).astype("int32"), games, warm=5)


def pufferlib(python: Path, cleanup: ExitStack, side: int, games: int) -> Sampler:
    """One process for each core. They never wait for each other, and their rates are added."""
    script = Path(__file__).resolve().with_name("pufferlib_worker.py")
    arguments = [python.absolute(), script, side, WINDOW, games // SHARES]
    # Importing PufferLib leaves a link in the working directory.
    folder = cleanup.enter_context(tempfile.TemporaryDirectory())
    pipes: dict[str, Any] = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    workers: list[Any] = [
        cleanup.enter_context(subprocess.Popen([*map(str, arguments)], cwd=folder, **pipes))
        for _ in range(SHARES)
    ]

    def sample(seconds: float) -> float:
        for each in workers:
            print(seconds, file=each.stdin, flush=True)
        answers = [each.stdout.readline() for each in workers]
        if not all(answers):
            raise SystemExit(f"{python} cannot run {script}: install what it imports there")
        return sum(map(float, answers))

    sample(0)
    return sample
