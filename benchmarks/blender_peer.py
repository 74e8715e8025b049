"""Runs inside Blender: ``blender -b -P blender_peer.py -- MESH.ply TASK SAMPLES``.

The task is lineart, freestyle or frame. The last leaves its picture beside the mesh.
"""

import math
import statistics
import sys
import time

import bpy

mesh_path, task, samples = sys.argv[sys.argv.index("--") + 1 :]
bpy.ops.wm.read_factory_settings(use_empty=True)
if hasattr(bpy.types, "WM_OT_ply_import"):
    bpy.ops.wm.ply_import(filepath=mesh_path)
else:
    bpy.ops.import_mesh.ply(filepath=mesh_path)
head, scene = bpy.context.selected_objects[0], bpy.context.scene
bpy.ops.object.shade_smooth()
bpy.ops.object.camera_add(location=(0, 0, 3))
scene.camera = bpy.context.object
scene.camera.data.type, scene.camera.data.ortho_scale = "ORTHO", 1.1
scene.render.resolution_x = scene.render.resolution_y = 1000
scene.render.engine, scene.render.film_transparent = "CYCLES", True
scene.cycles.samples, scene.cycles.use_denoising = int(samples), False


def median_ms(work, poses):
    times = []
    for pose in range(poses + 1):
        head.rotation_euler.y = math.radians(5 + 3 * pose)
        begun = time.perf_counter()
        work()
        times.append(time.perf_counter() - begun)
    return 1000 * statistics.median(times[1:])


def use_freestyle():
    scene.render.use_freestyle = True
    settings = bpy.context.view_layer.freestyle_settings
    lines = settings.linesets[0] if settings.linesets else settings.linesets.new("lines")
    lines.linestyle = lines.linestyle or bpy.data.linestyles.new("lines")
    lines.linestyle.color = 1, 1, 1  # the scene has no light, so the head is black
    lines.select_suggestive_contour = True


if task == "lineart":
    bpy.ops.object.gpencil_add(type="LRT_SCENE")
    lines = bpy.context.object
    print("MS", median_ms(bpy.context.view_layer.update, 9))
    drawn = lines.evaluated_get(bpy.context.evaluated_depsgraph_get())
    assert len(drawn.data.layers[0].frames[0].strokes), "Line Art drew nothing"
elif task == "freestyle":
    plain = median_ms(bpy.ops.render.render, 3)
    use_freestyle()
    print("MS", median_ms(bpy.ops.render.render, 3) - plain)
else:
    use_freestyle()
    scene.render.filepath = mesh_path + ".png"
    bpy.ops.render.render(write_still=True)
