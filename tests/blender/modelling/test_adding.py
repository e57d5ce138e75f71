import bpy
import numpy as np
import pytest

from hammerite_addon.scene.rebuild import rebuild

SHAPES = ("box", "cylinder", "arch", "wedge", "gable", "stairs")
ops = bpy.ops.hammerite


@pytest.mark.parametrize("shape", SHAPES)
def test_air_stands_on_the_cursor_and_makes_one_room(scene, shape):
    scene.cursor.location = 5, 6, 7
    getattr(ops, f"add_{shape}")(kind="AIR")
    graph = rebuild(bpy.context)
    assert len(graph.rooms) == 1 and not graph.diagnostics
    low, high = graph.rooms.box[0].reshape(2, 3)
    assert (low + high)[:2] / 2 == pytest.approx((5, 6))
    assert low[2] == pytest.approx(7.18 if shape == "stairs" else 7)
    assert bpy.context.selected_objects == [bpy.context.object]


@pytest.mark.parametrize("shape", SHAPES)
def test_a_solid_takes_space_from_a_room(scene, shape):
    ops.add_box(kind="AIR", size=(10, 10, 4))
    getattr(ops, f"add_{shape}")(kind="SOLID")
    graph = rebuild(bpy.context)
    assert len(graph.rooms) == 1 and 384 <= graph.rooms.volume[0].round(6) < 399.5 and not graph.diagnostics


def test_default_sizes_are_metres_whatever_the_unit_scale(scene):
    scene.unit_settings.scale_length = 0.01
    ops.add_box(kind="AIR")
    assert np.ptp(bpy.context.object.bound_box, axis=0) == pytest.approx((400, 400, 300))
    assert rebuild(bpy.context).rooms.volume == pytest.approx([48])


def test_entities_reach_the_graph(scene):
    ops.add_box(kind="AIR")
    scene.cursor.location = 1, 1, 1
    for kind in ("DOOR", "WEATHER", "SOUND"):
        ops.add_entity(kind=kind)
    entities = rebuild(bpy.context).entities
    assert [len(each) for each in (entities.doors, entities.weather, entities.sounds)] == [1, 1, 1]
    assert entities.sounds[0].position == (1, 1, 1)
