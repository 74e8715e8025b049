"""Giving a scan from one side its outline back.

A sensor loses the surface just before it turns away, so the outline of a head is a ragged border
in the scan. Here that border is smoothed and carried round the turn, so that a drawing finds a
true contour and fades out behind it. A border in the shadow of something nearer, like the neck's
under the chin, is carried on beneath it instead. Any other border is left to fade.
"""

import numpy as np

from inkglass.arrays import Floats, Ints
from inkglass.ink.cleaning.holes import least_bending
from inkglass.ink.cleaning.relief import Frame, Relief, axes_along
from inkglass.ink.cleaning.shell import Shell, bounds, dot, length, rows, unit
from inkglass.ink.cleaning.topology import border_loops
from inkglass.ink.vectors import ease

# Lengths are in sizes of the subject.
_LOST_RIM = 0.012
_DEPTH = 0.1
_SHADOW = 0.09
_RINGS = 10


def facing_direction(shell: Shell) -> Floats | None:
    """The way that a one-sided surface faces. None for a solid."""
    mean = shell.areas @ shell.face_normals / shell.areas.sum()
    return unit(mean) if length(mean) > 0.55 else None


def _long_loops(shell: Shell, least: int) -> list[Ints]:
    edges, loops = border_loops(shell.faces, shell.twins)
    return [
        each for each in np.split(edges, np.flatnonzero(np.diff(loops)) + 1) if len(each) > least
    ]


def close_inlets(shell: Shell, widest_mouth: float, widest: float) -> Shell:
    """Bridge the mouth of each narrow crack in a border, which makes it a hole."""
    normals = shell.neighbours.smooth(shell.normals, 6)
    bridges = []
    for edges in _long_loops(shell, 30):
        edges = edges[:: max(2, len(edges) // 400)][:-1]
        tails, ends, count = shell.faces.ravel()[edges], shell.heads[edges], len(edges)
        points = rows(shell.vertices, np.tile(tails, 2))
        points -= points[0]
        swept = np.cumsum(np.cross(np.roll(points, 1, axis=0), points), axis=0)
        facing = np.cumsum(rows(normals, np.tile(tails, 2)), axis=0)
        i = np.arange(count)[:, None]
        j = i + np.arange(2, max(3, count // 3))
        mouths = length(points[i] - rows(points, j))
        near = np.nonzero(mouths < widest_mouth)
        first, last, outside = near[0], j[near], np.zeros(j.shape)
        enclosed = swept[first] - swept[last] + np.cross(points[first], points[last])
        outside[near] = dot(enclosed, unit(facing[last] - facing[first])) / 2
        inlet = (outside > 0.3 * mouths**2) & (outside < 0.7 * widest**2)
        merits = np.where(inlet, outside - 0.3 * mouths**2, 0)
        taken = np.zeros(count, bool)
        for start in np.argsort(-merits.max(axis=1))[: inlet.any(axis=1).sum()]:
            stretch = np.arange(start, j[start, merits[start].argmax()] + 1) % count
            if not taken[stretch].any():
                taken[stretch], stop = True, stretch[-1]
                bridges += [
                    (ends[start], tails[start], ends[stop]),
                    (ends[stop], tails[stop], ends[start]),
                ]
    if not bridges:
        return shell
    return Shell.of(shell.vertices, np.vstack([shell.faces, bridges])).unpinched()


def round_off(
    shell: Shell, view: Floats, size: float, cuts: Floats, least_slope: float, smoothing: float
) -> Shell:
    """Add a skirt to each border. Near the (N, 3) points `cuts`, the scan ends but the subject
    goes on. A silhouette slopes away from `view` by a sine of at least `least_slope`.
    Wiggles shorter than about `smoothing` are taken out of it."""
    low, high = bounds(shell.vertices)
    frame = Frame((low + high) / 2, axes_along(view), size)
    relief = Relief.of(shell, None, frame, (0.8 * shell.size / size,) * 2, 120 * size / shell.size)
    normals = shell.neighbours.smooth(shell.normals, 12) @ frame.axes.T
    cuts = frame.local(cuts[:: len(cuts) // 300 + 1])
    vertices, faces, free = [shell.vertices], [shell.faces], [np.zeros(len(shell.vertices), bool)]
    count = len(shell.vertices)
    for edges in _long_loops(shell, 20):
        rim = shell.faces.ravel()[edges]
        step = float(shell.lengths[edges].mean()) / size
        skirt = _skirt(
            frame.local(shell.vertices[rim]),
            normals[rim],
            step,
            relief,
            cuts,
            least_slope,
            smoothing,
        )
        rings = np.vstack([rim, count + np.arange(_RINGS * len(rim)).reshape(_RINGS, -1)])
        onward = np.roll(rings, -1, axis=1)
        faces.append(np.stack([onward[:-1], rings[:-1], rings[1:]], axis=2).reshape(-1, 3))
        faces.append(np.stack([onward[:-1], rings[1:], onward[1:]], axis=2).reshape(-1, 3))
        vertices.append(frame.world(skirt.reshape(-1, 3)))
        free.append(np.arange(_RINGS * len(rim)) < 3 * len(rim))
        free[0][rim] = True
        count += _RINGS * len(rim)
    if len(faces) == 1:
        return shell
    free[0] = shell.neighbours.grow(free[0], 3)
    skirted = Shell.of(np.vstack(vertices), np.vstack(faces))
    return skirted.moved(least_bending(skirted, np.concatenate(free)))


def _skirt(
    rim: Floats,
    normals: Floats,
    step: float,
    relief: Relief,
    cuts: Floats,
    least_slope: float,
    smoothing: float,
) -> Floats:
    """(rings, N, 3) points beyond a loop, in a frame that looks along the view."""
    sigma = min(max(3, smoothing / step), len(rim) / 24)
    gain = np.exp(-2 * (np.pi * sigma * np.fft.rfftfreq(len(rim))) ** 2)[:, None]

    def smooth(values: Floats, gain: Floats = gain) -> Floats:
        spectrum = np.fft.rfft(values.reshape(len(rim), -1), axis=0)
        return np.fft.irfft(spectrum * gain, len(rim), axis=0)

    curve, broad = smooth(rim, gain**2 * (2 - gain**2)), smooth(rim, gain**3)
    curve[:, 2] = broad[:, 2]
    along = np.roll(broad, -1, axis=0) - np.roll(broad, 1, axis=0)
    out = smooth(unit(np.cross(along, (0, 0, 1))))
    slope = np.clip(smooth(dot(unit(normals), out), gain**4), -0.3, 0.9)

    shadow = np.zeros(len(rim))
    for reach in np.linspace(_SHADOW, 0.01, 9):
        x, y, z = (curve + reach * out).T
        nearer = relief.sample(relief.heights, x, y) > z + 0.02 + 0.5 * reach
        shadow[nearer] = reach + 0.05
    hidden = ease(smooth(np.sign(shadow)), 0.3, 0.7) * ease(slope, 0.85, 0.6)
    turning: Floats = ease(slope, least_slope - 0.15, least_slope + 0.15) * (1 - hidden)
    if len(cuts):
        turning *= ease(length(curve[:, None] - cuts).min(axis=1, keepdims=True), 0.03, 0.08)
    turning = smooth(turning)
    width = max(min(_LOST_RIM, step * len(rim) / 120), 1.5 * step) + hidden * smooth(
        shadow, gain**4
    ) * (1 - turning)
    drop = slope / np.sqrt(1 - slope**2) * np.minimum(width, 0.02)

    t = np.arange(1, _RINGS + 1)[:, None, None] / _RINGS
    turned = np.minimum(2.2 * t, 1)
    lateral = turning * (turned * (2 - turned) - 0.7 * t**3) + (1 - turning) * t
    back = drop * (turning * turned + (1 - turning) * t) + turning * _DEPTH * t**1.6
    skirt: Floats = curve + width * lateral * out - back * (0, 0, 1)
    return skirt
