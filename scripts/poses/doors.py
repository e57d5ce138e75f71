"""The picture in docs/openings-and-doors.md, for scripts/pictures.py."""

import bpy

from hammerite_addon.scene.backfaces import see_inside
from hammerite_addon.scene.doors.adding import add_door
from hammerite_addon.scene.modelling.looks import wall_material
from hammerite_addon.scene.modelling.materials import texture_wall
from hammerite_addon.scene.modelling.openings import cut_opening
from hammerite_addon.scene.rebuild import rebuild
from harness.pictures import picture
from support.brushes import add_box
from support.scenes import select_only

COLOURS = {"Plaster": (0.85, 0.78, 0.66, 1), "Paint": (0.25, 0.42, 0.45, 1), "Stone": (0.3, 0.29, 0.28, 1)}
DOORS = (
    (1.6, (1, 2.1), "HINGED", 0.3, {}),
    (3.9, (1.9, 2.9), "DOUBLE", 0, {"arched": True}),
    (6.2, (1.1, 2.1), "SLIDING", 0.35, {}),
    (8.1, (1.2, 1.4), "GLASS", 0, {"arched": True, "on_floor": False}),
)


def test_picture(window):
    context, materials = bpy.context, {name: wall_material(name) for name in COLOURS}
    for name, colour in COLOURS.items():
        materials[name].diffuse_color = colour
    add_box("Hall", (-4, -6, 0), (14, 5, 4.5))
    add_box("Den", (0, 5.3, 0), (11, 8, 3.4))
    for point, walls in (((2, 1, 0), "Plaster"), ((2, 6, 0), "Paint")):
        texture_wall(context, point, (0, 0, -1), materials[walls], spread="BRUSH")
        texture_wall(context, point, (0, 0, -1), materials["Stone"])
    for x, size, style, openness, options in DOORS:
        door = add_door(context, cut_opening(context, (x, 5, 1.6), (0, 1, 0), size, **options), style)
        door.hammerite.door.openness = openness
    select_only(bpy.data.objects["Door Leaf"])
    see_inside()
    rebuild(context)
    context.scene.hammerite.view.overlay = "NONE"
    window.space.overlay.show_overlays, window.space.shading.show_cavity = False, True
    yield from window.look((5.9, 5, 1.5), direction=(0.05, 1, -0.03), distance=9.6)
    yield from window.open_sidebar()
    yield from picture(window, "doors")
