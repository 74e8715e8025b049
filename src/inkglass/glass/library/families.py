"""The built-in glass: each family of sheet in several hundred colours.

Colours follow one low-discrepancy sequence that all families share, so together they cover sRGB
much more finely than any does alone, most finely among greys, skin and earth. A code is a family's
two letters and a place in that sequence.
"""

from collections.abc import Sequence
from typing import NamedTuple, overload

import numpy as np

from inkglass.arrays import Floats
from inkglass.glass.library import colours
from inkglass.glass.library.glass import Glass, Pattern, Recipe, Relief
from inkglass.glass.library.texture import pour_swatches

PER_FAMILY = 900
SAMPLES = 32


class Family(NamedTuple):
    name: str
    letters: str
    pattern: Pattern
    contrast: float  # lightness from the body colour to the deep and the pale one
    hue_swing: float  # degrees
    opacities: tuple[float, float, float]
    relief: Relief
    relief_strength: float


FAMILIES = (
    Family("cathedral", "CA", "clouds", 4, 3, (0.1, 0.1, 0.1), "rolled", 1.7),
    Family("opalescent", "OP", "clouds", 15, 13, (0.8, 0.9, 1), "rolled", 1),
    Family("streaky", "ST", "streaks", 19, 15, (0.45, 0.7, 0.95), "rolled", 1.2),
    Family("wispy", "WI", "wisps", 17, 9, (0.3, 0.45, 1), "rolled", 1.2),
    Family("ring mottle", "RM", "mottles", 15, 17, (0.65, 0.8, 1), "rolled", 1.2),
    Family("hammered", "HA", "clouds", 4, 3, (0.2, 0.2, 0.2), "hammered", 1),
    Family("ripple", "RI", "streaks", 11, 11, (0.25, 0.35, 0.6), "ripple", 1),
    Family("water", "WA", "streaks", 6, 4, (0.1, 0.1, 0.2), "water", 1),
    Family("seedy", "SE", "clouds", 5, 4, (0.15, 0.15, 0.2), "seedy", 1),
    Family("granite", "GR", "streaks", 13, 12, (0.4, 0.5, 0.75), "granite", 1),
    Family("art opal", "AR", "streaks", 17, 27, (0.72, 0.86, 1), "rolled", 1.4),
    Family("solid opal", "SO", "clouds", 2.5, 2, (0.97, 1, 1), "rolled", 0.6),
)
# The hue that glass leans to where it is thin, as absorption has it: red and brown to amber, green
# to lime, blue to cyan, and purple to pink. Where it is thick, it leans the other way.
_THIN_HUES = (0, 70, 108, 125, 170, 200, 270, 300, 360), (30, 80, 104, 118, 145, 195, 235, 325, 390)


def _body_colours(count: int) -> Floats:
    """(count, 3) Lab."""
    steps = 1.1673039782614187 ** -np.arange(1, 5)  # the golden ratio's kin in four dimensions
    tone, hue, chroma, kind = (np.arange(1, count + 1)[:, None] * steps % 1).T
    cube = np.clip(1.16 * np.column_stack([tone, hue, chroma]) - 0.08, 0, 1)
    vivid = colours.lab_from_srgb(np.rint(255 * cube).astype(int))
    lightness = 99 - 82 * tone**1.25
    muted = colours.from_polar(lightness, 22 * chroma**1.4, 360 * hue)
    earthy = colours.from_polar(lightness, 5 + 26 * chroma, 30 + 85 * hue)
    kind = kind[:, None]
    return np.where(kind < 0.52, vivid, np.where(kind < 0.8, muted, earthy)).astype(np.float32)


def _colour_stops(body: Floats, contrast: Floats, hue_swing: Floats) -> Floats:
    """(n, 3, 3) Lab: the deep, the body and the pale colour of each sheet."""
    lightness, chroma, hue = colours.polar(body)
    brown = np.clip((68 - lightness) / 12, 0, 1) * np.exp(-(((hue - 75) / 30) ** 4))
    thin_hue = np.interp(hue, *_THIN_HUES) * (1 - brown) + 68 * brown  # amber, and never olive
    lean = np.clip((thin_hue - hue) / 25, -1, 1) * hue_swing
    # Near white there is little room to vary, and a vivid colour would lighten to chalk.
    room = contrast * np.minimum(1, 3.3 - lightness / 35)
    deep = lightness - room * np.minimum(1, 0.35 + lightness / 70) * (
        1 + np.maximum(chroma - 25, 0) / 50
    )
    lift = np.clip(1.1 - chroma / 55, 0.25, 1) * np.interp(lightness, [45, 65], [1.4, 1])
    pale = np.minimum(lightness + room * lift, 99.5)
    # Thin dark glass lets more of its own colour through; pale glass is thinned with white.
    purer = 1 + contrast * np.interp(lightness, [30, 55, 75, 90], [0.055, 0.028, -0.008, -0.02])
    purer = np.maximum(purer, np.minimum(chroma / 38, 1))
    richer = 1 + contrast * np.interp(lightness, [40, 70, 90], [-0.006, 0.004, 0.022])
    yellow = np.exp(-(((hue - 102) / 16) ** 2))  # It would darken to khaki, so it turns amber.
    stops = np.stack(
        [
            colours.from_polar(deep, chroma * richer, hue - lean - 1.3 * room * yellow),
            body,
            colours.from_polar(pale, chroma * purer, hue + lean),
        ],
        axis=1,
    )
    # White opal has fire: it is amber where thick. Grey glass is blue there, and warm between.
    plain = contrast / 15 * np.clip(1 - chroma / 12, 0, 1)
    white = np.clip((lightness - 72) / 10, -1, 1)
    stops[:, 0, 1:] += (plain * white)[:, None] * [1.8, 6.5]
    stops[:, 2, 1:] += (plain * np.maximum(-white, 0))[:, None] * [1.2, 4.5]
    return stops.astype(np.float32)


def _shares(pattern: Pattern) -> Floats:
    """(SAMPLES, 3) typical shares of a recipe's three colours, from dark places to light."""
    primaries = Recipe(
        pattern=pattern,
        colours=((255, 0, 0), (0, 255, 0), (0, 0, 255)),
        opacities=(0, 0, 0),
        relief="granite",
        relief_strength=0,
        seed=0,
    )
    shares = pour_swatches([primaries], 64, 23.0)[0].reshape(-1, 4)[:, :3] / np.float32(255)
    ranked = shares[np.argsort(shares[:, 2] - shares[:, 0], kind="stable")]
    return np.asarray(ranked.reshape(SAMPLES, -1, 3).mean(axis=1))


class BuiltInGlasses(Sequence[Glass]):
    """Kept as arrays, so that only the glasses that are asked for are ever made."""

    def __init__(self) -> None:
        count = PER_FAMILY * len(FAMILIES)
        traits = np.array([(family.contrast, family.hue_swing) for family in FAMILIES], np.float32)
        stops = _colour_stops(_body_colours(count), *np.tile(traits, (PER_FAMILY, 1)).T)
        self._stops = colours.srgb_from_linear(colours.linear_from_lab(stops))
        roots = np.sqrt(colours.linear_from_srgb(self._stops)).reshape(PER_FAMILY, -1, 3, 3)
        shares = {family.pattern: _shares(family.pattern) for family in FAMILIES}
        mixed = np.stack([shares[family.pattern] for family in FAMILIES]) @ roots
        self.samples = mixed.reshape(count, SAMPLES, 3) ** 2
        """(n, SAMPLES, 3) linear colours that are typical of each sheet."""

    def __len__(self) -> int:
        return len(self._stops)

    @overload
    def __getitem__(self, index: int) -> Glass: ...
    @overload
    def __getitem__(self, index: slice) -> list[Glass]: ...
    def __getitem__(self, index: int | slice) -> Glass | list[Glass]:
        if isinstance(index, slice):
            return [self[each] for each in range(len(self))[index]]
        index = range(len(self))[index]
        family = FAMILIES[index % len(FAMILIES)]
        red, green, blue = colours.srgb_from_linear(self.samples[index].mean(axis=0)).tolist()
        return Glass(
            code=f"{family.letters}{index // len(FAMILIES) + 1:03}",
            name=f"{colours.colour_name((red, green, blue))} {family.name}",
            family=family.name,
            colour=(red, green, blue),
            source=Recipe(
                pattern=family.pattern,
                colours=self._stops[index].tolist(),
                opacities=family.opacities,
                relief=family.relief,
                relief_strength=family.relief_strength,
                seed=index,
            ),
        )
