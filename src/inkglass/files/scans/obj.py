"""Wavefront OBJ, with vertex colours or with the textures of its MTL files."""

import re

import numpy as np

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
    plain_lines,
    triangulate,
    words_per_line,
)

_MAP_OPTIONS = re.compile(r"^(?:-(?:imfchan|type)\s+\w+\s+|-\w+(?:\s+(?:[-+.\d]+|on|off))+\s+)*")


class _Statements:
    """An OBJ file's lines, sorted by keyword without a Python loop over them."""

    def __init__(self, text: bytes) -> None:
        self.characters = np.frombuffer(text + b"\n  ", np.uint8)
        ends = np.flatnonzero(self.characters == ord("\n")) + 1
        self.lengths = np.diff(ends, prepend=0)
        self.starts = ends - self.lengths

    def find(self, keyword: bytes) -> tuple[Ints, bytes]:
        """The numbers of the lines that start with `keyword`, and the rest of those lines."""
        lines = np.arange(len(self.starts))
        for offset, character in enumerate(keyword + b" "):
            lines = lines[self.characters[self.starts[lines] + offset] == character]
        if not len(lines):
            return lines, b""
        chosen = np.zeros(len(self.starts), bool)
        chosen[lines] = True
        text = self.characters[:-2][np.repeat(chosen, self.lengths)]
        line_starts = np.cumsum(self.lengths[lines]) - self.lengths[lines]
        text[line_starts[:, None] + np.arange(len(keyword))] = ord(" ")
        return lines, text[:-1].tobytes()

    def table(self, keyword: bytes, least: int) -> tuple[Ints, Floats]:
        """Likewise, as the columns of numbers that every line has."""
        lines, text = self.find(keyword)
        if not len(lines):
            return lines, np.empty((0, least))
        widths, values = words_per_line(text), numbers(text)
        if widths.min() < least or widths.sum() != len(values):
            raise cut_off(f"line {lines[widths.argmin()] + 1:,} is incomplete")
        return lines, values[(np.cumsum(widths) - widths)[:, None] + np.arange(widths.min())]


def read_obj(data: bytes, companions: Companions) -> Scan:
    text = plain_lines(data).replace(b"\t", b" ").replace(b"\\\n", b" ")
    promised = re.search(rb"(?im)^# *(?:faces: *(\d+)|(\d+) faces) *$", text[:2000])
    text = re.sub(rb"\n +", b"\n", re.sub(rb"#.*", b" ", text.lstrip(b" ")) + b"$")[:-1]
    ends_mid_line = not data.endswith((b"\n", b"\r"))
    statements = _Statements(text)
    vertex_lines, vertices = statements.table(b"v", 3)
    if not check_count(len(vertices), "points"):
        raise InkglassError("not an OBJ file: it has no vertices")
    points = vertices[:, :3]
    colors = as_colors(vertices[:, 3:6]) if vertices.shape[1] >= 6 else None
    face_lines, face_text = statements.find(b"f")
    if promised and len(face_lines) < int(promised[1] or promised[2]) // 2:
        raise cut_off("it has fewer faces than its first lines say")
    uv_lines, uv = statements.table(b"vt", 1)
    if not len(face_lines):
        if ends_mid_line or len(uv):
            raise cut_off("it ends before its first face")
        normals = statements.table(b"vn", 3)[1][:, :3]
        return Scan(points, normals=normals if len(normals) == len(points) else None, colors=colors)

    sizes = words_per_line(face_text)
    check_count(int(np.maximum(sizes - 2, 0).sum()), "triangles")
    if ends_mid_line and sizes[-1] < 3:
        raise cut_off("its last face is incomplete")
    vertex_numbers, uv_numbers = _corner_numbers(face_text, int(sizes.sum()))
    corner_lines = np.repeat(face_lines, sizes)
    corners = check_indices(_resolve(vertex_numbers, corner_lines, vertex_lines), len(points))
    if ends_mid_line and np.mean(np.bincount(corners, minlength=len(points)) == 0) > 0.02:
        raise cut_off("it ends in mid-line, with many vertices still unused")
    triangles = triangulate(sizes, points[corners])

    material_lines, names = statements.find(b"usemtl")
    if colors is not None and not len(uv):
        return Scan(points, corners[triangles], colors=colors)
    textures = _materials(statements.find(b"mtllib")[1], names, companions)
    corner_uv = np.full((len(corners), 2), np.nan)
    if uv.shape[1] > 1 and any(texture is not None for texture in textures):
        given = uv_numbers != 0
        uv_indices = _resolve(uv_numbers, corner_lines, uv_lines)[given]
        corner_uv[given] = uv[check_indices(uv_indices, len(uv), "texture point"), :2]
        corner_uv[:, 1] = 1 - corner_uv[:, 1]
    choice = np.searchsorted(material_lines, corner_lines[triangles[:, 0]])
    texture, face_uv = pack_textures(textures, choice, corner_uv[triangles])
    return Scan(points, corners[triangles], colors=colors, texture=texture, uv=face_uv)


def _corner_numbers(text: bytes, count: int) -> tuple[Ints, Ints]:
    """The first two numbers of each corner such as 7, 7/3, 7/3/9 or 7//9, with 0 for none."""
    text = (text.replace(b"\n", b" ") + b" ").replace(b"//", b"/0/").replace(b"/ ", b" ")
    values = np.append(numbers(text.replace(b"/", b" "), np.int64), 0).astype(np.int64)
    widths = words_per_line(text.replace(b" ", b"\n").replace(b"/", b" "))
    widths = widths[widths > 0]
    if len(widths) != count or widths.sum() != len(values) - 1:
        raise InkglassError("a face has a corner that is not a number")
    firsts = np.cumsum(widths) - widths
    return values[firsts], np.where(widths > 1, values[firsts + 1], 0)


def _resolve(written: Ints, corner_lines: Ints, defining_lines: Ints) -> Ints:
    """OBJ counts from 1, and negative numbers count back from the face's own line."""
    indices = written - 1
    backwards = written < 0
    indices[backwards] += np.searchsorted(defining_lines, corner_lines[backwards]) + 1
    return indices


def _materials(libraries: bytes, used: bytes, companions: Companions) -> list[Bytes | None]:
    """The texture before the first ``usemtl``, and after each."""
    files: dict[str, str] = {}
    plain: dict[str, Bytes] = {}
    name = ""
    for library in dict.fromkeys(libraries.decode(errors="replace").splitlines()):
        content = companions(library) or b"\n".join(filter(None, map(companions, library.split())))
        for line in plain_lines(content).decode().splitlines():
            keyword, *values = line.split() or [""]
            if keyword == "newmtl":
                name = " ".join(values)
            elif keyword.lower() == "map_kd" and values:
                files[name] = _MAP_OPTIONS.sub("", line.split(None, 1)[1].strip())
            elif keyword == "Kd" and re.fullmatch(r"(\d*\.?\d+ ){3}", " ".join(values) + " "):
                plain[name] = as_colors(np.minimum(np.array([[values]], float), 1))
    wanted = [" ".join(line.split()) for line in used.decode(errors="replace").split("\n")]
    wanted = [name, *wanted]  # Some exporters define one material and never say to use it.
    paths = dict.fromkeys(files[material] for material in wanted if material in files)
    decoded = {path: decode_texture(companions(path), path) for path in paths}
    return [decoded[files[each]] if each in files else plain.get(each) for each in wanted]
