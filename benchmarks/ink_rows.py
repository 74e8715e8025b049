"""The ink pipeline beside Blender, on a head of 80,000 triangles at 1000 x 1000."""

import re
import sys
import tracemalloc
from pathlib import Path

import trimesh
from PIL import Image
from timing import Row, command_ms, median_ms, run

import inkglass
from inkglass.demo.head import sculpt_head
from inkglass.ink.lines.sight import Sight
from inkglass.ink.lines.types import contours, suggestive_contours
from inkglass.ink.styles import STYLES
from inkglass.ink.surface.curvature import estimate_curvature, gradient_weights, vertex_normals
from inkglass.ink.surface.topology import Topology

TRIANGLES = 80_000
# Measured once for the two C++ peers that cannot be installed, beside a 150 ms OpenCV mean shift.
RTSC_MS, TRIMESH2_MS, THEIR_OPENCV_MS = 1.7, 29, 150


def write_head(scan, triangles, path):
    mesh = trimesh.Trimesh(scan.points, scan.faces)
    while len(mesh.faces) < triangles:
        mesh = mesh.subdivide_loop()
    mesh = mesh.simplify_quadric_decimation(face_count=triangles)
    mesh.vertices = (mesh.vertices - mesh.bounds.mean(axis=0)) / mesh.extents.max()
    mesh.export(path)
    return path


def blender(path, task, samples=1):
    script = Path(__file__).with_name("blender_peer.py")
    return ["blender", "-b", "--python-exit-code", "1", "-P", script, "--", path, task, samples]


def blender_ms(path, task, samples=1):
    return float(re.search(r"^MS (\S+)", run(blender(path, task, samples)), re.MULTILINE)[1])


def whole_surface(path, triangles):
    return inkglass.prepare_surface(inkglass.read_scan(path), frame="whole", triangles=triangles)


def pose_ms(surface, style, repeats=21):
    def pose(turn):
        inkglass.draw_portrait(surface, inkglass.View(yaw=5 + 1.5 * turn), style).to_image(1000)

    return median_ms(pose, repeats)


def peak_megabytes(work):
    tracemalloc.start()
    work(0)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 1e6


def rows(folder, opencv_ms, head=None):
    scan = inkglass.read_scan(head) if head else sculpt_head()
    path = write_head(scan, TRIANGLES, folder / "head.ply")
    surface = whole_surface(path, TRIANGLES)
    print(f"The head is drawn with {len(surface.mesh.faces):,} triangles.", file=sys.stderr)
    vertices, faces, settings = surface.mesh.vertices, surface.mesh.faces, STYLES["lines"].lines

    def extract(turn):
        sight = Sight.of(surface, inkglass.View(yaw=turn))
        contours(sight, settings)
        suggestive_contours(sight, settings)

    def measure(_):
        topology = Topology.of(vertices, faces)
        normals = vertex_normals(vertices, topology.faces)
        estimate_curvature(normals, topology, gradient_weights(vertices, topology, normals))

    line_art = blender_ms(path, "lineart")
    yield Row("New pose, `lines`", pose_ms(surface, "lines"), "Blender Line Art", line_art, 15)
    for samples, peer in (16, "antialiased, 16 samples"), (1, "jagged, 1 sample"):
        freestyle = blender_ms(path, "freestyle", samples)
        yield Row("New pose, `pen`", pose_ms(surface, "pen"), f"Freestyle, {peer}", freestyle, 40)
    scale = opencv_ms / THEIR_OPENCV_MS
    yield Row(
        "Contours and suggestive contours",
        median_ms(extract, 41),
        "rtsc, scaled",
        RTSC_MS * scale,
        2,
    )
    yield Row(
        "Normals, curvature, derivative",
        median_ms(measure),
        "trimesh2, scaled",
        TRIMESH2_MS * scale,
        2,
    )
    command = [
        sys.executable,
        "-m",
        "inkglass",
        "portrait",
        "--size",
        1000,
        "-o",
        folder / "out.png",
    ]
    ours, theirs = command_ms([*command, path]), command_ms(blender(path, "frame"))
    assert Image.open(f"{path}.png").convert("L").getextrema()[1] > 200, "Freestyle drew nothing"
    yield Row("`inkglass portrait`", ours, "Blender, one Freestyle frame", theirs, 2)

    large_path = write_head(scan, 10 * TRIANGLES, folder / "large.ply")
    large = whole_surface(large_path, 10 * TRIANGLES)
    for work, slow, fast in [
        ("new pose, `lines`", pose_ms(large, "lines", 5), pose_ms(surface, "lines")),
        ("new pose, `pen`", pose_ms(large, "pen", 5), pose_ms(surface, "pen")),
        ("`inkglass portrait`", command_ms([*command, large_path], 1), ours),
    ]:
        yield Row(f"Ten times the triangles: {work}", slow, "12 times our own", 12 * fast, 1)
    small, big = (
        peak_megabytes(
            lambda _, mesh=each.mesh: inkglass.draw_portrait(inkglass.Surface.from_mesh(mesh))
        )
        for each in (surface, large)
    )
    print(
        f"Arrays peak at {small:.0f} MB; at ten times the triangles, {big:.0f} MB.", file=sys.stderr
    )
