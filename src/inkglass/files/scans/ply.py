"""PLY as text or binary: a mesh, a point cloud, or Stanford's ``range_grid``."""

import re
import struct
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from inkglass.arrays import Bytes, Floats, Ints
from inkglass.errors import InkglassError
from inkglass.files.scan import Scan
from inkglass.files.scans.companions import Companions, decode_texture, pack_textures
from inkglass.files.scans.parsing import (
    as_colors,
    check_count,
    check_indices,
    cut_off,
    numbers,
    triangulate,
)

_TYPE_NAMES = "char uchar short ushort int uint float double"
_SIZED_NAMES = "int8 uint8 int16 uint16 int32 uint32 float32 float64 int64 uint64"
_TYPES = dict(zip(f"{_TYPE_NAMES} {_SIZED_NAMES}".split(), "bBhHiIfd" * 2 + "qQ", strict=True))


@dataclass
class _Element:
    name: str
    count: int
    properties: list[tuple[str, str | None, str]] = field(default_factory=list)
    """Name, type of the length if it is a list, and type."""
    values: dict[str, NDArray[Any]] = field(default_factory=dict)
    """Lists lie end to end."""
    lengths: dict[str, Ints] = field(default_factory=dict)

    def columns(self, *spellings: str) -> Floats | None:
        for spelling in spellings:
            if all(name in self.values for name in spelling.split()):
                return np.stack([self.values[name] for name in spelling.split()], 1).astype(float)
        return None

    def corners(self, point_count: int) -> tuple[Ints, Ints]:
        name = next((name for name in self.lengths if name.startswith("vertex_ind")), None)
        if name is None:
            raise InkglassError(f"its {self.name} element has no list of vertices")
        return self.lengths[name], check_indices(self.values[name].astype(np.int64), point_count)


def read_ply(data: bytes, companions: Companions) -> Scan:
    if not re.match(rb"(?i)(\xef\xbb\xbf)?\s*ply\s", data):
        raise InkglassError("not a PLY file")
    end = re.search(rb"(?m)(?:^|\r) *end_header *(?:\r\n|\n|\r)", data)
    if not end:
        raise cut_off("its header has no end")
    header = data[: end.start()].decode(errors="replace")
    elements = _read_elements(header, data[end.end() :])
    vertices = elements.get("vertex", _Element("vertex", 0))
    if "f_dc_0" in vertices.values or "packed_position" in vertices.values:
        raise InkglassError("this is a Gaussian splat: export a mesh, as GLB, OBJ or PLY, instead")
    points = vertices.columns("x y z")
    if points is None:
        raise InkglassError("it has no points")
    rgb = vertices.columns("red green blue", "diffuse_red diffuse_green diffuse_blue", "r g b")
    colors = None if rgb is None else as_colors(rgb)
    if "range_grid" in elements:
        return _range_image(header, elements["range_grid"], points, colors)
    if "tristrips" in elements and "face" not in elements:
        return Scan(points, _from_strips(elements["tristrips"], len(points)), colors=colors)
    if "face" not in elements:
        return Scan(points, normals=vertices.columns("nx ny nz"), colors=colors)

    faces = elements["face"]
    sizes, corners = faces.corners(len(points))
    triangles = triangulate(sizes, points[corners])
    uv = vertices.columns("s t", "u v", "texture_u texture_v")
    uv = None if uv is None else uv[corners]
    if len(faces.values.get("texcoord", ())) == 2 * len(corners):
        uv = faces.values["texcoord"].reshape(-1, 2)
    names = re.findall(r"(?im)^comment +TextureFile +(.*\S)", header)
    if uv is None or not names:
        return Scan(points, corners[triangles], colors=colors)
    textures = [decode_texture(companions(name), name) for name in names]
    choice = np.repeat(faces.values.get("texnumber", 0 * sizes), sizes)[triangles[:, 0]]
    choice = np.clip(choice, 0, len(names) - 1).astype(int)
    texture, face_uv = pack_textures(textures, choice, uv[triangles] * (1, -1) + (0, 1))
    return Scan(points, corners[triangles], colors=colors, texture=texture, uv=face_uv)


def _from_strips(strips: _Element, point_count: int) -> Ints:
    """Triangle strips, in which -1 starts another. Cleaning winds them all one way."""
    name = next(iter(strips.lengths))
    order = np.insert(strips.values[name].astype(np.int64), np.cumsum(strips.lengths[name]), -1)
    triangles = np.stack([order[:-2], order[1:-1], order[2:]], axis=1)
    triangles = triangles[(triangles != -1).all(axis=1)]
    check_count(len(triangles), "triangles")
    return check_indices(triangles, point_count)


def _range_image(header: str, cells: _Element, points: Floats, colors: Bytes | None) -> Scan:
    size = dict(re.findall(r"obj_info +num_(rows|cols) +(\d+)", header))
    shape = (int(size.get("rows", 0)), int(size.get("cols", 0)), 3)
    if shape[0] * shape[1] != cells.count:
        raise InkglassError("its range_grid does not match num_rows and num_cols")
    sizes, indices = cells.corners(len(points))
    filled = sizes > 0
    indices = indices[(np.cumsum(sizes) - sizes)[filled]]
    grid, texture = np.full((cells.count, 3), np.nan), None
    grid[filled] = points[indices]
    if colors is not None:
        texture = np.full((cells.count, 3), np.median(colors, axis=0), np.uint8)
        texture[filled] = colors[indices]
        texture = texture.reshape(shape)[::-1]
    return Scan(grid.reshape(shape)[::-1], texture=texture)


def _read_elements(header: str, body: bytes) -> dict[str, _Element]:
    elements: list[_Element] = []
    encoding = "ascii"
    for line in header.splitlines():
        match line.split():
            case ["format", name, *_]:
                encoding = name
            case ["element", name, count]:
                elements.append(_Element(name, check_count(int(count), f"{name} entries")))
            case ["property", "list", length, kind, name]:
                elements[-1].properties.append((name, _TYPES[length], _TYPES[kind]))
            case ["property", kind, name]:
                elements[-1].properties.append((name, None, _TYPES[kind]))
    order = {"ascii": "=", "binary_little_endian": "<", "binary_big_endian": ">"}[encoding]
    if encoding == "ascii":  # Text is read as binary in which everything is a double.
        body = numbers(body).tobytes()
        for element in elements:
            element.properties = [(name, size and "d", "d") for name, size, _ in element.properties]
    elements = [element for element in elements if element.count and element.properties]
    offset = 0
    for element in elements:
        try:
            end = _read_alike(element, body, offset, order)
            offset = _read_each(element, body, offset, order) if end is None else end
        except struct.error:
            raise cut_off(f"it ends within its {element.count:,} {element.name} entries") from None
    return {element.name: element for element in elements}


def _read_alike(element: _Element, body: bytes, offset: int, order: str) -> int | None:
    """Read at once if every entry is laid out like the first. Returns where the element ends."""
    fields: list[Any] = []
    for name, length_type, kind in element.properties:
        length = 1
        if length_type:
            at = offset + np.dtype(fields).itemsize
            length = int(struct.unpack_from(order + length_type, body, at)[0])
            if not 0 <= length <= len(body):
                raise struct.error
            fields.append((name + " length", order + length_type))
        fields.append((name, order + kind, (length,)))
    layout = np.dtype(fields)
    end = offset + layout.itemsize * element.count
    if end > len(body):
        if len(fields) == len(element.properties):
            raise struct.error
        return None
    table = np.frombuffer(body, layout, element.count, offset)
    lengths = {name: table[name + " length"] for name, size, _ in element.properties if size}
    if any((each != each[0]).any() for each in lengths.values()):
        return None
    element.lengths = {name: each.astype(np.int64) for name, each in lengths.items()}
    element.values = {name: table[name].ravel() for name, _, _ in element.properties}
    return end


def _read_each(element: _Element, body: bytes, offset: int, order: str) -> int:
    columns: list[tuple[struct.Struct | None, str, int, list[float], list[int]]] = [
        (struct.Struct(order + size) if size else None, kind, np.dtype(kind).itemsize, [], [])
        for _, size, kind in element.properties
    ]
    for _ in range(element.count):
        for counter, kind, item_bytes, values, lengths in columns:
            length = 1
            if counter:
                length = int(counter.unpack_from(body, offset)[0])
                lengths.append(length)
                offset += counter.size
            if not 0 <= length <= len(body):
                raise struct.error
            if length:
                values += struct.unpack_from(f"{order}{length}{kind}", body, offset)
                offset += length * item_bytes
    for (name, size, _), (*_, values, lengths) in zip(element.properties, columns, strict=True):
        element.values[name] = np.array(values)
        if size:
            element.lengths[name] = np.array(lengths)
    return offset
