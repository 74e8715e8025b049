"""The main shapes of a design: the regions whose outlines come from the picture itself.

Regions merge in order of what their seam is worth: the contrast across it, measured against the
texture on each side, for the area that it explains, per length of lead. Crisp edges and the subject
count for more, and the subject's outline for much more. Where edges crowd too close for glass, the
region stays whole, and its detail is left to paint.
"""

from dataclasses import dataclass

import cv2
import numpy as np

from inkglass.arrays import Floats, Ints, Mask
from inkglass.glass.design.canvas import Canvas
from inkglass.glass.design.merging import merge_down
from inkglass.glass.design.regions import Borders, absorb_small, connected, means, totals
from inkglass.glass.design.scene import Scene
from inkglass.glass.design.settings import DesignSettings
from inkglass.glass.design.tidying import clipped, relaxed, without_threads

_LUV_WEIGHTS = np.array([1.0, 0.75, 0.75], np.float32)
_ASKED_FOR = 2.0  # Only the user's brush for detail gives more importance than this.
_FAINT = np.log1p(1.2)  # Luv units a pixel
_AREA, _COLOUR, _SQUARES, _IMPORTANCE, _SUBJECT, _FACE, _EDGES, _PAINTED, _CLUTTER = (
    0,
    np.s_[1:4],
    *range(4, 11),
)


@dataclass(frozen=True)
class Plan:
    """Regions, and for each of them what later stages need to know."""

    labels: Ints
    colour: Floats
    importance: Floats
    subject: Floats
    """The share that is subject."""
    face: Mask
    calm: Mask
    """Background, where our own lines go."""
    appetite: Floats
    """How much a unit of its area deserves more pieces."""
    drawn: bool = False

    @staticmethod
    def of_colours(colours: Floats) -> "Plan":
        """For pieces of which nothing else is known."""
        ones, none = np.ones(len(colours)), np.zeros(len(colours), bool)
        return Plan(np.zeros((0, 0), int), colours, ones, ones, none, none, ones)

    def loss(self, one: int, other: int) -> float:
        """What the picture loses when two regions become one."""
        if one != other and (self.face[one] or self.face[other]):
            return np.inf
        contrast = float(np.linalg.norm(self.colour[one] - self.colour[other])) + 2
        outline = 1 + 3 * abs(self.subject[one] - self.subject[other])
        return float(contrast * outline * np.sqrt(self.importance[[one, other]].max()))


def _unlike_skin(mean: Floats) -> Floats:
    """From 1 down to little for regions of a face's tint, so that a neck is not criss-crossed."""
    tint = mean[:, 2:4] / np.maximum(mean[:, 1:2], 10)
    apart = np.linalg.norm(tint[:, None] - tint[mean[:, _FACE] > 0.5], axis=2)
    return np.asarray(np.clip(apart.min(axis=1, initial=1) / 0.3 - 0.3, 0.15, 1))


class Planner:
    def __init__(
        self, scene: Scene, canvas: Canvas, inside: Mask, settings: DesignSettings
    ) -> None:
        self.scene, self.canvas, self.inside = scene, canvas, inside
        self.colours = scene.colours * _LUV_WEIGHTS
        squares = np.einsum("ijk,ijk->ij", self.colours, self.colours)
        left_to_paint = 0 if scene.ink is not None else 1 if settings.paint else 0.65
        clutter = cv2.blur(scene.edges, (15, 15)) * left_to_paint
        layers = [
            self.colours,
            squares,
            scene.importance * inside,
            scene.subject,
            scene.face_pieces > 0,
            scene.edges,
            scene.pets.painted,
            clutter if canvas.intricate is None else clutter * ~canvas.intricate,
        ]
        self._layers = np.dstack(layers).astype(np.float32, copy=False)
        self._logs = np.log1p(scene.edges)
        labels = scene.labels
        if settings.replace_background:
            labels = np.where(scene.subject, labels + 1, 0)
        if scene.faces:
            labels = np.where(scene.face_pieces, scene.face_pieces + labels.max(), labels)
        self._labels = connected(labels) if labels is not scene.labels else labels

    def plan(self, count: int, coarseness: float) -> Plan:
        """At most `count` regions, with nothing much thinner than `coarseness` design lengths."""
        scene, canvas = self.scene, self.canvas
        vague = 1 - np.sqrt(np.minimum(scene.importance, 1.1))
        drawn = scene.ink is not None
        radius = canvas.pixels(coarseness / 2) * (1 + 1.5 * vague)
        slack = canvas.pixels(2 if drawn else 0.9 * coarseness)
        held = 1 if drawn else 1 + scene.edges**2 / 25  # A crisp edge keeps its border.
        reach = slack / held * (1 + 1.5 * vague) * ((scene.face_pieces == 0) & ~scene.unbroken)
        pull = (1 - 0.75 * vague) * (0 if drawn else 0.75)
        reach, pull = reach.astype(np.float32), pull.astype(np.float32)

        labels = self._merged(self._labels, round(1.6 * count) + 8)
        labels = relaxed(labels, self.colours, pull, reach, 3)
        labels = without_threads(labels, radius, round(canvas.pixels(3.5 * coarseness)))
        labels = self._merged(labels, count)
        labels = relaxed(labels, self.colours, pull, reach, 4)
        labels = absorb_small(labels, self.colours, canvas.pixels(1.7 * coarseness) ** 2)
        return self._described(clipped(labels, self.inside))

    def _merged(self, labels: Ints, count: int) -> Ints:
        features, borders = totals(labels, self._layers), Borders.of(labels, self._logs)
        least = 130 * self.canvas.pixels(1) ** 0.6
        return merge_down(features, borders, self._worth, count, least)[labels]

    def _worth(self, features: Floats, borders: Borders) -> Floats:
        area = features[:, _AREA]
        mean = features / area[:, None]
        variance = mean[:, _SQUARES] - (mean[:, _COLOUR] ** 2).sum(axis=1)
        a, b = borders.first, borders.second
        contrast = np.linalg.norm(mean[a, _COLOUR] - mean[b, _COLOUR], axis=1)
        busy = np.minimum(mean[a, _EDGES], mean[b, _EDGES])
        # A geometric mean, or a border that only ends on an outline would seem to be one.
        edge = 1.15 * np.expm1(borders.strength / borders.length)
        edge = np.maximum(edge - busy, 0.3 * edge)
        texture = np.sqrt(np.maximum(np.minimum(variance[a], variance[b]), 0))
        by_colour, by_edge = (0.45, 5) if self.scene.ink is None else (1, 2.5)
        seen = by_colour * contrast * (0.3 + edge / (edge + 2)) + by_edge * edge
        clutter = np.minimum(mean[a, _CLUTTER], mean[b, _CLUTTER])
        seen /= (1 + texture / 18) * (1 + (clutter / 5.7) ** 4)
        # Paint can darken a piece, but cannot change its hue.
        tints = np.linalg.norm(mean[a, 2:4] - mean[b, 2:4], axis=1)
        seen = np.maximum(seen, 0.25 * tints * np.minimum(edge, 1))
        explained = (area[a] * area[b] / (area[a] + area[b])) ** 0.92 / borders.length**0.55
        importance = np.maximum(mean[a, _IMPORTANCE], mean[b, _IMPORTANCE])
        importance *= 1 - 0.75 * np.minimum(mean[a, _PAINTED], mean[b, _PAINTED])
        if self.scene.people:
            clothed = _unlike_skin(mean)
            importance *= np.maximum(clothed[a], clothed[b]) ** 2
        behind = 1 - np.maximum(mean[a, _SUBJECT], mean[b, _SUBJECT])
        importance *= np.clip(seen / 28, 0.15, 1.6) ** behind  # Only bold shapes show back there.
        outline = np.abs(mean[a, _SUBJECT] - mean[b, _SUBJECT]) ** 2
        worth = (
            np.minimum(seen, 45 + seen / 5) ** 2 * explained * importance * (1 + 5 * outline) / 10
        )
        round_face = np.maximum(mean[a, _FACE], mean[b, _FACE]) > 0.5
        return np.asarray(np.where(round_face, 1e5 * np.minimum(area[a], area[b]) ** 2, worth))

    def _glow(self, labels: Ints, mean: Floats) -> Mask:
        """The subject's smooth, bright regions that fade into its ground, like light on water."""
        borders = Borders.of(labels + 1, self._logs)
        faint = (borders.strength < _FAINT * borders.length) & (borders.first > 0)
        faint &= borders.length > self.canvas.pixels(15)
        one, other = borders.first[faint] - 1, borders.second[faint] - 1
        ground = mean[:, _SUBJECT] < 0.35
        smooth = means(labels + 1, self._logs)[1:, 0] < _FAINT
        smooth &= mean[:, _IMPORTANCE] < _ASKED_FOR
        faded = ground.copy()
        for _ in range(3):
            reached = np.concatenate([one[faded[other]], other[faded[one]]])
            faded[reached] |= smooth[reached]
        return np.asarray(faded & ~ground & (mean[:, _COLOUR][:, 0] > 75))

    def _edges_within(self, labels: Ints) -> Floats:
        """Each region's mean edge strength, away from its border."""
        block = np.ones((7, 7), np.uint8)
        inner = cv2.morphologyEx(labels.astype(np.float32), cv2.MORPH_GRADIENT, block) == 0
        return means((labels + 1) * inner, self.scene.edges, int(labels.max()) + 2)[1:, 0]

    def _described(self, labels: Ints) -> Plan:
        sums = totals(labels + 1, self._layers)[1:]
        mean = sums / sums[:, :1]
        if self.scene.ink is None and not self.scene.faces:
            glow = self._glow(labels, mean)
            mean[glow, _SUBJECT], mean[glow, _IMPORTANCE] = 0, 0.2
        spread = np.sqrt(np.maximum(mean[:, _SQUARES] - (mean[:, _COLOUR] ** 2).sum(axis=1), 0))
        face = mean[:, _FACE] > 0.5
        appetite = (0.03 + mean[:, _IMPORTANCE]) ** 0.85 * (0.4 + spread / 15) * ~face
        appetite *= (1 - 0.9 * mean[:, _PAINTED]) ** 2
        appetite /= 1 + (mean[:, _CLUTTER] / 4.5) ** 4
        appetite *= _unlike_skin(mean) ** 2
        calm = (mean[:, _SUBJECT] < 0.35) & (mean[:, _IMPORTANCE] < 1)
        if self.scene.ink is not None:  # The artist has divided the rest already.
            appetite = np.where(calm, 0.5, appetite)
        elif self.scene.rosette is None:
            # Unless it is a spoke, a seam across a plain petal would pass for the edge of another.
            exempt = calm | (mean[:, _IMPORTANCE] > _ASKED_FOR)
            appetite *= np.where(exempt, 1, np.clip(self._edges_within(labels) / 1.4, 0.45, 1) ** 2)
        return Plan(
            labels,
            mean[:, _COLOUR],
            mean[:, _IMPORTANCE],
            mean[:, _SUBJECT],
            face,
            calm,
            appetite,
            self.scene.ink is not None,
        )
