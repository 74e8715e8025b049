"""Generated glass at any point of an endless sheet, in millimetres.

A slow flow bends the sheet's coordinates. The plates are read there, stretched along the grain as
rolling stretches a ladle, at scales with no common period. That gives the shares of a deep colour
and of a pale opal in the body colour, and the slopes of the surface. Seeds (bubbles) are hashed
from position.

Glass comes out as two RGBA texels a pixel. The first holds the square root of the transmittance,
and the opacity. The second starts with the x and y of the unit normal; see `normal_levels`.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from inkglass.arrays import Bytes, Floats, Ints
from inkglass.glass.library import plates
from inkglass.glass.library.colours import linear_from_srgb
from inkglass.glass.library.glass import Pattern, Recipe, Relief
from inkglass.glass.library.texels import eased, normal_levels, packed, unit, unpacked
from inkglass.jit import device, inlined, kernel

F, I32, U32 = np.float32, np.int32, np.uint32
_SIDE = plates.SIDE
# A run of one piece's pixels goes through a step at a time, so that the arithmetic is vectorised.
# These are where its quantities start in the scratch array. `_A` to `_D` serve each step in turn.
_RUN = 256
_U, _V, _X, _Y, _TEXEL, _PUSH, _SWAY, _DEEP, _PALE, _A, _B, _C, _D = range(0, 13 * _RUN, _RUN)


class _Mixing(NamedTuple):
    plate: int
    along_mm: float  # the size of one texel
    across_mm: float
    sway_mm: float
    fine: float  # the weight of a second, finer reading
    fold: float
    zones: float  # the weight of the broad areas where one colour prevails
    deep_bias: float
    deep_gain: float
    pale_bias: float
    pale_gain: float
    mottle: float


class _Surface(NamedTuple):
    relief_plate: int
    relief_along_mm: float
    relief_across_mm: float
    slope_along: float
    slope_across: float
    swell: float  # the slope of the broad waves that all rolled glass has
    seeds: float  # the share of 4 mm cells that hold a bubble


_PATTERNS: dict[Pattern, _Mixing] = {
    "clouds": _Mixing(plates.CLOUDS, 1.9, 0.7, 10, 0.14, 0.6, 0.55, 0.36, 0.21, 0.3, 0.19, 0),
    "streaks": _Mixing(plates.VEILS, 2.9, 0.52, 11, 0.36, 1.3, 0.55, 0.38, 0.2, 0.28, 0.19, 0),
    "wisps": _Mixing(plates.RIBBONS, 2.4, 0.56, 13, 0.3, 1.0, 0.5, 0.36, 0.2, 0.25, 0.24, 0),
    "mottles": _Mixing(plates.VEILS, 2.2, 0.7, 6, 0.4, 0.4, 0.6, 0.5, 0.22, 0.12, 0.13, 1),
}
_RELIEFS: dict[Relief, _Surface] = {
    "rolled": _Surface(plates.SWELL, 0.24, 0.19, 0.032, 0.038, 0.035, 0.03),
    "hammered": _Surface(plates.DIMPLES, 0.44, 0.4, 0.13, 0.14, 0.02, 0.01),
    "ripple": _Surface(plates.SWELL, 2.2, 0.72, 0.06, 0.16, 0.03, 0.01),
    "water": _Surface(plates.SWELL, 5.0, 1.15, 0.03, 0.12, 0.02, 0.005),
    "seedy": _Surface(plates.SWELL, 1.1, 0.8, 0.025, 0.03, 0.03, 0.6),
    "granite": _Surface(plates.GRIT, 0.36, 0.3, 0.075, 0.09, 0.03, 0.0),
}

_CUT = np.dtype(
    [(name, F) for name in (*_Mixing._fields, *_Surface._fields, "cos", "sin", "u0", "v0")]
    + [(name, F, 4) for name in ("deep", "body", "pale")]
)
Cuts = NDArray[np.void]


def plan_cuts(recipes: Sequence[Recipe], sheet_from_panel: Floats, mm_per_pixel: float) -> Cuts:
    """What `pour` needs to know of each piece. `sheet_from_panel` is (n, 2, 3) rigid motions."""
    rows = []
    for recipe, ((cos, sin, u0), (_, _, v0)) in zip(recipes, sheet_from_panel, strict=True):
        surface = _RELIEFS[recipe.relief]
        # Relief finer than a pixel would only come out as noise.
        fade = recipe.relief_strength / np.hypot(1, 0.3 * mm_per_pixel / surface.relief_across_mm)
        surface = surface._replace(
            slope_along=surface.slope_along * fade,
            slope_across=surface.slope_across * fade,
            swell=surface.swell * recipe.relief_strength,
        )
        corner = u0 + recipe.seed % 61 * 97.0, v0 + recipe.seed % 59 * 53.0
        roots = np.sqrt(linear_from_srgb(np.array(recipe.colours)))
        texels = np.column_stack([roots, recipe.opacities])
        rows.append((*_PATTERNS[recipe.pattern], *surface, cos, sin, *corner, *texels))
    return np.array(rows, _CUT)


@device
def read_plate(fields: Floats, plate: Any, x: Any, y: Any) -> tuple[Any, Any]:
    left, top = np.floor(x), np.floor(y)
    return _between(fields, plate, _texel(left, top), x - left, y - top)


@inlined
def _texel(left: Any, top: Any) -> Any:
    return F((I32(top) & I32(_SIDE - 1)) * I32(_SIDE + 1) + (I32(left) & I32(_SIDE - 1)))


@inlined
def _between(fields: Floats, plate: Any, texel: Any, x: Any, y: Any) -> tuple[Any, Any]:
    k, a = np.uint64(plate), np.uint64(texel)
    b, c, d = a + np.uint64(1), a + np.uint64(_SIDE + 1), a + np.uint64(_SIDE + 2)
    wd = x * y
    wb, wc = x - wd, y - wd
    wa = F(1) - x - wc
    return (
        wa * fields[k, a, 0] + wb * fields[k, b, 0] + wc * fields[k, c, 0] + wd * fields[k, d, 0],
        wa * fields[k, a, 1] + wb * fields[k, b, 1] + wc * fields[k, c, 1] + wd * fields[k, d, 1],
    )


@device
def _read_run(fields: Floats, plate: Any, work: Floats, into: Any, count: Any) -> None:
    """A plate's two fields at `_X` and `_Y`, into two runs of `work`."""
    for i in range(count):
        left, top = np.floor(work[_X + i]), np.floor(work[_Y + i])
        work[_TEXEL + i] = _texel(left, top)
        work[_X + i] -= left
        work[_Y + i] -= top
    for i in range(count):
        pair = _between(fields, plate, work[_TEXEL + i], work[_X + i], work[_Y + i])
        work[np.uint64(into + i)], work[np.uint64(into + _RUN + i)] = pair


@inlined
def _bubble(u: Any, v: Any, share: Any, sharpness: Any) -> tuple[Any, Any, Any]:
    """The slopes and the dark rim of the seed, if any, in this point's cell."""
    cell_u, cell_v = np.floor(u * F(0.25)), np.floor(v * F(0.25))
    bits = U32(I32(cell_u) * I32(0x2545F491) + I32(cell_v) * I32(0x4F6CDD1D))
    bits = U32(U32(bits ^ U32(bits >> U32(15))) * U32(0x2C1B3C6D))
    bits = U32(U32(bits ^ U32(bits >> U32(13))) * U32(0x297A2D39))
    chance, size, across, down = unpacked(U32(bits ^ U32(bits >> U32(16))))
    radius = F(0.24) + F(0.8) * size * size * size
    room = F(4) - F(3.2) * radius
    per_radius = F(1) / radius
    du = (u - F(4) * cell_u - F(1.6) * radius - room * across) * per_radius * F(0.71)
    dv = (v - F(4) * cell_v - F(1.6) * radius - room * down) * per_radius
    reach = du * du + dv * dv
    inside = unit((F(1.2) - reach) * radius * sharpness) if chance < share else F(0)
    return F(0.45) * du * inside, F(0.45) * dv * inside, F(0.6) * reach * inside


@device
def _mix_colours(cut: Any, pixel_mm: Any, fields: Floats, work: Floats, count: Any) -> None:
    """From `_U` and `_V`, the flow, and the shares of the deep and the pale colour."""
    for i in range(count):
        work[_X + i], work[_Y + i] = work[_U + i] * F(0.42), work[_V + i] * F(0.71)
    _read_run(fields, F(plates.FLOW), work, U32(_PUSH), count)
    per_along, per_across, sway_mm = F(1) / cut.along_mm, F(1) / cut.across_mm, cut.sway_mm
    for i in range(count):
        along = (work[_U + i] + F(3) * sway_mm * work[_PUSH + i]) * per_along
        across = (work[_V + i] + sway_mm * work[_SWAY + i]) * per_across
        work[_X + i], work[_Y + i], work[_A + i], work[_B + i] = along, across, along, across
    _read_run(fields, cut.plate, work, U32(_DEEP), count)
    for i in range(count):
        work[_X + i] = work[_A + i] * F(1.17)
        work[_Y + i] = work[_B + i] * F(2.83) + F(9) * work[_DEEP + i]
    _read_run(fields, cut.plate, work, U32(_C), count)
    fineness, folding, zoning = cut.fine, cut.fold, cut.zones
    deep_bias, deep_gain, pale_bias, pale_gain = (
        cut.deep_bias, cut.deep_gain, cut.pale_bias, cut.pale_gain
    )  # fmt: skip
    for i in range(count):
        push, sway, deep, pale = work[_PUSH + i], work[_SWAY + i], work[_DEEP + i], work[_PALE + i]
        fine = fineness * unit(F(0.6) + F(0.6) * sway)
        # Each fold of the ladle has one crisp edge, at any scale, and fades away from it.
        layer = F(0.034) * work[_B + i] + F(0.13) * deep - F(0.07) * pale + F(0.8) * push
        layer -= np.floor(layer)
        fold = (F(1) - layer) * (F(1) - layer) * layer / (layer + F(0.03) * pixel_mm + F(0.008))
        fold = (fold - F(0.3)) * folding * (sway - F(0.4) * pale)
        zone = zoning * (push - F(0.5) * sway)
        work[_DEEP + i] = eased(deep_bias + deep_gain * (deep + fine * work[_D + i] + fold + zone))
        work[_PALE + i] = eased(pale_bias + pale_gain * (pale + fine * work[_C + i] - fold - zone))
        work[_U + i] += F(2) * push
        work[_V + i] += F(2) * sway
        work[_X + i], work[_Y + i] = work[_U + i] * F(0.95), work[_V + i] * F(1.2)
    if cut.mottle > 0:
        _read_run(fields, F(plates.BLOOMS), work, U32(_A), count)
        for i in range(count):
            spot = work[_A + i] + F(0.35) * work[_B + i] + F(0.16) * work[_D + i] - F(0.15)
            ring = eased(F(0.5) + spot / (F(1.3) + F(0.3) * pixel_mm))
            ring *= F(0.3) + F(0.3) / (F(1) + F(2) * spot * spot)
            ring *= unit(F(0.7) + F(0.2) * (work[_PUSH + i] + work[_C + i]))
            work[_PALE + i] += (F(1) - work[_PALE + i]) * ring
            work[_DEEP + i] += (F(1) - work[_DEEP + i]) * F(0.3) / (F(1) + F(3) * spot * spot)


@device
def _press_relief(cut: Any, pixel_mm: Any, fields: Floats, work: Floats, count: Any) -> None:
    """The slopes into `_A` and `_B`, and into `_C` how much thicker than usual the sheet is."""
    per_along, per_across = F(1) / cut.relief_along_mm, F(1) / cut.relief_across_mm
    for i in range(count):
        work[_X + i], work[_Y + i] = work[_U + i] * per_along, work[_V + i] * per_across
    _read_run(fields, cut.relief_plate, work, U32(_A), count)
    for i in range(count):
        work[_X + i], work[_Y + i] = work[_U + i] * F(0.23), work[_V + i] * F(0.37)
    _read_run(fields, F(plates.SWELL), work, U32(_C), count)
    along, across, swell, seeds = cut.slope_along, cut.slope_across, cut.swell, cut.seeds
    sharpness = F(1) / max(F(2) * pixel_mm, F(0.1))
    for i in range(count):
        seed_u, seed_v, rim = _bubble(work[_U + i], work[_V + i], seeds, sharpness)
        pressed = F(1) + F(0.3) * work[_PUSH + i]  # A roller never bites evenly.
        work[_A + i] = work[_A + i] * along * pressed + work[_C + i] * swell + seed_u
        dv = work[_B + i] * across * pressed + work[_D + i] * swell + seed_v
        work[_B + i] = dv
        work[_C + i] = swell * (F(3) * work[_SWAY + i] + F(0.9) * work[_D + i]) + F(0.5) * dv + rim


@inlined
def _level(stops: Any, deep: Any, pale: Any, thicker: Any) -> Any:
    level = stops[1] + deep * (stops[0] - stops[1]) + pale * (stops[2] - stops[1])
    # Where the sheet is thicker, it absorbs more of what it absorbs already.
    return I32(F(255) * unit(level - thicker * level * (F(1.1) - level)) + F(0.5))


@kernel
def _pour(
    owner: Ints,
    x_mm: Floats,
    y_mm: Floats,
    pixel_mm: Any,
    cuts: Cuts,
    fields: Floats,
    work: Floats,
    colour: Ints,
    surface: Ints,
) -> None:
    height, width = owner.shape
    for row in range(height):
        last = 0
        while last < width:
            first, index = last, owner[row, last]
            while last < min(width, first + _RUN) and owner[row, np.uint64(last)] == index:
                last += 1
            if index < 0 or index >= len(cuts):
                continue
            cut: Any = cuts[index]
            count, cos, sin = last - first, cut.cos, cut.sin
            u0, v0 = sin * y_mm[row] + cut.u0, cos * y_mm[row] + cut.v0
            for i in range(count):
                x = x_mm[np.uint64(first + i)]
                work[_U + i], work[_V + i] = u0 + cos * x, v0 - sin * x
            _mix_colours(cut, pixel_mm, fields, work, count)
            _press_relief(cut, pixel_mm, fields, work, count)
            red = cut.deep[0], cut.body[0], cut.pale[0]
            green = cut.deep[1], cut.body[1], cut.pale[1]
            blue = cut.deep[2], cut.body[2], cut.pale[2]
            opacity = cut.deep[3], cut.body[3], cut.pale[3]
            for i in range(count):
                pale, thicker = work[_PALE + i], work[_C + i]
                deep = work[_DEEP + i] * (F(1) - pale)
                colour[row, np.uint64(first + i)] = (
                    _level(red, deep, pale, thicker)
                    | _level(green, deep, pale, thicker) << 8
                    | _level(blue, deep, pale, thicker) << 16
                    | _level(opacity, deep, pale, F(0)) << 24
                )
            for i in range(count):
                du, dv = work[_A + i], work[_B + i]
                surface[row, np.uint64(first + i)] = (
                    I32(normal_levels(cos * du - sin * dv))
                    | I32(normal_levels(sin * du + cos * dv)) << 8
                )


def pour(
    owner: Ints,
    centres_mm: tuple[Floats, Floats],
    mm_per_pixel: float,
    cuts: Cuts,
    colour: Bytes,
    surface: Bytes,
) -> None:
    """Fill the (H, W, 4) texels of each pixel whose `owner` is an index into `cuts`."""
    work = np.empty(_D + _RUN, F)
    maps = packed(colour), packed(surface)
    _pour(owner, *centres_mm, F(mm_per_pixel), cuts, plates.plates(), work, *maps)


def pour_swatches(
    recipes: Sequence[Recipe],
    side: int,
    mm_per_pixel: float | Floats,
    corners_mm: Floats | None = None,
) -> tuple[Bytes, Bytes]:
    """A square of each recipe, as two (n, side, side, 4) arrays of texels.

    Each may have its own scale, and its first pixel at its own point of the sheet.
    """
    motions = np.zeros((len(recipes), 2, 3))
    motions[:, 0, 0], motions[..., 2] = mm_per_pixel, 0 if corners_mm is None else corners_mm
    usual_mm = float(np.median(mm_per_pixel)) if recipes else 1
    owner = np.repeat(np.arange(len(recipes), dtype=np.int32), side * side).reshape(-1, side)
    colour, surface = np.zeros((2, *owner.shape, 4), np.uint8)
    steps = np.arange(side, dtype=F)
    centres = steps, np.tile(steps, len(recipes))
    pour(owner, centres, usual_mm, plan_cuts(recipes, motions, usual_mm), colour, surface)
    return colour.reshape(-1, side, side, 4), surface.reshape(-1, side, side, 4)
