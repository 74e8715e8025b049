"""The studio through its page, in Chromium at 1440 x 900 with software WebGL, against its budgets.

The browser shares the cores with the server, and each time ends when the picture has been drawn.
"""

import base64
import contextlib
import shutil
import statistics
import subprocess
import sys
from dataclasses import dataclass

import psutil
from ink_rows import TRIANGLES, write_head
from PIL import Image
from playwright.sync_api import sync_playwright
from timing import Row

import inkglass
from inkglass.demo.head import sculpt_head

FLAGS = ["--use-angle=swiftshader", "--enable-unsafe-swiftshader"]
# Chromium composites in software where there is no GPU. Those flags make it emulate one instead.
COMPOSITORS = {"": ["--disable-gpu-compositing"], ", emulated GPU": []}
FLAT = 1.15  # Memory counts as flat within this factor.

DROP = """([name, text]) => {
  const dataTransfer = new DataTransfer();
  dataTransfer.items.add(new File([Uint8Array.from(atob(text), (c) => c.charCodeAt(0))], name));
  document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
}"""
# Moves a held pointer at the display's rate, until that many new frames have been on the screen.
TURN = """async (frames) => {
  const pane = document.querySelector(".pane");
  const { x, y, width, height } = pane.getBoundingClientRect();
  let fresh = false, shown = 0;
  const watcher = new MutationObserver(() => (fresh = true));
  watcher.observe(pane.querySelector("canvas"), { attributeFilter: ["data-shows"] });
  const begun = performance.now();
  while (shown < frames) {
    const now = await new Promise(requestAnimationFrame);
    shown += fresh;
    fresh = false;
    const clientX = x + width * (0.5 + 0.15 * Math.sin(now / 500));
    const clientY = y + height * (0.5 + 0.05 * Math.cos(now / 500));
    pane.dispatchEvent(new PointerEvent("pointermove", { pointerId: 1, clientX, clientY }));
  }
  watcher.disconnect();
  return (performance.now() - begun) / frames;
}"""
# From the user's last event until the window has been lit again. Reading a pixel waits for that.
STOPWATCH = """() => {
  let begun;
  const start = (event) => (begun = event.timeStamp);
  for (const type of ["pointerup", "change"]) addEventListener(type, start, true);
  const canvas = document.querySelector(".lit"), gl = canvas.getContext("webgl2");
  const before = canvas.dataset.shows;
  window.elapsed = new Promise((resolve) => new MutationObserver((_, watcher) => {
    if (canvas.dataset.shows === before) return;
    gl.readPixels(0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, new Uint8Array(4));
    watcher.disconnect();
    resolve(performance.now() - begun);
  }).observe(canvas, { attributeFilter: ["data-shows"] }));
}"""


@dataclass
class MemoryRow:
    work: str
    early_mb: float
    late_mb: float

    def __str__(self):
        ratio = self.early_mb / self.late_mb
        cells = [self.work, f"{self.late_mb:.0f} MB", "after a fifth", f"{self.early_mb:.0f} MB"]
        cells += [f"{ratio:.3g}x", f"{1 / FLAT:.3g}x", "yes" if ratio >= 1 / FLAT else "**no**"]
        return f"| {' | '.join(cells)} |"


@contextlib.contextmanager
def studio(folder, compositor=""):
    """A page on a new server, and a function for the megabytes of the server and of the tab."""
    command = [sys.executable, "-m", "inkglass", "studio", "--no-browser", "--port", "0"]
    pipes = {"stdout": subprocess.PIPE, "text": True}
    with (
        subprocess.Popen([*command, "--folder", folder / "studio"], **pipes) as server,
        sync_playwright() as playwright,
    ):
        try:
            browser = playwright.chromium.launch(
                executable_path=shutil.which("chromium"), args=FLAGS + COMPOSITORS[compositor]
            )
            page = browser.new_page(viewport={"width": 1440, "height": 900})
            page.set_default_timeout(180_000)
            page.goto(server.stdout.readline().strip())

            def megabytes():
                page.request_gc()
                tabs = [p for p in psutil.Process().children(True) if _is_tab(p)]
                parts = [psutil.Process(server.pid)], tabs
                return [sum(p.memory_full_info().uss for p in part) / 1e6 for part in parts]

            yield page, megabytes
        finally:
            server.terminate()


def _is_tab(process):
    return any(kind in " ".join(process.cmdline()) for kind in ("=renderer", "=gpu-process"))


def open_file(page, path):
    if "#" in page.url:
        page.evaluate("location.hash = ''")
    # Playwright's own handles and file choosers would keep each view alive.
    page.locator(".jobs").wait_for()
    page.evaluate(DROP, [path.name, base64.b64encode(path.read_bytes()).decode()])
    page.locator("canvas[data-shows]").wait_for()


def hold_head(page, path):
    open_file(page, path)
    page.locator(".thumbnails canvas[width]").first.wait_for()
    page.locator(".pane").hover()
    page.mouse.down()
    page.evaluate(TURN, 20)


def relit_ms(page, act):
    page.wait_for_timeout(300)
    page.evaluate(STOPWATCH)
    act()
    return page.evaluate("window.elapsed")


def glass_ms(page, path):
    """The medians for drawing a seam across the panel, and for a new count."""
    open_file(page, path)
    page.get_by_role("radio", name="Draw", exact=True).check()
    box = page.locator(".plan").bounding_box()

    def draw(across):
        page.mouse.move(box["x"] + across * box["width"], box["y"] + 0.3 * box["height"])
        page.mouse.down()
        page.mouse.move(box["x"] + across * box["width"] + 40, box["y"] + 0.7 * box["height"])
        page.mouse.up()

    def ask_for(count):
        page.get_by_label("Pieces", exact=True).fill(str(count))
        page.keyboard.press("Enter")

    edits = [relit_ms(page, lambda at=at: draw(at / 10)) for at in range(1, 9)]
    counts = [relit_ms(page, lambda n=n: ask_for(n)) for n in (110, 80, 100, 130, 150, 180)]
    return statistics.median(edits[1:]), statistics.median(counts[1:])


def inputs(folder, head, photos):
    scan = inkglass.read_scan(head) if head else sculpt_head()
    paths = [folder / f"photo-{number}.png" for number in range(len(photos))]
    for photo, path in zip(photos, paths, strict=True):
        Image.fromarray(photo).save(path)
    return write_head(scan, TRIANGLES, folder / "studio-head.ply"), paths


def rows(folder, head, photos):
    head, photos = inputs(folder, head, photos)
    for compositor in COMPOSITORS:
        with studio(folder, compositor) as (page, _):
            hold_head(page, head)
            frame = page.evaluate(TURN, 150)
            page.mouse.up()
            times = zip(*(glass_ms(page, photo) for photo in photos), strict=True)
            edit, count = map(statistics.mean, times)
        yield Row(f"Studio{compositor}: a frame while turning", frame, "25 a second", 40, 1)
        yield Row(f"Studio{compositor}: a new seam, lit", edit, "Its budget", 200, 1)
        yield Row(f"Studio{compositor}: a new piece count, lit", count, "Its budget", 1000, 1)


def memory_rows(folder, head, photos):
    head, photos = inputs(folder, head, photos)

    def compared(work, early, late):
        for who, before, after in zip(("server", "tab"), early, late, strict=True):
            yield MemoryRow(f"Studio: the {who} after {work}", before, after)

    with studio(folder) as (page, megabytes):
        hold_head(page, head)
        page.evaluate(TURN, 200)
        early = megabytes()
        page.evaluate(TURN, 800)
        yield from compared("1,000 frames", early, megabytes())
        page.mouse.up()
        for number in range(50):
            open_file(page, head if number % 2 else photos[number // 2 % len(photos)])
            if number == 9:
                early = megabytes()
        yield from compared("50 files", early, megabytes())
