"""The one shading model (Setlur and Wilkinson, section 3.4), for the CPU, OpenGL and WebGL.

Every function is plain arithmetic on scalars and tuples. Numba inlines them into the CPU kernel;
`glsl` calls them on symbols and prints the shader. Texture look-ups belong to each back end, so a
pixel goes through four steps with look-ups between: `panel_position`, `cast_rays`, `shade`, `tone`.

Axes: x right, y down, z towards the viewer. The panel is centred on the origin, and its longer side
is 1. Light is linear, and the scene behind the window averages 1.

We depart from the paper by refracting through both faces of the sheet, by using Fresnel's equations
and not an approximation, and by letting opal glass scatter.
"""

from functools import singledispatch
from typing import Any, NamedTuple

import numpy as np
from numba.extending import overload

from inkglass.jit import INLINE_OPTIONS, inlined

Scalar = Any  # a float32 or a SymPy expression
Pair = tuple[Scalar, Scalar]
Triple = tuple[Scalar, Scalar, Scalar]
Texel = tuple[Scalar, Scalar, Scalar, Scalar]

F = np.float32  # A bare Python float would turn Numba's arithmetic into float64.
REFRACTIVE_INDEX = F(1.52)
LIGHT_RANGE = F(4)  # Textures of light hold sqrt(light / LIGHT_RANGE).
LAMP = (F(-0.42), F(-0.6), F(0.6809))  # the direction of the room's main light


class Rig(NamedTuple):
    """All that is the same for every pixel: the shader's uniforms."""

    eye: Triple
    right: Triple
    down: Triple
    half_size: Pair
    pixel: Scalar
    sun: Triple
    sun_colour: Triple
    daylight: Triple
    room_light: Triple
    metal: Triple
    gloss: Scalar
    surround: Scalar
    exposure: Scalar
    bloom: Scalar


class Rays(NamedTuple):
    """Where to look in the two scenes, and how much of each light arrives."""

    behind_u: Scalar
    behind_v: Scalar
    front_u: Scalar
    front_v: Scalar
    sun_clear: Scalar
    sun_opal: Scalar
    reflectance: Scalar
    glint: Scalar
    lamp: Scalar
    rim: Scalar
    metal: Scalar
    cover: Scalar
    beside: Scalar


@singledispatch
def root(value: Scalar) -> Scalar:
    return np.sqrt(value)


@singledispatch
def larger(first: Scalar, second: Scalar) -> Scalar:
    return np.maximum(first, second)


@singledispatch
def smaller(first: Scalar, second: Scalar) -> Scalar:
    return np.minimum(first, second)


_compiled_as = {
    root: lambda value: np.sqrt(value),
    larger: lambda first, second: first if first > second else second,
    smaller: lambda first, second: first if first < second else second,
}
overload(root, jit_options=INLINE_OPTIONS)(lambda value: _compiled_as[root])
overload(larger, jit_options=INLINE_OPTIONS)(lambda first, second: _compiled_as[larger])
overload(smaller, jit_options=INLINE_OPTIONS)(lambda first, second: _compiled_as[smaller])


@inlined
def dot(a: Triple, b: Triple) -> Scalar:
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]


@inlined
def weighted(a: Triple, a_weight: Scalar, b: Triple, b_weight: Scalar) -> Triple:
    return (
        a[0] * a_weight + b[0] * b_weight,
        a[1] * a_weight + b[1] * b_weight,
        a[2] * a_weight + b[2] * b_weight,
    )


@inlined
def tinted(a: Triple, b: Triple) -> Triple:
    return a[0] * b[0], a[1] * b[1], a[2] * b[2]


@inlined
def cosine_inside(cosine: Scalar) -> Scalar:
    """Snell's law: the cosine of a ray's angle in the glass, from that in the air."""
    return root(F(1) - (F(1) - cosine * cosine) * (F(1) / (REFRACTIVE_INDEX * REFRACTIVE_INDEX)))


@inlined
def fresnel(cosine: Scalar, inside: Scalar) -> Scalar:
    """The share of unpolarised light that one face reflects."""
    s_sum, p_sum = cosine + REFRACTIVE_INDEX * inside, REFRACTIVE_INDEX * cosine + inside
    s = (cosine - REFRACTIVE_INDEX * inside) * p_sum
    p = (REFRACTIVE_INDEX * cosine - inside) * s_sum
    both = s_sum * p_sum
    return F(0.5) * (s * s + p * p) / (both * both)


@inlined
def through_sheet(ray: Triple, normal: Triple, cosine: Scalar, inside: Scalar) -> Triple:
    """A ray after entering by the textured face and leaving by the flat one."""
    bend = cosine - REFRACTIVE_INDEX * inside
    x, y = ray[0] + bend * normal[0], ray[1] + bend * normal[1]
    return x, y, -root(larger(F(1) - x * x - y * y, F(0)))


@inlined
def panel_position(rig: Rig, x: Scalar, y: Scalar) -> Pair:
    """Where the ray through a point of the picture meets the panel."""
    aim = weighted(rig.right, x, rig.down, y)
    reach = rig.eye[2] / (rig.eye[2] - aim[2])
    hit = weighted(aim, reach, rig.eye, F(1) - reach)
    return hit[0], hit[1]


@inlined
def cast_rays(rig: Rig, x: Scalar, y: Scalar, surface: Texel) -> Rays:
    """`surface` is the window's second texel at that panel position, from 0 to 1."""
    margin = smaller(rig.half_size[0] - abs(x), rig.half_size[1] - abs(y))
    opening = smaller(larger(margin / rig.pixel + F(0.5), F(0)), F(1))  # in a dark wall
    cover = surface[3] * opening
    a, b = surface[0] * F(255 / 127) - F(128 / 127), surface[1] * F(255 / 127) - F(128 / 127)
    a, b = a * abs(a) * cover, b * abs(b) * cover
    steepness = a * a + b * b
    normal = a, b, root(larger(F(1) - steepness, F(0.01)))
    towards = x - rig.eye[0], y - rig.eye[1], -rig.eye[2]
    scale = F(1) / root(dot(towards, towards))
    ray = towards[0] * scale, towards[1] * scale, towards[2] * scale

    cosine = larger(-dot(ray, normal), F(0.05))
    inside = cosine_inside(cosine)
    onward = through_sheet(ray, normal, cosine, inside)
    mirrored = weighted(ray, F(1), normal, F(2) * cosine)
    # Each scene is a stereographic map of its half of the sky.
    behind, front = F(0.5) / (F(1) - onward[2]), F(0.5) / (F(1) + abs(mirrored[2]))

    off_sun = larger(F(1) - dot(onward, rig.sun), F(0))
    disc = F(1) / (F(1) + F(500) * off_sun)
    halo = F(1) / (F(1) + F(26) * off_sun)
    glint = larger(F(5) * dot(mirrored, LAMP) - F(4), F(0))
    glint *= glint
    return Rays(
        F(0.5) + onward[0] * behind,
        F(0.5) + onward[1] * behind,
        F(0.5) + mirrored[0] * front,
        F(0.5) + mirrored[1] * front,
        F(7) * disc * disc + F(1.2) * disc + F(0.7) * halo,
        F(0.35) * disc + F(0.8) * halo,
        fresnel(cosine, inside),
        glint * glint,
        larger(dot(normal, LAMP), F(0)),
        steepness * steepness,
        surface[2],
        cover,
        opening - cover,
    )


@inlined
def shade(rig: Rig, rays: Rays, colour: Texel, behind: Triple, front: Triple) -> Triple:
    """The light that leaves the window. `colour` is its first texel; the others are the scenes'."""
    glass = colour[0] * colour[0], colour[1] * colour[1], colour[2] * colour[2]
    scene, room = tinted(behind, behind), tinted(front, front)
    opal, clear = colour[3], F(1) - colour[3]
    sky = weighted(scene, LIGHT_RANGE * clear, rig.daylight, opal * F(1.02) * rays.lamp)
    through = weighted(sky, F(1), rig.sun_colour, clear * rays.sun_clear + opal * rays.sun_opal)
    diffuse = F(0.3) + rays.lamp
    lit = weighted(through, F(1) - rays.reflectance, rig.room_light, F(1.5) * opal * diffuse)
    mirror = weighted(room, LIGHT_RANGE, rig.room_light, F(32) * rays.glint)
    pane = weighted(tinted(glass, lit), F(1), mirror, rays.reflectance)

    # Under metal, the opacity's channel says how bright the solder is.
    polish = rig.gloss * colour[3]
    # A bead's flanks mirror the lit glass beside them.
    shine = weighted(mirror, polish, tinted(glass, rig.daylight), F(5) * rig.gloss * rays.rim)
    metal = tinted(rig.metal, weighted(rig.room_light, diffuse, shine, F(1)))

    window = weighted(pane, F(1) - rays.metal, metal, rays.metal)
    return weighted(window, rays.cover, scene, LIGHT_RANGE * rig.surround * rays.beside)


@inlined
def display(light: Scalar) -> Scalar:
    """A shoulder that reaches 1 at a light of 2, then the sRGB curve to about a level."""
    over = smaller(larger(light - F(0.6), F(0)), F(1.4))
    light = smaller(light, F(0.6)) + over / (F(1) + F(25 / 14) * over)
    level = root(light)
    curve = ((F(0.1755) * level - F(0.4662)) * level + F(1.3199)) * level - F(0.0292)
    return larger(smaller(curve, F(12.92) * light), smaller(F(12.92) * light, F(0.04)))


@inlined
def tone(rig: Rig, light: Triple, glow: Triple) -> Triple:
    """sRGB from 0 to 1. `glow` is the texel of the blurred picture."""
    total = weighted(light, rig.exposure, tinted(glow, glow), LIGHT_RANGE * rig.bloom)
    # As on film, a very bright colour spills into the other channels.
    spill = F(0.04) * larger(total[0] + total[1] + total[2] - F(2.2), F(0))
    return display(total[0] + spill), display(total[1] + spill), display(total[2] + spill)
