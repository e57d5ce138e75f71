"""Reading ordinary objects as walls."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np
from bpy.types import Context, Object

from ...core.arrays.indexing import Array
from ...core.level.brush import Brush, Mesh
from ..doors.leaves import door_of, is_leaf, leaf_of
from ..kinds import kind_of, may_instance
from ..meshes import read_mesh
from ..sync.hidden import revealed
from ..textures import materials_of
from ..units import metres_per_unit


def in_level(context: Context, objects: Iterable[Object]) -> list[Object]:
    members = set(context.view_layer.objects)
    return [obj for obj in objects if obj in members]


def meant_as_walls(objects: list[Object], alone: bool) -> list[Object]:
    """Less what Select All brings along and is never seen, such as a Boolean's cutter, which would seal its doorway.

    If they are ``alone`` in the selection and none is seen, they are meant after all.
    """
    booleans = [each for obj in objects for each in obj.modifiers if each.type == "BOOLEAN"]
    cutters = {each.object for each in booleans if each.operand_type == "OBJECT"}
    groups = {each.collection for each in booleans if each.operand_type == "COLLECTION" and each.collection}
    cutters.update(obj for group in groups for obj in group.all_objects)
    wanted = [obj for obj in objects if obj not in cutters and not _is_no_wall(obj)]
    seen = [obj for obj in wanted if not obj.hide_render]
    return wanted if alone and not any(obj.type == "MESH" or obj.is_instancer for obj in seen) else seen


def _is_no_wall(obj: Object) -> bool:
    return bool(obj.is_property_set("hammerite") and obj.hammerite.found.no_wall)


def read_doors(context: Context, doors: list[Object]) -> dict[Object, list[Brush]]:
    """The meshes of each, as they stand when it is shut."""
    wanted, leaves = set(doors), dict[Object, list[Brush]]()
    owners = {obj: door_of(obj) or obj for obj in context.view_layer.objects} if doors else {}
    for obj, parts in read_meshes(context, [obj for obj, door in owners.items() if door in wanted]).items():
        back = _shutting(obj, metres_per_unit(context.scene))
        leaves.setdefault(owners[obj], []).extend(replace(part, matrix=back @ part.matrix) for part in parts)
    return leaves


def _shutting(part: Object, scale: float) -> Array:
    """What moves a part of a door from where it is to where it is shut, in the world's metres."""
    while part.parent and not is_leaf(part):
        part = part.parent
    if not is_leaf(part):
        return np.eye(4)
    move = np.array(part.parent.matrix_world @ leaf_of(part).shut @ part.matrix_world.inverted_safe(), float)
    move[:3, 3] *= scale
    return move


def read_meshes(context: Context, objects: list[Object]) -> dict[Object, list[Brush]]:
    """For each object with faces: its own mesh as evaluated, and those of the ordinary objects that it instances."""
    if not objects:
        return {}
    parts: dict[Object, list[Brush]] = {obj: [] for obj in objects}
    meshes: dict[int, Mesh] = {}
    to_metres = np.diag([metres_per_unit(context.scene)] * 3 + [1])

    def add(owner: Object, evaluated: Object, matrix: Array) -> None:
        if evaluated.type == "MESH" and len(evaluated.data.polygons):
            if (pointer := evaluated.data.as_pointer()) not in meshes:
                meshes[pointer] = read_mesh(evaluated.data, with_uvs=False)
            place = to_metres @ np.array(matrix, float)
            parts[owner].append(Brush(owner.name, meshes[pointer], place, materials=materials_of(evaluated)))

    instancers = {obj for obj in objects if obj.type != "MESH" or may_instance(obj)}
    unseen = [obj for obj in objects if not obj.visible_get(view_layer=context.view_layer)]
    with revealed(context.view_layer, unseen, instancers):
        depsgraph = context.evaluated_depsgraph_get()
        for obj in objects:
            evaluated = obj.evaluated_get(depsgraph)
            add(obj, evaluated, evaluated.matrix_world)
        for instance in depsgraph.object_instances if instancers else ():
            if instance.is_instance and (owner := instance.parent.original) in instancers:
                source = instance.object.original
                if source == owner or kind_of(source) == "NONE":
                    add(owner, instance.object, instance.matrix_world)
    return {obj: own for obj, own in parts.items() if own}
