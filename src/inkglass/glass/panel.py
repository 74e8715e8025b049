"""A stained-glass panel: a planar map in millimetres, with the origin top left and y down.

Each seam is stored once and shared by the two pieces beside it, so gaps and overlaps cannot occur.
Polygons and junctions are derived from the seams whenever a `Panel` is made, so an edit is
``dataclasses.replace(panel, seams=..., pieces=...)``. Ids are never reused or renumbered.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal

import numpy as np
import shapely
from shapely import MultiPolygon, Polygon

from inkglass.arrays import Bytes, Floats
from inkglass.errors import InkglassError
from inkglass.files.inputs import PathLike
from inkglass.glass.library.glass import Glass

FLATNESS_MM = 0.02
PAINT_COLOUR = (38, 24, 16)

Box = tuple[float, float, float, float]
"""Left, top, right and bottom."""


def flatten(controls: Floats, flatness_mm: float = FLATNESS_MM) -> Floats:
    """A chain of cubic Béziers, (3n + 1, 2), as a polyline within `flatness_mm` of it."""
    return flatten_all([controls], flatness_mm)[0]


def flatten_all(chains: Sequence[Floats], flatness_mm: float = FLATNESS_MM) -> list[Floats]:
    """`flatten` for many chains, which is much faster than one at a time."""
    counts = np.array([len(chain) // 3 + 1 for chain in chains])
    # Each chain ends with a cubic of no length, which gives its last point.
    padded = np.concatenate([part for chain in chains for part in (chain, chain[[-1, -1, -1]])])
    starts = 3 * np.arange(counts.sum()) + np.repeat(np.arange(len(chains)), counts)
    cubics = padded[starts[:, None] + np.arange(4)]
    bend = np.linalg.norm(np.diff(cubics, 2, axis=1), axis=2).max(axis=1)
    steps = np.sqrt(0.75 * bend / flatness_mm).astype(int) + 1  # Wang's bound
    ends = np.cumsum(steps)
    owner = np.repeat(np.arange(len(cubics)), steps)
    t = ((np.arange(len(owner)) - (ends - steps)[owner]) / steps[owner])[:, None]
    a, b, c, d = cubics[owner].swapaxes(0, 1)
    points = (1 - t) ** 3 * a + 3 * t * (1 - t) * ((1 - t) * b + t * c) + t**3 * d
    return np.split(points, ends[np.cumsum(counts)[:-1] - 1])


@dataclass(frozen=True, eq=False)
class Seam:
    """The centre line of the metal between two junctions, which are the same for a closed loop."""

    id: int
    start: int
    end: int
    controls: Floats
    """(3n + 1, 2) control points of n cubic Béziers, from junction `start` to junction `end`."""
    left: int | None
    right: int | None
    """The ids of the pieces on each hand, as seen with y down. None is outside the panel."""

    @property
    def is_edge(self) -> bool:
        return self.left is None or self.right is None

    @cached_property
    def polyline(self) -> Floats:
        return flatten(self.controls)


@dataclass(frozen=True, eq=False)
class Piece:
    id: int
    glass: Glass
    grain_degrees: float = 0.0
    """Where the sheet's streaks (its x axis) point in the panel, clockwise from +x as seen."""
    sheet_offset_mm: tuple[float, float] = (0.0, 0.0)
    """The point of the sheet that lies under the piece's centroid."""
    polygon: Polygon = field(default_factory=Polygon)
    """The area within the seams' centre lines. `Panel` fills it in."""


@dataclass(frozen=True)
class Metal:
    kind: Literal["foil", "came"] = "foil"
    seam_width_mm: float = 3.0
    """The visible width of an inner seam."""
    edge_width_mm: float = 6.0
    """The visible width of the outer edge, which lies inside the outline."""
    gap_mm: float = 0.8
    """The space between neighbouring pieces of glass."""


@dataclass(frozen=True, eq=False)
class Wash:
    """Matting: thin paint that shades the glass. Light is multiplied by mix(1, colour, opacity)."""

    box_mm: Box
    """What `opacity` covers."""
    opacity: Bytes
    """(H, W), from 0 for bare glass to 255."""
    colour: tuple[int, int, int] = PAINT_COLOUR


@dataclass(frozen=True, eq=False)
class Paint:
    """What goes on the face of the glass, beneath the seams' metal."""

    trace: MultiPolygon = field(default_factory=MultiPolygon)
    """Filled outlines of the opaque brush strokes, in `PAINT_COLOUR`."""
    washes: tuple[Wash, ...] = ()
    overlays: MultiPolygon = field(default_factory=MultiPolygon)
    """Shapes cut from copper sheet and tinned, which need no kiln and look like the seams."""

    def __bool__(self) -> bool:
        return bool(self.washes) or not (self.trace.is_empty and self.overlays.is_empty)


@dataclass(frozen=True, eq=False)
class Panel:
    width_mm: float
    height_mm: float
    """The finished size, edge included. The outline touches all four sides."""
    seams: tuple[Seam, ...]
    pieces: tuple[Piece, ...]
    metal: Metal = Metal()
    unit: Literal["mm", "cm", "in"] = "mm"
    """The unit in which to show lengths to the user."""
    paint: Paint = field(default_factory=Paint)
    photo: Bytes | None = None
    """(H, W, 3) sRGB working copy of the photo, which covers the panel's rectangle."""
    photo_box: Box = (0.0, 0.0, 1.0, 1.0)
    """The part of the original photo that this is, in fractions of it."""

    def __post_init__(self) -> None:
        if fresh := [seam for seam in self.seams if "polyline" not in vars(seam)]:
            for seam, line in zip(fresh, flatten_all([s.controls for s in fresh]), strict=True):
                vars(seam)["polyline"] = line  # where its cached property will find it
        seams_of = defaultdict(list)
        for seam in self.seams:
            seams_of[seam.left].append(seam)
            seams_of[seam.right].append(seam)
        pieces = [replace(p, polygon=enclosed(seams_of[p.id], p.id)) for p in self.pieces]
        object.__setattr__(self, "pieces", tuple(pieces))

    @cached_property
    def junctions(self) -> Mapping[int, tuple[float, float]]:
        """The position of each junction, by id."""
        return {
            junction: (float(x), float(y))
            for seam in self.seams
            for junction, (x, y) in ((seam.start, seam.controls[0]), (seam.end, seam.controls[-1]))
        }

    @cached_property
    def outline(self) -> Polygon:
        return enclosed([seam for seam in self.seams if seam.is_edge], None)

    def _repr_png_(self) -> bytes:
        """A notebook shows a panel as its lit window."""
        from inkglass.glass.window.output import preview_png

        return preview_png(self)

    def save(self, path: PathLike) -> None:
        """Write a ``.panel`` file."""
        from inkglass.glass.panel_file import write_panel

        write_panel(self, path)


def enclosed(seams: Iterable[Seam], side: int | None) -> Polygon:
    """The polygon that `seams`, each of which has `side` on one hand, join up to."""
    leaving: defaultdict[int, list[tuple[int, Floats]]] = defaultdict(list)
    for seam in seams:
        if seam.left == side:
            leaving[seam.start].append((seam.end, seam.polyline[:-1]))
        else:
            leaving[seam.end].append((seam.start, seam.polyline[:0:-1]))
    rings = []
    for first in list(leaving):
        visited: list[int] = [first]
        walked: list[Floats] = []
        while leaving[visited[-1]]:
            junction, points = leaving[visited[-1]].pop()
            walked.append(points)
            if junction in visited:
                since = visited.index(junction)
                rings.append(np.concatenate(walked[since:]))
                del walked[since:], visited[since:]
            visited.append(junction)
        if walked:
            raise InkglassError(f"the seams round piece {side} do not join up")
    if not rings or min(map(len, rings)) < 3:
        raise InkglassError(f"the seams round piece {side} enclose nothing")
    if len(rings) > 1:
        rings.sort(key=lambda ring: -shapely.area(shapely.polygons(ring)))
    return Polygon(rings[0], rings[1:])
