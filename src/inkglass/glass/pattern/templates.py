"""The shape to cut for each piece: its place in the panel, less the room that the metal takes."""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TypeVar

import shapely
from shapely import Polygon, affinity
from shapely.geometry.base import BaseGeometry

from inkglass.errors import InkglassError, InkglassWarning
from inkglass.glass.library.glass import Glass
from inkglass.glass.panel import Panel
from inkglass.glass.pattern.settings import PatternSettings

_EDGE_CAME_BACK_MM = 1.0


Shape = TypeVar("Shape", bound=BaseGeometry)


def mirrored(shape: Shape, width_mm: float) -> Shape:
    """`shape` as seen from behind a panel of that width."""
    return affinity.affine_transform(shape, [-1, 0, 0, 1, width_mm, 0])


@dataclass(frozen=True)
class Template:
    number: int
    """The piece's id plus 1, so that it outlasts edits to other pieces."""
    glass: Glass
    outline: Polygon
    """In millimetres, with y down."""
    grain_degrees: float
    """Clockwise from +x, as seen."""

    def mirrored(self, width_mm: float) -> "Template":
        outline = mirrored(self.outline, width_mm)
        return replace(self, outline=outline, grain_degrees=-self.grain_degrees)

    def turned(self, degrees: float) -> "Template":
        outline = affinity.rotate(self.outline, degrees, origin=(0, 0))
        return replace(self, outline=outline, grain_degrees=self.grain_degrees + degrees)

    def moved(self, x_mm: float, y_mm: float) -> "Template":
        return replace(self, outline=affinity.translate(self.outline, x_mm, y_mm))


def gaps_mm(panel: Panel, settings: PatternSettings) -> tuple[float, float]:
    """The space between two pieces, and that between a piece and the finished edge."""
    gap = panel.metal.gap_mm if settings.gap is None else settings.gap
    usual_edge_gap = gap / 2 + _EDGE_CAME_BACK_MM if gap else 0.0
    return gap, usual_edge_gap if settings.edge_gap is None else max(settings.edge_gap, gap / 2)


def cut_templates(panel: Panel, settings: PatternSettings) -> list[Template]:
    """One template for each piece, in number order, where it lies as seen from the cutting side."""
    gap, edge_gap = gaps_mm(panel, settings)
    outline = _areas(panel.outline)
    glazed = outline.buffer(-edge_gap, join_style="mitre")
    shapely.prepare(glazed)
    templates, lost, broken = [], [], []
    for piece in sorted(panel.pieces, key=lambda piece: piece.id):
        shape = _areas(piece.polygon)
        if gap:
            shape = shape.buffer(-gap / 2, join_style="mitre")
        if edge_gap > gap / 2 and not glazed.contains(shape):
            shape = _areas(shape.intersection(glazed))
        parts = [part for part in shapely.get_parts(shape) if part.area > 0.01]
        if not parts:
            lost.append(piece.id + 1)
            continue
        largest = max(parts, key=lambda part: part.area)
        if largest.interiors or shape.area - largest.area > 1:
            broken.append(piece.id + 1)
        templates.append(Template(piece.id + 1, piece.glass, largest, piece.grain_degrees))
    if not templates:
        raise InkglassError(f"gaps of {gap:g} mm, and {edge_gap:g} mm at the edge, leave no glass")
    warn_about(lost, "left out, being narrower than the gap")
    warn_about(broken, "not cuttable, having a hole or a waist narrower than the gap")
    return [t.mirrored(panel.width_mm) for t in templates] if settings.mirror else templates


def warn_about(numbers: Sequence[int], fault: str) -> None:
    if numbers:
        listed = ", ".join(map(str, sorted(numbers)[:12]))
        more = f" and {len(numbers) - 12} more" if len(numbers) > 12 else ""
        subject = f"pieces {listed}{more} are" if len(numbers) > 1 else f"piece {listed} is"
        warnings.warn(f"{subject} {fault}", InkglassWarning, stacklevel=3)


def _areas(shape: BaseGeometry) -> BaseGeometry:
    """`shape` without its crossings, lines and points."""
    if shape.is_valid and isinstance(shape, Polygon):
        return shape
    parts = shapely.get_parts(shapely.make_valid(shape, method="structure"))
    return shapely.union_all(parts[shapely.area(parts) > 0])
