"""A door and its name keep all of their opening, whatever is built in it."""

import bpy
import pytest

from hammerite_addon.core.level.doors import hang_doors
from hammerite_addon.scene.doors.adding import add_door
from support.brushes import add_box
from support.scenes import name_at, rebuilt


@pytest.fixture(autouse=True)
def yard(scene):
    add_box("Yard", (-8, -5, 0), (0, 5, 5))


def openings():
    found = rebuilt().openings
    return list(zip(found.name, found.portals.counts.tolist(), strict=True))


@pytest.mark.parametrize("named", ["before", "after", "never"])
def test_a_post_shrinks_neither_a_gate_nor_its_leaves(named):
    add_box("Hall", (0, -2, 0), (7, 2, 2.5))
    door = add_door(bpy.context, int(rebuilt().portals.id[0]), "DOUBLE")
    if named == "before":
        name_at((0, 0, 1), "gate")
    add_box("Post", (-0.1, 0.9, 0), (0.1, 1.1, 5), "SOLID")
    if named == "after":
        name_at((0, 1.5, 1), "gate")
    door.hammerite.door.portal = name = "" if named == "never" else "gate"
    assert openings() == [(name, 2)]
    assert door.hammerite.door.size[:] == pytest.approx((4, 2.5))


def test_a_plain_brush_that_pokes_into_its_rooms_takes_a_name():
    add_box("Hall", (0.3, -3, 0), (7, 3, 3))
    doorway = add_box("Doorway", (-0.1, -0.5, 0), (0.4, 0.5, 2.1))
    name_at((0, 0, 1), "front")
    doorway.location.y += 2
    assert openings() == [("front", 2)]


def test_meshes_that_are_doors_share_an_opening_by_their_widths():
    add_box("Hall", (0, 0, 0), (7, 2, 2))
    add_box("Narrow", (0, 0, 0), (0.05, 0.5, 2), "DOOR")
    add_box("Wide", (0, 0.5, 0), (0.05, 1, 2), "DOOR").scale.y = 3
    assert hang_doors(rebuilt()).share == pytest.approx([0.25, 0.75])
