"""The steps that undo a scanner's faults, in order, and how far each may go."""

import numpy as np

from inkglass.arrays import Mask
from inkglass.ink.cleaning import holes, noise, silhouettes
from inkglass.ink.cleaning.framing import crop_depth, subject_size
from inkglass.ink.cleaning.raw import RawSurface
from inkglass.ink.cleaning.relief import Frame
from inkglass.ink.cleaning.settings import ScanSettings
from inkglass.ink.cleaning.shell import Shell
from inkglass.ink.cleaning.topology import find_parts

_PINHOLE = 0.02  # Of the subject's size, like the other widths here.


def mend(
    shell: Shell, raw: RawSurface, head: Frame | None, crop: str, settings: ScanSettings
) -> tuple[Shell, bool]:
    """The mended surface, and whether its borders are ragged."""
    shell = holes.remove_islands(shell)
    size = subject_size(shell, head)
    if head:  # A scrap of shoulder, all within the fade, would float below the head.
        parts, _ = find_parts(shell.faces, shell.twins)
        solid = np.bincount(parts, crop_depth(shell.centres, head, crop) > 1.2)
        shell = shell.only((solid >= min(1, solid.max()))[parts])

    def on_cut(shell: Shell) -> Mask:
        if head is None:
            return np.zeros(len(shell.vertices), bool)
        return crop_depth(shell.vertices, head, crop) < 0.15

    ragged = raw.from_points or holes.is_ragged(shell, on_cut(shell))
    view = np.eye(3)[2] if raw.grid_shape else silhouettes.facing_direction(shell)
    if ragged:
        inlet, widest = (0.07, 0.2) if head else (0.03, 0.1)
        if view is None:
            widest = 0.28 if head else 0.4
        shell = holes.fill_holes(shell, widest * size, view)
        shell = silhouettes.close_inlets(shell, inlet * size, widest * size)
        shell = holes.fill_holes(shell, widest * size, view)
    else:
        shell = holes.fill_holes(shell, _PINHOLE * size)
    if ragged and view is not None:
        shell = holes.remove_islands(holes.erode(shell))
    shell = noise.denoise(noise.remove_spikes(shell), settings.smoothing, raw.from_points)
    if ragged and view is not None and settings.fade:
        cuts = np.vstack([raw.frame_points, shell.vertices[on_cut(shell)]])
        least_slope = 0.0 if raw.grid_shape else 0.5
        shell = silhouettes.round_off(shell, view, size, cuts, least_slope, 0.04 if head else 0.008)
    return shell, ragged
