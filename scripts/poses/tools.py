"""The picture in docs/tools.md, for scripts/pictures.py."""

import bpy

from hammerite_addon.scene.modelling.looks import wall_material
from hammerite_addon.scene.modelling.materials import mark_sky, texture_wall
from hammerite_addon.scene.modelling.openings import cut_opening
from hammerite_addon.scene.rebuild import rebuild
from harness.pictures import picture
from support.brushes import add_box
from support.scenes import select_only

COLOURS = {"Plaster": (0.85, 0.78, 0.66, 1), "Boards": (0.42, 0.24, 0.11, 1), "Grass": (0.2, 0.36, 0.12, 1)}


def build_house(context):
    materials = {name: wall_material(name) for name in COLOURS}
    for name, colour in COLOURS.items():
        materials[name].diffuse_color = colour
    add_box("Hall", (-3, 0, 0), (4, 7, 3.2))
    add_box("Den", (4.5, 0, 0), (8.5, 7, 3.2))
    mark_sky([add_box("Yard", (-3, 7.5, 0), (8.5, 11, 3.2))])
    bpy.ops.hammerite.add_stairs(kind="SOLID", location=(-2.4, 5.5, 0))
    bpy.ops.hammerite.add_cylinder(kind="SOLID", size=(0.5, 0.5, 3.2), location=(-1.4, 2.2, 0))
    for point, floor in (((2, 1, 0), "Boards"), ((6, 1, 0), "Boards"), ((2, 9, 0), "Grass")):
        texture_wall(context, point, (0, 0, -1), materials["Plaster"], spread="BRUSH")
        texture_wall(context, point, (0, 0, -1), materials[floor])
    cut_opening(context, (6.5, 7, 1.6), (0, 1, 0), (1.6, 1.2), on_floor=False)
    return cut_opening(context, (2, 7, 1), (0, 1, 0), (1.5, 2.5), arched=True, name="front")


def test_picture(window):
    context = bpy.context
    context.scene.hammerite.view.overlay = "NONE"
    select_only(build_house(context))
    rebuild(context)
    bpy.ops.wm.tool_set_by_id(name="hammerite.opening_tool")
    yield from window.look((3.4, 2.9, 0.9), direction=(0.75, 0.8, -0.7), distance=18.5)
    yield from window.open_sidebar()
    yield from window.move(window.project((4, 2.6, 1.2)))
    yield from picture(window, "tools")
