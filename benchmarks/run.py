"""Time inkglass beside its peers, and print a Markdown table. Run it on an idle machine.

It needs ``blender`` (3.4), ``gmic`` and ``chromium`` on the path, and Mesa's llvmpipe.
"""

import argparse
import compileall
import shutil
import tempfile
from pathlib import Path

import batch_rows
import glass_rows
import ink_rows
import relight_rows
import startup_rows
import studio_rows
from timing import Row

import inkglass
from inkglass.demo.photos import sample_photos

PEERS = {
    "ink": "blender",
    "glass": "gmic",
    "relight": None,
    "batch": None,
    "startup": None,
    "studio": "chromium",
    "studio-memory": "chromium",
}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=PEERS, default=list(PEERS))
    parser.add_argument("--head", type=Path, help="a y-up mesh, instead of the demo's head")
    parser.add_argument("--photos", type=Path, nargs="+", help="instead of the demo's photos")
    options = parser.parse_args()
    for program in filter(None, map(PEERS.get, options.only)):
        if not shutil.which(program):
            parser.error(f"{program} is not installed")
    compileall.compile_dir(Path(inkglass.__file__).parent, quiet=1)  # as installing does
    photos = [*map(inkglass.read_image, options.photos or sample_photos().values())]

    segmenting = glass_rows.segment_row(photos)
    print(Row.HEADER, segmenting, sep="\n")
    with tempfile.TemporaryDirectory() as name:
        groups = {
            "ink": ink_rows.rows(Path(name), segmenting.peer_ms, options.head),
            "glass": glass_rows.rows(Path(name), photos),
            "relight": relight_rows.rows(photos[0]),
            "batch": batch_rows.rows(Path(name), photos),
            "startup": startup_rows.rows(Path(name)),
            "studio": studio_rows.rows(Path(name), options.head, photos),
            "studio-memory": studio_rows.memory_rows(Path(name), options.head, photos),
        }
        for group in options.only:
            for row in groups[group]:
                print(row, flush=True)


if __name__ == "__main__":
    main()
