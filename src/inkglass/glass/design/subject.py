"""Finding the subject: what is sharp, unlike the picture's margin, and cut off from it.

The picture is divided into cells that respect the mean-shift regions. Those three cues give a first
guess (the third after Wei and others, "Geodesic saliency", 2012). As in GrabCut (Rother and others,
2004), colour models of the two sides and a minimum cut then refine it. A user's rough mask replaces
the guess, so that its outline snaps to the real one.
"""

import cv2
import numpy as np
from scipy import sparse
from scipy.sparse import csgraph

from inkglass.arrays import Bytes, Floats, Ints, Mask
from inkglass.faces import Face
from inkglass.glass.design.regions import Borders, absorb_small, connected, totals
from inkglass.glass.panel import Box

_CELLS_ACROSS = 18
# How sure we are of each half outline, in face widths from the middle and heights from the brows.
_BODY = (
    (1.5, ((0.5, 0.85), (1.45, 1.35), (1.6, 3.5))),
    (4.5, ((0.45, 0.92), (1.2, 1.3), (1.35, 3.5))),
    (7.0, ((0.3, 0.9), (1.0, 1.5), (1.0, 3.5))),
)
# The same for ovals, with their widths and heights. The widest leaves room for a hat.
_HEAD = (0.0, 2.1, 2.2), (1.5, 1.4, 1.8), (4.0, 1.05, 1.55)


def focus_of(detail: Bytes, width: int, height: int) -> Floats:
    """(H, W) contrast at the finest scale, in grey levels, which blur takes away first."""
    grey = cv2.cvtColor(detail, cv2.COLOR_RGB2GRAY).astype(np.float32)
    fine = np.abs(cv2.GaussianBlur(grey, (3, 3), 0) - cv2.GaussianBlur(grey, (7, 7), 0))
    return np.asarray(cv2.resize(fine, (width, height), interpolation=cv2.INTER_AREA), np.float32)


def find_subject(
    labels: Ints,
    luv: Floats,
    focus: Floats,
    prior: Floats,
    rough: Mask | None = None,
    cohesion: float = 1,
) -> tuple[Mask, Floats]:
    """The subject of an (H, W, 3) Luv picture with mean-shift `labels`, which may be empty, and
    how much each pixel catches the eye, from 0 to 1. `prior` is above 0 where it is expected.
    With more `cohesion`, like neighbours are harder to part."""
    height, width = labels.shape
    side = np.sqrt(labels.size)
    rows, columns = np.ogrid[:height, :width]
    step = side / _CELLS_ACROSS
    tiles = (rows // step % 2 * 2 + columns // step % 2).astype(np.int32)
    cells = absorb_small(connected(labels * 4 + tiles), luv, labels.size / 2500)

    x, y = np.broadcast_arrays((columns / width).astype("f4"), (rows / height).astype("f4"))
    known = prior if rough is None else _depth_inside(rough) / side
    sharp = np.log(cv2.blur(focus, (3, 3)) + np.float32(0.25))
    sums = totals(cells, cv2.merge([luv, sharp, x.copy(), y.copy(), known.astype("f4")]))
    area, cell = (
        (sums[:, 0] / labels.size).astype("f4"),
        (sums[:, 1:] / sums[:, :1]).astype(np.float32),
    )
    colour, sharpness, place, hint = cell[:, :3] * [0.7, 1, 1], cell[:, 3], cell[:, 4:6], cell[:, 6]
    borders = Borders.of(cells, focus)
    if len(area) < 4:
        subject = np.zeros(labels.shape, bool) if rough is None else rough
        return subject, subject.astype(np.float32)
    apart = np.linalg.norm(colour[borders.first] - colour[borders.second], axis=1)

    likeness = _likeness(np.column_stack([colour / 9, sharpness / 0.7, place / 0.45]))
    if rough is None:
        guess = _salience(cells, colour, sharpness, place, area, borders, apart) + hint
    else:
        guess = np.clip(hint / 0.02, -9, 9) * np.where(np.abs(hint) > 0.06, 3, 0.3)
    chosen = guess > 0
    crisp = np.minimum(1, 0.3 + borders.strength / borders.length / 2)  # An outline is in focus.
    bond = borders.length / side * (0.006 + 0.2 * cohesion * np.exp(-apart * crisp / 8))
    for _ in range(3):
        inside, outside = likeness @ (area * chosen), likeness @ (area * ~chosen)
        evidence = np.clip(np.log((inside + 1e-4) / (0.8 * outside + 1e-4)), -2.5, 2.5)
        chosen = _minimum_cut(area * (guess + 0.6 * evidence), borders, bond)
    if rough is None:
        chosen = _without_specks(chosen, area, borders)
        nearby = _likeness(np.column_stack([colour / 25, place / 0.07]))
        guess = nearby @ (area * guess).astype(np.float32) / (nearby @ area)
        best = np.quantile(guess[chosen], 0.95) if chosen.any() else 1
        prominence = np.clip((guess + 1.5) / (max(best, 0.5) + 1.5), 0, 1).astype(np.float32)
        return chosen[cells], prominence[cells]
    subject = chosen[cells] if chosen.any() else rough
    return subject, subject.astype(np.float32)


def _likeness(features: Floats, among: Ints | slice = np.s_[:]) -> Floats:
    """The Gaussian of the distance from each row of `features` to each row `among` them."""
    points = (features - features.mean(axis=0)).astype(np.float32)
    halves, ones = (points**2).sum(axis=1) / -2, np.ones(len(points), np.float32)
    exponent = (
        np.column_stack([points, halves, ones]) @ np.column_stack([points, ones, halves])[among].T
    )
    return np.asarray(np.exp(np.maximum(exponent, -30, out=exponent), out=exponent))


def _salience(
    cells: Ints,
    colour: Floats,
    sharpness: Floats,
    place: Floats,
    area: Floats,
    borders: Borders,
    apart: Floats,
) -> Floats:
    """For each cell, above 0 if it looks like the subject."""
    count = len(area)
    sides = [cells[0], cells[:, 0], cells[:, -1], cells[-1]]
    margins = np.array([np.bincount(side, minlength=count) / len(side) for side in sides])
    sharper = np.clip(sharpness - np.average(sharpness, weights=margins[:3].sum(axis=0)), -1, 1.5)

    # A subject often runs off one side, so a colour is background if two sides show it.
    edge = np.flatnonzero(margins.any(axis=0))
    seen = np.sort(
        _likeness(np.column_stack([colour / 11, sharpness / 2.2]), edge) @ margins.T[edge], axis=1
    )
    unlike = np.clip(-np.log(seen[:, 2] + 0.25 * seen[:, 3] + 1e-3) / 4.5, 0, 1)

    toll = 1e-3 + 40 * unlike[edge] ** 2 * np.clip(0.3 + sharper[edge], 0, 1)
    crisp = np.minimum(1, 0.25 + borders.strength / borders.length / 2.5)
    steps = np.concatenate([np.maximum(apart - 3, 0.05) * crisp, toll])
    ends = np.append(borders.first, edge), np.append(borders.second, np.full(len(edge), count))
    graph = sparse.csr_array((steps, ends), shape=(count + 1, count + 1))
    remote = csgraph.dijkstra(graph, directed=False, indices=[count])[0, :count]
    remote = remote / (remote + 15)

    central = np.exp(-(((place - 0.5) / 0.42) ** 2).sum(axis=1))
    score = 1.1 * remote + 1.2 * unlike + (0.22 + 0.2 * unlike) * sharper + 0.6 * central
    # What is smooth may still be in focus, which shows in the sharpness of its outline.
    nearby = _likeness(np.column_stack([colour / 14, place / 0.12]))
    crispest = np.log(nearby @ (area * np.exp(2 * sharpness)) / (nearby @ area)) / 2
    score -= 0.9 * np.clip(np.quantile(sharpness, 0.9) - crispest - 0.6, 0, 1)
    threshold = np.average(score, weights=area)
    for _ in range(8):  # Ridler and Calvard's threshold, midway between the two sides' means
        above = score > threshold
        if above.all() or not above.any():
            break
        threshold = sum(np.average(score[s], weights=area[s]) for s in (above, ~above)) / 2
    return np.asarray(2.5 * (score - max(threshold, 1.0)))


def bodies(faces: tuple[Face, ...], width: int, height: int) -> Floats:
    """A prior for the hair and shoulders that go with each face."""
    # The larger a face, the surer we are that the picture is of that person alone.
    widest = max((face.width for face in faces), default=0)
    ground = np.full((height, width), -4 * min(0.35, widest / min(width, height)), np.float32)
    prior = ground.copy()
    for face in faces:
        own = ground.copy()
        for belief, outline in _BODY:
            corners = [face.at(0.5 + side * x, y) for side in (1, -1) for x, y in outline[::side]]
            cv2.fillPoly(own, [np.rint(corners).astype(np.int32)], belief / (1 + face.loose))
        for belief, wide, tall in _HEAD:
            head = face.at(0.5, 0.25), (wide * face.width, tall * face.height), 0
            cv2.ellipse(own, head, belief, cv2.FILLED)
        np.maximum(prior, own, out=prior)
    return prior


def alone(box: Box | None, width: int, height: int) -> Floats:
    """A prior for a lone subject, whose `box` is in fractions of the picture."""
    if box is None:
        return np.zeros((height, width), np.float32)
    x, y = (
        (2 * np.linspace(0, 1, count, dtype=np.float32) - low - high) / (high - low)
        for count, low, high in ((width, box[0], box[2]), (height, box[1], box[3]))
    )
    return np.asarray(np.clip(1.5 * (1.1 - np.hypot(x, y[:, None])), -2, 1))


def _depth_inside(mask: Mask) -> Floats:
    inside, outside = (cv2.distanceTransform(m.astype("u1"), cv2.DIST_L2, 3) for m in (mask, ~mask))
    return np.asarray(np.minimum(inside, mask.size) - np.minimum(outside, mask.size))


def _minimum_cut(gain: Floats, borders: Borders, bond: Floats) -> Mask:
    """The cells that maximise their total `gain`, less the `bond` of each border round them."""
    count = len(gain)
    each, source, sink = np.arange(count), np.full(count, count), np.full(count, count + 1)
    starts = np.concatenate([borders.first, borders.second, source, each])
    ends = np.concatenate([borders.second, borders.first, each, sink])
    capacity = np.concatenate([bond, bond, np.maximum(gain, 0), np.maximum(-gain, 0)])
    entries = (capacity * 1e6).astype(np.int32), (starts.astype(np.int32), ends.astype(np.int32))
    graph = sparse.csr_array(entries, shape=(count + 2, count + 2))
    spare = graph - csgraph.maximum_flow(graph, count, count + 1).flow
    reached = csgraph.breadth_first_order(spare > 0, count, return_predecessors=False)
    return np.isin(each, reached)


def _without_specks(chosen: Mask, area: Floats, borders: Borders) -> Mask:
    """Drop parts much smaller than the largest, and fill small holes."""
    same = chosen[borders.first] == chosen[borders.second]
    links = np.ones(same.sum()), (borders.first[same], borders.second[same])
    _, part = csgraph.connected_components(sparse.csr_array(links, shape=(len(area),) * 2), False)
    size = np.bincount(part, area)[part]
    return np.asarray(chosen ^ (size < np.where(chosen, 0.08, 0.03) * (size * chosen).max()))
