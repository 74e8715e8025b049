"""The range images of two face databases: Notre Dame's ``.abs`` and Bosphorus's ``.bnt``."""

import re
import struct

import numpy as np

from inkglass.errors import InkglassError
from inkglass.files.scan import Scan
from inkglass.files.scans.parsing import check_count, cut_off, numbers, plain_lines


def read_abs(data: bytes) -> Scan:
    data = plain_lines(data)
    header = re.match(rb"\s*(\d+)\s+rows\s+(\d+)\s+columns\s+pixels[^\r\n]*", data)
    if not header:
        raise InkglassError("not an .abs range image: it does not start with rows and columns")
    rows, columns = int(header[1]), int(header[2])
    count = 4 * check_count(rows * columns, "points")
    # Most samples are missing, and a short word parses several times faster.
    values = numbers(data[header.end() :].replace(b"-999999.000000", b"0"))
    if len(values) < count:
        raise cut_off(f"it has {len(values):,} of its {count:,} numbers")
    flags, *planes = values[:count].reshape(4, rows, columns)
    return Scan(np.where(flags[..., None] != 0, np.dstack(planes), np.nan))


def read_bnt(data: bytes) -> Scan:
    try:
        rows, columns, missing, name_bytes = struct.unpack_from("<HHdH", data)
        (count,) = struct.unpack_from("<I", data, 14 + name_bytes)
    except struct.error:
        count = rows = columns = 0
    if not count or count != 5 * rows * columns % 2**32:
        raise InkglassError("not a .bnt range image, or cut off in its header")
    check_count(rows * columns, "points")
    if len(data) < 18 + name_bytes + 8 * count:
        raise cut_off(f"it ends within its {rows} rows")
    planes = np.frombuffer(data, "<f8", count, 18 + name_bytes).reshape(5, rows, columns)
    points = np.dstack(list(planes[:3, ::-1]))
    return Scan(np.where((points == missing).any(axis=2, keepdims=True), np.nan, points))
