"""The ``.panel`` file: a ZIP of ``panel.json`` and the PNG pictures that it names.

It holds everything that the picture and the pattern are made from, and nothing that can run.
Pictures are encoded afresh from pixels, so none of a photo's metadata gets in.
"""

import io
import json
import zipfile
from typing import Annotated, Literal

import numpy as np
import shapely
from PIL import Image
from pydantic import Field, ValidationError

from inkglass.arrays import Bytes
from inkglass.errors import InkglassError
from inkglass.files.inputs import PathLike, reading
from inkglass.files.outputs import writing
from inkglass.glass.library.glass import Colour, Glass, Photo, Share
from inkglass.glass.panel import Metal, Paint, Panel, Piece, Seam, Wash
from inkglass.limits import MAX_PIECES
from inkglass.settings import Settings, explain

VERSION = 1
_FORMAT = "inkglass panel"
_INDEX = "panel.json"
_MAX_UNPACKED_BYTES = 100 * 2**20
_MAX_VALUES = 1_500_000
_MAX_PIXELS = 100 * 10**6
_MAX_CONTROL_POINTS = 500_000
_MAX_SEAM_LENGTH_MM = 5 * 10**6

_Id = Annotated[int, Field(ge=0, lt=2**31)]
_Coordinate = Annotated[float, Field(ge=-1e5, le=1e5)]
_Length = Annotated[float, Field(ge=1, le=1e4)]
_Width = Annotated[float, Field(ge=0, le=100)]
_Point = tuple[_Coordinate, _Coordinate]
_Polygons = list[Annotated[list[Annotated[list[_Point], Field(min_length=4)]], Field(min_length=1)]]


class _Seam(Settings):
    id: _Id
    start: _Id
    end: _Id
    controls: list[_Point] = Field(min_length=4)
    left: _Id | None
    right: _Id | None


class _Piece(Settings):
    id: _Id
    glass: _Id
    grain_degrees: _Coordinate
    sheet_offset_mm: _Point


class _Metal(Settings):
    kind: Literal["foil", "came"]
    seam_width_mm: _Width
    edge_width_mm: _Width
    gap_mm: _Width


class _Wash(Settings):
    box_mm: tuple[_Coordinate, _Coordinate, _Coordinate, _Coordinate]
    opacity: str
    colour: Colour


class _Index(Settings):
    format: str
    version: Literal[1]
    width_mm: _Length
    height_mm: _Length
    unit: Literal["mm", "cm", "in"]
    metal: _Metal
    glasses: list[Glass]
    pieces: list[_Piece] = Field(min_length=1, max_length=2 * MAX_PIECES)
    seams: list[_Seam]
    trace: _Polygons
    overlays: _Polygons
    washes: list[_Wash] = Field(max_length=1000)
    photo: str | None
    photo_box: tuple[Share, Share, Share, Share] = (0, 0, 1, 1)


def write_panel(panel: Panel, path: PathLike) -> None:
    """Save `panel` exactly. The same panel gives the same bytes."""
    pictures = {f"wash-{n}.png": wash.opacity for n, wash in enumerate(panel.paint.washes)}
    washes = [
        _Wash(box_mm=wash.box_mm, opacity=name, colour=wash.colour)
        for name, wash in zip(pictures, panel.paint.washes, strict=True)
    ]
    if panel.photo is not None:
        pictures["photo.png"] = panel.photo
    glasses = {glass: n for n, glass in enumerate(dict.fromkeys(p.glass for p in panel.pieces))}
    index = _Index(
        format=_FORMAT,
        version=1,
        width_mm=panel.width_mm,
        height_mm=panel.height_mm,
        unit=panel.unit,
        metal=_Metal(**vars(panel.metal)),
        glasses=list(glasses),
        pieces=[
            _Piece(
                id=piece.id,
                glass=glasses[piece.glass],
                grain_degrees=piece.grain_degrees,
                sheet_offset_mm=piece.sheet_offset_mm,
            )
            for piece in panel.pieces
        ],
        seams=[
            _Seam(
                id=s.id,
                start=s.start,
                end=s.end,
                controls=s.controls.tolist(),
                left=s.left,
                right=s.right,
            )
            for s in panel.seams
        ],
        trace=_rings(panel.paint.trace),
        overlays=_rings(panel.paint.overlays),
        washes=washes,
        photo=None if panel.photo is None else "photo.png",
        photo_box=panel.photo_box,
    )
    with writing(path) as scratch, zipfile.ZipFile(scratch, "w") as archive:
        archive.writestr(zipfile.ZipInfo(_INDEX), index.model_dump_json(), zipfile.ZIP_DEFLATED)
        for name, pixels in pictures.items():
            with archive.open(zipfile.ZipInfo(name), "w") as member:
                Image.fromarray(pixels).save(member, "PNG", compress_level=3)


def read_panel(path: PathLike) -> Panel:
    """Open a ``.panel`` file, and check that it is a whole panel."""
    with reading(path, "panel file") as source:
        if not zipfile.is_zipfile(source):
            raise InkglassError("not a panel file, or cut off before its end")
        with zipfile.ZipFile(source) as archive:
            index = _read_index(archive)
            _check_references(index)
            _check_pictures(archive, index)
            washes = (
                Wash(w.box_mm, _pixels(archive, w.opacity, "L"), w.colour) for w in index.washes
            )
            panel = Panel(
                index.width_mm,
                index.height_mm,
                tuple(
                    Seam(s.id, s.start, s.end, np.array(s.controls), s.left, s.right)
                    for s in index.seams
                ),
                tuple(
                    Piece(p.id, index.glasses[p.glass], p.grain_degrees, p.sheet_offset_mm)
                    for p in index.pieces
                ),
                Metal(**dict(index.metal)),
                index.unit,
                Paint(_polygons(index.trace), tuple(washes), _polygons(index.overlays)),
                _pixels(archive, index.photo, "RGB") if index.photo else None,
                index.photo_box,
            )
        _check_geometry(panel)
        return panel


def _rings(shape: shapely.Geometry) -> _Polygons:
    return [
        [list(ring.coords) for ring in shapely.get_rings(part)]
        for part in shapely.get_parts(shape)
        if not part.is_empty
    ]


def _polygons(rings: _Polygons) -> shapely.MultiPolygon:
    return shapely.MultiPolygon([shapely.Polygon(shell, holes) for shell, *holes in rings])


def _member(archive: zipfile.ZipFile, name: str) -> bytes:
    """Never more than its header admits to, which Python can hold to only for these two methods."""
    member = archive.getinfo(name)
    _require(member.compress_type in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED), "it is repacked")
    with archive.open(member) as file:
        return file.read(member.file_size)


def _pixels(archive: zipfile.ZipFile, name: str, mode: str) -> Bytes:
    return np.array(Image.open(io.BytesIO(_member(archive, name)), formats=["PNG"]).convert(mode))


def _require(holds: object, fault: str) -> None:
    if not holds:
        raise InkglassError(f"the panel is damaged: {fault}")


def _read_index(archive: zipfile.ZipFile) -> _Index:
    if sum(member.file_size for member in archive.infolist()) > _MAX_UNPACKED_BYTES:
        raise InkglassError(f"it unpacks to over the limit of {_MAX_UNPACKED_BYTES >> 20} MB")
    text = _member(archive, _INDEX) if _INDEX in archive.namelist() else b"{}"
    if text.count(b",") + text.count(b"[") + text.count(b"{") > _MAX_VALUES:
        raise InkglassError(f"it holds over the limit of {_MAX_VALUES} values")
    header = json.loads(text)
    if not isinstance(header, dict) or header.get("format") != _FORMAT:
        raise InkglassError("a ZIP archive, but not a panel file")
    if isinstance(version := header.get("version"), int) and version > VERSION:
        raise InkglassError(
            f"saved by a newer inkglass, as version {version}; this one reads up to version "
            f"{VERSION}, so update it"
        )
    try:
        return _Index.model_validate_json(text)
    except ValidationError as error:
        raise InkglassError(f"the panel is damaged: {explain(error)[:160]}") from None


def _check_references(index: _Index) -> None:
    pieces = {piece.id for piece in index.pieces}
    _require(len(pieces) == len(index.pieces), "two pieces share an id")
    _require(len({seam.id for seam in index.seams}) == len(index.seams), "two seams share an id")
    _require(max(p.glass for p in index.pieces) < len(index.glasses), "a piece's glass is missing")
    _require(sum(len(s.controls) for s in index.seams) <= _MAX_CONTROL_POINTS, "too many curves")
    length_mm = 0.0
    for seam in index.seams:
        sides = {seam.left, seam.right}
        _require(len(sides) == 2 and sides - pieces <= {None}, f"seam {seam.id} lacks a piece")
        _require(len(seam.controls) % 3 == 1, f"seam {seam.id} is not a chain of cubics")
        length_mm += np.abs(np.diff(seam.controls, axis=0)).sum()
    _require(length_mm <= _MAX_SEAM_LENGTH_MM, "its seams are impossibly long")
    for left, top, right, bottom in (wash.box_mm for wash in index.washes):
        _require(left < right and top < bottom, "a wash covers nothing")
    left, top, right, bottom = index.photo_box
    _require(left < right and top < bottom, "it shows none of its photo")


def _check_pictures(archive: zipfile.ZipFile, index: _Index) -> None:
    """Headers are read first, so that a small file cannot ask for a huge amount of memory."""
    names = [name for name in (index.photo, *(wash.opacity for wash in index.washes)) if name]
    _require(len(names) == len(set(names) & set(archive.namelist())), "a picture is missing")
    pngs = [_member(archive, name) for name in names]
    jpegs = [glass.source.jpeg for glass in index.glasses if isinstance(glass.source, Photo)]
    try:
        pictures = [
            Image.open(io.BytesIO(data), formats=["PNG", "JPEG"]) for data in (*pngs, *jpegs)
        ]
        _require(
            sum(p.width * p.height for p in pictures) <= _MAX_PIXELS, "its pictures are too large"
        )
        for picture in pictures[len(pngs) :]:
            picture.load()
    except OSError:
        _require(False, "a picture is unreadable")


def _check_geometry(panel: Panel) -> None:
    for seam in panel.seams:
        ends = [panel.junctions[seam.start], panel.junctions[seam.end]]
        _require(np.abs(seam.controls[[0, -1]] - ends).max() < 0.01, f"seam {seam.id} is loose")
    overhang = np.subtract(panel.outline.bounds, (0, 0, panel.width_mm, panel.height_mm))
    _require(
        np.abs(overhang).max() < 0.02 * max(panel.width_mm, panel.height_mm),
        "its outline is not of its stated size",
    )
    area = sum(piece.polygon.area for piece in panel.pieces)
    _require(area < 1.001 * panel.outline.area, "its pieces overlap")
