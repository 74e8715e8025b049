"""The steps that undo a scanner's faults, in order, and how far each may go."""

import numpy as np

from inkglass.arrays import Mask
from inkglass.ink.cleaning import holes, noise, silhouettes
from inkglass.ink.cleaning.framing import crop_depth, subject_size
from inkglass.ink.cleaning.raw import RawSurface
from inkglass.ink.cleaning.relief import Frame
from inkglass.ink.cleaning.settings import ScanSettings
from inkglass.ink.cleaning.shell import Shell

_PINHOLE = 0.02  # Of the subject's size, like the other widths here.


def mend(
    shell: Shell, raw: RawSurface, head: Frame | None, crop: str, settings: ScanSettings
) -> tuple[Shell, bool]:
    """The mended surface, and whether its borders are ragged."""
    shell = holes.remove_islands(shell)
    size = subject_size(shell, head)

    def on_cut(shell: Shell) -> Mask:
        if head is None:
            return np.zeros(len(shell.vertices), bool)
        return crop_depth(shell.vertices, head, crop) < 0.15

    ragged = raw.from_points or holes.is_ragged(shell, on_cut(shell))
    view = np.eye(3)[2] if raw.grid_shape else silhouettes.facing_direction(shell)
    if not ragged:
        shell = holes.fill_holes(shell, _PINHOLE * size)
    elif view is None:
        shell = holes.fill_holes(shell, (0.28 if head else 0.4) * size)
    else:
        shell = holes.remove_islands(holes.erode(holes.fill_holes(shell, _PINHOLE * size)))
        shell = holes.fill_holes(silhouettes.close_inlets(shell, view, size), 0.16 * size)
    shell = noise.remove_spikes(shell)
    sigma = noise.measure_noise(shell)
    if noise.DEBUG:
        print(
            "  noise",
            sigma,
            sigma / np.median(shell.lengths),
            "ragged",
            ragged,
            "size",
            shell.size,
            view,
        )
    shell = noise.denoise(shell, sigma, settings.smoothing, raw.from_points)
    if ragged and view is not None and settings.fade:
        cuts = np.vstack([raw.frame_points, shell.vertices[on_cut(shell)]])
        shell = silhouettes.round_off(shell, view, size, cuts, 0.0 if raw.grid_shape else 0.5)
    return shell, ragged
