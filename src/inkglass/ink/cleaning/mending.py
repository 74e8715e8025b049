"""The steps that undo a scanner's faults, in order, and how far each may go."""

import numpy as np

from inkglass.arrays import Mask
from inkglass.ink.cleaning import holes, noise
from inkglass.ink.cleaning.framing import crop_depth, subject_size
from inkglass.ink.cleaning.head_pose import Head
from inkglass.ink.cleaning.raw import RawSurface
from inkglass.ink.cleaning.relief import Frame
from inkglass.ink.cleaning.sensor_view import Sensor, sight_line
from inkglass.ink.cleaning.settings import ScanSettings
from inkglass.ink.cleaning.shell import Shell
from inkglass.ink.cleaning.solid import solidify
from inkglass.ink.half_edges import find_parts

_PINHOLE = 0.02  # Of the subject's size, like the other widths here.


def mend(
    shell: Shell, raw: RawSurface, found: Head | None, crop: str, settings: ScanSettings
) -> tuple[Shell, bool]:
    """The mended surface, and whether its borders are ragged."""
    head = found.frame if found else None
    shell = holes.remove_islands(shell)
    size = subject_size(shell, head)

    def on_cut(shell: Shell) -> Mask:
        if head is None:
            return np.zeros(len(shell.vertices), bool)
        return crop_depth(shell.vertices, head, crop) < 0.15

    ragged = raw.from_points or holes.is_ragged(shell, on_cut(shell))
    towards = None
    if ragged and settings.fade:
        towards = np.eye(3)[2] if raw.grid_shape else sight_line(shell)
    if not ragged:
        shell = holes.fill_holes(shell, _PINHOLE * size)
    elif towards is None:
        inlet, widest = (0.2, 0.35) if head else (0.05, 0.4)
        shell = holes.fill_holes(shell, widest * size)
        shell = holes.close_inlets(shell, inlet * size, widest * size)
        shell = holes.fill_holes(shell, widest * size)
    if raw.grid_shape and settings.smoothing:
        shell = noise.remove_terraces(shell, raw.estimated)
    shell = noise.denoise(noise.remove_spikes(shell), settings.smoothing, raw.from_points)
    if towards is not None:
        cuts = np.vstack([raw.frame_points, shell.vertices[on_cut(shell)]])
        sensor = Sensor.facing(shell, towards, raw.sensor, head if crop != "none" else None)
        shell = solidify(shell, sensor, cuts, found, uncropped=bool(raw.grid_shape))
        if head:
            shell = shell.within(crop_depth(shell.vertices, head, crop) > 0)
        shell = holes.remove_islands(shell, least_share=0.1 if head else 0.01)
        shell = holes.fill_holes(shell, 2 * _PINHOLE * size)
    return (_without_scraps(shell, head, crop) if head else shell), ragged


def _without_scraps(shell: Shell, head: Frame, crop: str) -> Shell:
    """A piece of shoulder, all within the fade, would float below the head."""
    parts, _ = find_parts(shell.faces, shell.twins)
    drawn = np.bincount(parts, crop_depth(shell.centres, head, crop) > 1.2)
    return shell.only((drawn >= min(1, drawn.max()))[parts])
