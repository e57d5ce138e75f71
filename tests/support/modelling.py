"""Small levels in the open Blender, for tests of the modelling tools."""

import bpy
import numpy as np

from hammerite_addon.scene.rebuild import rebuild
from support.brushes import add_box


def two_rooms(wall=0.3):
    """The hall's east wall is at x = 4, and the smaller den lies beyond it."""
    rooms = add_box("Hall", (-2, 0, 0), (4, 6, 3)), add_box("Den", (4 + wall, 0, 0), (8, 6, 3))
    rebuild(bpy.context)
    return rooms


def box_of(obj):
    """The least x, y and z of its mesh in the world, then the greatest."""
    bpy.context.view_layer.update()
    points = np.array([obj.matrix_world @ vertex.co for vertex in obj.data.vertices])
    return [*points.min(axis=0), *points.max(axis=0)]


def aperture_areas():
    """Of the rebuilt level, which must have no overlaps and no problems."""
    graph = rebuild(bpy.context)
    assert graph.portals.aperture.all() and not graph.diagnostics, graph.diagnostics
    return sorted(graph.portals.area.tolist())


def volumes():
    return sorted(rebuild(bpy.context).rooms.volume.tolist())
