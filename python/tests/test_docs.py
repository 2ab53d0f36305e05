"""The manual's code and the training example."""

import re
import subprocess
import sys
from pathlib import Path

import pytest
from PIL import Image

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
