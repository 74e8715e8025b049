"""Point clouds: the Point Cloud Library's PCD, and columns of numbers in XYZ or PTS."""

import io
import re
import struct

import numpy as np

from inkglass.errors import InkglassError
from inkglass.files.scan import Scan
from inkglass.files.scans.parsing import (
    PastLimitError,
    as_colors,
    check_count,
    cut_off,
    numbers,
    plain_lines,
    words_per_line,
)

_MOST_PCD_FIELDS = 2_000
FROM_CAMERA = np.array([1.0, -1.0, -1.0])
"""Turns a camera's axes, y down and z away, into ours."""


def read_pcd(data: bytes) -> Scan:
    from pypcd4 import PointCloud

    header = re.search(rb"(?m)^POINTS\s+(\d+)\s+DATA\s+(\w+)\s", data[:4000])
    if not header:
        raise InkglassError("not a PCD file, or cut off in its header")
    count = check_count(int(header[1]), "points")
    repeats = re.search(rb"(?m)^COUNT(.*)", data[: header.start()])
    if repeats and numbers(repeats[1]).sum() > _MOST_PCD_FIELDS:
        raise PastLimitError(f"each point has over the limit of {_MOST_PCD_FIELDS:,} values")
    if header[2] == b"ascii":  # pypcd4 takes exactly one space between numbers.
        data = re.sub(rb"(?m)^ | $", b"", re.sub(rb"[ \t]+", b" ", plain_lines(data)))
    try:
        cloud = PointCloud.from_fileobj(io.BytesIO(data))
    except (ValueError, TypeError, RuntimeError, MemoryError, struct.error):
        raise InkglassError(f"it is damaged, or cut off within its {count:,} points") from None
    table, fields = np.atleast_1d(cloud.pc_data), set(cloud.fields)
    if len(table) < count:
        raise cut_off(f"it ends within its {count:,} points")
    if not fields >= {"x", "y", "z"}:
        raise InkglassError("it has no x, y and z fields")
    points = np.stack([table[axis] for axis in "xyz"], axis=1) * FROM_CAMERA
    colors = normals = None
    for name in sorted(fields & {"rgb", "rgba"}):
        packed = np.ascontiguousarray(table[name])
        # Text files give the packed bytes either as a float or as a whole number.
        if header[2] == b"ascii" and packed.dtype.kind == "f" and (packed == packed // 1).all():
            packed = packed.astype("<u4")
        colors = packed.view(np.uint8).reshape(len(table), -1)[:, 2::-1]
    if cloud.metadata.height > 1 and cloud.metadata.width > 1:
        shape = (cloud.metadata.height, cloud.metadata.width, 3)
        points[~points.any(axis=1)] = np.nan
        return Scan(
            points.reshape(shape), texture=None if colors is None else colors.reshape(shape)
        )
    if "normal_x" in fields:
        normals = np.stack([table[f"normal_{axis}"] for axis in "xyz"], axis=1) * FROM_CAMERA
    return Scan(points, normals=normals, colors=colors)


def read_xyz(data: bytes) -> Scan:
    """A point a line: x, y, z, then perhaps an intensity, a colour and a normal."""
    text = re.sub(rb"(?:#|//).*", b"", plain_lines(data)).replace(b'"', b"")
    first = re.search(rb"(?m)^[ \t]*(?:[-+]?[.,]?\d[-+.\deE]*(?:[ \t,;]+|$)){3}", text[:10_000])
    if not first:
        raise InkglassError("not a list of points with x, y and z on each line")
    text = text[first.start() :]
    if re.match(rb"[^\n]*;|[^\n.]*\d[ \t]+[-+\d][^\n.]*(?:\n|$)", text):
        text = text.replace(b",", b".")  # Something else parts the columns: a decimal comma.
    text = text.replace(b",", b" ").replace(b";", b" ")
    widths = words_per_line(text)
    widths = widths[widths > 0]
    if widths[-1] < widths[0]:
        raise cut_off("its last point is incomplete")
    if (widths != widths[0]).any():
        raise InkglassError(f"point {np.argmax(widths != widths[0]) + 1:,} differs in its columns")
    table = numbers(text).reshape(check_count(len(widths), "points"), widths[0])
    colors = normals = None
    for column in range(3 + table.shape[1] % 3, table.shape[1], 3):
        triple = table[:, column : column + 3]
        if np.median(np.abs(np.linalg.norm(triple, axis=1) - 1)) < 0.01:
            normals = triple
        else:
            colors = as_colors(triple)
    return Scan(table[:, :3], normals=normals, colors=colors)
