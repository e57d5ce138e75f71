"""However a doorway is built, its door is heard and stops a route, in the exported level."""

import json

import bpy
import numpy as np
import pytest
from pytest import approx

from hammerite_addon.api import load
from hammerite_addon.scene.doors.adding import add_door
from hammerite_addon.scene.modelling.materials import mark_sky
from hammerite_addon.scene.modelling.openings import cut_opening
from support.brushes import add_box
from support.hearing import add_entity
from support.scenes import name_at

OUTSIDE, INSIDE = (-3, 0, 1), (4, 0.5, 1.6)


@pytest.fixture(autouse=True)
def yard(scene):
    mark_sky([add_box("Yard", (-8, -5, 0), (0, 5, 5))])
    add_entity("Rain", "WEATHER")


def cut(width=1, **options):
    return cut_opening(bpy.context, (0, 0, 1), (1, 0, 0), (width, 2.1), name="front", **options)


def round_room():
    bpy.ops.mesh.primitive_cylinder_add(radius=4, depth=3, location=(4.3, 0, 1.5))
    bpy.context.object.hammerite.kind = "AIR"
    cut(door=True)
    return 1, 2.1


def bevelled_room():
    bevel = add_box("Hall", (0.3, -3, 0), (7, 3, 3)).modifiers.new("Bevel", "BEVEL")
    bevel.width, bevel.segments = 0.1, 3
    cut(door=True)
    return 1, 2.1


def cave():
    bpy.ops.mesh.primitive_ico_sphere_add(subdivisions=4, radius=4, location=(4.3, 0.13, 1))
    bpy.context.object.hammerite.kind = "AIR"
    add_box("Floor", (0.1, -5, -4), (9, 5, 0), "SOLID")
    cut(door=True)
    return 1, 2.1


def gate_with_a_post():
    add_box("Hall", (0, -2, 0), (7, 2, 2.5))
    name_at((0, 0, 1), "front")
    add_entity("Door", "DOOR", portal="front")
    add_box("Post", (-0.1, -0.1, 0), (0.1, 0.1, 5), "SOLID")
    return 1.9, 2.5


def poking_passage():
    add_box("Hall", (0.3, -3, 0), (7, 3, 3))
    passage = add_box("Doorway", (-0.1, -0.5, 0), (0.4, 0.5, 2.1))
    passage.hammerite.passage = True
    add_door(bpy.context, passage)
    name_at((0, 0, 1), "front")
    return 1, 2.1


def exported(folder):
    bpy.ops.hammerite.export_audio_graph(filepath=str(folder / "level.json"), up="Z")
    return load(folder / "level.json")


def heard(level, **openness):
    return level.with_doors(openness).weather_at(INSIDE)["Rain"].level_db


@pytest.mark.parametrize("build", [round_room, bevelled_room, cave, gate_with_a_post, poking_passage])
def test_shutting_takes_20_db_and_stops_the_route_and_the_link_has_the_clear_size(build, tmp_path):
    size, level = build(), exported(tmp_path)
    (opening,) = json.loads((tmp_path / "level.json").read_bytes())["openings"]
    assert (opening["name"], opening["link"]["width"], opening["link"]["height"]) == ("front", *map(approx, size))
    assert level.route(OUTSIDE, INSIDE) is None
    assert level.with_doors({"Door": 1}).route(OUTSIDE, INSIDE).openings == ("front",)
    assert heard(level, Door=1) - heard(level) == approx(20, abs=1.5)


def test_a_sound_just_inside_the_floor_is_exported_in_its_room_and_heard_as_on_it(tmp_path):
    for name, z in (("On", 0), ("Under", -0.005)):
        add_entity(name, "SOUND", (-5, 0, z))
    level = exported(tmp_path)
    assert [sound["room"] for sound in json.loads((tmp_path / "level.json").read_bytes())["sounds"]] == [1, 1]
    assert level.sound_at(OUTSIDE, "Under").level_db == approx(level.sound_at(OUTSIDE, "On").level_db, abs=0.1)


def test_one_open_leaf_of_two_takes_3_db_and_lets_a_route_through_its_own_side(tmp_path):
    add_box("Hall", (0.3, -3, 0), (7, 3, 3))
    cut(2)
    for name, y in (("Left", 0.5), ("Right", -0.5)):
        add_entity(name, "DOOR", (0.15, y, 1))
    level = exported(tmp_path)
    assert level.route(OUTSIDE, INSIDE) is None
    x, y, _ = np.transpose(level.with_doors({"Right": 1}).route(OUTSIDE, INSIDE).waypoints)
    assert np.interp(0.15, x, y) < 0
    wide_open = heard(level, Left=1, Right=1)
    assert (wide_open - heard(level, Right=1), wide_open - heard(level)) == (approx(3, abs=0.5), approx(20, abs=1.5))
