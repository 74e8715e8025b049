"""Finding a head in a scan that may lie any way up.

A face detector for photos also finds faces in shaded pictures of scans. Views are tried from the
likeliest on, and each sighting is checked by `head_pose.square_up`, so the search stops early.
"""

import itertools
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from inkglass.arrays import Floats, Mask
from inkglass.ink.cleaning.head_pose import NOT_A_FACE, Head, centre_on_photo, sightings, square_up
from inkglass.ink.cleaning.objects import base_share, things_in_scene
from inkglass.ink.cleaning.relief import Frame, Relief, axes_facing
from inkglass.ink.cleaning.repair import merge_points, repair
from inkglass.ink.cleaning.shell import Shell, bounds
from inkglass.ink.vectors import lengths, turn

X, Y, Z = np.eye(3)
_MOST_CHECKS = 16
_SURE_SCORE = 0.9
_LEAST_SCORE = 0.35
_FAR_TURN = 0.94  # A cosine. A face seen from farther aside is measured again from its front.
_LIGHT_FACES = 40_000
_FEWEST_FACES = 100


@dataclass(frozen=True, eq=False)
class Region:
    """Triangles in any state of repair, with an sRGB grey at each vertex if they have colour."""

    shell: Shell
    tones: Floats | None

    def only(self, faces: Mask) -> "Region":
        shell, used = self.shell.compact(faces)
        return Region(shell, None if self.tones is None else self.tones[used])

    def near(self, centre: Floats, radius: float) -> "Region":
        inside = lengths(self.shell.vertices - centre.astype(np.float32)) < radius
        return self.only(~self.shell.at_every_corner(~inside))

    def inside(self, low: Floats, high: Floats) -> "Region":
        margin = 0.03 * (high - low).max()
        within = (self.shell.vertices > low - margin) & (self.shell.vertices < high + margin)
        return self.only(~self.shell.at_every_corner(~within.all(axis=1)))

    def light(self, cells: int = 120) -> "Region":
        """A copy that is quick to picture."""
        if len(self.shell.faces) < _LIGHT_FACES:
            return self
        shell, firsts = merge_points(self.shell, self.shell.size / cells)
        return Region(shell, None if self.tones is None else self.tones[firsts])

    def picture(self, axes: Floats, side_px: int) -> tuple[Frame, Relief]:
        frame = Frame(np.zeros(3), axes, 1.0)
        low, high = bounds(frame.local(self.shell.vertices))
        half = np.maximum(high - low, 0.1 * self.shell.size)[:2] * 0.54
        frame = frame.then((low + high) / 2, scale=half.max())
        return frame, Relief.of(self.shell, self.tones, frame, half / half.max(), side_px / 2)


View = tuple[Region, Floats, int]
"""What to picture, along which axes, and in how many pixels."""
Trust = Literal["shape", "photo", "either"]
"""What must show a face for a sighting to count."""


def find_heads(
    whole: Region, rounds: Iterator[list[View]], wanted: int, trust: Trust = "shape"
) -> list[Head]:
    """The heads in the first rounds of views that show as many as are `wanted`."""
    heads: list[Head] = []
    checks = 0
    for views in rounds:
        for region, axes, side_px in views:
            for sighting in sightings(*region.picture(axes, side_px)):
                same = [head for head in heads if _same_place(head, sighting)]
                if any(head.score > _SURE_SCORE for head in same):
                    continue
                checks += 1
                if checks > _MOST_CHECKS * wanted and sighting.score < _LEAST_SCORE:
                    continue
                head = _checked(whole, sighting, trust)
                if head.score > max([_LEAST_SCORE, *(other.score for other in same)]):
                    heads = [other for other in heads if not _same_place(other, head)] + [head]
            if sum(head.score > _SURE_SCORE for head in heads) >= wanted and trust == "shape":
                return heads
        if len(heads) >= wanted:
            break
    return heads


def _checked(whole: Region, sighting: Head, trust: Trust) -> Head:
    near = whole.near(sighting.frame.origin, 3 * sighting.frame.scale)
    head = replace(sighting, score=NOT_A_FACE)
    if trust != "photo":
        head = square_up(near.shell, near.tones, sighting)
    if head.score > 0 and head.frame.axes[2] @ sighting.frame.axes[2] < _FAR_TURN:
        again = square_up(near.shell, near.tones, head)
        head = again if again.score > head.score - 0.3 else head
    if trust != "shape" and sighting.in_photo and head.score < _LEAST_SCORE < sighting.score:
        return centre_on_photo(near.shell, near.tones, sighting)
    return head


def _same_place(a: Head, b: Head) -> bool:
    return bool(lengths(a.frame.origin - b.frame.origin) < 1.5 * max(a.frame.scale, b.frame.scale))


def views_from(whole: Region, axes: Floats) -> Iterator[list[View]]:
    """For a scan whose front and top are known."""
    yield [
        (whole, axes, 300),
        (whole, turn(1, 0.8) @ axes, 256),
        (whole, turn(1, -0.8) @ axes, 256),
    ]
    yield [(whole, axes, 160), (whole, axes, 800)]


def views_of_parts(parts: list[Region]) -> Iterator[list[View]]:
    """For a range image, whose sensor saw the face but may have been held any way up."""
    yield [(part, np.eye(3), 320) for part in parts]
    parts = [part.light(200) for part in parts]
    yield [(part, turn(2, k * np.pi / 2), 320) for k in (1, 3, 2) for part in parts]
    yield [(part, turn(2, k * np.pi / 2), 720) for k in (0, 1, 3) for part in parts[:2]]
    yield [(part, turn(2, k * np.pi / 4), 240) for k in (1, 7, 3, 5) for part in parts[:2]]
    yield [(part, turn(1, yaw), 320) for yaw in (0.9, -0.9) for part in parts]


def views_all_round(whole: Region, in_scene: bool = False) -> Iterator[list[View]]:
    """For a mesh or a cloud: the file's axes, the things in a scene, the shape's own axes, its
    ends, and then the rest."""
    yield [(whole, np.eye(3), 300)]
    light = whole.light()
    square = [
        axes_facing(front, up)
        for up in (Y, Z, -Y, -Z, X, -X)
        for front in (Z, -Y, -Z, X, -X, Y)
        if front @ up == 0
    ]
    yield [(light, axes, 272) for axes in square[1:]]
    scene = repair(light.shell)
    things = [] if in_scene else things_in_scene(scene)
    for thing in things:
        low, high = bounds(scene.centres[thing])
        yield from views_all_round(whole.inside(low, high), in_scene=True)
    points = light.shell.vertices
    if things or len(scene.faces) < _FEWEST_FACES:
        return
    own = np.linalg.eigh(np.cov(light.shell.centres.T, aweights=light.shell.areas + 1e-20))[1].T
    own[0] = np.cross(own[1], own[2])
    if np.abs(own).max(axis=1).min() < 0.97:
        yield [(light, axes @ own, 272) for axes in square]
    for up in (Y, Z, own[2], -own[2], own[1], -own[1]):
        heights = points @ up
        if np.ptp(heights) > 2 * np.ptp(points @ own[0]):  # Slender enough to be a whole body.
            end = whole.near(points[heights.argmax()], 0.22 * np.ptp(heights)).light()
            axes = axes_facing(own[0], up)
            yield [(end, turn(1, k * np.pi / 3) @ axes, 200) for k in range(6)]
    for up in (Y, Z):  # What stands on a base can only have turned its head.
        if base_share(scene, up) > 0.03 and np.ptp(points @ up) > 0.6 * scene.size:
            yield [
                (light, turn(1, (k + 0.5) * np.pi / 2) @ axes_facing(X, up), 272) for k in range(4)
            ]
            return
    slanting = [np.array(signs) @ own for signs in itertools.product((1, 0, -1), repeat=3)]
    yield [
        (light, turn(2, k * np.pi / 3) @ axes_facing(front, own[2]), 200)
        for front in slanting
        if front @ front > 1.5
        for k in range(6)
    ]
