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
import torch

import viperpit
from timing import Sampler, random_actions, sampler
from torch_grid import TorchGrid

CORES = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
# Peers that share a batch between cores need a number of them that divides it.
SHARES = min(2 ** (CORES.bit_length() - 1), 16)
WINDOW = 11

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


def vector_env(side: int, games: int, **options: Any) -> Sampler:
    """Our environment, through Gymnasium's `step`."""
    envs = viperpit.SnakeVectorEnv(games, size=side, window=WINDOW, backend="cpu", **options)
    envs.reset(seed=1)
    return sampler(envs.step, random_actions(4, games), games, warm=50)


def sync_vector_env(side: int, games: int) -> Sampler:
    """Gymnasium's loop over our single environment."""
    makers = [lambda: viperpit.SnakeEnv(size=side, backend="cpu")] * games
    envs = gymnasium.vector.SyncVectorEnv(makers, copy=False)
    envs.reset(seed=1)
    return sampler(envs.step, random_actions(4, games), games, warm=2)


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
    worker = Path(__file__).resolve().with_name("pufferlib_worker.py")
    arguments = [str(each) for each in (python.absolute(), worker, side, WINDOW, games // SHARES)]
    # Importing PufferLib leaves a link in the working directory.
    folder = cleanup.enter_context(tempfile.TemporaryDirectory())
    pipes: dict[str, Any] = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    workers: list[Any] = [
        cleanup.enter_context(subprocess.Popen(arguments, cwd=folder, **pipes))
        for _ in range(SHARES)
    ]

    def sample(seconds: float) -> float:
        for each in workers:
            print(seconds, file=each.stdin, flush=True)
        answers = [each.stdout.readline() for each in workers]
        if not all(answers):
            raise SystemExit(f"{python} cannot run PufferLib's snake: install PufferLib 3.0 there")
        return sum(map(float, answers))

    sample(0)
    return sample
