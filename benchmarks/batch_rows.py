"""A folder of photos as one batch, beside a command for each."""

import shutil
import sys

from glass_rows import fitted
from timing import Row, command_ms, median_ms, run

COUNT = 8


def rows(folder, photos):
    glass, album = [sys.executable, "-m", "inkglass", "glass"], folder / "album"
    album.mkdir()
    files = [album / f"{n}.jpg" for n in range(COUNT)]
    for n, path in enumerate(files):
        fitted(photos[n % len(photos)], (1600, 1200)).save(path)

    def afresh(_):
        shutil.rmtree(folder / "windows", ignore_errors=True)
        run([*glass, album, "-o", folder / "windows"])

    distinct = files[: len(photos)]
    each = sum(command_ms([*glass, path, "-o", folder / "one.png"], 1) for path in distinct)
    in_turn = each * COUNT / len(distinct)
    yield Row(f"A folder of {COUNT} photos", median_ms(afresh, 1), "A command each", in_turn, 1)
