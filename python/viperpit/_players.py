"""A player of `evaluate`, `compare` and `watch`, as the native module takes it."""

import os
import sys
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from viperpit import _observations, _runs
from viperpit._arrays import as_actions
from viperpit._types import Array, EnvOptions, Options, Player

# An environment's options can be passed on whole. Most change no game.
_NOT_FOR_A_BATCH = (EnvOptions.__annotations__.keys() - Options.__annotations__.keys()) | {
    "device",
    "parameters",
}


def read_player(player: Player, options: Mapping[str, Any]) -> tuple[Any, dict[str, Any]]:
    """The player, and the options that are left for the games."""
    if "restart" in options:
        raise TypeError("there is no option `restart` here: a game goes on to its next episode")
    games = {name: value for name, value in options.items() if name not in _NOT_FOR_A_BATCH}
    games.setdefault("max_hunger", "auto")
    if isinstance(player, str | os.PathLike):
        return _runs.read_policy(player, options.get("parameters")), games
    if not callable(player):
        raise TypeError(
            "a player is a function, the name of a policy, a .wgsl file or WGSL source, "
            f"not {type(player).__name__}"
        )
    if options.get("parameters") is not None:
        raise ValueError("a function takes no parameters: only WGSL policies do")

    names, is_dict = _observations.read(options.get("observation", "grid"))
    device = options.get("device")

    def show(values: list[Any]) -> Any:
        try:
            return player(_observations.join(names, is_dict, values))
        except TypeError as error:
            if device is None and "torch" in sys.modules:
                error.add_note('The player was given NumPy arrays. For tensors, give device="cpu".')
            raise

    ask = show if device is None else _with_tensors(show, names, device)

    def choose(arrays: list[Array]) -> Array:
        return as_actions(ask(arrays), len(arrays[0]))

    return (choose, [(name, options.get("window", 11)) for name in names]), games


def _with_tensors(
    show: Callable[[list[Any]], Any], names: list[str], device: Any
) -> Callable[[list[Array]], Any]:
    import torch

    @torch.no_grad()
    def ask(arrays: list[Array]) -> Any:
        pairs = zip(names, arrays, strict=True)
        arrays = [array.view(np.bool_) if name == "action_mask" else array for name, array in pairs]
        actions = show([torch.from_numpy(array).to(device) for array in arrays])
        return actions.detach().cpu() if isinstance(actions, torch.Tensor) else actions

    return ask
