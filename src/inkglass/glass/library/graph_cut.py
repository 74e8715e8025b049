"""Graph-cut texture synthesis (Kwatra and others, 2003), to enlarge a photographed swatch.

Patches are laid in rows, each chosen at random among those that best match what it overlaps, and
joined along the cut of least visible difference. We depart by planning on a copy about the size of
the paper's swatches and pasting at full size, and by keeping no nodes for old seams, since a patch
meets few of them.
"""

import cv2
import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import breadth_first_order, maximum_flow

from inkglass.arrays import Bytes, Floats, Ints, Mask

_PLAN_SIDE = 72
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
    if not filled.any():
        return ~filled
    difference = np.linalg.norm(old - new, axis=2)
    difference = np.where(filled, difference, difference[filled].max())

    def costs(axis: int) -> Ints:
        edges = sum(np.linalg.norm(np.diff(each, axis=axis), axis=2) for each in (old, new))
        both = np.delete(difference, 0, axis) + np.delete(difference, -1, axis)
        return np.minimum(1 + 256 * both / (12 + edges), _COSTLIEST).astype(np.int32)

    rim = np.pad(np.zeros(np.subtract(filled.shape, 4), bool), 2, constant_values=True)
    return minimum_cut(costs(1), costs(0), filled & rim, ~filled)


def enlarge(texture: Bytes, height: int, width: int, seed: int = 0) -> Bytes:
    """(height, width, 3) more of an (H, W, 3) texture, at the same scale."""
    factor = max(1, min(max(texture.shape) // _PLAN_SIDE, min(texture.shape[:2]) // 24))
    plan_size = np.array(texture.shape[:2]) // factor
    texture = texture[: plan_size[0] * factor, : plan_size[1] * factor]
    small = np.asarray(
        cv2.resize(texture, plan_size[::-1], interpolation=cv2.INTER_AREA), np.float32
    )
    rows, columns = patch = plan_size * 5 // 8
    stride = patch * 5 // 8
    counts = np.maximum(np.ceil((np.divide((height, width), factor) - patch) / stride), 0) + 1
    canvas_size = (counts.astype(int) - 1) * stride + patch
    plan, filled = np.zeros((*canvas_size, 3), np.float32), np.zeros(canvas_size, bool)
    canvas = np.zeros((*canvas_size * factor, 3), np.uint8)
    random = np.random.default_rng(seed)
    for place in np.ndindex(*counts.astype(int)):
        top, left = place * stride
        here = np.s_[top : top + rows, left : left + columns]
        errors = cv2.matchTemplate(
            small, plan[here], cv2.TM_SQDIFF, mask=filled[here].view(np.uint8)
        )
        # Equation 3, drawn by the Gumbel trick. Always taking the best would repeat.
        luck = -np.log(-np.log(random.uniform(1e-9, 1, errors.shape)))
        y, x = np.unravel_index(np.argmin(errors - 0.2 * errors.min() * luck - luck), errors.shape)
        new = small[y : y + rows, x : x + columns]
        take = _seam(plan[here], new, filled[here])
        share = np.maximum(cv2.GaussianBlur(take.astype(np.float32), (0, 0), 1.0), ~filled[here])
        share = cv2.resize(share, None, fx=factor, fy=factor)
        share[np.kron(~filled[here], np.ones((factor, factor), bool))] = 1
        target = canvas[top * factor :, left * factor :][: rows * factor, : columns * factor]
        source = texture[y * factor :, x * factor :][: rows * factor, : columns * factor]
        target[:] = cv2.blendLinear(source, target, share, 1 - share)
        plan[here][take], filled[here] = new[take], True
    return canvas[:height, :width]
