"""After any series of edits, the graph is the one that is stored, and the one that a fresh carve gives."""

import random

import bmesh
import bpy
import numpy as np
import pytest

from hammerite_addon.core.carve import carve
from hammerite_addon.core.formats.graph.writing import graph_json
from hammerite_addon.core.level.order import in_order
from hammerite_addon.core.modelling.idle_solids import NO_WALL
from hammerite_addon.scene.rebuild import is_out_of_date, rebuild
from hammerite_addon.scene.storage.provisional import note_undo_step, without_undo_step
from hammerite_addon.scene.sync.reader import read
from support.brushes import add_box
from support.scenes import add_instance, new_collection, reopen, select_only, shell_objects

ops = bpy.ops.object


def rebuild_live():
    with without_undo_step():
        return rebuild(bpy.context, thorough=False)


def corner(rng):
    return np.array([rng.randrange(6), rng.randrange(6), 0])


def add(rng, _):
    low, collection = corner(rng), bpy.data.collections[rng.choice(["Kit", "Wing"])]
    add_box("Brush", low, low + rng.choices([1, 2, 3], k=3), rng.choice(["AIR", "AIR", "SOLID"]), collection)


def edit_mesh(rng, brush):
    ops.mode_set(mode="EDIT")
    for vertex in bmesh.from_edit_mesh(brush.data).verts:
        vertex.co.x += 1
    bmesh.update_edit_mesh(brush.data)
    if rng.random() < 0.5:
        rebuild_live()
    ops.mode_set(mode="OBJECT")


def paint(rng, brush):
    brush.data.materials.clear()
    brush.data.materials.append(bpy.data.materials.new(rng.choice(["sky_day", "wood"])))


def rename_material(rng, brush):
    if brush.active_material:
        brush.active_material.name = rng.choice(["sky_night", "stone"])


def join(rng, brush):
    select_only(rng.choice(visible_brushes()), brush)
    ops.join()


def separate(*_):
    bpy.ops.mesh.separate(type="LOOSE")


def name_an_opening(rng, _):
    portals = rebuild_live().portals
    if portals.aperture.any():
        bpy.ops.hammerite.name_portal(portal=rng.choice(portals.id[portals.aperture].tolist()), name=str(rng.random()))


def toggle(owner, switch):
    setattr(owner, switch, not getattr(owner, switch))


def undo(*_):
    bpy.ops.ed.undo()


EDITS = [
    *(add, add, edit_mesh, paint, rename_material, join, separate, name_an_opening, undo, undo),
    lambda rng, brush: setattr(brush, "location", corner(rng)),
    lambda rng, brush: setattr(brush, "name", rng.choice("ABC")),
    lambda rng, brush: setattr(brush, "parent", bpy.data.objects["Handle"]),
    lambda rng, brush: setattr(brush.hammerite, "order", rng.randrange(2)),
    lambda rng, brush: setattr(brush.hammerite, "kind", rng.choice(["AIR", "SOLID", "NONE"])),
    lambda rng, _: setattr(bpy.data.objects[rng.choice(["Instance", "Handle"])], "location", corner(rng)),
    lambda rng, _: setattr(bpy.data.collections["Kit"], "instance_offset", corner(rng)),
    lambda rng, _: toggle(rng.choice([each for each in bpy.data.objects if each.name[0] != "~"]), "hide_viewport"),
    lambda rng, _: toggle(bpy.data.collections["Kit"], "hide_viewport"),
    lambda rng, _: toggle(bpy.context.view_layer.layer_collection.children[rng.choice(["Kit", "Wing"])], "exclude"),
    lambda rng, _: ops.duplicate(linked=rng.random() < 0.5),
    lambda _, brush: brush.modifiers.new("Array", "ARRAY"),
    lambda _, brush: brush.hide_set(True),
    lambda *_: ops.delete(),
    lambda *_: ops.convert(target="MESH"),
    lambda *_: ops.make_single_user(object=True, obdata=True),
    lambda *_: ops.transform_apply(isolate_users=True),
]


def visible_brushes():
    bpy.context.view_layer.update()
    return [obj for obj in bpy.context.view_layer.objects if obj.name[0] != "~" and obj.data and obj.visible_get()]


def summary(graph):
    """All that does not depend on ids."""
    rooms, portals = graph.rooms, graph.portals
    return (
        sorted(zip(graph.room_brushes.name, rooms.volume.round(4), rooms.open_to_sky, graph.reaches_sky, strict=True)),
        sorted(zip(portals.aperture, portals.area.round(4), strict=True)),
        sorted(each.code for each in graph.diagnostics if each.code not in ("name-without-opening", NO_WALL)),
    )


def shell_area():
    return sum(face.area for obj in shell_objects(bpy.context.scene) for face in obj.data.polygons)


@pytest.mark.parametrize("seed", range(6))
def test_edits_give_what_reopening_and_a_fresh_carve_give(scene, seed, tmp_path):
    rng = random.Random(seed)
    new_collection("Wing")
    add_instance(new_collection("Kit"), (3, 0, 0))
    scene.collection.objects.link(bpy.data.objects.new("Handle", None))
    for _ in range(6):
        add(rng, None)
    for _ in range(2):
        bpy.ops.ed.undo_push(message="Start")
    for _ in range(25):
        edit, brushes = rng.choice(EDITS), visible_brushes()
        if brushes:
            select_only(rng.choice(brushes))
        (edit if brushes else add)(rng, bpy.context.object)
        bpy.ops.ed.undo_push(message="Edit")
        note_undo_step()
        if rng.random() < 0.7:
            rebuild_live()
    edited, area = rebuild(bpy.context), shell_area()
    reopen(tmp_path / "level.blend")
    assert not is_out_of_date(bpy.context)
    assert graph_json(in_order(rebuild(bpy.context)), "Y", []) == graph_json(in_order(edited), "Y", [])
    assert summary(carve(read(bpy.context).brushes).graph) == summary(edited)
    bpy.data.batch_remove(shell_objects(bpy.context.scene))
    rebuild(bpy.context)
    assert shell_area() == pytest.approx(area)
