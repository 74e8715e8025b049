"""Geomview's OFF, with its COFF and NOFF forms."""

import re

import numpy as np

from inkglass.errors import InkglassError
from inkglass.files.scan import Scan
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


def read_off(data: bytes) -> Scan:
    text = re.sub(rb"#.*", b"", plain_lines(data))
    header = re.match(rb"\s*(?:ST)?(C?)(N?)OFF\s*(\d+)\s+(\d+).*", text)
    if not header:
        raise InkglassError("not an OFF file in text form")
    point_count = check_count(int(header[3]), "points")
    face_count = check_count(int(header[4]), "faces")
    widths, values = words_per_line(text[header.end() :]), numbers(text[header.end() :])
    widths = widths[widths > 0]
    if len(widths) < point_count + face_count or widths[:point_count].min(initial=3) < 3:
        raise cut_off(f"it ends within its {point_count:,} points and {face_count:,} faces")
    starts = np.cumsum(widths) - widths
    table = values[starts[:point_count, None] + np.arange(widths[:point_count].min(initial=9))]
    points, extras = table[:, :3], table[:, 6 if header[2] else 3 :]
    colors = as_colors(extras[:, :3]) if header[1] and extras.shape[1] >= 3 else None
    if not face_count:
        return Scan(points, normals=table[:, 3:6] if header[2] else None, colors=colors)
    rows = slice(point_count, point_count + face_count)
    sizes = values[starts[rows]].astype(np.int64)
    if (sizes >= widths[rows]).any():
        raise cut_off("a face is incomplete")
    places = np.repeat(starts[rows] + 1 - (np.cumsum(sizes) - sizes), sizes) + np.arange(
        sizes.sum()
    )
    corners = check_indices(values[places].astype(np.int64), point_count)
    return Scan(points, corners[triangulate(sizes, points[corners])], colors=colors)
