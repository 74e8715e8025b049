"""What scanners would make of the sample head, faults included."""

import gzip

import numpy as np
from scipy.ndimage import gaussian_filter

from inkglass.arrays import Floats
from inkglass.demo.head import head_field, paint_head, sculpt_head
from inkglass.files.inputs import PathLike
from inkglass.files.outputs import writing
from inkglass.files.scan import Scan
from inkglass.ink.vectors import lengths

_PITCH_MM = 0.8
_BUST_CELL_MM = 0.9
_NOISE_MM = 0.12
_SPIKES = 40
_DROPOUTS = 10
_STEEPEST_SLOPE = 6.0
_STANDOFF_MM = 1500.0
_MISSING = -999999.0


def scan_head(seed: int = 0) -> Scan:
    """A range image from the front, with its colour picture. The sensor is at the origin."""
    random = np.random.default_rng(seed)
    half_x, y = np.arange(_PITCH_MM / 2, 132, _PITCH_MM), np.arange(-235, 136, _PITCH_MM)
    z = np.concatenate([np.arange(-50, 60, 2.0), np.arange(60, 120, 1.0)])
    block, field = head_field(half_x, y, z)
    rays = field.transpose(1, 0, 2)[::-1, :, ::-1]
    hit = np.argmax(rays < 0, axis=2)
    before, after = (np.take_along_axis(rays, hit[..., None] + i, 2)[..., 0] for i in (-1, 0))
    share = before / np.where(hit > 0, before - after, np.nan)
    depth = np.interp(hit - 1 + share, np.arange(len(z)), z[::-1])
    points = np.dstack([*np.meshgrid(block.axes[0], y[::-1]), depth])
    texture = np.where(hit[..., None] > 0, paint_head(np.nan_to_num(points)), np.uint8(40))

    # The spot of light smears on a slope, and is lost on a steep one.
    slope = np.hypot(_slope(depth), _slope(depth.T).T)
    seen = slope < _STEEPEST_SLOPE * random.uniform(0.6, 1.4, depth.shape)
    ripple = gaussian_filter(random.normal(size=depth.shape), (0.6, 3))
    noise = random.normal(size=depth.shape) + 0.5 * ripple / ripple.std()
    depth = depth + _NOISE_MM * np.sqrt(1 + slope) * noise
    spikes = random.choice(np.flatnonzero(seen), _SPIKES)
    depth.flat[spikes] += random.uniform(4, 25, _SPIKES) * random.choice([-1, 1], _SPIKES)
    for centre in random.choice(points[seen], _DROPOUTS):
        seen &= np.hypot(points[..., 0] - centre[0], points[..., 1] - centre[1]) > random.uniform(
            1, 2.5
        )
    points[..., 2] = depth - _STANDOFF_MM
    points[~seen] = np.nan
    return Scan(points.astype(np.float32), texture=texture)


def scan_bust(seed: int = 0) -> Scan:
    """A painted mesh from all round, as a hand-held scanner fuses it: noisy, and with holes."""
    random, head = np.random.default_rng(seed), sculpt_head(_BUST_CELL_MM)
    assert head.faces is not None
    points = head.points + random.normal(0, _NOISE_MM / 3, head.points.shape).astype(np.float32)
    lost = [lengths(points - centre) < 2 for centre in random.choice(points, _DROPOUTS)]
    kept = ~np.any(lost, axis=0)[head.faces].any(axis=1)
    return Scan(points, head.faces[kept], colors=head.colors)


def _slope(depth: Floats) -> Floats:
    """Along each row, on the gentler side, so that a jump in depth is not taken for a slope."""
    steps = np.abs(np.diff(depth, prepend=np.nan, append=np.nan)) / _PITCH_MM
    gentler: Floats = np.fmin(steps[:, :-1], steps[:, 1:])
    return gentler


def write_abs(scan: Scan, path: PathLike) -> None:
    """Save a range image as ``.abs.gz``, which holds no colour."""
    rows, columns, _ = scan.points.shape
    planes = scan.points.reshape(-1, 3).T
    seen = np.isfinite(planes).all(axis=0)
    lines = [f"{rows} rows", f"{columns} columns", "pixels (flag X Y Z):"]
    lines.append(" ".join(np.where(seen, "1", "0").tolist()))
    for plane in np.where(seen, planes, _MISSING).tolist():
        lines.append(" ".join(f"{value:.3f}" for value in plane))
    with writing(path) as scratch:
        scratch.write_bytes(gzip.compress("\n".join([*lines, ""]).encode(), 4, mtime=0))
