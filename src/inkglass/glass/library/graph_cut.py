"""Graph-cut texture synthesis (Kwatra and others, 2003), to enlarge a photographed swatch.

Patches are laid in rows, each chosen at random among those that best match what it overlaps, and
joined along the cut of least visible difference. We depart by planning on a copy about the size of
the paper's swatches and pasting at full size, by blending broad colour across the overlap, since
streaks are larger than any patch, and by keeping no nodes for old seams.
"""

import cv2
import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import breadth_first_order, maximum_flow

from inkglass.arrays import Bytes, Floats, Ints, Mask

_PLAN_SIDE = 72
_FLIPS = np.s_[:], np.s_[::-1], np.s_[:, ::-1], np.s_[::-1, ::-1]
_COSTLIEST = 2**12  # SciPy's flow wraps at 32 bits, which this keeps far away.


def minimum_cut(across: Ints, down: Ints, old: Mask, new: Mask) -> Mask:
    """The cheapest set of pixels that holds all of `new` and none of `old`, which are (H, W).

    `across`, (H, W - 1), and `down`, (H - 1, W), are the costs of parting neighbours.
    """
    source, sink = old.size, old.size + 1
    nodes = np.where(old, source, np.where(new, sink, np.arange(old.size).reshape(old.shape)))
    first = np.concatenate([nodes[:, :-1].ravel(), nodes[:-1].ravel()])
    second = np.concatenate([nodes[:, 1:].ravel(), nodes[1:].ravel()])
    costs = np.concatenate([across.ravel(), down.ravel()]).astype(np.int32) * (first != second)
    one_way = csr_array((costs, (first, second)), shape=(sink + 1, sink + 1))
    capacity = one_way + one_way.T
    spare = capacity - maximum_flow(capacity, source, sink).flow
    spare.eliminate_zeros()
    return ~np.isin(nodes, breadth_first_order(spare, source, return_predecessors=False))


def _seam(old: Floats, new: Floats, filled: Mask) -> Mask:
    """Where to take the new patch. Equation 1, divided by the gradient as in equation 5."""
    old = np.where(filled[..., None], old, new)
    difference = np.linalg.norm(old - new, axis=2)

    def costs(axis: int) -> Ints:
        edges = sum(np.linalg.norm(np.diff(each, axis=axis), axis=2) for each in (old, new))
        both = np.delete(difference, 0, axis) + np.delete(difference, -1, axis)
        return np.asarray(np.minimum(1 + 256 * both / (12 + edges), _COSTLIEST), np.int32)

    # The cut keeps clear of both sides of the overlap, which leaves room to feather it.
    ramp = _ramp(filled)
    return minimum_cut(costs(1), costs(0), ramp < 0.12, ramp > 0.88) if filled.any() else ~filled


def _ramp(filled: Mask) -> Floats:
    """From 0 where the new patch ends on old pixels, to 1 where the old pixels end."""
    inside = np.pad(np.ones(filled.shape, np.uint8), 1)
    new = np.asarray(cv2.distanceTransform(inside, cv2.DIST_L2, 3))[1:-1, 1:-1] - np.float32(0.9)
    old = np.asarray(cv2.distanceTransform(filled.astype(np.uint8), cv2.DIST_L2, 3))
    return np.asarray(new / (new + old), np.float32)


def _paste(target: Bytes, source: Bytes, take: Mask, filled: Mask, factor: int) -> None:
    """Detail changes over at the cut, and broad colour across the whole overlap."""
    filled = filled.repeat(factor, 0).repeat(factor, 1)
    ramp = _ramp(filled)
    soft = cv2.GaussianBlur(take.astype(np.float32), (0, 0), 1.2)
    soft = np.clip(cv2.resize(soft, None, fx=factor, fy=factor), 0.01, 0.99)
    sharp = soft * ramp**2 / (soft * ramp**2 + (1 - soft) * (1 - ramp) ** 2)
    wide = ramp * ramp * (3 - 2 * ramp)
    change = (source - target.astype(np.float32)) * filled[..., None]
    known = np.dstack([change, filled.astype(np.float32)])
    broad = cv2.blur(cv2.blur(known, (6 * factor,) * 2), (6 * factor,) * 2)
    broad = broad[..., :3] / np.maximum(broad[..., 3:], 1e-3)
    mixed = source - (1 - sharp)[..., None] * change + (wide - sharp)[..., None] * broad
    target[:] = np.clip(mixed + 0.5, 0, 255)


def enlarge(texture: Bytes, height: int, width: int, seed: int = 0) -> Bytes:
    """(height, width, 3) more of an (H, W, 3) texture, at the same scale."""
    factor = max(1, min(max(texture.shape) // _PLAN_SIDE, min(texture.shape[:2]) // 24))
    plan_size = np.array(texture.shape[:2]) // factor
    texture = texture[: plan_size[0] * factor, : plan_size[1] * factor]
    shrunk = cv2.resize(texture, plan_size[::-1], interpolation=cv2.INTER_AREA)
    smalls = [np.array(shrunk[flip], np.float32) for flip in _FLIPS]
    rows, columns = patch = plan_size * 5 // 8
    stride = patch * 9 // 16
    counts = np.maximum(np.ceil((np.divide((height, width), factor) - patch) / stride), 0) + 1
    canvas_size = (counts.astype(int) - 1) * stride + patch
    plan, filled = np.zeros((*canvas_size, 3), np.float32), np.zeros(canvas_size, bool)
    canvas = np.zeros((*canvas_size * factor, 3), np.uint8)
    worn = np.zeros((len(_FLIPS), *plan_size - patch + 1))
    random = np.random.default_rng(seed)
    for place in np.ndindex(*counts.astype(int)):
        top, left = place * stride
        here = np.s_[top : top + rows, left : left + columns]
        known = filled[here].astype(np.uint8)
        errors = np.array(
            [cv2.matchTemplate(s, plan[here], cv2.TM_SQDIFF, mask=known) for s in smalls]
        )
        # A good match at random, as in equation 3, and preferably one that has not been used.
        scores = (np.maximum(errors, 0) + 1) * (1 + worn) * random.uniform(1, 1.15, errors.shape)
        flip, y, x = np.unravel_index(scores.argmin(), scores.shape)
        worn[flip, max(y - 6, 0) : y + 7, max(x - 6, 0) : x + 7] += 0.6
        new = smalls[flip][y : y + rows, x : x + columns]
        take = _seam(plan[here], new, filled[here])
        target = canvas[top * factor :, left * factor :][: rows * factor, : columns * factor]
        source = texture[_FLIPS[flip]][y * factor :, x * factor :][: len(target), : target.shape[1]]
        _paste(target, source, take, filled[here], factor)
        plan[here][take], filled[here] = new[take], True
    return canvas[:height, :width]
