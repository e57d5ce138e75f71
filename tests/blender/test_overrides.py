"""Our settings can be changed in a library override."""

import bpy

from support.hearing import add_entity
from support.scenes import add_hall_and_porch, new_collection, rebuilt, reopen

NOT_SETTINGS = {"labels", "width", "height", "lock_textures"}
"""Names come from the library. The others change the mesh, which an override shares with it."""


def locked(struct, path):
    """The paths of the properties within this one that an override could not change."""
    for each in struct.properties:
        if each.is_runtime and each.identifier not in NOT_SETTINGS:
            if not each.is_overridable:
                yield f"{path}.{each.identifier}"
            if (
                each.type in ("POINTER", "COLLECTION")
                and getattr(each.fixed_type.base, "identifier", "") == "PropertyGroup"
            ):
                yield from locked(each.fixed_type, f"{path}.{each.identifier}")


def test_every_setting_of_an_object_a_mesh_or_a_material_is_overridable():
    kinds = bpy.types.Object, bpy.types.Mesh, bpy.types.Material, bpy.types.Light, bpy.types.Collection
    roots = [each for kind in kinds for each in kind.bl_rna.properties if each.identifier.startswith("hammerite")]
    assert len(roots) >= 3
    assert all(root.is_overridable for root in roots)
    assert [path for root in roots for path in locked(root.fixed_type, root.identifier)] == []


def test_the_settings_of_an_overridden_brush_and_door_count_and_are_saved(scene, tmp_path):
    kit, library = new_collection("Kit", linked=False), str(tmp_path / "kit.blend")
    add_hall_and_porch(kit)
    door = add_entity("Door", "DOOR", (4, 1.5, 1))
    kit.objects.link(door)
    bpy.data.libraries.write(library, {kit})
    bpy.data.batch_remove([kit, *kit.objects])
    with bpy.data.libraries.load(library, link=True) as (_, loaded):
        loaded.collections = ["Kit"]
    loaded.collections[0].override_hierarchy_create(scene, bpy.context.view_layer, do_fully_editable=True)
    hall, door = (scene.objects[name].hammerite for name in ("Hall", "Door"))
    assert not hall.is_property_readonly("zone") and not door.door.is_property_readonly("openness")
    hall.excluded, hall.order, door.door.openness = True, 2, 0.5
    bpy.ops.ed.undo_push(message="Changed")
    reopen(tmp_path / "house.blend")
    graph = rebuilt()
    assert graph.entities.doors[0].openness == 0.5
    assert sorted(zip(graph.room_brushes.excluded, graph.room_brushes.order, strict=True)) == [(False, 0), (True, 2)]
