"""The changes that Blender's dependency graph does not report: comings, goings, renames and units."""

from dataclasses import dataclass

import bpy
import numpy as np
from bpy.types import Context

from ...core.arrays.indexing import Array
from ..meshes import read_column
from ..units import metres_per_unit


@dataclass(frozen=True)
class Census:
    scale: float
    view_layer: str
    members: Array
    """The ``session_uid`` of each object in the view layer."""
    uids: Array
    """Of each object in the file, as the next two are."""
    disabled: Array
    names: list[str]
    materials: dict[int, str]

    @staticmethod
    def of(context: Context) -> "Census":
        names = bpy.data.objects.keys()
        return Census(
            metres_per_unit(context.scene),
            context.view_layer.name,
            read_column(context.view_layer.objects, "session_uid", np.int32),
            read_column(bpy.data.objects, "session_uid", np.int32, count=len(names)),
            read_column(bpy.data.objects, "hide_viewport", bool, count=len(names)),
            names,
            {material.session_uid: material.name_full for material in bpy.data.materials},
        )

    def changes_since(self, last: "Census") -> set[int] | None:
        """The objects that came, went or were renamed, or None if any object may read differently."""
        renamed_materials = last.materials.items() - self.materials.items()
        if self.scale != last.scale or self.view_layer != last.view_layer or renamed_materials:
            return None
        changed = set()
        if not np.array_equal(self.members, last.members):
            changed.update(np.setxor1d(self.members, last.members).tolist())
        if self.names != last.names or not np.array_equal(self.uids, last.uids):
            now, before = (set(zip(each.uids.tolist(), each.names, strict=True)) for each in (self, last))
            changed.update(uid for uid, _ in now ^ before)
        return changed
