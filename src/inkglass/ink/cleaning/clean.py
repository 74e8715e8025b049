"""From a raw scan to a mesh that is ready to draw."""

import numpy as np

from inkglass import progress
from inkglass.arrays import Floats
from inkglass.errors import InkglassError
from inkglass.files.scan import Scan
from inkglass.ink.cleaning import framing, head_search, objects
from inkglass.ink.cleaning.head_pose import Head
from inkglass.ink.cleaning.head_search import Region, Trust
from inkglass.ink.cleaning.landmarks import find_landmarks
from inkglass.ink.cleaning.mending import mend
from inkglass.ink.cleaning.raw import RawSurface, raw_surface
from inkglass.ink.cleaning.refinement import is_machined
from inkglass.ink.cleaning.relief import Frame, axes_facing
from inkglass.ink.cleaning.remeshing import remesh
from inkglass.ink.cleaning.repair import repair
from inkglass.ink.cleaning.settings import ScanSettings
from inkglass.ink.cleaning.shell import Shell, bounds
from inkglass.ink.surface.mesh import Mesh

_FEWEST_SCENE_FACES = 5000  # A coarser mesh was modelled, and all of it is meant.


def clean_scan(scan: Scan, settings: ScanSettings | None = None) -> Mesh:
    """Find the subject, trim to it, repair and smooth it, and stand it upright in a unit box."""
    settings = settings or ScanSettings()
    raw = raw_surface(scan)
    progress.stage("Finding the face")
    head = None if settings.subject == "object" else _find_head(raw, settings)
    frame = head.frame if head else None
    crop = settings.crop if settings.frame == "auto" else "none"

    progress.stage("Cleaning the scan")
    if frame and crop != "none":
        raw = raw.as_seen(frame.origin) if head and head.in_photo else raw
        raw = raw.closer(frame.origin, 7 * frame.scale)
        chosen = ~raw.shell.at_every_corner(framing.crop_depth(raw.shell.vertices, frame, crop) < 0)
    elif raw.grid_shape and settings.frame == "auto" and crop != "none":
        chosen = objects.nearest_object(raw.shell, raw.grid_shape)
        raw = raw.as_seen(np.median(raw.shell.centres[chosen][::16], axis=0))
    else:
        chosen = np.ones(len(raw.shell.faces), bool)
    shell = raw.shell.compact(chosen)[0]
    shell = shell.unpinched() if raw.grid_shape else repair(shell)
    if not len(shell.faces) or shell.areas.sum() < 1e-6 * shell.size**2:
        raise InkglassError("the scan has no surface: its triangles have no area")
    may_be_scene = not raw.grid_shape and crop != "none" and len(shell.faces) >= _FEWEST_SCENE_FACES
    if head and not raw.grid_shape:
        shell = _facing_out(shell, head.frame)
    elif may_be_scene and (things := objects.things_in_scene(shell)):
        shell = repair(shell.compact(things[0])[0])

    machined = not (head or raw.from_points) and is_machined(shell)
    ragged = False
    if not machined:
        shell, ragged = mend(shell, raw, head, crop, settings)
    shell = remesh(shell, settings.triangles, lambda at: framing.edge_spacing(at, frame), machined)
    shell = shell.in_z_order()

    albedo = raw.tones.albedo(shell, chosen, frame) if raw.tones else None
    landmarks = find_landmarks(shell, albedo, head) if head else None
    presence = framing.presence(shell, frame, crop, ragged, settings.fade)
    axes = _upright_axes(shell, raw, head, machined, settings)
    low, high = bounds(Frame(np.zeros(3), axes, 1.0).local(shell.vertices))
    model = Frame((low + high) / 2 @ axes, axes, float((high - low).max()))
    if landmarks is not None:
        landmarks = model.local(landmarks).astype(np.float32)
    return Mesh(model.local(shell.vertices), shell.faces, presence, albedo, landmarks)


def _direction(name: str) -> Floats | None:
    return None if name == "auto" else np.eye(3)["xyz".index(name[-1])] * (-1 if "-" in name else 1)


def _given_axes(settings: ScanSettings) -> Floats:
    """The axes that the user named, completed as files usually have them."""
    up, front = _direction(settings.up), _direction(settings.front)
    if up is None:
        up = np.eye(3)[2 if front is not None and front[1] else 1]
    if front is None:
        front = np.array([0, -up[2], 0]) if up[2] else np.eye(3)[2]
    return axes_facing(front, up)


def _find_head(raw: RawSurface, settings: ScanSettings) -> Head | None:
    whole = Region(raw.shell, raw.tones.at_vertices if raw.tones else None)
    if settings.frame == "whole" or "auto" not in (settings.up, settings.front):
        views = head_search.views_from(whole, _given_axes(settings))
    elif raw.grid_shape:
        parts = objects.rank_parts(raw.shell, raw.grid_shape)
        views = head_search.views_of_parts([whole.only(part) for part in parts])
    else:
        views = head_search.views_all_round(whole)
    trust: Trust = "photo" if raw.estimated else "either" if raw.grid_shape else "shape"
    heads = head_search.find_heads(whole, views, settings.person, trust)
    if settings.person > max(1, len(heads)):
        raise InkglassError(f"there is no person {settings.person}: faces found: {len(heads)}")
    heads.sort(key=lambda head: -head.frame.origin[2] if raw.grid_shape else -head.frame.scale)
    return heads[settings.person - 1] if heads else None


def _facing_out(shell: Shell, head: Frame) -> Shell:
    """An open mask may be wound either way, and only its face tells which is right."""
    if (shell.twins >= 0).all():
        return shell
    towards = (shell.face_normals @ head.axes[2]) * shell.areas
    inside_out = towards @ (framing.faceness(shell.centres, head) > 0.9) < -0.5 * head.scale**2
    return Shell.of(shell.vertices, shell.faces[:, ::-1]) if inside_out else shell


def _upright_axes(
    shell: Shell, raw: RawSurface, head: Head | None, machined: bool, settings: ScanSettings
) -> Floats:
    up, front = _direction(settings.up), _direction(settings.front)
    if settings.frame == "whole" or (up is not None and front is not None):
        return _given_axes(settings)
    if head is None:
        return (
            _given_axes(settings)
            if raw.grid_shape
            else objects.guess_axes(shell, up, front, machined)
        )
    _, head_up, head_front = head.frame.axes
    if front is not None:
        return axes_facing(front, head_up) if abs(front @ head_up) < 0.9 else _given_axes(settings)
    if up is not None:
        level = head_front - (head_front @ up) * up
        return axes_facing(level, up) if level @ level > 0.2 else _given_axes(settings)
    return head.frame.axes
