"""Draw the pictures of the ink pages from a y-up head: python examples/ink_figures.py HEAD"""

import sys
import tempfile
from pathlib import Path

import numpy as np
from figures import save_figure
from PIL import Image

import inkglass
from inkglass import View
from inkglass.demo.scanner import scan_head
from inkglass.ink.styles import STYLES

NO_SHADERS = {name: {"enabled": False} for name in ("tone", "hatch", "sketch", "features")}


def picture(surface, style, view, size=1000):
    return inkglass.draw_portrait(surface, view, style).to_image(size)


def feature_lines(scan):
    """The paper's figure 6."""
    view, paper = View(yaw=15, aspect=0.8), STYLES["classic"].replace(**NO_SHADERS)
    paper = paper.replace(outline={"faintest": 1, "width": 4})
    noisy = inkglass.prepare_surface(scan, paper.surface)
    unchained = {"gap": 0, "shortest": 0, "smoothness": 0, "cluster": 0}

    def plain(**lines):
        lines = {"rings": 0, "chaining": unchained} | lines
        return picture(noisy, paper.replace(lines=lines), view)

    ours = STYLES["lines"].replace(outline={"width": 4})
    cleaned = inkglass.prepare_surface(scan, ours.surface, crop="face", fade=0)
    return {
        "Suggestive contours, low threshold": plain(suggestive=1),
        "High threshold": plain(suggestive=900),
        "High, extended and chained": picture(
            noisy, paper.replace(lines={"suggestive": 900}), view
        ),
        "Apparent ridges": plain(suggestive=0, apparent_ridges=20),
        "Apparent ridges, extended": picture(
            noisy, paper.replace(lines={"suggestive": 0, "apparent_ridges": 30}), view
        ),
        "The lines style": picture(cleaned, ours, view),
    }


def noses(surface):
    """The paper's figure 7."""
    nose = surface.mesh.landmarks[2] + [0, 0.035, -0.03]
    plain = STYLES["lines"].replace(**NO_SHADERS, thickness=3, lines={"detail": 1.6})
    view = View(yaw=25, target=tuple(nose.tolist()), span=0.24)
    even = {"thinnest": 1, "faintest": 1, "taper": 0, "doubt": 0}
    controls = {
        "Even stroke": {"outline": even},
        "Thickness": {"outline": even | {"thinnest": 0.1, "taper": 120}},
        "Opacity": {"outline": even | {"faintest": 0.05}},
        "Smoothness 20": {"outline": even, "lines": {"chaining": {"smoothness": 20}}},
        "Nib": {"tip": "nib"},
        "Pen and ink": {"tone": {"enabled": True, "spacing": 14, "weight": 0.3, "finest": 0.4}},
        "Hatching": {"hatch": {"enabled": True, "spacing": 14, "weight": 0.3, "reach": 0.02}},
        "Over-sketching": {"sketch": {"enabled": True, "offset": 0.006, "wavelength": 0.1}},
    }
    return {
        name: picture(surface, plain.replace(**each), view, 600) for name, each in controls.items()
    }


def styles(scan):
    view = View(yaw=22, aspect=0.8)
    pictures = {
        name: picture(inkglass.prepare_surface(scan, style.surface), style, view)
        for name, style in STYLES.items()
    }
    plot = inkglass.PlotterSettings(page="200x250mm", margin=10)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "plot.png"
        inkglass.save_portrait(inkglass.prepare_surface(scan), [path], view, plot=plot)
        return pictures | {"pen, plotted": Image.open(path).copy()}


if __name__ == "__main__":
    head, scan = inkglass.read_scan(sys.argv[1]), scan_head()
    scan.points[..., 2] += np.random.default_rng(0).normal(0, 0.6, scan.points.shape[:2])  # mm
    save_figure("ink-lines.jpg", feature_lines(scan), 3, 300)
    save_figure("ink-noses.jpg", noses(inkglass.prepare_surface(head)), 4, 220)
    save_figure("ink-styles.jpg", styles(head), 4, 300)
