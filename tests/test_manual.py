"""The demo, and the manual's commands and examples run on the files that the demo leaves."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import inkglass

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def run(command, folder):
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    done = subprocess.run(
        command, cwd=folder, env=os.environ | {"PATH": path}, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text("utf-8"), re.M | re.S)


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    folder = tmp_path_factory.mktemp("demo")
    run(["inkglass", "demo"], folder)
    return folder / "inkglass-demo"


def test_the_demo_makes_portraits_and_windows_from_nothing(demo):
    pictures = [np.asarray(Image.open(path)) for path in demo.glob("*-*.png")]
    assert len(pictures) == 6
    assert all(picture.std() > 10 for picture in pictures)
    assert inkglass.prepare_surface(inkglass.read_scan(demo / "head.abs.gz")).mesh.landmarks.any()


@pytest.mark.parametrize(
    "page",
    [page for page in PAGES if blocks(page, "(?:sh|python)")],
    ids=lambda page: page.name,
)
def test_commands_and_examples_run(demo, page, tmp_path):
    for sample in "head.abs.gz", "cat.png", "coffee.png":
        shutil.copy(demo / sample, tmp_path)
    for text in blocks(page, "toml"):
        if name := re.match(r"# (\S+\.toml)\n", text):
            (tmp_path / name[1]).write_text(text, "utf-8")
    run(["bash", "-euc", "".join(blocks(page, "sh"))], tmp_path)
    run([sys.executable, "-c", "".join(blocks(page, "python"))], tmp_path)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text("utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []
