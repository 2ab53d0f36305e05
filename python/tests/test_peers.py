"""The benchmark against peers."""

import subprocess
import sys
from pathlib import Path

import pytest
import torch
from numpy.testing import assert_array_equal

import cases
import report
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


def test_a_ratio_compares_samples_of_the_same_round():
    ours, peer = cases.PAIRS[0]
    table = report.table({ours: [10.0, 20.0, 90.0], peer: [1.0, 10.0, 9.0]})
    assert table.endswith("| 10 |")


def test_the_benchmark_measures_every_peer_and_reports_it(tmp_path):
    # JAX's devices can be set only once in a process.
    script = """
import cases, compare
slow = ("gpu", "cpu step", "cpu rollout")
pairs = [pair for pair in cases.PAIRS if not pair[0].simulator.startswith(slow)]
pairs = [pair for pair in pairs if pair[1].simulator != cases.PUFFERLIB]
cases.PAIRS[:] = [tuple(case._replace(games=16) for case in pair) for pair in pairs]
cases.CASES[:] = {case for pair in cases.PAIRS for case in pair}
compare.main()
"""
    command = [sys.executable, "-c", script, "--rounds=1", "--seconds=0.01", f"--out={tmp_path}"]
    subprocess.run(command, check=True, cwd=Path(cases.__file__).parent)
    table = (tmp_path / "peers.md").read_text(encoding="utf-8")
    peers = [cases.PYTORCH, cases.JUMANJI, cases.CARTPOLE, cases.SORTED]
    assert all(f"| {peer} |" in table for peer in peers)
    assert "not measured" not in table
    assert (tmp_path / "peers.png").read_bytes().startswith(b"\x89PNG")
