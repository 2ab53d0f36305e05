"""The manual's code and the training examples."""

import re
import runpy
import subprocess
import sys
from pathlib import Path

import pytest
import torch
from PIL import Image

import viperpit

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
MANUAL = "".join(page.read_text("utf-8") for page in PAGES)
EXAMPLES = re.findall(r"```python\n(.*?)```", MANUAL, re.DOTALL)


@pytest.mark.parametrize("code", EXAMPLES, ids=range(len(EXAMPLES)))
def test_the_manuals_code_runs(code, request, tmp_path, monkeypatch):
    if "ray.init" in code:
        request.getfixturevalue("cluster")
    monkeypatch.chdir(tmp_path)
    exec(code, {})


def test_the_ppo_example_learns_and_draws_its_pictures(tmp_path):
    command = [sys.executable, ROOT / "examples/ppo.py", "--target", "10"]
    output = subprocess.check_output(command, cwd=tmp_path, text=True)
    assert float(re.search(r"fresh games: ([\d.]+)", output)[1]) >= 10
    with Image.open(tmp_path / "ppo.gif") as gif, Image.open(tmp_path / "ppo.png") as curve:
        assert (gif.is_animated, curve.format) == (True, "PNG")
    agent = runpy.run_path(ROOT / "examples/ppo.py")["Agent"](8)
    agent.load_state_dict(torch.load(tmp_path / "ppo.pt"))
    sees = {"observation": ["grid", "positions", "action_mask"], "device": "cpu"}
    assert viperpit.evaluate(agent.play, 200, size=8, seed=5, **sees)["mean_score"] >= 9


def test_the_imitation_example_fills_the_board_and_its_weights_load(tmp_path):
    command = [sys.executable, ROOT / "examples/imitate.py", "--size=4", "--games=200"]
    trained, loaded = (
        subprocess.check_output([*command, *flags], cwd=tmp_path, text=True)
        for flags in (["--minutes=0.05"], ["--minutes=0", "--load=imitate.pt"])
    )
    row = re.search(r"^network .*? ([\d.]+)% .*", trained, re.MULTILINE)
    assert float(row[1]) >= 95
    assert row[0] in loaded
    with Image.open(tmp_path / "imitate.gif") as gif, Image.open(tmp_path / "imitate.png") as curve:
        assert (gif.is_animated, curve.format) == (True, "PNG")
