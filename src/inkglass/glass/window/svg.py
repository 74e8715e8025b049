"""A panel in flat colour, as SVG at true size, with its seams still Bézier curves."""

import base64
import io
from collections.abc import Iterable
from xml.etree import ElementTree

import numpy as np
import shapely
from PIL import Image

from inkglass.arrays import Floats
from inkglass.files.inputs import PathLike
from inkglass.files.outputs import writing
from inkglass.glass.panel import PAINT_COLOUR, Panel, Wash
from inkglass.glass.window.settings import Finish

_METAL_COLOURS = {"lead": "#34373d", "black": "#1b1a1b", "silver": "#a9aaa8", "copper": "#96573a"}


def _points(points: Floats) -> str:
    return " ".join(f"{x:.2f},{y:.2f}" for x, y in points.tolist())


def _outlines(shape: shapely.Geometry) -> str:
    rings = shapely.get_rings(shapely.get_parts(shape))
    return "".join(f"M{_points(shapely.get_coordinates(ring)[:-1])}Z" for ring in rings)


def _hex(colour: Iterable[int]) -> str:
    return "#" + bytes(colour).hex()


def _add(parent: ElementTree.Element, tag: str, **attributes: object) -> ElementTree.Element:
    named = {name.replace("_", "-"): str(value) for name, value in attributes.items()}
    return ElementTree.SubElement(parent, tag, named)


def _add_wash(parent: ElementTree.Element, wash: Wash, glass_colour: Floats) -> None:
    """Paint multiplies. Editors blend differently, so it is mixed with the glass under it here."""
    colour = np.rint(glass_colour * wash.colour / 255).astype(int).tolist()
    image, png = Image.new("RGBA", wash.opacity.shape[::-1], tuple(colour)), io.BytesIO()
    # In linear light a wash darkens less than the same opacity does in sRGB.
    image.putalpha(Image.fromarray(wash.opacity).point(lambda v: 255 - 255 * (1 - v / 255) ** 0.6))
    image.save(png, "PNG")
    left, top, right, bottom = wash.box_mm
    element = _add(parent, "image", x=left, y=top, width=right - left, height=bottom - top)
    element.set("preserveAspectRatio", "none")
    element.set("xlink:href", "data:image/png;base64," + base64.b64encode(png.getvalue()).decode())


def write_svg(panel: Panel, path: PathLike, finish: Finish) -> None:
    size = f"{panel.width_mm:.2f}", f"{panel.height_mm:.2f}"
    root = ElementTree.Element(
        "svg",
        {"xmlns:xlink": "http://www.w3.org/1999/xlink", "fill-rule": "evenodd"},
        xmlns="http://www.w3.org/2000/svg",
        width=f"{size[0]}mm",
        height=f"{size[1]}mm",
        viewBox=f"0 0 {size[0]} {size[1]}",
    )
    glass = _add(root, "g", id="glass")
    for piece in panel.pieces:
        shape = _add(glass, "path", d=_outlines(piece.polygon), fill=_hex(piece.glass.colour))
        title = f"{piece.id + 1}: {piece.glass.code} {piece.glass.name}"
        _add(shape, "title").text = "".join(filter(str.isprintable, title))

    if panel.paint:
        paint = _add(root, "g", id="paint")
        for wash in panel.paint.washes:
            middle = shapely.box(*wash.box_mm).centroid
            under = min(panel.pieces, key=lambda piece: piece.polygon.distance(middle))
            _add_wash(paint, wash, np.array(under.glass.colour, float))
        _add(paint, "path", d=_outlines(panel.paint.trace), fill=_hex(PAINT_COLOUR))

    colour, inner = _METAL_COLOURS[finish], [s.controls for s in panel.seams if not s.is_edge]
    metal = _add(root, "g", id="metal", fill=colour)
    clip = _add(_add(root, "defs"), "clipPath", id="panel")
    _add(clip, "path", d=_outlines(panel.outline), clip_rule="evenodd")
    _add(
        metal,
        "path",
        d="".join(f"M{_points(points[:1])}C{_points(points[1:])}" for points in inner),
        fill="none",
        stroke=colour,
        stroke_width=panel.metal.seam_width_mm,
        stroke_linecap="round",
        stroke_linejoin="round",
        clip_path="url(#panel)",
    )
    edge = _outlines(panel.outline) + _outlines(panel.outline.buffer(-panel.metal.edge_width_mm))
    _add(metal, "path", d=edge)
    _add(metal, "path", d=_outlines(panel.paint.overlays))
    with writing(path) as scratch:
        ElementTree.ElementTree(root).write(scratch, encoding="utf-8", xml_declaration=True)
