import io
from dataclasses import replace

import numpy as np
import pytest
import shapely
from PIL import Image
from sample_panel import BLUE, PAINT, RED, grid_panel, plain_glass

from inkglass.errors import InkglassError
from inkglass.glass.library.glass import Photo
from inkglass.glass.library.library import load_library
from inkglass.glass.panel import Metal
from inkglass.glass.window import output
from inkglass.glass.window.bake import build_window
from inkglass.glass.window.catalogue import sheet_panel
from inkglass.glass.window.settings import Lighting

WHITE = plain_glass("W", "White", (240, 240, 240))


def photographed(pixels, width_mm):
    jpeg = io.BytesIO()
    Image.fromarray(pixels).convert("RGB").save(jpeg, "JPEG", quality=98)
    return BLUE.replace(source=Photo(jpeg=jpeg.getvalue(), width_mm=width_mm, opacity=0.8))


def mixed_panel():
    waves = 128 + 60 * np.sin(np.arange(48) / 2.5)[:, None] * np.cos(np.arange(48) / 4)
    glasses = *load_library().glasses[26:32], photographed(waves.astype(np.uint8), 90)
    return grid_panel(glasses=glasses, bulge_mm=18, paint=PAINT)


def test_each_pixel_has_the_glass_of_the_piece_that_it_lies_in():
    panel = grid_panel(bulge_mm=25)
    window = build_window(panel, 400)
    y, x = np.mgrid[:300, :400] + 0.5
    for piece in panel.pieces:
        colours = window.colour[shapely.contains_xy(piece.polygon, x, y)]
        assert ((colours[:, 0] > colours[:, 2]) == (piece.glass == RED)).all()


@pytest.mark.parametrize("size", [200, 1600])
@pytest.mark.parametrize("metal", [Metal("foil", 2.6, 6), Metal("came", 6, 10)])
def test_metal_has_its_true_width_at_any_size(size, metal):
    covered = build_window(grid_panel(metal=metal), size).surface[..., 2] / 255 * 400 / size
    rows = covered[size * 20 // 400 : size * 80 // 400]
    seam, edge = rows[:, size // 8 : size * 3 // 8], rows[:, : size // 8]
    assert seam.sum(axis=1).mean() == pytest.approx(metal.seam_width_mm, rel=0.06)
    assert edge.sum(axis=1).mean() == pytest.approx(metal.edge_width_mm, rel=0.03)


def test_a_seam_is_rounded_and_a_junction_is_soldered():
    window = build_window(grid_panel(metal=Metal("came", 6, 6)), 1600)
    across = window.surface[200, 389:411, 0].astype(int)
    assert across[0] < 50 and across[-1] > 206 and abs(across[10:12].mean() - 128) < 35
    assert (
        window.surface[412, 412, 2] == 255 > window.surface[412, 430, 2]
    )  # a fillet in the corner
    assert window.colour[396:404, 396:404, 3].mean() > window.colour[150:250, 400, 3].mean() + 50


def test_a_piece_shows_the_same_texture_at_every_size():
    small, large = (build_window(mixed_panel(), size) for size in (400, 1200))
    bare = small.surface[..., 2] == 0
    assert np.abs(small.colour.astype(int) - large.colour[1::3, 1::3])[bare].mean() < 0.6


def test_streaks_follow_the_grain():
    panel = sheet_panel(load_library().glasses[26], 300)
    turned = replace(panel, pieces=(replace(panel.pieces[0], grain_degrees=45),))
    grey = build_window(turned, 300).colour[..., :3].mean(axis=2)
    along, across = grey[3:, 3:] - grey[:-3, :-3], grey[3:, :-3] - grey[:-3, 3:]
    assert np.abs(along).mean() < 0.6 * np.abs(across).mean()


def test_a_photos_normals_lean_down_its_grey_gradient():
    ramp = np.tile(np.linspace(20, 235, 64).astype(np.uint8), (64, 1))
    panel = sheet_panel(photographed(ramp, 30), 20)
    turned = replace(panel, pieces=(replace(panel.pieces[0], grain_degrees=90),))
    window = build_window(turned, 40)
    assert window.colour[35, 20, 0] > window.colour[5, 20, 0] + 60
    x, y = window.surface[10:30, 10:30, :2].mean(axis=(0, 1))
    assert abs(x - 128) < 2 and y < 116


def test_paint_blocks_light_and_overlays_are_metal():
    window = build_window(grid_panel(glasses=(WHITE,), paint=PAINT), 400)
    grey = np.asarray(window.render(Lighting(environment="lightbox")).convert("L"))
    assert max(grey[30, 24], grey[60, 30]) < 70 and min(grey[30, 35], grey[80, 70]) > 190
    assert window.surface[15:35, 115:140, 2].sum() / 255 == pytest.approx(150, rel=0.03)


@pytest.mark.parametrize("lighting", [Lighting(), Lighting(yaw=25, pitch=-15)])
def test_tiles_join_up_to_the_whole_picture(lighting, monkeypatch):
    whole = np.asarray(build_window(mixed_panel(), 500).render(lighting), int)
    monkeypatch.setattr(output, "TILE_SIDE", 190)
    difference = np.abs(np.asarray(output.render_panel(mixed_panel(), 500, lighting)) - whole)
    assert difference.mean() < 0.05 and np.quantile(difference, 0.9999) <= 4


@pytest.mark.parametrize("size", [1, 2, 7])
def test_the_smallest_pictures(size):
    assert build_window(mixed_panel(), size).render(Lighting(yaw=9)).width == size


def test_bad_sizes_boxes_and_photos_are_refused():
    for size, box in (0, None), (20_000, None), (100, (50, 0, 101, 10)), (100, (5, 5, 5, 9)):
        with pytest.raises(InkglassError):
            build_window(grid_panel(), size, box)
    damaged = BLUE.replace(source={"jpeg": b"not a photo"})
    with pytest.raises(InkglassError, match="damaged"):
        build_window(sheet_panel(damaged, 50), 10)
