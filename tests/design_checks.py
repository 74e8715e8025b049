"""Generated pictures for the designer, and a judge of its panels that shares none of its code."""

import cv2
import numpy as np
import pytest
import shapely


def blobs(seed, size=(320, 240), count=14):
    """Overlapping ellipses, triangles and thin lines on a gradient, with a little noise."""
    random = np.random.default_rng(seed)
    width, height = size
    top, bottom = random.uniform(40, 230, (2, 3))
    picture = np.linspace(top, bottom, height)[:, None].repeat(width, axis=1).astype(np.uint8)
    for kind in random.integers(0, 3, count):
        colour = random.integers(0, 256, 3).tolist()
        corners = (random.uniform(0.05, 0.95, (3, 2)) * size).astype(np.int32)
        if kind == 0:
            axes = random.uniform(8, min(size) / 2, 2)
            cv2.ellipse(picture, (corners[0].tolist(), axes, random.uniform(0, 180)), colour, -1)
        elif kind == 1:
            cv2.fillPoly(picture, [corners], colour)
        else:
            cv2.polylines(picture, [corners], False, colour, int(random.integers(1, 9)))
    return np.clip(picture + random.normal(0, 4, picture.shape), 0, 255).astype(np.uint8)


def grainy(picture, amount=3):
    grain = np.random.default_rng(0).normal(0, amount, (*picture.shape[:2], 1))
    return np.clip(picture + grain, 0, 255).astype(np.uint8)


def meadow(*beetles, radius=36):
    """Sharp, banded discs on a blur, in 1200 by 750 pixels."""
    blur = np.random.default_rng(1).normal((90, 150, 70), 6, (5, 8, 3))
    picture = cv2.resize(blur, (1200, 750), interpolation=cv2.INTER_CUBIC)
    for centre in beetles:
        for band, colour in enumerate([(230, 70, 30), (250, 240, 220), (30, 30, 40)]):
            cv2.circle(picture, centre, radius * (3 - band) // 3, colour, cv2.FILLED)
    return grainy(picture, 1.5)


def piece_at(panel, x_mm, y_mm):
    return next(p for p in panel.pieces if p.polygon.intersects(shapely.Point(x_mm, y_mm)))


def seams_of(panel):
    inner = [seam for seam in panel.seams if not seam.is_edge]
    return shapely.MultiLineString([seam.polyline for seam in inner])


def assert_planar(panel):
    """Valid pieces that fill the outline, once."""
    polygons = [piece.polygon for piece in panel.pieces]
    assert all(shapely.is_valid(polygons))
    assert len({piece.id for piece in panel.pieces}) == len(polygons)
    assert len({seam.id for seam in panel.seams}) == len(panel.seams)
    assert sum(shapely.area(polygons)) == pytest.approx(panel.outline.area, rel=1e-9)
    assert shapely.union_all(polygons).area == pytest.approx(panel.outline.area, rel=1e-6)
    assert panel.outline.bounds == pytest.approx((0, 0, panel.width_mm, panel.height_mm), abs=0.1)


def assert_cuttable(piece, width_mm=6, neck_mm=4, inside_radius_mm=5):
    assert not piece.interiors
    assert not piece.buffer(-width_mm / 2).is_empty
    assert sum(part.area > 0.5 for part in shapely.get_parts(piece.buffer(-neck_mm / 2))) == 1
    ground = piece.buffer(inside_radius_mm).buffer(-inside_radius_mm - 0.3)
    assert not ground.intersects(piece.boundary)
    for point in shapely.get_parts(piece - piece.buffer(-1.5).buffer(1.55)):
        assert point.area < 0.5 or shapely.minimum_bounding_radius(point) <= 5


def assert_sound(panel, **limits):
    assert_planar(panel)
    for piece in panel.pieces:
        assert_cuttable(piece.polygon, **limits)
