"""glTF and GLB: the default scene's meshes in their rest pose, with their base colour.

Version 1 names things where version 2 numbers them, and its colours are shaders, which we skip.
"""

import base64
import json
import struct
from collections.abc import Iterator
from typing import Any
from urllib.parse import unquote

import numpy as np

from inkglass.arrays import Bytes, Floats, Ints
from inkglass.errors import InkglassError
from inkglass.files.scan import Scan
from inkglass.files.scans.companions import Companions, decode_texture, pack_textures
from inkglass.files.scans.parsing import (
    PastLimitError,
    as_colors,
    check_count,
    check_indices,
    cut_off,
)

Json = dict[str, Any]

_COMPONENTS = {5120: "i1", 5121: "u1", 5122: "<i2", 5123: "<u2", 5125: "<u4", 5126: "<f4"}
_WIDTHS = {"SCALAR": 1, "VEC2": 2, "VEC3": 3, "VEC4": 4}
_COMPRESSIONS = {"KHR_draco_mesh_compression", "EXT_meshopt_compression", "KHR_meshopt_compression"}
_MOST_PRIMITIVES = 100_000
_POINTS, _TRIANGLES, _STRIP, _FAN = 0, 4, 5, 6


class _Document:
    def __init__(self, data: bytes, companions: Companions) -> None:
        self.companions = companions
        self.binary, self.complete = memoryview(b""), True
        if data.startswith(b"glTF"):
            version, size, json_bytes = struct.unpack_from("<3I", data.ljust(16), 4)
            if len(data) < 20 + json_bytes:
                raise cut_off("it is shorter than its header says")
            self.binary = memoryview(data)[(20 if version == 1 else 28) + json_bytes :]
            data, self.complete = data[20 : 20 + json_bytes], len(data) >= size
        elif b"{" not in data[:16]:
            raise InkglassError("not a glTF or GLB file")
        self.json: Json = json.loads(data)
        self.first_version = isinstance(self.json.get("nodes"), dict)
        if _COMPRESSIONS & set(self.json.get("extensionsRequired", ())):
            raise InkglassError("its mesh is compressed: export it without Draco or meshopt")
        self.buffers: dict[int, bytes | memoryview] = {}
        self.images: dict[int, Bytes | None] = {}

    def fetch(self, uri: str) -> bytes | None:
        if uri.startswith("data:"):
            return base64.b64decode(uri.partition(",")[2])
        return self.companions(unquote(uri))

    def view(self, index: int) -> memoryview:
        view = self.json["bufferViews"][index]
        if view["buffer"] not in self.buffers:
            uri = self.json["buffers"][view["buffer"]].get("uri")
            content = self.fetch(uri) if uri and view["buffer"] != "binary_glTF" else self.binary
            if content is None:
                raise InkglassError(f"its data, {uri!r}, is not beside it")
            self.buffers[view["buffer"]] = content
        start = view.get("byteOffset", 0)
        return memoryview(self.buffers[view["buffer"]])[start : start + view["byteLength"]]

    def table(self, place: Json, component: int, count: int, width: int) -> Floats:
        dtype = np.dtype(_COMPONENTS[component])
        if "bufferView" not in place:
            return np.zeros((count, width))
        stride = self.json["bufferViews"][place["bufferView"]].get("byteStride")
        stride = place.get("byteStride", stride)
        strides = (stride or dtype.itemsize * width, dtype.itemsize)
        content, offset = self.view(place["bufferView"]), place.get("byteOffset", 0)
        return np.ndarray((count, width), dtype, content, offset, strides).astype(float)

    def accessor(self, index: int) -> Floats:
        accessor = self.json["accessors"][index]
        component, width = accessor["componentType"], _WIDTHS[accessor["type"]]
        check_count(accessor["count"] * width // 3, "entries in one array")
        values = self.table(accessor, component, accessor["count"], width)
        if sparse := accessor.get("sparse"):
            count = check_count(sparse["count"], "entries in one array")
            rows = self.table(sparse["indices"], sparse["indices"]["componentType"], count, 1)
            values[rows[:, 0].astype(int)] = self.table(sparse["values"], component, count, width)
        if accessor.get("normalized"):
            values /= np.iinfo(_COMPONENTS[component]).max
        return values

    def primitives(self) -> Iterator[tuple[Json, Floats]]:
        """Each primitive in the scene, with its 4x4 matrix."""
        scenes = self.json.get("scenes") or [{}]
        scene = scenes[self.json.get("scene", next(iter(scenes)) if self.first_version else 0)]
        pending = [(node, np.eye(4)) for node in scene.get("nodes", ())]
        seen = set()
        while pending:
            index, parent = pending.pop()
            if index in seen:
                raise InkglassError("a node is in its scene more than once")
            seen.add(index)
            node = self.json["nodes"][index]
            matrix = parent @ _local_matrix(node)
            pending += [(child, matrix) for child in node.get("children", ())]
            for mesh in [node["mesh"]] if "mesh" in node else node.get("meshes", ()):
                for primitive in self.json["meshes"][mesh]["primitives"]:
                    yield primitive, np.eye(4) if "skin" in node else matrix

    def base_color(self, primitive: Json) -> tuple[Bytes | None, Floats | None]:
        """A texture and its coordinates at each point, or one pixel of plain colour."""
        if "material" not in primitive or self.first_version:
            return None, None
        material = self.json["materials"][primitive["material"]]
        metal = material.get("pbrMetallicRoughness", {})
        gloss = material.get("extensions", {}).get("KHR_materials_pbrSpecularGlossiness", {})
        use = metal.get("baseColorTexture") or gloss.get("diffuseTexture")
        use = use or material.get("emissiveTexture")  # Scans are often exported as self-lit.
        attribute = use and primitive["attributes"].get(f"TEXCOORD_{use.get('texCoord', 0)}")
        if attribute is None:
            return _from_linear(np.array([[metal.get("baseColorFactor", (1, 1, 1))[:3]]])), None
        texture = self.json["textures"][use["index"]]
        source = texture.get("source", next(iter(texture.get("extensions", {}).values()), {}))
        source = source["source"] if isinstance(source, dict) else source
        if source not in self.images:
            image = self.json["images"][source]
            uri = image.get("uri", "")
            content = self.fetch(uri) if uri else bytes(self.view(image["bufferView"]))
            self.images[source] = decode_texture(content, uri[:60] or f"image {source}")
        move = use.get("extensions", {}).get("KHR_texture_transform", {})
        cos, sin = np.cos(move.get("rotation", 0)), np.sin(move.get("rotation", 0))
        uv = (self.accessor(attribute) * move.get("scale", 1)) @ np.array([[cos, -sin], [sin, cos]])
        return self.images[source], uv + move.get("offset", 0)


def read_gltf(data: bytes, companions: Companions) -> Scan:
    document = _Document(data, companions)
    primitives = _within_limits(document)
    if not document.complete:
        raise cut_off("it is shorter than its header says")
    surfaces = [each for each in primitives if each[0].get("mode", _TRIANGLES) >= _TRIANGLES]
    clouds = [each for each in primitives if each[0].get("mode") == _POINTS]
    points, colors, faces, uvs, choices = [], [], [], [], []
    textures: list[Bytes | None] = []
    places: dict[int, int] = {}
    point_count = 0
    for primitive, matrix in surfaces or clouds:
        attributes = primitive["attributes"]
        positions = document.accessor(attributes["POSITION"]) @ matrix[:3, :3].T + matrix[:3, 3]
        points.append(positions)
        linear = document.accessor(attributes["COLOR_0"]) if "COLOR_0" in attributes else None
        colors.append(_from_linear(np.ones_like(positions) if linear is None else linear[:, :3]))
        if surfaces:
            triangles = _triangles(document, primitive, len(positions))
            triangles = triangles[:, ::-1] if np.linalg.det(matrix) < 0 else triangles
            faces.append(triangles + point_count)
            texture, uv = document.base_color(primitive)
            textures.append(texture)
            choice = places.setdefault(id(texture), len(textures) - 1)
            choices.append(np.full(len(triangles), choice))
            uvs.append(np.zeros((len(triangles), 3, 2)) if uv is None else uv[triangles])
        point_count += len(positions)
    if not points:
        raise InkglassError("its scene has no triangles or points")
    rgb = np.concatenate(colors)
    point_colors = rgb if (rgb != 255).any() else None
    if not surfaces:
        return Scan(np.concatenate(points), colors=point_colors)
    atlas, face_uv = pack_textures(textures, np.concatenate(choices), np.concatenate(uvs))
    return Scan(np.concatenate(points), np.concatenate(faces), None, point_colors, atlas, face_uv)


def _within_limits(document: _Document) -> list[tuple[Json, Floats]]:
    """The primitives, counted before any is read, since a scene may use one many times."""
    primitives, points, triangles = [], 0, 0
    for primitive, matrix in document.primitives():
        positions = primitive["attributes"]["POSITION"]
        accessors, shared = document.json["accessors"], primitive.get("mode") in (_STRIP, _FAN)
        corners = abs(accessors[primitive.get("indices", positions)]["count"])
        points = check_count(points + abs(accessors[positions]["count"]), "points or more")
        triangles = check_count(triangles + corners // (1 if shared else 3), "triangles or more")
        primitives.append((primitive, matrix))
        if len(primitives) > _MOST_PRIMITIVES:
            raise PastLimitError(f"it has over the limit of {_MOST_PRIMITIVES:,} parts")
    return primitives


def _triangles(document: _Document, primitive: Json, point_count: int) -> Ints:
    order: Ints = np.arange(point_count)
    if "indices" in primitive:
        order = check_indices(
            document.accessor(primitive["indices"])[:, 0].astype(int), point_count
        )
    step = np.arange(len(order) - 2)
    if primitive.get("mode") == _STRIP:
        return order[np.stack([step, step + 1 + step % 2, step + 2 - step % 2], axis=1)]
    if primitive.get("mode") == _FAN:
        return order[np.stack([step + 1, step + 2, 0 * step], axis=1)]
    return order[: len(order) // 3 * 3].reshape(-1, 3)


def _local_matrix(node: Json) -> Floats:
    if "matrix" in node:
        return np.array(node["matrix"], float).reshape(4, 4).T
    x, y, z, w = node.get("rotation", (0, 0, 0, 1))
    cross = np.array([[0, -z, y], [z, 0, -x], [-y, x, 0]])
    matrix = np.eye(4)
    matrix[:3, :3] = (np.eye(3) + 2 * w * cross + 2 * cross @ cross) * node.get("scale", 1)
    matrix[:3, 3] = node.get("translation", 0)
    return matrix


def _from_linear(linear: Floats) -> Bytes:
    linear = np.clip(linear, 0, 1)
    return as_colors(
        np.where(linear < 0.0031308, 12.92 * linear, 1.055 * linear ** (1 / 2.4) - 0.055)
    )
