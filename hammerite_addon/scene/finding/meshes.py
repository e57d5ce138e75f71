"""Reading ordinary objects as walls."""

from collections.abc import Iterable

import numpy as np
from bpy.types import Context, Object

from ...core.arrays.indexing import Array
from ...core.level.brush import Brush, Mesh
from ..kinds import kind_of, may_instance
from ..meshes import read_mesh
from ..sync.hidden import revealed
from ..textures import materials_of
from ..units import metres_per_unit


def in_level(context: Context, objects: Iterable[Object]) -> list[Object]:
    members = set(context.view_layer.objects)
    return [obj for obj in objects if obj in members]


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
