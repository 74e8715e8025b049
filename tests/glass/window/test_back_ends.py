"""The same window on the CPU, in OpenGL and in a browser."""

import base64
import io
import json
import shutil
import sys
from concurrent.futures import ThreadPoolExecutor

import moderngl
import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import sync_playwright
from sample_panel import PAINT, grid_panel

from inkglass.errors import InkglassError
from inkglass.glass.library.library import load_library
from inkglass.glass.window import gpu
from inkglass.glass.window.bake import build_window
from inkglass.glass.window.page import write_page
from inkglass.glass.window.settings import Lighting

pytestmark = pytest.mark.filterwarnings("ignore:there is no GPU")
TITLE = '</title><script>window.broken = 1</script>" $data'


@pytest.fixture(scope="module")
def window():
    panel = grid_panel(glasses=load_library().glasses[60:72], bulge_mm=15, paint=PAINT)
    return build_window(panel, 640)


def mean_difference(first, second):
    return np.abs(np.asarray(first.convert("RGB"), int) - np.asarray(second)).mean()


@pytest.fixture
def opengl():
    try:
        gpu.renderer()
    except InkglassError as error:
        pytest.skip(str(error))


@pytest.mark.parametrize(
    "lighting",
    [
        Lighting(),
        Lighting(environment="night", bloom=0, finish="silver"),
        Lighting(environment="garden", yaw=30, pitch=-12, bloom=3, sun_azimuth=-30),
    ],
)
def test_opengl_agrees_with_the_cpu(opengl, window, lighting):
    assert mean_difference(window.render(lighting, "gpu"), window.render(lighting)) < 2


def test_threads_may_share_the_gpu(opengl, window):
    with ThreadPoolExecutor(3) as pool:
        pictures = list(pool.map(lambda _: window.render(device="gpu"), range(3)))
    assert max(mean_difference(picture, window.render()) for picture in pictures) < 2


def test_a_missing_driver_or_extra_is_explained(monkeypatch):
    def no_driver(*_, **__):
        raise OSError("libEGL.so not loaded")

    monkeypatch.setattr(moderngl, "create_context", no_driver)
    with pytest.raises(InkglassError, match=r"no GPU .*libEGL.* use the cpu"):
        gpu.Renderer()
    monkeypatch.setitem(sys.modules, "moderngl", None)
    with pytest.raises(InkglassError, match=r"pip install .*\[gpu\]"):
        gpu.Renderer()


@pytest.fixture
def page(window, tmp_path):
    chromium = shutil.which("chromium")
    if not chromium:
        pytest.skip("chromium is not installed")
    write_page(window, tmp_path / "window.html", Lighting(), TITLE)
    with sync_playwright() as playwright:
        flags = ["--use-angle=swiftshader", "--enable-unsafe-swiftshader"]
        browser = playwright.chromium.launch(executable_path=chromium, args=flags)
        page = browser.new_page(offline=True)
        page.goto((tmp_path / "window.html").as_uri())
        page.wait_for_selector("canvas[data-pose]", timeout=120_000)
        yield page
        browser.close()


def shown(page, **more):
    """The canvas, and the lighting that it should show."""
    page.evaluate("new Promise(requestAnimationFrame)")
    url = page.locator("canvas").evaluate("canvas => canvas.toDataURL()")
    pose = json.loads(page.get_attribute("canvas", "data-pose"))
    names = "yaw", "pitch", "sun_azimuth", "sun_elevation"
    lighting = Lighting(**dict(zip(names, pose["view"] + pose["sun"], strict=True)), **more)
    return Image.open(io.BytesIO(base64.b64decode(url.split(",")[1]))), lighting


def test_the_page_agrees_with_the_cpu_before_and_after_dragging(page, window):
    assert page.title() == TITLE and page.evaluate("window.broken") is None
    first, _ = shown(page)
    assert mean_difference(first, window.render()) < 2

    page.select_option("#setting", "sunset")
    page.select_option("#finish", "copper")
    page.mouse.move(600, 300)
    page.mouse.down()
    page.mouse.move(800, 400)
    page.mouse.up()
    page.mouse.move(100, 100)
    dragged, lighting = shown(page, environment="sunset", finish="copper")
    assert lighting.yaw < -5 and lighting.pitch > 2 and lighting.sun_azimuth > 0
    assert mean_difference(dragged, window.render(lighting)) < 2
