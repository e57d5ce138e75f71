import bpy

from support.brushes import add_box
from support.scenes import select_only


def test_a_deleted_listener_is_forgotten_and_a_hidden_one_is_not(scene):
    add_box("Hall", (0, 0, 0), (4, 4, 3))
    bpy.ops.hammerite.add_listener()
    listener = scene.hammerite.hearing.listener
    listener.hide_viewport = True
    bpy.context.view_layer.update()
    assert scene.hammerite.hearing.listener == listener
    listener.hide_viewport = False
    select_only(listener)
    bpy.ops.object.delete()
    assert scene.hammerite.hearing.listener is None
