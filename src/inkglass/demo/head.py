"""A mannequin's head and shoulders, sculpted from curves and smooth forms to classical proportions.

Millimetres, with y up and the face towards +z. y is 0 at the pupils and z is 0 at the ear canal.
The half at +x is modelled, and mirrored.
"""

import numpy as np
from scipy.interpolate import RectBivariateSpline
from scipy.ndimage import gaussian_filter

from inkglass.arrays import Bytes, Floats
from inkglass.demo.clay import Block, bell, curve, from_line, join, surface_of, trim
from inkglass.demo.face import model_face, paint_face
from inkglass.files.scan import Scan
from inkglass.ink.vectors import ease

_BASE_Y = -232.0
_KNOT = 0.0, -22.0, -100.0
_RELIEF_STEP_MM = 0.35


def sculpt_head(cell_mm: float = 0.8) -> Scan:
    """A closed, painted mesh. `cell_mm` is the length of its edges on the face."""
    half = _graded(cell_mm, {0: 1, 50: 1, 60: 1.3, 90: 1.3, 100: 3, 140: 3})
    y = _graded(cell_mm, {_BASE_Y - 6: 3, -135: 2.4, -115: 1, 15: 1, 35: 1.6, 134: 1.6})
    z = _graded(cell_mm, {-138: 2.4, -55: 2, -35: 1.4, 5: 1.4, 25: 1.7, 50: 1.7, 68: 1.1, 120: 1.1})
    block, field = head_field(half + cell_mm / 2, y, z)
    vertices, faces = surface_of(field, block)
    return Scan(vertices, faces, colors=paint_head(vertices))


def head_field(half_x: Floats, y: Floats, z: Floats) -> tuple[Block, Floats]:
    """The lattice with `half_x` mirrored, and a field on it that is negative inside the head."""
    half = Block.from_axes(half_x, y, z)
    field = _on_neck(half, _skull(half))
    _add_hair(half, field)
    _add_nose(half, field)
    _add_ear(half, field)
    whole = Block.from_axes(np.concatenate([-half_x[::-1], half_x]), y, z)
    return whole, np.concatenate([field[::-1], field])


def paint_head(points: Floats) -> Bytes:
    """The sRGB colour at (..., 3) points of the surface."""
    x, y, z = np.moveaxis(points, -1, 0)
    skin = paint_face(x, np.where(z > 40, y, _BASE_Y))
    x = np.abs(x)
    ear = ease(np.hypot((z + 16) / 22, (y + 15) / 33), 1.05, 0.95)
    hair = (ease(_above_hairline(x, y, z), -1.5, 2.5) * (1 - ear))[..., None]
    brown = (0.62 + 0.6 * _locks(x, y, z))[..., None] * [150, 116, 84]
    colours: Floats = skin + hair * (brown - skin)
    return np.rint(colours).astype(np.uint8)


def _graded(cell_mm: float, coarseness: dict[float, float]) -> Floats:
    """Coordinates from the first key to the last, `cell_mm` times the values apart."""
    places = np.arange(min(coarseness), max(coarseness), 0.1)
    cells = np.cumsum(
        0.1 / cell_mm / np.interp(places, list(coarseness), list(coarseness.values()))
    )
    coordinates: Floats = np.interp(np.arange(0, cells[-1] + 1), cells, places)
    return coordinates


def _sections(y: Floats) -> tuple[Floats, Floats, Floats, Floats]:
    """Half-width, front, squareness of the front, and crown's share of each level of the head."""
    width = curve(y, {120: 74, 45: 74, 15: 71.5, -15: 70, -45: 65, -72: 55.5, -96: 42.5, -130: 24})
    brow_to_nose = {120: 89, 60: 91, 36: 92, 18: 91.5, 0: 88.5, -25: 89, -48: 92.5}
    front = curve(y, brow_to_nose | {-66: 92.5, -82: 87, -97: 86.5, -110: 82, -130: 65})
    squareness = curve(y, {120: 2.1, 55: 2.25, 18: 2.45, -18: 2.55, -45: 2.4, -70: 2.1, -130: 1.8})
    crown = (np.maximum(y - 20, 0) / 89) ** 2.35
    return width, front, squareness, crown


def _relief(block: Block) -> Floats:
    """How far the face stands forward of the blank head, (X, Y, 1)."""
    x = np.arange(_RELIEF_STEP_MM / 2, 76, _RELIEF_STEP_MM)[:, None]
    y = np.arange(-135, 70, _RELIEF_STEP_MM)[None]
    width, front, squareness, crown = _sections(y)
    blank = front * np.maximum(1 - crown - (x / width) ** squareness, 0.01) ** (1 / squareness)
    relief = gaussian_filter(model_face(x, y, blank) - blank, 0.5 / _RELIEF_STEP_MM)
    return RectBivariateSpline(x, y, relief)(block.axes[0], block.axes[1])[..., None].astype(
        np.float32
    )


def _skull(block: Block) -> Floats:
    x, y, z = block.x, block.y, block.z
    width, front, squareness, crown = _sections(y)
    back = curve(y, {120: 100, 30: 99, 0: 94, -30: 78, -60: 52, -90: 30, -130: 20})
    forward = np.maximum(z - _relief(block) * ease(z, 5, 45), 0)
    power = 2.15 + (squareness - 2.15) * ease(z, -40, 20)
    level = (x / width) ** power + (forward / front + np.maximum(-z, 0) / back) ** power + crown
    skull = (level ** (1 / power) - 1) * 75
    jawline = curve(
        z, {110: -114.5, 76: -112, 50: -104, 26: -92, 9: -79, -3: -60, -14: -44, -35: -44, -70: -58}
    )
    under_jaw = (jawline - y) * 0.85
    return trim(skull, under_jaw, 24)


def _on_neck(block: Block, skull: Floats) -> Floats:
    x, y, z = block.x, block.y, block.z
    width = curve(y, {0: 52, -60: 51, -100: 48.5, -130: 49, -160: 52, -220: 56})
    front = curve(y, {0: 40, -90: 50, -120: 41, -145: 34, -175: 28, -220: 28})
    back = curve(y, {0: -70, -40: -66, -80: -62, -120: -68, -160: -80, -220: -90})
    neck = (np.hypot(x / width, (2 * z - front - back) / (front - back)) - 1) * 50
    body = neck + 60 * ease(y, -40, 40)
    index, low = block.part((0, 200), (-300, -20), (-200, 90))
    part = join(body[index], low.limb((46, -45, -16), (13, -184, 26), (9, 6)), 14)
    shoulder_y = -137 - 0.42 * np.hypot(low.x, 30)
    height = np.maximum(low.y - shoulder_y + 150, 0) / 150
    chest = (np.hypot((low.z + 28) / (92 - 0.0016 * low.x**2), height) - 1) * 90
    part = join(part, chest, 40)
    collar_y = -193 + 0.1 * low.x
    part -= (
        2.2
        * bell(low.y, collar_y, 8)
        * ease(low.x, 2, 20)
        * ease(low.x, 130, 60)
        * ease(low.z, -20, 5)
    )
    underside = _BASE_Y + low.x**2 / 360 + 0.12 * (60 - low.z) - low.y
    body[index] = trim(part, underside / np.hypot(1, low.x / 180), 12)
    return join(skull, body, 10 + 18 * ease(z, 5, -30) + 10 * ease(x, 40, 0))


def _above_hairline(x: Floats, y: Floats, z: Floats) -> Floats:
    """Roughly the distance into the hair from its edge."""
    degrees_from_front = np.degrees(np.arctan2(x, z))
    hairline: dict[float, float] = {
        0: 70,
        15: 66,
        32: 55,
        48: 36,
        62: 14,
        76: 2,
        92: 4,
        108: 3,
        120: -14,
        140: -44,
        180: -58,
    }
    distance: Floats = 0.8 * np.subtract(y, curve(degrees_from_front, hairline))
    return distance


def _locks(x: Floats, y: Floats, z: Floats) -> Floats:
    """From 0 in the furrows to 1 on the locks, which wave from a middle parting to the knot."""
    up, forward = y - _KNOT[1], z - _KNOT[2]
    from_knot = np.hypot(up, forward)
    elevation = np.arctan2(up + 0.28 * x * ease(from_knot, 40, 170), forward + 25)
    wave = np.sin(0.075 * (from_knot - x * ease(y, 0, 80)) + 2 * elevation)
    place = 12 * elevation + 0.24 * wave
    return _ribbed(place + 0.13 * np.sin(2.3 * place)) * ease(from_knot, 40, 125)


def _ribbed(place: Floats) -> Floats:
    height: Floats = np.sqrt(np.sin(np.pi * place) ** 2 + 0.09) - 0.3
    return height / 0.75


def _add_hair(block: Block, field: Floats) -> None:
    index, near = block.part((0, 100), (-80, 140), (-150, 100))
    x, y, z = near.x, near.y, near.z
    inward = _above_hairline(x, y, z)
    parting = 1 - 0.55 * bell(x, 0, 6) * ease(z, -70, 0)
    fullness = 8 + 5 * ease(y, 105, 50) * ease(y, -30, 20)
    locks = 0.6 + (_locks(x, y, z) - 0.6) * ease(x, -8, 30)
    body = fullness * ease(inward, -8, 20) + 2.4 * locks * ease(inward, -2, 7)
    combed = field[index] - parting * body * ease(inward, -3, 3)
    coil = _ribbed(np.arctan2(np.hypot(x, 1.2 * (y - _KNOT[1])), _KNOT[2] - z) * 2.6)
    field[index] = join(combed, near.ellipsoid(_KNOT, (36, 30, 27)) - 1.6 * coil, 5)


def _add_nose(block: Block, field: Floats) -> None:
    index, near = block.part((0, 34), (-62, -8), (65, 130))
    tip = near.ellipsoid((0, -33, 100), (8.2, 7.6, 9))
    columella = near.limb((0, -37, 102), (0, -42, 92.5), (3.2, 2.8))
    dome = near.limb((3, -34, 100.5), (8.8, -36, 92), (4.8, 5))
    wing = near.ellipsoid((10.6, -36.8, 88.5), (5.8, 6.2, 8.5))
    nose = join(field[index], join(join(tip, columella, 5), dome, 4), 7)
    nose = join(nose, wing, 1.5 + 5 * ease(near.x, 16, 8))
    nostril = near.limb((5, -41.6, 99.5), (8, -42.8, 94.5), (2, 2.5))
    field[index] = trim(nose, -nostril, 4.5)


def _add_ear(block: Block, field: Floats) -> None:
    index, near = block.part((50, 105), (-60, 30), (-50, 20))
    x, y, z = near.x, near.y + 3, near.z
    rim = [
        (-13, -10),
        (-5, -5),
        (-4, 6),
        (-13, 13.5),
        (-25, 11),
        (-31, -1),
        (-29, -16),
        (-21, -29),
        (-13, -39),
        (-7, -39),
    ]
    from_rim, along_rim = from_line(z, y, rim)
    from_fold, _ = from_line(z, y, [(-13, 6), (-21, -1), (-23, -11), (-18, -22), (-10, -27)])
    from_fork, _ = from_line(z, y, [(-8, 1), (-15, -1), (-22, -7)])
    from_axis, along_axis = from_line(z, y, [(-17.5, 0), (-16, -12), (-12, -24), (-9, -36)])
    outline = from_axis - curve(along_axis, {0: 14, 0.35: 14.5, 0.7: 11, 1: 7})
    plane = 67.5 + 0.43 * -z + 0.1 * (y + 10)
    outer = (
        plane
        + 2.8 * np.maximum(bell(from_fold, 0, 3.2), 0.8 * bell(from_fork, 0, 2.2))
        + 2.5 * bell(y, -36, 7)
    )
    shell = trim(trim(x - outer, plane - 5 - x, 3), outline, 4)
    helix = (
        np.hypot(from_rim, x - plane - curve(along_rim, {0: -4, 0.15: 1, 0.3: 2.6, 0.7: 2, 1: 0}))
        - 2.6
    )
    root = near.ellipsoid((65, -17, -12), (10, 23, 12))
    ear = join(join(shell, helix, 3), root, 4)
    ear = join(ear, near.ellipsoid((68, -21, -2), (4, 5.5, 3.6)), 5)
    hollow = near.limb((75.8, -17, -14), (73, -22, -9), (6.5, 4.5))
    field[index] = trim(join(field[index], ear, 3), -hollow, 3)
