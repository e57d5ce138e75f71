"""A box brush in the open Blender, made through the public properties alone."""

import bpy
import numpy as np

_FACES = [[0, 4, 6, 2], [1, 3, 7, 5], [0, 1, 5, 4], [2, 6, 7, 3], [0, 2, 3, 1], [4, 5, 7, 6]]


def add_box(name, low, high, kind="AIR", collection=None, sky=False):
    """Its origin is at its low corner. With ``sky``, its top is sky and the rest is stone."""
    mesh, size = bpy.data.meshes.new(name), np.subtract(high, low)
    mesh.from_pydata([[size[axis] * (corner >> axis & 1) for axis in range(3)] for corner in range(8)], [], _FACES)
    if sky:
        for material in ("stone", "sky_day"):
            mesh.materials.append(bpy.data.materials.get(material) or bpy.data.materials.new(material))
        mesh.polygons[-1].material_index = 1
    brush = bpy.data.objects.new(name, mesh)
    brush.location, brush.hammerite.kind = low, kind
    (collection or bpy.context.scene.collection).objects.link(brush)
    return brush
