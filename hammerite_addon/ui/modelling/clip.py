"""Clip."""

import numpy as np
from bpy.props import EnumProperty, FloatVectorProperty
from bpy.types import Context, Operator, UILayout, WorkSpaceTool

from ...core.geometry.tolerances import TOUCH
from ...core.modelling.projection import surface_axes
from ...core.modelling.snapping import plane_on_line
from ...core.problems.errors import HammeriteError
from ...scene.modelling.brushes import editable_brushes
from ...scene.modelling.clipping import clip, cross_section
from ...scene.modelling.selecting import show_new
from ...scene.units import metres_per_unit
from .gesture import AT_ONCE, PRESS, Gesture, GestureTool
from .pointer import is_snapping, magnet_at, mouse_ray, point_on_plane, wall_under
from .strokes import Proposal, Stroke

_MOST_SECTIONS = 50


class HAMMERITE_OT_clip(Gesture, Operator):
    """Drag a line across the selected brushes to cut each in two"""

    bl_idname = "hammerite.clip"
    bl_label = "Clip"
    hint = "Drag: draw the cut    Ctrl: snapping    Shift: finer"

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
        if not (brushes := editable_brushes(context.selected_objects)):
            raise HammeriteError("Select the brushes to clip first")
        if stroke.end is None:
            return Proposal("Drag a line across the selected brushes")
        scale, middle = metres_per_unit(context.scene), np.add(stroke.start, stroke.end) / 2
        # The cut stands square on the surface that it is drawn on, so that perspective does not tilt it.
        anchor, facing = np.array(brushes[0].matrix_world.translation) * scale, np.eye(3)[2]
        if context.region_data.is_orthographic_side_view:
            facing = -mouse_ray(context, middle).direction
        elif hit := wall_under(context, middle):
            anchor, facing = hit.point, -hit.normal
        start, end = (point_on_plane(context, each, anchor, facing) for each in (stroke.start, stroke.end))
        if start is None or end is None:
            return Proposal("Draw the line on a floor or a wall")
        (start, guides), (end, more) = (
            magnet_at(context, stroke, at).pull(at, surface_axes(facing)) for at in (start, end)
        )
        if np.linalg.norm(end - start) < TOUCH:
            return Proposal("Drag further. Shift snaps more finely")
        point, normal = plane_on_line(start, end, facing, straighten=not is_snapping(context, stroke))
        line = np.array([[each - (each - point) @ normal * normal for each in (start, end)]])
        sections = [cross_section(context.scene, obj, point, normal) for obj in brushes[:_MOST_SECTIONS]]
        settings = {"point": point / scale, "normal": normal}
        return Proposal("", np.concatenate([line, *sections]), settings, guides=np.concatenate([guides, more]))

    def act(self, context: Context) -> None:
        show_new(context, clip(context, context.selected_objects, self.point, self.normal, self.keep))


class ClipTool(GestureTool, WorkSpaceTool):
    bl_idname = "hammerite.clip_tool"
    bl_label = "Clip"
    bl_description = "Drag a line across the selected brushes to cut each in two"
    bl_icon = "ops.mesh.bisect"
    bl_keymap = ((HAMMERITE_OT_clip.bl_idname, PRESS | {"value": "CLICK_DRAG"}, AT_ONCE),)

    @staticmethod
    def draw_settings(_: Context, layout: UILayout, tool: WorkSpaceTool) -> None:
        layout.prop(tool.operator_properties(HAMMERITE_OT_clip.bl_idname), "keep")


CLASSES = (HAMMERITE_OT_clip,)
TOOLS = ((ClipTool, {"separator": False}),)
