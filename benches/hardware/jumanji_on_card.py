"""Times Jumanji's Snake at 12x12 under `scan`, with its planes, on an adapter's card.

Arguments: as for torch_on_card.py.
"""

import json
import statistics
import sys
from pathlib import Path
from typing import Any

import jax
from jumanji.environments import Snake
from jumanji.wrappers import AutoResetWrapper

sys.path.append(str(Path(__file__).resolve().parents[1] / "peers"))

from timing import random_actions, sampler

SAMPLES = 5


def main() -> None:
    adapter, games, seconds = json.loads(sys.argv[2]), int(sys.argv[3]), float(sys.argv[4])
    if (jax.default_backend() == "cpu") != (adapter["kind"] == "software"):
        sys.exit(f"JAX {jax.__version__} cannot use {adapter['name']}: install a build that can")
    env = AutoResetWrapper(Snake(12, 12))
    actions = jax.device_put(random_actions(4, games).astype("int32"))
    carried = jax.vmap(env.reset)(jax.random.split(jax.random.PRNGKey(1), games))

    # The planes are carried with the state, so that every step must make them.
    def step(carried: Any, actions: Any) -> tuple[Any, None]:
        return jax.vmap(env.step)(carried[0], actions), None

    scan = jax.jit(lambda carried, actions: jax.lax.scan(step, carried, actions)[0])

    def roll_out(actions: Any) -> None:
        nonlocal carried
        carried = jax.block_until_ready(scan(carried, actions))

    sample = sampler(roll_out, [actions], games * len(actions), warm=1)
    median = statistics.median(sample(seconds / SAMPLES) for _ in range(SAMPLES))
    print(json.dumps({"work": "jumanji", "games": games, "steps_per_second": median}))


if __name__ == "__main__":
    main()
