"""Runs on a local Ray."""

import os
import signal

import pytest

import viperpit
import viperpit.ray


@pytest.mark.usefixtures("cluster")
def test_a_run_whose_worker_is_killed_midway_equals_one_process(monkeypatch, tmp_path):
    play, marker = viperpit.ray._play, tmp_path / "killed"

    def play_or_die(policy, length, options):
        part = play(policy, length, options)
        if options["first_game"] == 350 and not marker.exists():
            marker.touch()
            os.kill(os.getpid(), signal.SIGKILL)
        return part

    monkeypatch.setattr(viperpit.ray, "_play", play_or_die)
    run = {"episodes": 2, "size": 6, "seed": 1, "first_game": 50}
    split = viperpit.ray.run("greedy", 1001, games_per_task=100, **run)
    assert marker.exists()
    assert split == viperpit.run("greedy", 1001, backend="cpu", **run)


@pytest.mark.usefixtures("cluster")
def test_the_parts_of_an_unseeded_run_share_one_seed(backend):
    split = viperpit.ray.run("random", 300, steps=20, backend=backend, games_per_task=200)
    assert split == viperpit.run("random", 300, steps=20, backend=backend, seed=split["seed"])


@pytest.mark.usefixtures("cluster")
def test_each_game_keeps_its_own_food_list():
    run = {"preset": "leetcode", "food": [[(0, 1)], [], [(3, 3), (5, 1)]], "seed": 1}
    assert viperpit.ray.run("greedy", 3, **run) == viperpit.run("greedy", 3, **run)


@pytest.mark.usefixtures("cluster")
def test_a_workers_error_reaches_the_caller():
    with pytest.raises(ValueError, match="cycle"):
        viperpit.ray.run("cycle", 1, size=5)


def test_a_task_picks_the_card_that_ray_gave_it():
    cards = [
        {"kind": "discrete", "vendor_id": 0x10DE, "pci_address": "0000:81:00.0"},
        {"kind": "discrete", "vendor_id": 0x10DE, "pci_address": "0000:41:00.0"},
        {"kind": "discrete", "vendor_id": 0x10DE, "pci_address": ""},
        {"kind": "discrete", "vendor_id": 0x1002, "pci_address": "0000:03:00.0"},
        {"kind": "integrated", "vendor_id": 0x8086, "pci_address": "0000:00:02.0"},
    ]
    picked = [viperpit.ray._pci_address(gpu, cards) for gpu in "01"]
    assert picked == ["0000:41:00.0", "0000:81:00.0"]
    with pytest.raises(RuntimeError, match="Vulkan finds 2"):
        viperpit.ray._pci_address("2", cards)
