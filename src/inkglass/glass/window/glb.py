"""A panel as binary glTF 2.0 at true size: a textured pane that transmits, and raised metal."""

import io
import json
import struct
from dataclasses import replace
from typing import Any

import numpy as np
from PIL import Image

from inkglass.arrays import Bytes, Floats, Ints
from inkglass.files.inputs import PathLike
from inkglass.files.outputs import writing
from inkglass.glass.library.colours import srgb_from_linear
from inkglass.glass.panel import Metal, Panel
from inkglass.glass.window import solids
from inkglass.glass.window.bake import bake
from inkglass.glass.window.optics import REFRACTIVE_INDEX
from inkglass.glass.window.rig import METALS
from inkglass.glass.window.settings import Finish

_FLOAT, _UNSIGNED_INT, _VERTICES, _INDICES, _CLAMP = 5126, 5125, 34962, 34963, 33071
_Y_UP = np.array([1, -1, 1])


class _Document:
    def __init__(self) -> None:
        self.lists: dict[str, list[Any]] = {}
        self.binary = bytearray()

    def add(self, kind: str, **item: Any) -> int:
        self.lists.setdefault(kind, []).append(item)
        return len(self.lists[kind]) - 1

    def _view(self, data: bytes, **more: int) -> int:
        start = len(self.binary)
        self.binary += data + bytes(-len(data) % 4)
        return self.add("bufferViews", buffer=0, byteOffset=start, byteLength=len(data), **more)

    def attribute(self, values: Floats) -> int:
        values = values.astype("<f4")
        return self.add(
            "accessors",
            bufferView=self._view(values.tobytes(), target=_VERTICES),
            componentType=_FLOAT,
            count=len(values),
            type=f"VEC{values.shape[1]}",
            min=values.min(axis=0).tolist(),
            max=values.max(axis=0).tolist(),
        )

    def indices(self, triangles: Ints) -> int:
        view = self._view(triangles.astype("<u4").tobytes(), target=_INDICES)
        return self.add(
            "accessors",
            bufferView=view,
            componentType=_UNSIGNED_INT,
            count=triangles.size,
            type="SCALAR",
        )

    def texture(self, pixels: Bytes) -> dict[str, int]:
        jpeg = io.BytesIO()
        Image.fromarray(pixels).save(jpeg, "JPEG", quality=94, subsampling=0)
        image = self.add("images", bufferView=self._view(jpeg.getvalue()), mimeType="image/jpeg")
        return {"index": self.add("textures", source=image, sampler=0)}

    def solid(self, name: str, solid: solids.Solid, centre: Floats, **attributes: Floats) -> int:
        """A node with the material that was added last."""
        attributes["POSITION"] = (solid.points - centre) * _Y_UP / 1000
        attributes["NORMAL"] = solid.normals * _Y_UP
        primitive = {
            "attributes": {key: self.attribute(values) for key, values in attributes.items()},
            "indices": self.indices(solid.triangles),
            "material": len(self.lists["materials"]) - 1,
        }
        return self.add("nodes", name=name, mesh=self.add("meshes", primitives=[primitive]))


def _add_glass(document: _Document, panel: Panel, size: int) -> list[str]:
    """Add the pane's material, and return the extensions that it uses."""
    bare = bake(replace(panel, metal=Metal(panel.metal.kind, 0, 0, 0)), size)
    levels = np.arange(256, dtype=np.float32)
    tilt = (levels - 128) * np.abs(levels - 128) / 127**2
    x, y = tilt[bare.surface[..., 0]], tilt[bare.surface[..., 1]]
    normals = np.dstack([x, -y, np.sqrt(np.maximum(1 - x * x - y * y, 0))])
    # Opal transmits less, which glTF reads from red, and is rougher, which it reads from green.
    scattering = np.column_stack([255 - 0.45 * levels, 20 + 0.5 * levels, 0 * levels])
    opacity = document.texture(scattering.astype(np.uint8)[bare.colour[..., 3]])
    extensions = {
        "KHR_materials_transmission": {"transmissionFactor": 1, "transmissionTexture": opacity},
        "KHR_materials_volume": {"thicknessFactor": solids.GLASS_THICKNESS_MM / 1000},
        "KHR_materials_ior": {"ior": round(float(REFRACTIVE_INDEX), 3)},
    }
    colour = document.texture(srgb_from_linear((levels / 255) ** 2)[bare.colour[..., :3]])
    document.add("samplers", wrapS=_CLAMP, wrapT=_CLAMP)
    document.add(
        "materials",
        name="glass",
        pbrMetallicRoughness={
            "baseColorTexture": colour,
            "metallicRoughnessTexture": opacity,
            "metallicFactor": 0,
        },
        normalTexture=document.texture((127.5 * normals + 128).astype(np.uint8)),
        extensions=extensions,
    )
    return list(extensions)


def write_glb(panel: Panel, path: PathLike, size: int, finish: Finish) -> None:
    """`size` is the longer side of the textures. The panel is centred, and faces +z."""
    document = _Document()
    extent = np.array([panel.width_mm, panel.height_mm])
    centre = np.append(extent / 2, 0)
    extensions = _add_glass(document, panel, size)
    outline = panel.outline.buffer(-panel.metal.edge_width_mm / 4)
    pane = solids.slab(panel.outline if outline.is_empty else outline, solids.GLASS_THICKNESS_MM)
    facing = pane.normals[:, 2:]
    tangents = np.where(facing, [1, 0, 0, 0] + facing * [0, 0, 0, 1], [0, 0, 1, 1])
    uv = pane.points[:, :2] / extent
    nodes = [document.solid("glass", pane, centre, TEXCOORD_0=uv, TANGENT=tangents)]
    if metal := solids.metalwork(panel):
        surface = {"baseColorFactor": [*METALS[finish], 1], "roughnessFactor": 0.42}
        document.add("materials", name=finish, pbrMetallicRoughness=surface)
        nodes.append(document.solid("metal", solids.joined(metal), centre))

    description = document.lists | {
        "asset": {"version": "2.0", "generator": "inkglass"},
        "extensionsUsed": extensions,
        "scene": 0,
        "scenes": [{"nodes": nodes}],
        "buffers": [{"byteLength": len(document.binary)}],
    }
    text = json.dumps(description).encode()
    text += b" " * (-len(text) % 4)
    chunks = struct.pack("<I4s", len(text), b"JSON") + text
    chunks += struct.pack("<I4s", len(document.binary), b"BIN") + document.binary
    with writing(path) as scratch:
        scratch.write_bytes(struct.pack("<4sII", b"glTF", 2, 12 + len(chunks)) + chunks)
