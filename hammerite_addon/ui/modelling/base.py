"""What the modelling operators share."""

from typing import Any

import bpy
from bpy.props import FloatVectorProperty, StringProperty
from bpy.types import Context, Material

from ...core.problems.errors import HammeriteError
from ...scene.meshes import materials_by_name
from ..reporting import reporting

HIDDEN = {"HIDDEN", "SKIP_SAVE"}


class Edit:
    """An operator with an undo step and a redo panel. It defines ``act``."""

    bl_options = {"REGISTER", "UNDO"}

    @reporting
    def execute(self: Any, context: Context) -> set[str]:
        self.act(context)
        return {"FINISHED"}


class ObjectEdit(Edit):
    @classmethod
    def poll(cls: Any, context: Context) -> bool:
        cls.poll_message_set("Only in Object Mode")
        return bool(context.mode == "OBJECT")


def _material_names(_: object, __: Context, ___: str) -> list[str]:
    return [material.name_full for material in bpy.data.materials]


class WithMaterial:
    material: StringProperty(
        name="Material", description="What to put on the walls", search=_material_names, options={"SKIP_SAVE"}
    )

    def chosen_material(self: Any) -> Material | None:
        material = materials_by_name().get(self.material)
        if self.material and material is None:
            raise HammeriteError(f'No material is called "{self.material}"')
        return material


class OnWall:
    point: FloatVectorProperty(name="Point", description="A point on the wall", subtype="XYZ", options=HIDDEN)
    normal: FloatVectorProperty(name="Normal", description="From the room into the wall", options=HIDDEN)
