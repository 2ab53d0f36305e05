"""The benchmark's PyTorch grid, which is a fair peer only if it plays the same game."""

import pytest
import torch
from numpy.testing import assert_array_equal

from torch_grid import TorchGrid
from viperpit import Batch


@pytest.mark.parametrize("side", [3, 12])
def test_the_pytorch_grid_plays_the_torus_rules(side):
    torch.manual_seed(0)
    peer, batch = TorchGrid(side, 200), Batch(200, preset="torus", size=side)
    meals = ends = 0
    for actions in torch.randint(3, (200, 200)):
        # The two draw different food, so each step starts from the peer's boards.
        batch.set_grids(peer.grids.reshape(-1, side, side))
        (fed, ended), outcomes = peer.step(actions), batch.step(actions)
        assert_array_equal(fed, outcomes.ate)
        assert_array_equal(ended, outcomes.ended)
        assert_array_equal(peer.grids.clamp(min=0), batch.grids().clip(0).reshape(200, -1))
        assert ((peer.grids < 0).sum(1) == 1).all()
        meals, ends = meals + fed.sum(), ends + ended.sum()
    assert min(meals, ends) > 0
