"""What a shader is given, and how it hands back strokes."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, fields
from functools import cached_property

import numpy as np

from inkglass.arrays import Floats, Ints
from inkglass.ink.drawing import Kind, Pen, Strokes
from inkglass.ink.lines.lines import Lines, find_lines
from inkglass.ink.lines.sight import Sight
from inkglass.ink.lines.types import LineType
from inkglass.ink.polylines import joined_starts
from inkglass.ink.strokes.shading import darkness
from inkglass.ink.styles import Style
from inkglass.ink.surface.face import eye_clearance, eye_tone, fit_face

UNIT = 0.001  # of the page: what settings measure widths in


@dataclass(frozen=True, eq=False)
class Canvas:
    """One view in one style. Lines and tone are worked out when a shader first asks."""

    sight: Sight
    style: Style
    seed: int = 0
    pen_width: float | None = None
    """Page units. If set, the pen has this one width, and tone comes from spacing."""
    more_line_types: Sequence[LineType] = ()

    @property
    def draws_eyes(self) -> bool:
        """Whether drawn eyes replace what the scan has between the lids."""
        settings, surface = self.style.features, self.sight.surface
        if not settings.enabled or settings.eyes == "plain" or surface.mesh.landmarks is None:
            return False
        return settings.eyes == "open" or surface.once(fit_face).eyes_open

    @cached_property
    def lines(self) -> Lines:
        clear = self.sight.surface.once(eye_clearance) > 0.08 if self.draws_eyes else None
        return find_lines(self.sight, self.style.lines, self.more_line_types, clear)

    @cached_property
    def darkness(self) -> Floats:
        """(V,) from 0 for bare paper to 1."""
        dark = darkness(self.sight, self.style.light)
        if self.draws_eyes:
            dark *= self.sight.surface.once(eye_tone)
        return dark


Shader = Callable[[Canvas], Strokes]


def make_strokes(
    starts: Ints,
    kinds: Kind | Ints,
    points: Floats,
    positions: Floats,
    widths: Floats | float,
    opacities: Floats | float = 1.0,
    numbers: Ints | None = None,
) -> Strokes:
    """Strokes whose ids are their kind and their `numbers`, which default to their order."""
    count = len(starts) - 1
    kinds = np.full(count, kinds, np.int32)
    ids = kinds.astype(np.int64) << 32 | (np.arange(count) if numbers is None else numbers)
    hatched = (kinds == Kind.TONE) | (kinds == Kind.HATCH)
    return Strokes(
        starts.astype(np.int32),
        ids,
        kinds,
        np.where(hatched, Pen.HATCH, Pen.OUTLINE).astype(np.int32),
        np.asarray(points, np.float32),
        np.asarray(positions, np.float32),
        np.full(len(points), widths, np.float32),
        np.full(len(points), opacities, np.float32),
    )


def merge_strokes(many: Sequence[Strokes]) -> Strokes:
    if len(many) == 1:
        return many[0]
    if not many:
        return make_strokes(np.zeros(1, np.int32), Kind.TONE, np.zeros((0, 2)), np.zeros((0, 3)), 0)
    starts = joined_starts([strokes.starts for strokes in many])
    names = (field.name for field in fields(Strokes)[1:])
    return Strokes(starts, *(np.concatenate([getattr(s, name) for s in many]) for name in names))
