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


@pytest.mark.usefixtures("cluster")
def test_tasks_on_a_gpu_share_a_process_and_are_told_their_card(monkeypatch, tmp_path):
    play = viperpit.ray._play

    def play_and_sign(policy, length, options):
        signature = f"{os.getpid()} {os.environ['CUDA_VISIBLE_DEVICES']}"
        (tmp_path / str(options["first_game"])).write_text(signature)
        return play(policy, length, options)

    monkeypatch.setattr(viperpit.ray, "_play", play_and_sign)
    viperpit.ray.run("random", 12, steps=5, backend="gpu", games_per_task=1)
    processes, cards = zip(*(file.read_text().split() for file in tmp_path.iterdir()), strict=True)
    assert (len(processes), len(set(cards))) == (12, 1)
    assert len(set(processes)) <= 3


@pytest.mark.usefixtures("cluster")
@pytest.mark.parametrize(("backend_there", "holds"), [("cpu", "num_cpus"), ("gpu", "num_gpus")])
def test_auto_holds_a_gpu_only_if_its_node_would_play_on_it(monkeypatch, backend_there, holds):
    monkeypatch.setattr(viperpit.ray, "_backend", lambda _: backend_there)
    resources, parts = viperpit.ray._share_out({"backend": "auto", "food": 1}, 800, None)
    assert resources[holds] == 1
    expected = {"cpu": (8, "cpu"), "gpu": (4, "auto")}[backend_there]
    assert (len(parts), parts[0]["backend"]) == expected


def test_a_cluster_with_no_gpu_plays_on_its_cores(monkeypatch):
    monkeypatch.setattr(viperpit.ray.ray, "cluster_resources", lambda: {"CPU": 4})
    options = {"backend": "gpu", "threads": 2, "food": 1}
    resources, parts = viperpit.ray._share_out(options, 800, None)
    assert (resources, len(parts), parts[0]["backend"]) == ({"num_cpus": 2}, 8, "gpu")


@pytest.mark.parametrize(
    ("found", "expected"),
    [
        ([("integrated", "metal", "")], [None, None]),
        ([("discrete", "vulkan", ""), ("software", "vulkan", "")], [None, None]),
        ([("discrete", "vulkan", ""), ("discrete", "vulkan", "")], [0, 1]),
        ([("discrete", "vulkan", "0000:81:00.0"), ("discrete", "vulkan", "0000:41:00.0")], [1, 0]),
        ([("discrete", "vulkan", "0000:81:00.0"), ("discrete", "dx12", "")], [None, None]),
        ([], [None, None]),
    ],
)
def test_other_makers_cards_are_counted_along_the_bus(found, expected):
    keys = ["index", "kind", "api", "pci_address"]
    found = [dict(zip(keys, (index, *card), strict=True)) for index, card in enumerate(found)]
    assert [viperpit.ray._nth_card(number, found) for number in range(2)] == expected
