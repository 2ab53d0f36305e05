"""The CUDA device with no card: on a stand-in for its driver, and through the real NVRTC."""

import ctypes
import json
import os
import re
import subprocess
import sys
import sysconfig
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import viperpit

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the stand-in is for Linux")

HERE = Path(__file__).parent / "cuda"
PACKAGES = Path(sysconfig.get_path("purelib"))
VIPERPIT = ["-m", "viperpit"]


class Machine:
    """One with CUDA's driver and no Vulkan."""

    def __init__(self, folder):
        self.folder = folder
        headers = next(PACKAGES.glob("nvidia/*/include/cuda.h")).parent
        names = [f'-DFOLDER="{folder}"', f'-DLANES="{HERE / "lanes.h"}"']
        for source, name in [("driver", "cuda"), ("nvrtc", "nvrtc")]:
            (folder / name).mkdir()
            build = ["c++", "-std=c++17", "-shared", "-fPIC", f"-I{headers}", *names]
            library = folder / name / f"lib{name}.so"
            subprocess.run([*build, HERE / f"{source}.cpp", "-o", library], check=True)

    def python(self, *arguments, libraries=("cuda", "nvrtc"), status=0, **variables):
        variables = {"VK_DRIVER_FILES": "none", **variables}
        variables["LD_LIBRARY_PATH"] = ":".join(str(self.folder / name) for name in libraries)
        variables["PYTHONPATH"] = f"{HERE.parent}:{os.environ.get('PYTHONPATH', '')}"
        command = [sys.executable, *map(str, arguments)]
        done = subprocess.run(command, env=os.environ | variables, capture_output=True, text=True)
        assert done.returncode == status, done.stdout + done.stderr
        return done.stdout + done.stderr

    def json(self, *arguments, **options):
        printed = self.python(*VIPERPIT, *arguments, "--json", **options)
        return json.JSONDecoder().raw_decode(printed)[0]


@pytest.fixture(scope="module")
def machine(tmp_path_factory):
    return Machine(tmp_path_factory.mktemp("cuda"))


def test_cards_are_listed_last_and_picked_where_vulkan_has_only_software(machine):
    software = {"VK_DRIVER_FILES": os.environ.get("VK_DRIVER_FILES", "")}
    if not software["VK_DRIVER_FILES"]:
        software["VK_DRIVER_FILES"] = str(next(Path("/usr/share/vulkan/icd.d").glob("lvp*")))
    listed = machine.json("adapters", **software)["adapters"]
    assert [it["api"] for it in listed] == ["vulkan", "cuda", "cuda"]
    assert [it["index"] for it in listed] == [0, 1, 2]
    code = """if True:
        from viperpit import Batch
        print([Batch(2**16, adapter=it).adapter for it in [None, "cuda:1", "0"]])"""
    assert "['Stand-in 0', 'Stand-in 1', 'llvmpipe" in machine.python("-c", code, **software)
    hidden = machine.json("adapters", CUDA_VISIBLE_DEVICES="", **software)["adapters"]
    assert [it["api"] for it in hidden] == ["vulkan"]


def test_without_nvrtc_auto_takes_the_cpu_and_the_card_says_how_to_get_it(machine):
    code = """if True:
        import sys, gymnasium, tqdm
        sys.path[:] = [it for it in sys.path if not it.endswith("site-packages")]
        sys.path.append(sys.argv[1])
        import viperpit
        print(viperpit.Batch(2**16).backend)
        viperpit.Batch(adapter="cuda")"""
    alone = machine.folder / "alone"
    alone.mkdir()
    (alone / "viperpit").symlink_to(Path(viperpit.__file__).parent)
    printed = machine.python("-c", code, alone, libraries=["cuda"], status=1)
    assert printed.startswith("cpu\n")
    assert "pip install nvidia-cuda-nvrtc" in printed


def test_the_nvrtc_of_pypi_is_found_and_its_machine_code_loaded(machine):
    printed = machine.python(*VIPERPIT, "verify", "--adapter=cuda", libraries=["cuda"], status=1)
    assert "cuLaunchKernel gave CUDA_ERROR_NOT_SUPPORTED" in printed


@pytest.mark.parametrize("rules", [["--size=8x8"], ["--size=17x4", "--food=3", "--max-steps=40"]])
def test_verify_passes(machine, rules):
    verify = ["verify", "--games=21", *rules]
    found, expected = machine.json(*verify), machine.json(*verify, "--backend=cpu")
    assert (found["adapter"]["api"], found["checksum"]) == ("cuda", expected["checksum"])


def test_bench_checks_its_games_in_every_mode(machine):
    results = machine.json("bench", "--backend=gpu", "--games=100", "--seconds=0.01")["results"]
    assert [(it["mode"], it["adapter"]) for it in results] == [
        (mode, "Stand-in 0") for mode in ["step", "rollout", "host"]
    ]


def test_an_arena_and_snapshots_equal_those_of_the_cpu(machine):
    code = """if True:
        import pickle, viperpit
        for backend in ["gpu", "cpu"]:
            arena = viperpit.Arena(40, snakes=2, size=7, seed=1, backend=backend)
            arena.step(arena.choose("safe"))
            arena.copy_games([1, 2], [3, 4])
            arena = pickle.loads(pickle.dumps(arena))
            arena.run("greedy", 30)
            batch = pickle.loads(pickle.dumps(viperpit.Batch(9, seed=1, size=8, backend=backend)))
            print(arena.checksum(), arena.observe("window").sum(), batch.checksum())"""
    on_card, on_cpu = machine.python("-c", code).splitlines()
    assert on_card == on_cpu


def test_a_policy_plays_as_it_does_under_vulkan(machine):
    code = """if True:
        import sys, viperpit
        batch = viperpit.Batch(64, seed=1, size=8, backend="gpu", adapter=sys.argv[2])
        for result in range(120):
            print(result, *batch.choose(sys.argv[1], parameters=[result]))"""
    arguments = ["-c", code, HERE / "built_ins.wgsl"]
    expected = subprocess.check_output([sys.executable, *arguments, "vulkan"], text=True)
    assert machine.python(*arguments, "cuda").splitlines() == expected.splitlines()
    assert len({line.partition(" ")[2] for line in expected.splitlines()}) > 50
    assert set(expected.splitlines()[-1].split()[1:]) == {"0"}, "there are more results"


@pytest.mark.parametrize(
    ("body", "words"),
    [
        ("return pack4x8unorm(vec4(f32(view.steps))) & 1u;", "`pack4x8unorm` cannot be translated"),
        ("while view.length > 0u {} return 0u;", "turns of its loops"),
    ],
)
def test_a_policy_is_held_to_its_limits(machine, tmp_path, body, words):
    policy = tmp_path / "own.wgsl"
    policy.write_text(f"fn policy(view: View) -> u32 {{ {body} }}")
    run = ["run", f"--policy={policy}", "--games=1", "--size=8x8"]
    assert words in machine.python(*VIPERPIT, *run, status=2)


def test_tensors(machine):
    machine.python("-m", "pytest", "-p", "no:cacheprovider", HERE / "on_the_card.py")


def test_ppo_replays_its_rollout_from_a_graph(machine, tmp_path):
    ppo = HERE.parents[2] / "examples/ppo.py"
    flags = ["--device=cuda", "--games=64", "--size=4", "--target=4", f"--out={tmp_path}"]
    assert "in a CUDA graph" in machine.python(HERE / "card.py", ppo, *flags)


def test_nvrtc_compiles_a_kernel_of_every_kind_and_spills_next_to_nothing(machine):
    """This comes last, and takes what the others have left."""
    nvrtc = ctypes.CDLL(str(next(PACKAGES.glob("nvidia/*/lib/libnvrtc.so.1?"))))

    def compile_for_a_card(source):
        options = [*source.with_suffix(".options").read_bytes().split(), b"--ptxas-options=-v"]
        program, log = ctypes.c_void_p(), ctypes.create_string_buffer(1 << 20)
        nvrtc.nvrtcCreateProgram(ctypes.byref(program), source.read_bytes(), None, 0, None, None)
        listed = (ctypes.c_char_p * (len(options) + 1))(*options, b"--no-cache")
        status = nvrtc.nvrtcCompileProgram(program, len(listed), listed)
        nvrtc.nvrtcGetProgramLog(program, log)
        assert status == 0, log.value.decode()
        return int(re.search(r"(\d+) bytes spill stores", log.value.decode())[1])

    # NVRTC takes seconds over each, so these few stand for all: they have every function.
    kinds = {
        it: set(re.findall(r"^\S+ (w_\w+)\($|^#define (\w+) swizzle", it.read_text(), re.M))
        for it in machine.folder.glob("*.cu")
    }
    assert len(kinds) > 50, "run the whole file"
    left, chosen = set().union(*kinds.values()), []
    while left:
        chosen.append(max(sorted(kinds), key=lambda source: len(kinds[source] & left)))
        left -= kinds[chosen[-1]]
    with ThreadPoolExecutor(os.cpu_count()) as threads:
        assert max(threads.map(compile_for_a_card, chosen)) <= 32
