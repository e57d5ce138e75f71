"""A leaf is seen to open, and undo takes it back."""

import bpy
import numpy as np

from hammerite_addon.scene.backfaces import see_inside
from hammerite_addon.scene.modelling.openings import cut_opening
from support.modelling import two_rooms
from support.scenes import select_only


def test_a_door_is_seen_to_open_and_one_undo_takes_it_away(window):
    two_rooms()
    select_only(cut_opening(bpy.context, (4, 3, 1), (1, 0, 0), (1, 2)))
    see_inside()
    bpy.ops.ed.undo_push(message="Cut")
    yield from window.open_sidebar()
    yield from window.look((4, 3, 1), (1, 0, 0), 3.5)

    def seen():
        return window.colour_at((yield from window.screenshot()), (4.15, 2.8, 1.4))

    empty = yield from seen()
    with window.override():
        bpy.ops.hammerite.add_door("EXEC_DEFAULT", True)
    red, green, blue = yield from seen()
    assert red > green > blue and np.abs(empty - (red, green, blue)).max() > 30
    bpy.context.object.hammerite.door.openness = 1
    assert np.abs((yield from seen()) - empty).max() < 5
    yield from window.press("Z", ctrl=True)
    assert not [obj.name for obj in bpy.data.objects if obj.name in ("Door", "Door Leaf")]
