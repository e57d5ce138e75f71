"""Builds a small level in the open Blender, through the public properties alone."""

import bpy

from support.brushes import add_box


def add_house(hall="Hall"):
    add_box("Yard", (-8, -2, 0), (-0.5, 8, 6), sky=True)
    add_box("Doorway", (-0.5, 1, 0), (0, 2, 2))
    add_box(hall, (0, 0, 0), (8, 6, 3))
    add_box("Pillar", (3, 2, 0), (4, 3, 3), "SOLID")
    rain = bpy.data.objects.new("Rain", None)
    rain.hammerite.kind = "WEATHER"
    bpy.context.scene.collection.objects.link(rain)


def add_open_box():
    """A brush with an error."""
    mesh = bpy.data.meshes.new("Leaky")
    mesh.from_pydata([(20, 0, 0), (21, 0, 0), (20, 1, 0), (20, 0, 1)], [], [(0, 2, 1), (0, 1, 3), (0, 3, 2)])
    box = bpy.data.objects.new("Leaky", mesh)
    box.hammerite.kind = "AIR"
    bpy.context.scene.collection.objects.link(box)


def add_near_miss():
    """A room with a warning: it stops 2 cm short of the hall."""
    add_box("Corridor", (8.02, 1, 0), (12, 2, 2))
