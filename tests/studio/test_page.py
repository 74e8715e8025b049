"""Both jobs in Chromium, from drop to download. Any error in the console fails a test."""

import base64
import io
import json
import re
import shlex
import shutil

import numpy as np
import pytest
from design_checks import meadow
from PIL import Image
from playwright.sync_api import expect, sync_playwright
from sample_panel import grid_panel

import inkglass
from inkglass.cli import main

PATIENCE_MS = 240_000  # A first run compiles.
DROP = """([name, text]) => {
  const dataTransfer = new DataTransfer();
  dataTransfer.items.add(new File([Uint8Array.from(atob(text), (c) => c.charCodeAt(0))], name));
  document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
}"""
REPORT_MESSAGES = """new MutationObserver(() => {
  const message = document.querySelector(".pill.error:not([data-topic=opening])");
  if (message) console.error(message.textContent);
}).observe(document, { childList: true, subtree: true })"""


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium")):
        pytest.skip("chromium is not installed")
    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright:
        flags = ["--use-angle=swiftshader", "--enable-unsafe-swiftshader"]
        yield playwright.chromium.launch(executable_path=chromium, args=flags)


@pytest.fixture
def tab(browser, server):
    errors, pages = [], []

    def open_tab(address=None, size=(1000, 640), **options):
        page = browser.new_page(viewport={"width": size[0], "height": size[1]}, **options)
        page.set_default_timeout(PATIENCE_MS)
        page.on("pageerror", errors.append)
        page.on("console", lambda line: line.type == "error" and errors.append(line.text))
        page.add_init_script(REPORT_MESSAGES)
        page.goto(address or server.address)
        page.wait_for_selector("#view > *")
        pages.append(page)
        return page

    yield open_tab
    for page in pages:
        page.context.close()
    assert errors == []


@pytest.fixture
def squares(tmp_path):
    """Three pieces of 100 mm by two."""
    photo = np.random.default_rng(0).integers(0, 255, (20, 30, 3), np.uint8)
    grid_panel(3, 2, photo=photo.repeat(10, 0).repeat(10, 1)).save(tmp_path / "squares.panel")
    return tmp_path / "squares.panel"


def drop(page, path, name=None):
    page.evaluate(DROP, [name or path.name, base64.b64encode(path.read_bytes()).decode()])


def drag(page, selector, *places):
    """Places are fractions of the element. One alone is a click."""
    box = page.locator(selector).bounding_box()
    for number, (x, y) in enumerate(places):
        page.mouse.move(box["x"] + x * box["width"], box["y"] + y * box["height"])
        if not number:
            page.mouse.down()
    page.mouse.up()


def choose(page, *names):
    for name in names:
        page.get_by_role("radio", name=name, exact=True).check()


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def enter(page, label, value):
    page.get_by_label(label, exact=True).fill(value)
    page.keyboard.press("Enter")


def download(page, label, folder):
    """The file, and the command that the page shows for it."""
    press(page, "Download")
    choose(page, label)
    expect(page.locator(".command")).to_have_attribute("data-label", label)
    with page.expect_download() as started:
        page.locator("dialog .primary").click()
    started.value.save_as(path := folder / "downloads" / started.value.suggested_filename)
    command = page.locator("code").text_content()
    page.keyboard.press("Escape")
    return path, command


def assert_the_command_agrees(path, command, folder, monkeypatch):
    monkeypatch.chdir(folder)
    with pytest.raises(SystemExit):
        main(shlex.split(command)[1:])
    assert (folder / path.name).read_bytes() == path.read_bytes()


def pixels(page, selector):
    address = page.locator(selector).evaluate("canvas => canvas.toDataURL()")
    picture = Image.open(io.BytesIO(base64.b64decode(address.split(",")[1])))
    return np.array(picture.convert("RGB"), int)


def has_pieces(page, count):
    expect(page.locator(".summary")).to_contain_text(re.compile(f"^{count} pieces"))


def test_a_portrait_from_drop_to_download_beside_a_second_tab(tab, inputs, tmp_path, monkeypatch):
    page = tab()
    drop(page, inputs / "head.abs.gz")
    page.wait_for_selector("[data-shows=drawing]")
    other = tab(page.url)
    choose(page, "Pencil")
    drag(page, ".paper", (0.5, 0.6), (0.55, 0.6), (0.625, 0.6))
    drag(other, ".lamp", (0.5, 0.5), (5, 0.5))
    other.get_by_label("Hatch", exact=True).and_(other.get_by_role("checkbox")).check()
    page.get_by_label("Thickness slider").press("End")
    page.locator(".paper").hover()
    page.mouse.wheel(0, -100)
    for each in page, other:
        expect(each.get_by_label("Thickness", exact=True)).to_have_value("4")
    path, command = download(page, "PNG", tmp_path)
    for flag in "--style=pencil", "--yaw=20", "--light.azimuth", "--hatch.enabled=true", "--zoom":
        assert flag in command
    assert_the_command_agrees(path, command, inputs, monkeypatch)

    page.wait_for_selector("[data-shows=drawing]")
    shown = pixels(page, ".picture")
    with pytest.raises(SystemExit):
        main([*shlex.split(command)[1:], "--size", str(len(shown))])
    assert (shown == np.array(Image.open(inputs / path.name))).all()
    choose(page, "Plot")
    page.wait_for_selector("[data-shows=plot]")


def test_a_close_up_shows_on_the_photo_and_can_be_undone(tab, tmp_path):
    Image.fromarray(meadow((800, 300))).save(tmp_path / "meadow.png")
    page = tab()
    drop(page, tmp_path / "meadow.png")
    expect(page.get_by_text("closed in on a small subject")).to_be_visible()
    choose(page, "Crop")
    outside = page.locator(".photo .outside")
    expect(outside).to_have_attribute("d", re.compile(r"ZM0\.[456]"))
    press(page, "Whole photo")
    expect(outside).to_have_attribute("d", re.compile("ZM0 0H1V1"))
    expect(page.locator(".summary")).to_contain_text(re.compile("500 . 31[23] mm"))


def test_a_window_from_drop_to_download(tab, inputs, tmp_path, monkeypatch):
    page = tab()
    drop(page, inputs / "coffee.png")
    page.wait_for_selector(".lit[data-shows]")
    enter(page, "Width", "wide")
    expect(page.locator("aside .problem:not(:empty)")).to_contain_text("not a length")
    enter(page, "Width", "12in")
    enter(page, "Pieces", "30")
    drag(page, ".lamp", (0.5, 0.5), (3, 0.5))
    choose(page, "Crop")
    page.wait_for_selector(".photo .picture[width]")
    drag(page, ".photo .sheet", (0.25, 0.02), (0.75, 0.77))
    expect(page.locator(".summary")).to_contain_text(re.compile(r"12 . 1[12](\.\d)? in"))
    path, command = download(page, "Cutting SVG", tmp_path)
    assert "--crop=" in command
    assert_the_command_agrees(path, command, inputs, monkeypatch)

    choose(page, "Merge")
    count = page.locator(".plan .labels > g").count()
    seam = page.locator(".plan .junctions").get_attribute("d").split("h0")[count // 2]
    x, y = map(float, seam[1:].split(","))
    width, height = map(float, page.locator(".plan").get_attribute("viewBox").split()[2:])
    drag(page, ".plan", (np.clip(x / width, 0.01, 0.99), np.clip(y / height, 0.01, 0.99)))
    has_pieces(page, count - 1)
    choose(page, "Subject")
    drag(page, ".photo .sheet", (0.4, 0.3), (0.6, 0.5))
    expect(page.get_by_text("Undo brings back your hand edits")).to_be_visible()
    expect(page.locator(".mask").first).to_be_visible()
    press(page, "Undo")
    has_pieces(page, count - 1)


def test_edits_survive_a_reload_a_second_tab_and_a_restart(tab, server, squares, tmp_path):
    page = tab()
    drop(page, squares)
    page.wait_for_selector(".lit[data-shows]")
    other = tab(page.url)
    choose(page, "Merge")
    drag(page, ".plan", (1 / 3, 0.25))
    has_pieces(other, 5)
    choose(other, "Pattern", "Draw")
    drag(other, ".plan", (0.01, 0.515), (0.32, 0.515))
    expect(page.locator(".pill.fault")).to_contain_text("Piece 7 cannot be cut: ")
    expect(page.locator(".plan .faults path")).to_have_count(1)
    press(page, "Repair")
    expect(other.locator(".pill.fault")).to_have_count(0)
    other.close()

    choose(page, "Move")
    drag(page, ".plan", (2 / 3, 0.75), (0.72, 0.75))
    choose(page, "Glass")
    drag(page, ".plan", (0.9, 0.2))
    page.get_by_label("Grain").press("End")
    expect(page.locator(".chosen g path")).to_have_attribute("transform", re.compile(r"\(90\)"))
    swatch = page.locator(".swatches button").first
    swatch.wait_for()  # The worker keeps order, so the turned grain has been drawn.
    shown = page.locator(".lit").get_attribute("data-shows")
    swatch.click()
    expect(swatch).to_have_attribute("aria-pressed", "true")
    code = swatch.get_attribute("data-code")
    page.wait_for_function(f"() => document.querySelector('.lit').dataset.shows != '{shown}'")
    patched = pixels(page, ".lit")
    page.reload()
    edited = inkglass.read_panel(download(page, "Panel file", tmp_path)[0])
    pieces = {piece.id: piece for piece in edited.pieces}
    assert (pieces[2].glass.code, pieces[2].grain_degrees) == (code, 90)
    assert pieces[4].polygon.bounds[2] == pytest.approx(216, abs=1.5)
    assert not inkglass.panel_faults(edited)

    work = page.url
    page.close()
    server.stop()
    server.start()
    page = tab(work)
    page.wait_for_selector(".lit[data-shows^=edit]")
    lit = pixels(page, ".lit")
    expected = inkglass.build_window(edited, max(lit.shape)).render(inkglass.Lighting())
    assert np.abs(lit - np.array(expected)).mean() < 2
    assert np.abs(lit - patched).mean() < 2
    for _ in range(6):
        page.keyboard.press("Control+z")
    has_pieces(page, 6)
    expect(page.get_by_role("button", name="Undo")).to_be_disabled()
    page.keyboard.press("Control+Shift+z")
    has_pieces(page, 5)


def test_a_tablet_with_a_keyboard_and_a_hostile_file_name(tab, squares, tmp_path):
    page = tab(size=(768, 1024), has_touch=True)
    overflow = "document.documentElement.scrollWidth - innerWidth"
    name = "<img src=x onerror=alert(1)>&amp;" + "long" * 25
    (tmp_path / "bad").write_text("not a picture")
    drop(page, tmp_path / "bad", name + ".png")
    expect(page.locator(".pill.error")).to_contain_text("onerror=alert(1)_&amp;long")
    assert page.evaluate(overflow) <= 0
    drop(page, squares, name + ".panel")
    page.wait_for_selector(".lit[data-shows]")
    expect(page.locator(".title h1")).to_contain_text("&amp;")

    page.get_by_label(re.compile("^Light: ")).press("Shift+ArrowRight")
    page.locator(".panel").press("ArrowLeft")
    page.wait_for_function("() => JSON.parse(document.querySelector('.lit').dataset.pose).view[0]")
    choose(page, "Draw")
    for key in "Shift+ArrowUp", "Shift+ArrowUp", "Space", "Shift+ArrowRight", "Space":
        page.locator(".panel").press(key)
    has_pieces(page, 7)
    choose(page, "Merge")
    box = page.locator(".plan").bounding_box()
    page.touchscreen.tap(box["x"] + box["width"] / 3, box["y"] + 0.75 * box["height"])
    has_pieces(page, 6)
    assert json.loads(page.locator(".lit").get_attribute("data-pose"))["view"] == [0, 0]

    for fold in page.locator("summary").all():
        fold.click()
    press(page, "Download")
    choose(page, "Pattern PDF")
    unlabelled = """all => all.filter((each) =>
        !each.hidden && !each.labels.length && !each.ariaLabel && !each.textContent).length"""
    assert page.locator("input, select, button").evaluate_all(unlabelled) == 0
    sideways = "all => all.filter((each) => each.scrollWidth > each.clientWidth).length"
    assert page.locator("html, aside, dialog, .editor > header").evaluate_all(sideways) == 0
