"""What the modelling operators share."""

from typing import Any

from bpy.props import FloatVectorProperty
from bpy.types import Context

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


class OnWall:
    point: FloatVectorProperty(name="Point", description="A point on the wall", subtype="XYZ", options=HIDDEN)
    normal: FloatVectorProperty(name="Normal", description="From the room into the wall", options=HIDDEN)
