import io
from dataclasses import replace

import numpy as np
import pytest
from PIL import Image
from sample_panel import grid_panel, plain_glass

from inkglass.glass.library.glass import Photo
from inkglass.glass.library.library import load_library
from inkglass.glass.library.placement import place_on_sheets
from inkglass.glass.panel import Metal
from inkglass.glass.window.bake import bake

ROWS, COLUMNS = np.mgrid[:120, :160]
LABELS = ROWS // 40 * 4 + COLUMNS // 40


def photographed():
    y, x = np.mgrid[:200, :200]
    grey, jpeg = 130 + 40 * np.sin(x / 9) + 40 * np.sin(y / 11), io.BytesIO()
    Image.fromarray(np.uint8(grey)).convert("RGB").save(jpeg, "JPEG")
    source = Photo(jpeg=jpeg.getvalue(), width_mm=300, opacity=1)
    return plain_glass("P1", "Waves", (135, 135, 135), source=source)


def cut(glass, grey, **options):
    """The lightness of each of twelve 40 mm squares, (12, 1600), once placed and baked."""
    panel = grid_panel(side_mm=40, glasses=[glass], metal=Metal("foil", 0, 0, 0))
    grains = np.array([piece.grain_degrees for piece in panel.pieces])
    photo = np.uint8(grey)[..., None].repeat(3, axis=2)
    offsets = place_on_sheets(photo, LABELS, 1.0, [glass] * 12, grains, **options)
    pieces = (replace(p, sheet_offset_mm=tuple(offsets[p.id])) for p in panel.pieces)
    lightness = bake(replace(panel, pieces=tuple(pieces)), 160).colour[..., :3].mean(axis=2)
    return np.array([lightness[n == LABELS] for n in range(12)])


@pytest.fixture(params=["generated", "photographed"])
def glass(request):
    return photographed() if request.param == "photographed" else load_library().glasses[1238]


def test_each_piece_is_light_where_the_photo_is(glass):
    ramp = 60 + 3 * (COLUMNS % 40)

    def likeness(**options):
        pieces = cut(glass, ramp, **options)
        return np.mean([np.corrcoef(piece, ramp[LABELS == 0])[0, 1] for piece in pieces])

    assert likeness() > 0.6 and abs(likeness(shading=0)) < 0.35


def test_pieces_of_one_glass_keep_their_light_dark_order(glass):
    means = cut(glass, 100 + 50 * (LABELS % 2)).mean(axis=1)
    assert means[1::2].min() > means[::2].max()


def test_a_piece_to_be_painted_gets_a_plain_part(glass):
    flat = np.full(LABELS.shape, 120)
    calm, any_part = cut(glass, flat, calm=np.ones(12, bool)), cut(glass, flat, shading=0)
    assert calm.std(axis=1).mean() < 0.75 * any_part.std(axis=1).mean()
