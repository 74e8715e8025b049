"""What the page needs to show a panel: its plan, its baked maps, its light and its glass."""

import functools
from typing import Any

import numpy as np
import shapely
from PIL import Image

import inkglass
from inkglass.arrays import Bytes
from inkglass.errors import InkglassError
from inkglass.glass.library.library import Library
from inkglass.glass.panel import Box
from inkglass.glass.pattern.plan import roomiest_point
from inkglass.glass.window.bake import OVERVIEW_SIZE, bake, picture_size
from inkglass.glass.window.catalogue import draw_swatch
from inkglass.glass.window.page import maps_data, setting_data
from inkglass.studio import panels
from inkglass.studio.pictures import as_jpeg, as_png
from inkglass.studio.recipes import Changes, glass_recipe, updated
from inkglass.studio.works import Work

_SWATCH_PX = 96
_SHADOW_MM = 8
_window = functools.lru_cache(1)(inkglass.build_window)


def plan(work: Work) -> dict[str, Any]:
    panel = panels.panel_of(work)
    faults = inkglass.panel_faults(panel, glass_recipe(work.step.changes).design.limits)
    return {
        "width": panel.width_mm,
        "height": panel.height_mm,
        "unit": panel.unit,
        "seamWidth": panel.metal.seam_width_mm,
        "pieces": [
            _outline(piece.polygon)
            | {
                "id": piece.id,
                "grain": piece.grain_degrees,
                "glass": _named(piece.glass),
                "faults": faults.get(piece.id, []),
            }
            for piece in panel.pieces
        ],
        "seams": [
            {name: getattr(seam, name) for name in ("id", "start", "end", "left", "right")}
            | {"controls": seam.controls.round(2)}
            for seam in panel.seams
        ],
        "paint": _path(panel.paint.trace) + _path(panel.paint.overlays),
    }


@functools.lru_cache(2048)
def _outline(polygon: shapely.Polygon) -> dict[str, Any]:
    centre, room = roomiest_point(polygon)
    return {"path": _path(polygon.simplify(0.1)), "centre": centre.round(2), "room": room}


@functools.lru_cache(2)
def _path(shape: shapely.Geometry) -> str:
    rings = map(shapely.get_coordinates, shapely.get_rings(shapely.get_parts(shape)))
    return "".join(f"M{' '.join(map(str, ring.round(2).ravel().tolist()))}Z" for ring in rings)


def _named(glass: inkglass.Glass) -> dict[str, str]:
    return {"code": glass.code, "name": glass.name, "colour": f"#{bytes(glass.colour).hex()}"}


def _raw(texels: Bytes) -> dict[str, Any]:
    data = np.ascontiguousarray(texels).data
    return {"width": texels.shape[1], "height": texels.shape[0], "texels": data}


def maps(work: Work, size: int) -> dict[str, Any]:
    return (
        maps_data(_window(panels.panel_of(work), size), _raw)
        | light(work, {}, size)
        | {"scene": None}
    )


def patch(work: Work, size: int, box_mm: Box) -> dict[str, Any]:
    """The maps of only the part that an edit changed, and where it lies in them."""
    panel = panels.panel_of(work)
    return {"part": _part(panel, size, box_mm), "smallPart": _part(panel, OVERVIEW_SIZE, box_mm)}


def _part(panel: inkglass.Panel, size: int, box_mm: Box) -> dict[str, Any]:
    whole = np.array(picture_size(panel, size))
    scale = whole / (panel.width_mm, panel.height_mm)
    margin = panel.metal.seam_width_mm + _SHADOW_MM
    low = np.clip(np.subtract(box_mm[:2], margin) * scale, 0, whole - 1).astype(int)
    high = np.clip(np.add(box_mm[2:], margin) * scale + 1, low + 1, whole).astype(int)
    part = bake(panel, size, (*low.tolist(), *high.tolist()))
    return {"maps": {"colour_map": _raw(part.colour), "surface_map": _raw(part.surface)}, "at": low}


def lighting_of(work: Work, changes: Changes) -> inkglass.Lighting:
    lighting, scene = glass_recipe(changes).lighting, work.step.scene
    return lighting.replace(environment=str(work.folder / scene)) if scene else lighting


def light(work: Work, trial: Changes, size: int) -> dict[str, Any]:
    """The scene's maps stay behind while a slider is being tried."""
    window = _window(panels.panel_of(work), size)
    lighting = lighting_of(work, updated(work.step.changes, trial))
    setting = setting_data(window, lighting, _raw)
    scene = setting.pop("maps")
    setting["finish"] = lighting.finish or window.finish
    return {"setting": setting, "scene": None if trial else scene}


def picture_of(work: Work, size: int) -> Image.Image:
    window = inkglass.build_window(panels.panel_of(work), size)
    return window.render(lighting_of(work, work.step.changes))


def photos(work: Work) -> dict[str, Any]:
    """The panel's part of the photo and its box, the whole photo, and what has been brushed."""
    step, panel = work.step, panels.panel_of(work)
    part = panel.photo
    whole = panels.photo_of(work.folder / work.record.source) if step.design else part
    pictures = {
        name: None if pixels is None else as_jpeg(Image.fromarray(pixels))
        for name, pixels in (("part", part), ("whole", whole))
    }
    for which, name in ("subject", step.subject), ("detail", step.detail):
        pictures[which] = as_png(Image.fromarray(panels.mask_of(work, name))) if name else None
    return {**pictures, "box": panel.photo_box}


@functools.lru_cache(256)
def _swatch(glass: inkglass.Glass) -> bytes:
    return as_jpeg(draw_swatch(glass, _SWATCH_PX))


def offers(work: Work, piece: int, source: str, words: str, page: slice) -> dict[str, Any]:
    """Glass for a piece, best first, from the library or from the panel itself."""
    panel = panels.panel_of(work)
    library = _stock(work, source)
    ranked = inkglass.rank_glass(panel, piece, library).tolist()
    if wanted := words.casefold().split():
        names = list(_catalogue(library).values())
        ranked = [index for index in ranked if all(word in names[index] for word in wanted)]
    glasses = [library.glasses[index] for index in ranked[page]]
    return {
        "more": page.stop < len(ranked),
        "glasses": [_named(glass) | {"swatch": _swatch(glass)} for glass in glasses],
    }


def glass_of(work: Work, source: str, code: str) -> inkglass.Glass:
    library = _stock(work, source)
    if code not in _catalogue(library):
        raise InkglassError(f"there is no glass with the code {code}")
    return library.glasses[list(_catalogue(library)).index(code)]


def _stock(work: Work, source: str) -> Library:
    if source == "library":
        return panels.library_of(work)
    used = {piece.glass for piece in panels.panel_of(work).pieces}
    return Library(sorted(used, key=lambda glass: glass.code))


@functools.lru_cache(2)
def _catalogue(library: Library) -> dict[str, str]:
    """The words by which each code can be found."""
    return {g.code: f"{g.code} {g.name} {g.family}".casefold() for g in library.glasses}
