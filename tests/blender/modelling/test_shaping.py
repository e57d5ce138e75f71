"""Clip, Snap and the fixes."""

from math import radians

import bmesh
import bpy
import numpy as np
import pytest
from pytest import approx

from hammerite_addon.core.problems.errors import HammeriteError
from hammerite_addon.scene.modelling.clipping import clip
from hammerite_addon.scene.modelling.materials import mark_sky
from hammerite_addon.scene.modelling.openings import cut_opening
from hammerite_addon.scene.modelling.snapping import snap_wall
from hammerite_addon.scene.names import name_portal
from hammerite_addon.scene.rebuild import rebuild
from support.brushes import add_box
from support.house_scene import add_open_box
from support.modelling import aperture_areas, box_of, two_rooms, volumes
from support.scenes import select_only

ops = bpy.ops.hammerite


def test_both_halves_are_new_unnamed_rooms_that_abut(scene):
    hall, _ = two_rooms(wall=0)
    before = name_portal(bpy.context, int(rebuild(bpy.context).portals.id[0]), "arch")
    mark_sky([hall])
    select_only(hall)
    ops.clip(point=(0, 0, 0), normal=(1, 0, 0))
    graph = rebuild(bpy.context)
    halves = graph.room_brushes.name != "Den"
    assert sorted(graph.rooms.volume[halves]) == approx([36, 72]) and graph.rooms.open_to_sky[halves].all()
    assert not np.isin(graph.rooms.id[halves], before.rooms.id).any() and not any(graph.portals.name)
    assert graph.portals.area == approx([18, 18]) and len(bpy.context.selected_objects) == 2


@pytest.mark.parametrize(("keep", "left"), [("FRONT", 72), ("BACK", 36)])
def test_keeping_one_half_keeps_the_room(scene, keep, left):
    hall = add_box("Hall", (-2, 0, 0), (4, 6, 3))
    twin = hall.copy()
    twin.location.y += 10
    scene.collection.objects.link(twin)
    before = rebuild(bpy.context).rooms.id.tolist()
    clip(bpy.context, [hall], (0, 0, 0), (1, 0, 0), keep)
    assert volumes() == approx([left, 108]) and sorted(rebuild(bpy.context).rooms.id) == sorted(before)


@pytest.mark.parametrize("shape", ["arch", "stairs", "cylinder"])
def test_any_plane_keeps_the_volume_of_a_concave_mirrored_brush(scene, shape):
    rng = np.random.default_rng(3)
    planes = [((0, 0, 0.9), (0, 0, 1)), ((0, 0, 0), (0, 1, 0))]
    for point, normal in [*planes, *[((0, 0, 0.8), rng.normal(size=3)) for _ in range(4)]]:
        bpy.data.batch_remove([obj for obj in scene.objects if not obj.hide_select])
        getattr(ops, f"add_{shape}")(kind="SOLID")
        obj = bpy.context.object
        obj.hammerite.kind, obj.scale = "AIR", (-2, 1, 1)
        whole = sum(volumes())
        clip(bpy.context, [obj], point, normal)
        assert len(aperture_areas()) > 0 and sum(volumes()) == approx(whole, rel=1e-4)


def test_a_ring_is_clipped_with_its_hole_open(scene):
    bpy.ops.mesh.primitive_torus_add(major_segments=8, minor_segments=4)
    ops.set_kind(kind="AIR")
    whole = sum(volumes())
    ops.clip(point=(0, 0, 0.1), normal=(0, 0, 1))
    assert sum(volumes()) == approx(whole, rel=1e-4) and len(aperture_areas()) == 1


def test_openings_go_with_their_half(scene):
    hall, _ = two_rooms()
    doorways = [cut_opening(bpy.context, (4, y, 1), (1, 0, 0), (1, 2)) for y in (1, 5)]
    assert clip(bpy.context, [hall], (0, 3, 0), (0, 1, 0)) == [each.parent for each in doorways]
    assert aperture_areas() == approx([2, 2, 2, 2, 18])


def test_clip_refuses_before_it_changes_anything(scene):
    hall, den = two_rooms()
    den.modifiers.new("Bevel", "BEVEL")
    for message, plane in {"modifiers": ((0, 3, 0), (0, 1, 0)), "none of": ((0, 6, 0), (0, 1, 0))}.items():
        with pytest.raises(HammeriteError, match=message):
            clip(bpy.context, [hall, den], *plane)
    assert box_of(hall) == approx([-2, 0, 0, 4, 6, 3])


@pytest.mark.parametrize("degrees", [0, 10])
def test_a_wall_snaps_onto_the_room_behind_it(scene, degrees):
    _, den = two_rooms(wall=1)
    den.rotation_euler.z, den.scale.y = radians(degrees), 1.5
    ops.snap_wall(point=(4, 3, 1), normal=(1, 0, 0))
    assert aperture_areas() == approx([18 / np.cos(radians(degrees))], rel=1e-4)


def test_a_solid_snaps_onto_its_room_and_a_wall_onto_a_plane(scene):
    hall, _ = two_rooms()
    block = add_box("Block", (0, 1, 0), (1, 2, 1), "SOLID")
    assert snap_wall(bpy.context, (0.5, 1.5, 1), (0, 0, -1)) == block
    assert box_of(block)[5] == approx(3)
    snap_wall(bpy.context, (1, 6, 1), (0, 1, 0), plane=(0, 2, 0, 16))
    assert box_of(hall)[4] == approx(8)


def test_snap_refuses_to_turn_a_room_inside_out(scene):
    hall, _ = two_rooms()
    with pytest.raises(HammeriteError, match="inside out"):
        snap_wall(bpy.context, (4, 3, 1), (1, 0, 0), plane=(1, 0, 0, -5))
    with pytest.raises(HammeriteError, match="No wall lies behind"):
        snap_wall(bpy.context, (8, 3, 1), (1, 0, 0))
    assert box_of(hall) == approx([-2, 0, 0, 4, 6, 3])


@pytest.mark.parametrize("wall", [0.5, -0.5])
def test_selected_faces_snap_in_edit_mode(scene, wall):
    hall, _ = two_rooms(wall)
    select_only(hall)
    bpy.ops.object.mode_set(mode="EDIT")
    bpy.ops.mesh.select_all(action="DESELECT")
    max(bmesh.from_edit_mesh(hall.data).faces, key=lambda face: face.normal.x).select_set(True)
    ops.snap_faces()
    assert aperture_areas() == approx([18]) and hall.mode == "EDIT"


def fix(code):
    assert [each.code for each in rebuild(bpy.context).diagnostics] == [code]
    ops.fix_problem(code=code)
    assert not rebuild(bpy.context).diagnostics


@pytest.mark.parametrize(("wall", "code"), [(0.02, "rooms-nearly-touch"), (-0.02, "thin-overlap")])
@pytest.mark.parametrize("degrees", [0, 25])
def test_a_slip_is_fixed_by_moving_the_smaller_room(scene, wall, code, degrees):
    rooms = two_rooms(wall)
    pivot = bpy.data.objects.new("Pivot", None)
    scene.collection.objects.link(pivot)
    pivot.rotation_euler.z = radians(degrees)
    for room in rooms:
        room.parent = pivot
    fix(code)
    assert aperture_areas() == approx([18]) and volumes() == approx([72, 108])


def test_the_other_fixes(scene):
    add_box("Hall", (0, 0, 0), (8, 8, 3))
    add_box("Block", (1, 1, 0), (2, 2, 1))
    fix("room-swallowed")
    assert volumes() == approx([191])
    add_box("Rock", (10, 0, 0), (14, 4, 4), "SOLID")
    add_box("Cave", (11, 1, 1), (12, 2, 2))
    fix("air-filled")
    add_open_box()
    fix("open-brush")
    assert volumes() == approx([1 / 6, 1, 191])
    porch = add_box("Porch", (-1, 0, 0), (0, 1, 2))
    name_portal(bpy.context, int(rebuild(bpy.context).portals.id[0]), "front")
    porch.location.x -= 3
    fix("name-without-opening")
    with pytest.raises(RuntimeError, match="no longer has"):
        ops.fix_problem(code="air-filled")


@pytest.mark.parametrize(
    ("low", "high", "areas", "left"),
    [((3, 1, 0), (6, 2, 2), [2], 4), ((3, 5, 0), (6, 8, 2), [2, 2], 16), ((-3, 1, 0), (6, 2, 2), [2, 2], 6)],
    ids=["poking in", "at a corner", "right through"],
)
def test_a_trimmed_overlap_can_be_named(scene, low, high, areas, left):
    add_box("Hall", (-2, 0, 0), (4, 6, 3))
    add_box("Corridor", low, high)
    ops.trim_overlap(portal=int(rebuild(bpy.context).portals.id[0]))
    assert aperture_areas() == approx(areas) and sum(volumes()) == approx(108 + left)
    assert "door" in name_portal(bpy.context, int(rebuild(bpy.context).portals.id[0]), "door").portals.name


def test_trimming_leaves_no_overlap_where_the_bigger_room_has_solids(scene):
    add_box("Hall", (-2, 0, 0), (4, 6, 3))
    add_box("Pillar", (3.2, 2.8, 0), (3.6, 3.2, 3), "SOLID")
    corridor = add_box("Corridor", (3, 2, 0), (6, 4, 2))
    ops.trim_overlap(portal=int(rebuild(bpy.context).portals.id[0]))
    assert aperture_areas() == approx([4]) and box_of(corridor) == approx([4, 2, 0, 6, 4, 2], abs=1e-5)


def test_the_halves_of_an_opening_keep_their_shapes(scene):
    two_rooms()
    doorway = cut_opening(bpy.context, (4, 3, 1), (1, 0, 0), (1, 2))
    clip(bpy.context, [doorway], (4.1, 0, 0), (1, 0, 0))
    assert aperture_areas() == approx([2, 2, 2]) and volumes()[:2] == approx([0.2, 0.4], rel=1e-4)


def test_a_bent_face_is_clipped_as_it_is_carved_and_an_open_brush_not_at_all(scene):
    hall = add_box("Hall", (0, 0, 0), (4, 4, 3))
    max(hall.data.vertices, key=lambda vertex: sum(vertex.co)).co.z += 2
    whole = sum(volumes())
    clip(bpy.context, [hall], (1, 0, 0), (1, 0, 0))
    assert sum(volumes()) == approx(whole)
    add_open_box()
    with pytest.raises(HammeriteError, match="not closed"):
        clip(bpy.context, [bpy.data.objects["Leaky"]], (20.5, 0, 0), (1, 0, 0))
