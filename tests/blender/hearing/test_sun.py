import bpy
import numpy as np
import pytest

from hammerite_addon.core.level.daylight import daylight
from hammerite_addon.scene.rebuild import rebuild
from hammerite_addon.scene.sound.daylight import is_linked
from hammerite_addon.scene.sound.props import update_unlit_props
from support.brushes import add_box

SIZE = 24


@pytest.fixture
def hall(scene):
    """Morning sun falls through the window onto the floor, which a camera under the ceiling sees."""
    add_box("Yard", (-6, -5, 0), (0, 5, 3), sky=True)
    add_box("Window", (0, -1, 0.5), (0.2, 1, 2.5))
    scene.camera = bpy.data.objects.new("Camera", bpy.data.cameras.new("Camera"))
    scene.collection.objects.link(scene.camera)
    scene.camera.location, scene.camera.data.type, scene.camera.data.ortho_scale = (2.3, 0, 2.9), "ORTHO", 4
    scene.render.engine, scene.render.resolution_x, scene.render.resolution_y = "CYCLES", SIZE, SIZE
    scene.cycles.samples, scene.cycles.use_denoising, scene.cycles.max_bounces = 4, False, 0
    scene.cycles.filter_width = 0.01
    return add_box("Hall", (0.2, -3, 0), (6, 3, 3))


def lit_floor(path):
    rebuild(bpy.context)
    bpy.context.scene.render.filepath = str(path / "render.png")
    bpy.ops.render.render(write_still=True)
    return np.array(bpy.data.images.load(str(path / "render.png")).pixels)[::4] > 0.2


def test_a_render_agrees_with_the_daylight_query(hall, tmp_path):
    bpy.ops.hammerite.add_sun()
    bpy.context.object.rotation_euler, bpy.context.object.data.angle = (0, -np.pi / 4, 0), 0
    y, x = ((np.indices((SIZE, SIZE)).reshape(2, -1) + 0.5) / SIZE - 0.5) * 4
    expected = daylight(rebuild(bpy.context), np.column_stack([x + 2.3, y, 0 * x]), (1, 0, -1))
    assert 0.1 < expected.mean() < 0.5
    assert np.array_equal(lit_floor(tmp_path), expected)
    hall.hammerite.lighting = "INTERIOR"
    assert not lit_floor(tmp_path).any()


def test_a_lamp_of_the_user_changes_only_on_request_and_keeps_its_own_linking(scene, hall, tmp_path):
    hall.hammerite.lighting = "INTERIOR"
    bpy.ops.object.light_add(type="SUN", rotation=(0, -np.pi / 4, 0))
    sun, own = bpy.context.object, bpy.data.collections.new("Own")
    own.objects.link(hall)
    own.collection_objects[0].light_linking.link_state = "EXCLUDE"
    sun.light_linking.receiver_collection = own
    assert lit_floor(tmp_path).any()
    assert sun.light_linking.receiver_collection == own
    bpy.ops.hammerite.link_suns()
    assert is_linked(scene, sun)
    assert not lit_floor(tmp_path).any()
    assert sun.light_linking.receiver_collection.collection_objects[0].light_linking.link_state == "EXCLUDE"
    assert not own.children


def test_a_prop_gets_no_sun_while_it_stands_in_a_room_that_does_not_reach_the_sky(scene, hall, tmp_path):
    bpy.ops.mesh.primitive_plane_add(size=1, location=(1.5, 0, 0.1))
    rug, home = bpy.context.object, list(bpy.context.collection.objects)
    bpy.ops.hammerite.add_sun()
    sun = bpy.context.object
    sun.rotation_euler = (0, -np.pi / 4, 0)
    hall.hammerite.lighting = "INTERIOR"
    assert not lit_floor(tmp_path).any()
    listed = sun.light_linking.receiver_collection.children["Unlit Props"].objects
    assert list(listed) == [rug]
    assert set(bpy.context.collection.objects) == {*home, sun}
    for x, unlit in ((0.1, False), (3, True), (30, False), (2, True)):
        rug.location.x = x
        bpy.context.view_layer.update()
        update_unlit_props(scene)
        assert list(listed) == [rug] * unlit
    rug.location.x = 1.5
    rug.keyframe_insert("location")
    assert lit_floor(tmp_path).any()
