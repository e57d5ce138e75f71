"""Clip."""

from bpy.props import EnumProperty, FloatVectorProperty
from bpy.types import Context, Operator, UILayout, WorkSpaceTool

from ...scene.modelling.clipping import clip
from ...scene.modelling.selecting import show_new
from .gesture import AT_ONCE, Gesture, GestureTool, Stroke
from .proposals import propose_clip
from .sketch import Proposal


class HAMMERITE_OT_clip(Gesture, Operator):
    """Drag a line across the selected brushes to cut each in two"""

    bl_idname = "hammerite.clip"
    bl_label = "Clip"
    hint = "Drag: draw the cut    Ctrl: in steps of 15° and 10 cm"

    point: FloatVectorProperty(name="Plane Point", description="A point on the plane", subtype="XYZ_LENGTH")
    normal: FloatVectorProperty(
        name="Plane Normal", description="The way that the plane faces", default=(1, 0, 0), subtype="XYZ"
    )
    keep: EnumProperty(
        name="Keep",
        description="Which halves remain",
        items=(
            ("BOTH", "Both", "Keep both halves, as new brushes"),
            ("FRONT", "Front", "Keep the half that the plane faces, to the left of the line as it was drawn"),
            ("BACK", "Back", "Keep the half behind the plane, to the right of the line as it was drawn"),
        ),
    )

    @staticmethod
    def propose(context: Context, stroke: Stroke) -> Proposal:
        return propose_clip(context, stroke)

    def act(self, context: Context) -> None:
        show_new(context, clip(context, context.selected_objects, self.point, self.normal, self.keep))


class ClipTool(GestureTool, WorkSpaceTool):
    bl_idname = "hammerite.clip_tool"
    bl_label = "Clip"
    bl_description = "Drag a line across the selected brushes to cut each in two"
    bl_icon = "ops.mesh.bisect"
    bl_keymap = ((HAMMERITE_OT_clip.bl_idname, {"type": "LEFTMOUSE", "value": "CLICK_DRAG", "ctrl": -1}, AT_ONCE),)

    @staticmethod
    def draw_settings(_: Context, layout: UILayout, tool: WorkSpaceTool) -> None:
        layout.prop(tool.operator_properties(HAMMERITE_OT_clip.bl_idname), "keep")


CLASSES = (HAMMERITE_OT_clip,)
TOOLS = ((ClipTool, {"separator": False}),)
