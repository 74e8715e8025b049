"""Start-up: help, and how long each command compiles on its first run."""

import sys
import time

from PIL import Image
from timing import Row, command_ms, run

from inkglass.demo.photos import sample_photos
from inkglass.demo.scanner import scan_head, write_abs

INKGLASS = [sys.executable, "-m", "inkglass"]


def compile_ms(arguments, cache):
    """A run with an empty kernel cache, less the run after it."""
    moments = [time.perf_counter()]
    for _ in range(2):
        run([*INKGLASS, *arguments], NUMBA_CACHE_DIR=str(cache))
        moments.append(time.perf_counter())
    return 1000 * (2 * moments[1] - moments[0] - moments[2])


def rows(folder):
    yield Row("`inkglass --help`", command_ms([*INKGLASS, "--help"], 7), "The limit", 300, 1)
    write_abs(scan_head(), folder / "head.abs.gz")
    Image.fromarray(sample_photos()["coffee"]).save(folder / "coffee.png")
    for arguments in [
        ["portrait", folder / "head.abs.gz", "-o", folder / "out.png"],
        ["glass", folder / "coffee.png", "-o", folder / "out.png"],
        ["demo", "-o", folder / "demo"],
    ]:
        compiling = compile_ms(arguments, folder / f"cache-{arguments[0]}")
        yield Row(f"First-run compiling, `{arguments[0]}`", compiling, "The limit", 45_000, 1)
