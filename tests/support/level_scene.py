"""Puts a level file, as described in docs/benchmarks.md, into the open Blender."""

import gzip
import json
from pathlib import Path

import bpy
from mathutils import Matrix


def add_level(path):
    return add_brushes(json.loads(gzip.decompress(Path(path).read_bytes())))


def add_brushes(level):
    sky, stone = bpy.data.materials.new("sky_day"), bpy.data.materials.new("stone")
    collection, brushes = bpy.data.collections.new("Brushes"), []
    for entry in level["brushes"]:
        mesh = bpy.data.meshes.new(entry["name"])
        mesh.from_pydata(entry["vertices"], [], entry["faces"])
        mesh.materials.append(stone)
        mesh.materials.append(sky)
        for face in entry.get("sky", ()):
            mesh.polygons[face].material_index = 1
        brush = bpy.data.objects.new(entry["name"], mesh)
        brush.matrix_world = Matrix(entry.get("matrix", Matrix()))
        brush.hammerite.kind, brush.hammerite.order = entry["kind"], entry.get("order", 0)
        collection.objects.link(brush)
        brushes.append(brush)
    bpy.context.scene.collection.children.link(collection)
    bpy.context.view_layer.update()
    return brushes
