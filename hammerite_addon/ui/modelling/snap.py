"""Snap."""

from bpy.props import FloatVectorProperty
from bpy.types import Context, Operator, WorkSpaceTool

from ...scene.modelling.snapping import snap_selected_faces, snap_wall
from .base import HIDDEN, Edit, OnWall
from .gesture import AT_ONCE, Gesture, GestureTool, Stroke, hover
from .proposals import propose_snap
from .sketch import Proposal


class HAMMERITE_OT_snap_wall(Gesture, OnWall, Operator):
    """Click a wall to move it onto the neighbour behind it, or drag from it to the wall that it should line up with"""

    bl_idname = "hammerite.snap_wall"
    bl_label = "Snap Wall"
    hint = "Click: move a wall onto its neighbour    Drag: line it up with another wall"

    plane: FloatVectorProperty(
        name="Plane",
        description="Its normal and its distance from the origin. Zero for the nearest wall",
        size=4,
        options=HIDDEN,
    )

    @staticmethod
    def propose(context: Context, stroke: Stroke) -> Proposal:
        return propose_snap(context, stroke)

    def act(self, context: Context) -> None:
        snap_wall(context, self.point, self.normal, self.plane if any(self.plane) else None)


class HAMMERITE_OT_snap_faces(Edit, Operator):
    """Move each selected face onto the nearest wall that it looks at, so that the two abut"""

    bl_idname = "hammerite.snap_faces"
    bl_label = "Snap Faces to Neighbour"

    @classmethod
    def poll(cls, context: Context) -> bool:
        cls.poll_message_set("Only in a brush's Edit Mode")
        return bool(context.mode == "EDIT_MESH")

    def act(self, context: Context) -> None:
        snap_selected_faces(context)


class SnapTool(GestureTool, WorkSpaceTool):
    bl_idname = "hammerite.snap_tool"
    bl_label = "Snap Wall"
    bl_description = HAMMERITE_OT_snap_wall.__doc__
    bl_icon = "ops.transform.push_pull"
    bl_keymap = ((HAMMERITE_OT_snap_wall.bl_idname, {"type": "LEFTMOUSE", "value": "PRESS"}, AT_ONCE),)
    draw_cursor = hover(HAMMERITE_OT_snap_wall)


CLASSES = (HAMMERITE_OT_snap_wall, HAMMERITE_OT_snap_faces)
TOOLS = ((SnapTool, {"separator": False}),)
