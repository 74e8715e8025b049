"""A plan as SVG or DXF, as cutting machines want it: true size, layers and no transforms."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from xml.sax.saxutils import escape

from inkglass.glass.pattern.plan import CAP_HEIGHT, Layer, Plan

POINTS_PER_MM = 72 / 25.4


def write_svg(plan: Plan, path: Path, units_per_mm: float = 1.0) -> None:
    """The page is in millimetres. `units_per_mm` suits a reader that ignores that."""
    width, height = round(plan.width_mm, 3), round(plan.height_mm, 3)
    text = [
        '<?xml version="1.0" encoding="UTF-8"?>',
        '<svg xmlns="http://www.w3.org/2000/svg" '
        'xmlns:inkscape="http://www.inkscape.org/namespaces/inkscape" '
        f'width="{width}mm" height="{height}mm" '
        f'viewBox="0 0 {width * units_per_mm:.3f} {height * units_per_mm:.3f}">',
    ]
    for layer in Layer:
        colour = f"#{bytes(layer.value).hex()}"
        elements = []
        for line in (line for line in plan.lines if line.layer is layer):
            nodes = "L".join(f"{x:.3f} {y:.3f}" for x, y in (line.points * units_per_mm).tolist())
            elements.append(f'<path d="M{nodes}{"Z" * line.closed}"/>')
        for label in plan.labels if layer is Layer.LABELS else ():
            x, y, size = (units_per_mm * mm for mm in (label.x, label.y, label.size_mm))
            elements.append(
                f'<text x="{x:.2f}" y="{y:.2f}" font-size="{size:.2f}" fill="{colour}" '
                'stroke="none" font-family="Helvetica,Arial,sans-serif" text-anchor="middle" '
                f'font-weight="{"bold" if label.bold else "normal"}">{escape(label.text)}</text>'
            )
        if elements:
            group = (
                f'<g id="{layer.name}" inkscape:label="{layer.name}" inkscape:groupmode="layer" '
                f'fill="none" stroke="{colour}" stroke-width="{0.2 * units_per_mm:.3f}" '
                'stroke-linejoin="round">'
            )
            text += [group, *elements, "</g>"]
    path.write_text("\n".join([*text, "</svg>\n"]), encoding="utf-8")


@contextmanager
def _without_time_stamps() -> Iterator[None]:
    """Otherwise ezdxf puts the time and a random id in each file."""
    from ezdxf import options  # type: ignore[attr-defined]

    before = options.write_fixed_meta_data_for_testing
    options.write_fixed_meta_data_for_testing = True
    try:
        yield
    finally:
        options.write_fixed_meta_data_for_testing = before


@_without_time_stamps()
def write_dxf(plan: Plan, path: Path) -> None:
    """DXF has y up, so the plan's bottom left corner is the origin."""
    # It takes half a second to import.
    from ezdxf import zoom
    from ezdxf.enums import TextEntityAlignment
    from ezdxf.filemanagement import new
    from ezdxf.units import MM

    drawing = new("R2010", units=MM)
    space = drawing.modelspace()
    for index, layer in enumerate(Layer):
        if any(line.layer is layer for line in plan.lines):
            drawing.layers.add(layer.name, color=(7, 5, 30, 3, 8)[index])
    for line in plan.lines:
        points = (line.points * [1, -1] + [0, plan.height_mm]).round(6).tolist()
        space.add_lwpolyline(points, "xy", close=line.closed, dxfattribs={"layer": line.layer.name})
    for label in plan.labels:
        literal = label.text.replace("%%", "% %").replace("\\", "/").replace("^", "^ ")
        text = space.add_text(
            literal, height=CAP_HEIGHT * label.size_mm, dxfattribs={"layer": Layer.LABELS.name}
        )
        text.set_placement((label.x, plan.height_mm - label.y), align=TextEntityAlignment.CENTER)
    corner = plan.width_mm, plan.height_mm
    space.reset_extents((0, 0, 0), (*corner, 0))
    zoom.window(space, (0, 0), corner)
    drawing.saveas(path)
