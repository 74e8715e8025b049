"""Cutting limits as numbers for the kernels, with the room that the metal takes."""

import math
from typing import NamedTuple

from inkglass.glass.design.settings import CUTTING_LIMITS, CuttingLimits

UNGROUND_MM = 0.3  # glass left in a corner that the foil hides
LIMB_RADIUS = 6.0  # design lengths: half the thinnest part of a suncatcher
_WIDEST_GAP_MM = 1.6
_EDGE_CAME_MM = 1.0
_FINEST = CuttingLimits(
    width_mm=4, area_mm2=25, neck_mm=1.5, sliver_width_mm=1.5, inside_radius_mm=0, bay_ratio=0
)


class Rules(NamedTuple):
    """`CuttingLimits` for the kernels, to hold for any inset of the outline up to `inset`."""

    radius: float
    area: float
    neck_radius: float
    lobe_radius: float
    """A narrow place is a neck if there is this much room on each side of it."""
    sliver_radius: float
    sliver_length: float
    inside_radius: float
    bay_ratio: float
    unground: float
    inset: float
    lesser_inset: float = 0.0
    """Another to check for slivers, which come and go as the inset grows."""

    @staticmethod
    def of(limits: CuttingLimits, scale: float = 1.0) -> "Rules":
        """In lengths of `scale` millimetres."""
        return Rules(
            limits.width_mm / 2 / scale,
            limits.area_mm2 / scale**2,
            limits.neck_mm / 2 / scale,
            limits.neck_mm / 2 / scale,
            limits.sliver_width_mm / 2 / scale,
            limits.sliver_length_mm / scale or math.inf,
            limits.inside_radius_mm / scale,
            float(limits.bay_ratio or math.inf),
            UNGROUND_MM / scale,
            0.0,
        )

    def with_margin(self, inset: float, share: float) -> "Rules":
        """Stricter, to allow for coarse sampling and for the curves that replace the samples."""
        return Rules(
            self.radius + 0.12 * share,
            self.area * (1 + 0.03 * share),
            self.neck_radius + 0.15 * share,
            self.lobe_radius - 0.05 * share,
            self.sliver_radius + 0.1 * share,
            self.sliver_length * (1 - 0.03 * share),
            self.inside_radius * (1 + 0.04 * share),
            self.bay_ratio * (1 - 0.1 * share),
            self.unground * (1 - 0.6 * share),
            inset,
        )


def limit_scale(limits: str) -> float:
    """How much coarser the cutting limits are than those for hand cutting."""
    return max(CUTTING_LIMITS[limits].width_mm, _FINEST.width_mm) / 6


def working_rules(limits: str, margin: float = 1.0) -> tuple[Rules, Rules]:
    """In design lengths: for inner pieces, and for those at the edge, which lose more on one side.

    They leave room for came, so that a design serves for either metal.
    """
    scale = limit_scale(limits)
    rules = Rules.of(_FINEST if limits == "none" else CUTTING_LIMITS[limits], scale)
    inset = _WIDEST_GAP_MM / 2 / scale
    at_edge = inset + _EDGE_CAME_MM / 2 / scale
    outer = rules.with_margin(at_edge, margin)._replace(lesser_inset=inset)
    return rules.with_margin(inset, margin), outer
