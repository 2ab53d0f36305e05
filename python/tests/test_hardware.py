"""The one command for a real card, run small."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

import stages
import summary
from trial import ProcessError, Trial

COMMAND = [sys.executable, str(Path(stages.__file__).parent)]


def saved(folder):
    return json.loads((folder / "hardware.json").read_text(encoding="utf-8"))


@pytest.fixture
def trial(tmp_path):
    trial = Trial(tmp_path, 1000, None, is_small=False)
    adapter = dict.fromkeys(["name", "kind", "api", "driver"], "")
    trial.record |= {"version": "1", "adapter": adapter}
    trial.begin("step", 1)
    return trial


def test_a_small_run_measures_every_stage(tmp_path):
    done = subprocess.run([*COMMAND, "--small", f"--out={tmp_path}"], capture_output=True)
    record, text = saved(tmp_path), (tmp_path / "hardware.md").read_text(encoding="utf-8")
    assert (done.returncode, record["gaps"]) == (0, [])
    assert list(record["stages"]) == list(stages.STAGES)
    assert all(record["stages"].values())
    assert done.stdout.decode().splitlines() == text.splitlines()
    (row,) = [line for line in text.splitlines() if line.startswith("| 10,000 |")]
    assert row.count("±") == len(summary.COLUMNS)
    assert all(part in text for part in ["`verify` passed", "| Tuning |", "stays ahead of `cpu`"])
    assert "| 10,000 games |" in text.partition("| Arena")[2]


def test_an_adapter_that_is_not_there_is_named(tmp_path):
    command = [*COMMAND, "--adapter=no such card", f"--out={tmp_path}"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 1
    assert "no adapter matches `no such card`" in done.stderr
    assert "Traceback" not in done.stderr


def test_a_process_that_outlasts_its_stage_is_ended_and_what_came_before_is_kept(trial, tmp_path):
    trial.begin("verify", 1e-4)
    trial.add({"cases": 1, "checksum": "f"})
    assert saved(tmp_path)["stages"]["verify"] == [{"cases": 1, "checksum": "f"}]
    with trial.attempt("a nap"):
        trial.python("-c", "import time; time.sleep(1000)")
    text = summary.markdown(saved(tmp_path))
    assert "- Not measured in `verify`, a nap: the time ran out" in text


def test_a_batch_that_viperpit_refuses_is_no_failure_but_any_other_error_is(trial):
    for games, flag in [(10**14, "--mode=step"), (1000, "--workgroup-size=5")]:
        with trial.attempt(flag):
            trial.bench(games, 0.01, "--backend=gpu", flag)
    assert [gap["is_failure"] for gap in trial.record["gaps"]] == [False, True]


@pytest.mark.parametrize(
    ("room", "seconds", "largest"),
    [
        (10**10, 0, [10**8, 10**9]),
        (3 * 10**8, 0, [10**8, 25 * 10**7]),
        (10**10, 1e-3, [10**4, 10**5]),
    ],
)
def test_batches_grow_to_what_fits_in_memory_and_in_time(trial, room, seconds, largest):
    measured = []

    def measure(games):
        if games > room:
            raise ProcessError("out of memory")
        measured.append(games)
        return games * seconds

    stages.climb(trial, 10**9, measure)
    assert (measured[0], measured[-2:]) == (1000, largest)


def test_the_marks_and_the_crossover_are_read_off_the_results():
    step = {"games": 10**9, "bytes_per_game": 32, "bandwidth_share": 0.81, "ms_per_step": 26.0}
    step["copy_bytes_per_second"] = 3e12
    marks = summary.marks({"step": [step], "rollout": []}).splitlines()
    assert marks[2].endswith("| 80% | 81% | yes |")
    assert marks[3].endswith("| 25.0 ms | 26.0 ms | no |")
    assert marks[4].endswith("| 100 | not measured |  |")

    gpu = {"step": [3, 1, 3], "rollout": [3, 3, 3], "host": [3, 3, 1]}
    results = [
        {"mode": mode, "games": games, "backend": backend, "steps_per_second": speed}
        for mode, speeds in gpu.items()
        for games, on_gpu in zip([10, 20, 30], speeds, strict=True)
        for backend, speed in [("gpu", on_gpu), ("cpu", 2)]
    ]
    assert summary.crossovers(results).splitlines()[2:] == [
        "| `step` | 30 games |",
        "| `rollout` | 10 games |",
        "| `host` | not by 30 games |",
    ]
