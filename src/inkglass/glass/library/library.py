"""A set of glasses, with the colours and textures by which they are searched."""

from collections.abc import Sequence
from functools import cache

import numpy as np

from inkglass.arrays import Floats, Ints, Mask
from inkglass.errors import InkglassError
from inkglass.files.inputs import PathLike
from inkglass.glass.library import colours, gabor
from inkglass.glass.library.families import FAMILIES, SAMPLES, BuiltInGlasses
from inkglass.glass.library.glass import Glass, Recipe
from inkglass.glass.library.texture import pour_swatches

SWATCH_SIDE = 32
SWATCH_MM_PER_PIXEL = 3.0


def _swatch(glass: Glass) -> Floats:
    """(SWATCH_SIDE, SWATCH_SIDE, 3) linear colour, with the relief showing as light and shade."""
    if isinstance(glass.source, Recipe):
        colour, surface = pour_swatches([glass.source], SWATCH_SIDE, SWATCH_MM_PER_PIXEL)
        rise = (surface[0, ..., 1:2] - np.float32(128)) / 127
        shade = 1 + 3 * rise * np.abs(rise) * (1 - colour[0, ..., 3:] / np.float32(255))
        return np.asarray((colour[0, ..., :3] / np.float32(255)) ** 2 * np.maximum(shade, 0))
    from inkglass.glass.library.photographed import thumbnail

    return colours.linear_from_srgb(thumbnail(glass.source, SWATCH_SIDE))


def _least_opacity(glass: Glass) -> float:
    return min(glass.source.opacities) if isinstance(glass.source, Recipe) else glass.source.opacity


def spread_samples(lab: Floats) -> Floats:
    """`SAMPLES` of the (n, 3) colours, evenly spaced in order of lightness."""
    places = ((np.arange(SAMPLES) + 0.5) * len(lab) / SAMPLES).astype(int)
    return np.asarray(lab[np.argsort(lab[:, 0], kind="stable")[places]])


class Library:
    """Any glasses, generated or photographed, from which a panel may be made."""

    def __init__(self, glasses: Sequence[Glass]) -> None:
        if not glasses:
            raise InkglassError("a library needs at least one glass")
        self.glasses = glasses
        if isinstance(glasses, BuiltInGlasses):
            samples = colours.lab_from_linear(glasses.samples)
            opacities = np.resize([min(family.opacities) for family in FAMILIES], len(glasses))
            families = np.arange(len(glasses)) % len(FAMILIES)
            spotted = np.array([family.pattern == "mottles" for family in FAMILIES])[families]
        else:
            swatches = (colours.lab_from_linear(_swatch(each)).reshape(-1, 3) for each in glasses)
            samples = np.stack([spread_samples(swatch) for swatch in swatches])
            opacities = np.array([_least_opacity(glass) for glass in glasses])
            families = np.unique([glass.family for glass in glasses], return_inverse=True)[1]
            spotted = np.array(["mottle" in glass.family.lower() for glass in glasses])
        self.families: Ints = families
        """A number for each glass that is the same within a family."""
        self.spotted: Mask = spotted
        """Whether each glass is mottled."""
        self.samples: Floats = samples
        """(n, SAMPLES, 3) Lab colours that are typical of each glass."""
        self.means: Floats = samples.mean(axis=1)
        self.unrest: Floats = 1.5 * samples[..., 0].std(axis=1) + 8 * (1 - opacities)
        """How far from plain each glass looks, by its streaks or by what shows through it."""
        self._features: dict[int, Floats] = {}

    def features(self, indices: Ints) -> Floats:
        """(len(indices), 48) Gabor features, worked out when a glass is first short-listed."""
        if new := [index for index in indices.tolist() if index not in self._features]:
            swatches = np.stack([_swatch(self.glasses[index]) for index in new])
            lightness = colours.lab_from_linear(swatches)[..., 0]
            self._features.update(zip(new, gabor.swatch_features(lightness), strict=True))
        return np.stack([self._features[index] for index in indices.tolist()])


@cache
def _built_in() -> Library:
    return Library(BuiltInGlasses())


def load_library(folder: PathLike | None = None) -> Library:
    """The photos of sheets in `folder`, or without one the built-in glass."""
    if folder is None:
        return _built_in()
    from inkglass.glass.library.folder import read_folder

    return Library(read_folder(folder))
