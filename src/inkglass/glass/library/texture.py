"""Generated glass at any point of an endless sheet, in millimetres.

A slow flow bends the sheet's coordinates. The plates are read there, stretched along the grain as
rolling stretches a ladle, at scales with no common period. That gives the shares of a deep colour
and of a pale opal in the body colour, and the slopes of the surface. Seeds (bubbles) are hashed
from position.

Glass comes out as two RGBA texels a pixel. The first holds the square root of the transmittance,
and the opacity. The second starts with the x and y of the unit normal, as `normal_level` stores it.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from inkglass.arrays import Bytes, Floats, Ints
from inkglass.glass.library import plates
from inkglass.glass.library.colours import linear_from_srgb
from inkglass.glass.library.glass import Pattern, Recipe, Relief
from inkglass.jit import device, kernel

F = np.float32
_SIDE = plates.SIDE


class _Mixing(NamedTuple):
    plate: int
    along_mm: float  # the size of one texel
    across_mm: float
    sway_mm: float
    fine: float  # the weight of a second, finer reading
    fold: float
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
    "clouds": _Mixing(plates.CLOUDS, 1.9, 0.7, 9, 0.2, 0.15, 0.36, 0.24, 0.3, 0.22, 0),
    "streaks": _Mixing(plates.VEILS, 2.5, 0.48, 9, 0.5, 0.45, 0.38, 0.23, 0.28, 0.22, 0),
    "wisps": _Mixing(plates.RIBBONS, 2.2, 0.56, 12, 0.35, 0.3, 0.36, 0.22, 0.25, 0.27, 0),
    "mottles": _Mixing(plates.VEILS, 2.2, 0.7, 6, 0.4, 0.3, 0.5, 0.26, 0.1, 0.12, 1),
}
_RELIEFS: dict[Relief, _Surface] = {
    "rolled": _Surface(plates.SWELL, 0.24, 0.19, 0.032, 0.038, 0.035, 0.03),
    "hammered": _Surface(plates.DIMPLES, 0.44, 0.4, 0.13, 0.14, 0.02, 0.01),
    "ripple": _Surface(plates.SWELL, 2.2, 0.72, 0.06, 0.16, 0.03, 0.01),
    "water": _Surface(plates.SWELL, 5.0, 1.15, 0.03, 0.12, 0.02, 0.005),
    "seedy": _Surface(plates.SWELL, 1.1, 0.8, 0.025, 0.03, 0.03, 0.6),
    "granite": _Surface(plates.GRIT, 0.3, 0.27, 0.11, 0.13, 0.03, 0.0),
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
        texels = 255 * np.column_stack([roots, recipe.opacities])
        rows.append((*_PATTERNS[recipe.pattern], *surface, cos, sin, *corner, *texels))
    return np.array(rows, _CUT)


@device
def read_plate(fields: Floats, plate: Any, x: Any, y: Any) -> tuple[Any, Any]:
    left, top = np.floor(x), np.floor(y)
    x, y = x - left, y - top
    last = np.uint64(_SIDE - 1)
    i, j, k = np.uint64(np.int64(top)), np.uint64(np.int64(left)), np.uint64(plate)
    i0, i1, j0, j1 = i & last, (i + np.uint64(1)) & last, j & last, (j + np.uint64(1)) & last
    w11 = x * y
    w01, w10 = x - w11, y - w11
    w00 = F(1) - x - w10
    return (
        w00 * fields[k, i0, j0, 0] + w01 * fields[k, i0, j1, 0]
        + w10 * fields[k, i1, j0, 0] + w11 * fields[k, i1, j1, 0],
        w00 * fields[k, i0, j0, 1] + w01 * fields[k, i0, j1, 1]
        + w10 * fields[k, i1, j0, 1] + w11 * fields[k, i1, j1, 1],
    )  # fmt: skip


@device
def unit(value: Any) -> Any:
    return min(max(value, F(0)), F(1))


@device
def _eased(value: Any) -> Any:
    value = unit(value)
    return value * value * (F(3) - F(2) * value)


def normal_levels(component: Any) -> Any:
    """A normal's x or y, to be stored in a byte. The root spends most levels on gentle slopes."""
    return F(128.5) + np.copysign(F(127) * np.sqrt(np.minimum(abs(component), F(1))), component)


normal_level = device(normal_levels)


@device
def _bubble(u: Any, v: Any, share: Any, mm_per_pixel: Any) -> tuple[Any, Any, Any]:
    """The slopes and the dark rim of the seed, if any, in this point's cell."""
    cell_u, cell_v = np.floor(u * F(0.25)), np.floor(v * F(0.25))
    bits = np.int64(cell_u) * 0x2545F491 + np.int64(cell_v) * 0x4F6CDD1D
    bits = (bits ^ (bits >> 15)) * 0x2C1B3C6D5A7F31E9
    bits = (bits ^ (bits >> 29)) * 0x297A2D39C4CEB9FD >> 20
    if F(bits & 1023) >= share * F(1024):
        return F(0), F(0), F(0)
    size = F(bits >> 10 & 255) * F(1 / 255)
    radius = F(0.22) + F(0.62) * size * size * size
    room = (F(4) - F(3.2) * radius) * F(1 / 255)
    du = (u - F(4) * cell_u - F(1.6) * radius - room * F(bits >> 18 & 255)) / (F(1.4) * radius)
    dv = (v - F(4) * cell_v - F(1.6) * radius - room * F(bits >> 26 & 255)) / radius
    reach = du * du + dv * dv
    inside = unit((F(1.2) - reach) * radius / max(F(2) * mm_per_pixel, F(0.1)))
    return F(0.55) * du * inside, F(0.55) * dv * inside, F(0.5) * reach * inside


@kernel
def pour(
    owner: Ints,
    x_mm: Floats,
    y_mm: Floats,
    mm_per_pixel: Any,
    cuts: Cuts,
    fields: Floats,
    colour: Bytes,
    surface: Bytes,
) -> None:
    """Fill the (H, W, 4) texels of each pixel whose `owner` is an index into `cuts`."""
    for row in range(owner.shape[0]):
        for column in range(owner.shape[1]):
            index = owner[row, column]
            if index < 0 or index >= len(cuts):
                continue
            cut: Any = cuts[np.uint64(index)]
            u = cut.cos * x_mm[column] + cut.sin * y_mm[row] + cut.u0
            v = cut.cos * y_mm[row] - cut.sin * x_mm[column] + cut.v0
            push, sway = read_plate(fields, plates.FLOW, u * F(0.43), v * F(0.71))
            along = (u + F(3) * cut.sway_mm * push) / cut.along_mm
            across = (v + cut.sway_mm * sway) / cut.across_mm
            deep, pale = read_plate(fields, cut.plate, along, across)
            fine_pale, fine_deep = read_plate(
                fields, cut.plate, along * F(1.37), across * F(2.83) + F(9) * deep
            )
            fine = cut.fine * unit(F(0.6) + F(0.6) * sway)
            # A fold stays crisp at any scale.
            fold = F(0.8) * deep - F(0.5) * pale + push + F(0.1) * fine_deep
            fold = cut.fold * fold / (abs(fold) + F(0.12) * mm_per_pixel + F(0.02))
            fold *= unit(F(1) - F(0.5) * abs(push))
            deep = _eased(cut.deep_bias + cut.deep_gain * (deep + fine * fine_deep + fold))
            pale = _eased(cut.pale_bias + cut.pale_gain * (pale + fine * fine_pale - fold))
            u, v = u + F(2) * push, v + F(2) * sway
            if cut.mottle > 0:
                spot, crowd = read_plate(fields, plates.BLOOMS, u * F(0.85), v * F(0.95))
                spot += F(0.3) * crowd + F(0.09) * fine_deep - F(0.25)
                inside = _eased(F(0.5) + spot / (F(0.45) + F(0.3) * mm_per_pixel))
                ring = inside * (F(0.3) + F(0.5) / (F(1) + F(5) * spot * spot))
                pale += (F(1) - pale) * ring * unit(F(0.8) + F(0.25) * push)
                deep += (F(1) - deep) * F(0.3) / (F(1) + F(9) * spot * spot)

            du, dv = read_plate(
                fields, cut.relief_plate, u / cut.relief_along_mm, v / cut.relief_across_mm
            )
            swell_u, swell_v = read_plate(fields, plates.SWELL, u * F(0.23), v * F(0.37))
            seed_u, seed_v, rim = _bubble(u, v, cut.seeds, mm_per_pixel)
            pressed = F(1) + F(0.2) * push  # A roller never bites evenly.
            du = du * cut.slope_along * pressed + swell_u * cut.swell + seed_u
            dv = dv * cut.slope_across * pressed + swell_v * cut.swell + seed_v
            surface[row, column, 0] = normal_level(cut.cos * du - cut.sin * dv)
            surface[row, column, 1] = normal_level(cut.sin * du + cut.cos * dv)

            deep *= F(1) - pale
            body = F(1) - deep - pale
            # Where the sheet is thicker, it absorbs more of what it absorbs already.
            thicker = cut.swell * (F(4.2) * sway + F(0.9) * swell_v) + F(0.25) * dv + rim
            for channel in range(4):
                level = deep * cut.deep[channel] + body * cut.body[channel]
                level += pale * cut.pale[channel]
                if channel < 3:
                    level -= thicker * level * (F(1.15) - F(1 / 255) * level)
                colour[row, column, channel] = F(255) * unit(F(1 / 255) * level) + F(0.5)


def pour_swatches(recipes: Sequence[Recipe], side: int, mm_per_pixel: float) -> tuple[Bytes, Bytes]:
    """A square of each recipe, as two (n, side, side, 4) arrays of texels."""
    owner = np.repeat(np.arange(len(recipes), dtype=np.int32), side * side).reshape(-1, side)
    steps_mm = np.arange(side, dtype=F) * F(mm_per_pixel)
    cuts = plan_cuts(recipes, np.tile(np.eye(2, 3), (len(recipes), 1, 1)), mm_per_pixel)
    colour, surface = np.zeros((2, *owner.shape, 4), np.uint8)
    y_mm = np.tile(steps_mm, len(recipes))
    pour(owner, steps_mm, y_mm, F(mm_per_pixel), cuts, plates.plates(), colour, surface)
    return colour.reshape(-1, side, side, 4), surface.reshape(-1, side, side, 4)
