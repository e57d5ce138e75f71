"""Snap."""

import numpy as np
from bpy.props import FloatVectorProperty
from bpy.types import Context, Operator, WorkSpaceTool

from ...core.geometry.tolerances import TOUCH
from ...core.modelling.picking import wall_outline
from ...core.modelling.snapping import plane_behind
from ...scene.modelling.snapping import snap_selected_faces, snap_wall
from ...scene.units import metres_per_unit
from ..views.sidebar import measure
from .base import HIDDEN, Edit, OnWall
from .gesture import AT_ONCE, Gesture, GestureTool, hover
from .pointer import graph_to_point_at, wall_or_line_under, wall_settings
from .sketch import swept
from .strokes import Proposal, Stroke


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
        graph = graph_to_point_at(context)
        if (hit := wall_or_line_under(context, stroke.start)) is None:
            return Proposal()
        outline = wall_outline(graph, hit)
        if stroke.end is None:
            plane = plane_behind(graph, hit)
        elif (other := wall_or_line_under(context, stroke.end)) and abs(other.normal @ hit.normal) > 0.5:
            plane = graph.rooms.walls.values.plane[other.wall]
        else:
            return Proposal("Drag to a wall that runs the same way", outline)
        if plane is None:
            return Proposal("No wall lies behind this one. Drag to the wall that it should line up with", outline)
        moves = (plane[3] - outline @ plane[:3])[..., None] * hit.normal / (hit.normal @ plane[:3])
        if (distance := np.linalg.norm(moves, axis=2).max()) <= TOUCH / 10:
            return Proposal("It is already in line", outline)
        settings = {"plane": plane / (1, 1, 1, metres_per_unit(context.scene))}
        settings |= wall_settings(context, hit.point, hit.normal)
        return Proposal(f"Move by {measure(context.scene, distance)}", swept(outline, moves), settings)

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
