"""Draw the pictures of docs/glass.md and docs/light.md: python examples/glass_figures.py"""

from dataclasses import replace

from figures import save_figure
from PIL import Image

import inkglass
from inkglass.demo.photos import sample_photos
from inkglass.glass.library.library import load_library
from inkglass.glass.panel import Metal
from inkglass.glass.presets import load_preset
from inkglass.glass.window.catalogue import draw_swatch, select_glasses
from inkglass.glass.window.scenes import SCENE_NAMES


def matching(photo):
    """The paper's figure 4."""
    classic = load_preset("classic")

    def drawn(seed, **changes):
        settings = classic.matching.replace(**changes)
        panel = inkglass.design_panel(
            photo, classic.design, matching=settings, seed=seed, pieces=60
        )
        return inkglass.build_window(panel, 1000).render(classic.lighting)

    return {
        "Photo": Image.fromarray(photo),
        "Colour alone": drawn(0, by_colour=1),
        "Colour and texture, seed 0": drawn(0),
        "Colour and texture, seed 1": drawn(1),
    }


def families():
    glasses = select_glasses(load_library())
    shown = [glasses[12 * row + (5 * row + 2) % 11 + 1] for row in range(12)]
    return {f"{glass.code} {glass.name}": draw_swatch(glass, 480) for glass in shown}


def environments(panel):
    window = inkglass.build_window(panel, 900)
    pictures = {name: window.render(inkglass.Lighting(environment=name)) for name in SCENE_NAMES}
    return pictures | {"yaw 30, pitch 10": window.render(inkglass.Lighting(yaw=30, pitch=10))}


def metals(panel):
    came = replace(panel, metal=Metal("came", seam_width_mm=4.8))
    kinds = {"black": panel, "silver": panel, "copper": panel, "lead": came}
    return {
        finish: inkglass.build_window(kind, 2400, (500, 500, 1000, 1000)).render(
            inkglass.Lighting(finish=finish)
        )
        for finish, kind in kinds.items()
    }


if __name__ == "__main__":
    coffee = sample_photos()["coffee"]
    design = inkglass.design_panel(coffee)
    save_figure("glass-matching.jpg", matching(coffee), 2, 480)
    save_figure("glass-families.jpg", families(), 4, 240)
    save_figure("glass-light.jpg", environments(design), 3, 320)
    save_figure("glass-metals.jpg", metals(design), 4, 240)
