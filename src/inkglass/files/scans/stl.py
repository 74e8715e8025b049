"""STL, as text or binary. Its triangles share no corners until cleaning welds them."""

import re

import numpy as np

from inkglass.errors import InkglassError
from inkglass.files.scan import Scan
from inkglass.files.scans.parsing import check_count, cut_off, numbers

_HEADER_BYTES = 84
_FACET = np.dtype([("normal", "<f4", 3), ("corners", "<f4", (3, 3)), ("extra", "<u2")])


def read_stl(data: bytes) -> Scan:
    count = int.from_bytes(data[80:_HEADER_BYTES], "little")
    complete = len(data) >= _HEADER_BYTES + count * _FACET.itemsize
    # Binary files often start with "solid" too, but text never holds a zero byte.
    if b"\0" not in data[:1000] and b"solid" in data[:80].lower():
        text = data.lower()
        if b"endsolid" not in text[text.rfind(b"vertex") :]:
            raise cut_off("it has no endsolid")
        corners = re.findall(rb"\svertex[ \t]([^\r\n]*)", text)
        values = numbers(b" ".join(corners))
        if len(values) != 9 * check_count(len(corners) // 3, "triangles"):
            raise InkglassError("it is damaged (a facet does not have three corners)")
        points = values.reshape(-1, 3)
    elif complete:
        facets = np.frombuffer(data, _FACET, check_count(count, "triangles"), _HEADER_BYTES)
        points = facets["corners"].reshape(-1, 3)
    elif count and len(data) >= _HEADER_BYTES and b"\0" in data[:1000]:
        raise cut_off(f"it ends within its {check_count(count, 'triangles'):,} triangles")
    else:
        raise InkglassError("not an STL file, or cut off in its header")
    return Scan(points, np.arange(len(points)).reshape(-1, 3))
