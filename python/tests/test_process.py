"""Threads, signals, forks and the command. Each test has a Python process of its own."""

import json
import signal
import subprocess
import sys
import sysconfig
import textwrap
from pathlib import Path

import pytest

import viperpit

COMMAND = Path(sysconfig.get_path("scripts")) / "viperpit"
# Only a hang gets this far.
PATIENCE = 120


def python(script):
    command = [sys.executable, "-c", textwrap.dedent(script)]
    return subprocess.check_output(command, text=True, timeout=PATIENCE).strip()


def test_other_threads_go_on_during_a_run_and_ctrl_c_stops_it(backend):
    output = python(f"""
        import signal, threading, time, viperpit
        signal.signal(signal.SIGINT, signal.default_int_handler)
        batch = viperpit.Batch(10_000, backend={backend!r})

        def interrupt():
            try:
                while batch.rules:
                    time.sleep(0.001)
            except RuntimeError as busy:
                print(busy)
            signal.raise_signal(signal.SIGINT)

        try:
            threading.Thread(target=interrupt).start()
            batch.run("random", steps=2**32 - 1)
        except KeyboardInterrupt:
            print("stopped, and usable:", batch.run("random", steps=1)["steps"])
    """)
    assert "busy with another call" in output
    assert output.endswith("stopped, and usable: 10000")


@pytest.mark.parametrize(
    "call", ["advise(Arena(seed=1).request(), rollouts=2**60)", "batch.run(slow, steps=2**32 - 1)"]
)
def test_ctrl_c_stops_advice_and_a_compile(call):
    output = python(f"""
        import signal, threading, viperpit
        from viperpit.arena import Arena, advise
        signal.signal(signal.SIGINT, signal.default_int_handler)
        batch = viperpit.Batch(10, backend="gpu")
        calls = "x += u32(survives(x % 4u));" * 50
        slow = "fn policy(view: View) -> u32 {{ var x = 0u; " + calls + " return x % 4u; }}"
        try:
            threading.Timer(0.3, signal.raise_signal, [signal.SIGINT]).start()
            {call}
        except KeyboardInterrupt:
            print("stopped, and usable:", batch.run("random", steps=1)["steps"])
    """)
    assert output == "stopped, and usable: 10"


@pytest.mark.parametrize("function", ["evaluate", "watch"])
def test_ctrl_c_leaves_a_players_compile_to_finish_by_itself(function, monkeypatch):
    monkeypatch.setenv("MESA_SHADER_CACHE_DISABLE", "true")
    output = python(f"""
        import os, signal, threading, time, viperpit
        signal.signal(signal.SIGINT, signal.default_int_handler)
        threads = lambda: len(os.listdir("/proc/self/task"))
        viperpit.{function}("fn policy(view: View) -> u32 {{ return 0u; }}")
        calls = "x += u32(survives(x % 4u));" * 50
        slow = "fn policy(view: View) -> u32 {{ var x = 0u; " + calls + " return x % 4u; }}"
        before = threads() + 1

        def interrupt():
            while threads() <= before:
                time.sleep(0.001)
            signal.raise_signal(signal.SIGINT)
            threading.Event().wait()

        try:
            threading.Thread(target=interrupt, daemon=True).start()
            viperpit.{function}(slow)
        except KeyboardInterrupt:
            print("still compiling:", threads() > before)
    """)
    assert output == "still compiling: True"


def fork_and_step(backend):
    return python(f"""
        import os, numpy, viperpit
        batch = viperpit.Batch(200_000, backend={backend!r}, threads=2)

        def step():
            batch.step(numpy.ones(len(batch), int))
            print(batch.checksum(), flush=True)

        batch.run("random", steps=2)
        if os.fork() == 0:
            try:
                step()
            except RuntimeError as error:
                print(error, flush=True)
            del batch
            os._exit(0)
        os.wait()
        step()
    """).splitlines()


def test_a_forked_child_goes_on_with_its_parents_cpu_batch():
    child, parent = fork_and_step("cpu")
    assert child == parent


def test_a_forked_child_cannot_use_the_gpu_and_is_told_to_spawn():
    child, parent = fork_and_step("gpu")
    assert "spawn" in child
    assert len(parent) == 16


def test_pytorch_still_loads_after_the_gpu_drivers_have():
    # An OpenGL driver exports its LLVM to the process, and PyTorch's own then crashes.
    output = python("""
        import viperpit, torch
        viperpit.Batch(backend="gpu").step([0])
        print(type(torch.optim.Adam([torch.zeros(1)])).__name__)
    """)
    assert output == "Adam"


def test_the_command_reports_what_the_function_does():
    flags = "run --policy greedy --games 100 --size 6x5 --seed 3 --json"
    printed = json.loads(subprocess.check_output([COMMAND, *flags.split()]))
    result = viperpit.run("greedy", 100, size=(6, 5), seed=3)
    keys = "backend games steps episodes wins deaths truncations mean_score mean_episode_steps"
    for key in [*keys.split(), "checksum"]:
        assert result[key] == printed[key]


def test_the_command_passes_on_its_exit_status():
    assert subprocess.run([COMMAND, "run", "--size", "0x0"], capture_output=True).returncode == 2


def test_ctrl_c_ends_the_command_with_no_traceback():
    with subprocess.Popen(
        [COMMAND, "judge", "-"], stdin=subprocess.PIPE, stderr=subprocess.PIPE, bufsize=0
    ) as command:
        # More than a pipe holds, so this returns only once the native code is reading.
        command.stdin.write(b" " * (1 << 18))
        command.send_signal(signal.SIGINT)
        assert command.wait(PATIENCE) == -signal.SIGINT
        assert command.stderr.read() == b""


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces this limit")
def test_a_call_that_outgrows_ulimit_raises_memory_error_and_moves_no_game(monkeypatch):
    # Otherwise glibc keeps large blocks that were freed, and a call may fit in those.
    monkeypatch.setenv("MALLOC_MMAP_THRESHOLD_", "65536")
    output = python("""
        import pickle, resource, numpy as np, viperpit
        games, place = 4_000_000, {"size": 4, "backend": "cpu", "threads": 1}
        batch, envs = viperpit.Batch(games, **place), viperpit.SnakeVectorEnv(games, **place)
        envs.reset()
        actions, grids = np.ones(games, int), batch.grids(range(400_000))
        before = batch.checksum(), envs._games.batch.checksum()
        pages = int(open("/proc/self/statm").read().split()[0])
        limits = resource.getrlimit(resource.RLIMIT_AS)
        resource.setrlimit(resource.RLIMIT_AS, (pages * resource.getpagesize() + 2**21, limits[1]))
        for call in [
            lambda: batch.step(actions),
            lambda: envs.step(actions),
            lambda: batch.set_grids(grids),
            lambda: batch.reseed(actions),
            lambda: pickle.dumps(batch),
            lambda: viperpit.SnakeVectorEnv(games, **place),
            batch.grids,
        ]:
            try:
                call()
            except MemoryError:
                print("refused")
        resource.setrlimit(resource.RLIMIT_AS, limits)
        print(before == (batch.checksum(), envs._games.batch.checksum()))
    """)
    assert output.split() == ["refused"] * 7 + ["True"]
