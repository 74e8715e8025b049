"""What the readers share: numbers from text, checks of size, and polygons as triangles."""

import json
import re

import numpy as np

from inkglass.arrays import Bytes, Floats, Ints
from inkglass.errors import InkglassError
from inkglass.limits import MAX_SCAN_ELEMENTS

MAX_CONCAVE_CORNERS = 2_000  # Clipping ears is quadratic.
_NOT_A_NUMBER = re.compile(
    rb"(?i)(?<!\S)(?![-+]?(?:(?:\d++\.?\d*+|\.\d+)(?:e[-+]?\d+)?|nan|inf)(?!\S))\S+"
)


class PastLimitError(InkglassError):
    """A scan that is too large to read."""


def cut_off(evidence: str) -> InkglassError:
    return InkglassError(f"the file is cut off ({evidence})")


def check_count(count: int, what: str) -> int:
    if not 0 <= count <= MAX_SCAN_ELEMENTS:
        raise PastLimitError(f"it has {count:,} {what}, and the limit is {MAX_SCAN_ELEMENTS:,}")
    return count


def check_indices(indices: Ints, count: int, what: str = "vertex") -> Ints:
    if indices.size and not (indices.min() >= 0 and indices.max() < count):
        raise InkglassError(f"a face uses a {what} that is not among the file's {count:,}")
    return indices


def plain_lines(data: bytes) -> bytes:
    """Text as UTF-8 with no byte-order mark, and with Unix line ends."""
    text = data.decode(json.detect_encoding(data), "replace").encode()
    return text.replace(b"\r\n", b"\n").replace(b"\r", b"\n")


def numbers(text: bytes, dtype: type = np.float64) -> Floats:
    """All the numbers in `text`, which white space separates."""
    try:
        return np.fromstring(text, dtype, sep=" ") if text.strip() else np.empty(0, dtype)
    except ValueError:
        odd = _NOT_A_NUMBER.search(text)
        word = repr(odd[0][:30].decode(errors="replace")) if odd else "other text"
        raise InkglassError(f"it is damaged or cut off ({word} where a number belongs)") from None


def words_per_line(text: bytes) -> Ints:
    """How many words each line of `text` has."""
    characters = np.frombuffer(b" " + text + b"\n", np.uint8)
    blank = characters <= ord(" ")
    word_starts = np.flatnonzero(blank[:-1] & ~blank[1:])
    return np.diff(np.searchsorted(word_starts, np.flatnonzero(characters == ord("\n"))), prepend=0)


def as_colors(values: Floats | Ints) -> Bytes:
    """Colours that run to 1, to 255 or to 65535, as uint8."""
    known = np.nan_to_num(np.asarray(values, float))
    largest = known.max(initial=0)
    white = 1 if largest <= 1.001 else 255 if largest <= 255 else 65535
    return np.asarray(np.rint(np.clip(known / white, 0, 1) * 255), np.uint8)


def triangulate(sizes: Ints, corners: Floats) -> Ints:
    """Split polygons with `sizes` corners each, given as (C, 3) positions one after another.

    Returns (M, 3) indices into `corners`, polygon by polygon.
    """
    counts = np.maximum(sizes - 2, 0)
    check_count(int(counts.sum()), "triangles")
    starts, firsts = np.cumsum(sizes) - sizes, np.cumsum(counts) - counts
    apex = np.repeat(starts, counts)
    step = np.arange(len(apex)) - np.repeat(firsts, counts)
    triangles = np.stack([apex, apex + step + 1, apex + step + 2], axis=1)
    if counts.max(initial=0) > 1:
        a, b, c = corners[triangles.T]
        normals = np.cross(b - a, c - a)
        owner = np.repeat(np.arange(len(sizes)), counts)
        total = np.stack([np.bincount(owner, normals[:, k], len(sizes)) for k in range(3)], axis=1)
        for concave in np.unique(owner[np.einsum("ij,ij->i", normals, total[owner]) < 0]):
            start, size, first = starts[concave], sizes[concave], firsts[concave]
            if size <= MAX_CONCAVE_CORNERS:
                ears = _clip_ears(corners[start : start + size], total[concave].astype(float))
                triangles[first : first + size - 2] = start + ears
    return triangles


def _clip_ears(polygon: Floats, normal: Floats) -> Ints:
    axis = int(np.abs(normal).argmax())
    flat = polygon[:, (axis + 1) % 3] + 1j * np.sign(normal[axis]) * polygon[:, (axis + 2) % 3]
    ring, ears, misses = list(range(len(flat))), [], 0
    while len(ring) > 2:
        a, b, c = flat[ring[:3]]
        others = flat[ring[3:]]
        inside = (others != a) & (others != b) & (others != c)
        for start, end in (a, b), (b, c), (c, a):
            inside &= ((others - start) * np.conj(end - start)).imag >= 0
        convex = ((c - b) * np.conj(b - a)).imag > 0
        if (convex and not inside.any()) or misses > len(ring):
            ears.append(ring[:3])
            del ring[1]
            misses = misses if misses > len(ring) + 1 else 0  # It crosses itself: finish as a fan.
        else:
            ring.append(ring.pop(0))
            misses += 1
    return np.array(ears)
