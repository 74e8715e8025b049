"""A scan file's bytes, plain or compressed. One past a limit is refused before it is held."""

import gzip
import zipfile
from collections.abc import Callable, Iterator
from pathlib import Path, PurePath
from typing import IO

import numpy as np

from inkglass.errors import InkglassError
from inkglass.files.scans.parsing import PastLimitError, check_count, cut_off

MAX_UNPACKED_BYTES = 10**9
MAX_PACKING_RATIO = 100  # Real scans pack 2 to 20 times, but mostly empty range images far more.
_SMALL_BYTES = 2**26
_BLOCK_BYTES = 2**20
# Formats whose header has no count: how each point or face starts.
_MARKERS = {
    ".obj": {b"\nv ": "points", b"\nf ": "faces"},
    ".stl": {b"endl": "triangles"},
    ".xyz": {b"\n": "lines"},
    ".pts": {b"\n": "lines"},
}

Reader = Callable[[bytes], object]


def file_contents(path: Path, reader: Reader | None = None) -> bytes:
    """Unpacked, if the name ends in .gz. `reader` is tried on the start of a large file."""
    packed = path.stat().st_size
    with path.open("rb") as file:
        if path.suffix.lower() != ".gz":
            return _contents(file, packed, path, reader)
        if file.read(2) != b"\x1f\x8b":
            raise InkglassError("not a gzip file")
        file.seek(max(packed - 4, 0))
        stated = int.from_bytes(file.read(4), "little")
    try:
        with gzip.open(path) as stream:
            start = stream.read(_SMALL_BYTES)
            if len(start) < _SMALL_BYTES:
                return start
            _check_packing(stated, packed)
            size = max(stated, 4 * _SMALL_BYTES)  # A file of several members states only the last.
            stream.seek(0)
            return _contents(stream, size, path.with_suffix(""), reader)
    except EOFError:
        raise cut_off("its compressed data has no end") from None


def member_contents(
    archive: zipfile.ZipFile, member: zipfile.ZipInfo, reader: Reader | None = None
) -> bytes:
    _check_packing(member.file_size, member.compress_size)
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise InkglassError("it is packed in an unusual way: unzip it first")  # Unpacks unbounded.
    with archive.open(member) as stream:
        return _contents(stream, member.file_size, PurePath(member.filename), reader)


def _check_packing(size: int, packed: int) -> None:
    limit = min(MAX_UNPACKED_BYTES, max(_SMALL_BYTES, MAX_PACKING_RATIO * packed))
    if size > limit:
        raise PastLimitError(
            f"it unpacks to {size / 1e6:,.0f} MB, and the limit for its size is "
            f"{limit / 1e6:,.0f} MB: unpack it first"
        )


def _contents(
    stream: IO[bytes] | gzip.GzipFile, size: int, name: PurePath, reader: Reader | None
) -> bytes:
    if size > _SMALL_BYTES and reader:
        start = stream.read(2**16)
        try:
            reader(start)
        except PastLimitError:
            raise
        except Exception:  # The start of a sound file is, of course, cut off.
            pass
        stream.seek(0)
        if b"\0" not in start:
            _count_markers(_blocks(stream, size), _MARKERS.get(name.suffix.lower(), {}))
            stream.seek(0)
    data = stream.read(size)
    if stream.read(1):
        raise PastLimitError("it unpacks to more than it says, past the limit: unpack it first")
    return data


def _blocks(stream: IO[bytes] | gzip.GzipFile, size: int) -> Iterator[bytes]:
    for _ in range(size // _BLOCK_BYTES + 1):
        yield stream.read(_BLOCK_BYTES)


def _count_markers(blocks: Iterator[bytes], markers: dict[bytes, str]) -> None:
    counts, tail = dict.fromkeys(markers, 0), b"   \n"
    for block in blocks if markers else ():
        characters = np.frombuffer(tail + block, np.uint8)
        tail = block[-4:].rjust(4)
        for marker, what in markers.items():
            found = np.ones(len(block), bool)
            for offset, character in enumerate(marker, 5 - len(marker)):
                found &= characters[offset : offset + len(found)] == character
            counts[marker] = check_count(
                counts[marker] + int(np.count_nonzero(found)), f"{what} or more"
            )
