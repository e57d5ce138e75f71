"""Resize: dragging a brush's face, without Edit Mode."""

from contextlib import ExitStack
from dataclasses import replace

import numpy as np
from bpy.props import BoolProperty, FloatProperty, StringProperty
from bpy.types import Context, Object, Operator, UILayout, WorkSpaceTool

from ...core.arrays.indexing import Array
from ...core.geometry.tolerances import TOUCH
from ...core.level.brush import Brush
from ...core.level.graph import Graph
from ...core.modelling.flat_faces import FlatFace, flat_face_at, flat_faces
from ...core.modelling.neighbours import following_walls
from ...core.modelling.projection import face_polygons
from ...core.problems.errors import HammeriteError
from ...scene.modelling.brushes import editable_brushes
from ...scene.modelling.editing import base_brush, brush_to_edit, no_such_face
from ...scene.modelling.resizing import move_face
from ...scene.modelling.selecting import select_only
from ...scene.sync.reader import keys_of
from ...scene.units import metres_per_unit
from ..views.batches import sides_of
from ..views.memo import remembered
from ..views.shown import shown_graph
from ..views.sight import sight_of
from ..views.viewport import add_drawing
from .base import HIDDEN, OnWall
from .gesture import AT_ONCE, PRESS, Gesture, GestureTool, hover
from .pointer import PICK_PIXELS, axis_cut, in_region, magnet_at, travel_along, wall_or_line_under, wall_settings
from .sketch import draw_handles, swept
from .strokes import Pixel, Proposal, Stroke

_MOST_FACES = 100
"""A brush with more has no handles, which would hide it."""


class HAMMERITE_OT_resize(Gesture, OnWall, Operator):
    """Drag a wall, a floorplan's line or a handle of the active brush, to move that face in or out"""

    bl_idname = "hammerite.resize"
    bl_label = "Resize"
    hint = "Drag: move a face    Alt: neighbours follow, or not    Ctrl: snapping    Shift: finer    Digits, Tab: type"

    brush: StringProperty(name="Brush", description="The name of the brush", options=HIDDEN)
    distance: FloatProperty(
        name="Distance", description="From the air into the wall", subtype="DISTANCE", options={"SKIP_SAVE"}
    )
    follow: BoolProperty(
        name="Neighbours Follow",
        description="Also move the faces that abut this one, or that are the other side of its wall",
        options={"SKIP_SAVE"},
    )

    @staticmethod
    def propose(context: Context, stroke: Stroke) -> Proposal:
        if (grip := _handle_under(context, stroke.start) or _face_under(context, stroke.start)) is None:
            return Proposal()
        obj, brush, face, point = grip
        normal, follow = -face.facing, context.scene.hammerite_tools.follow != stroke.alt
        outward = -1 if brush.solid else 1
        size = float(((point - face_polygons(brush).values) @ normal * outward).max())
        distance, guides = _distance(context, stroke, point, normal) if stroke.end else (0.0, None)
        (distance,) = stroke.with_typed([distance])
        if stroke.typed and stroke.typed[1] is not None:
            distance = (stroke.typed[1] - size) * outward
        edges, graph, keys = face.edges, shown_graph(context), keys_of(context.scene, obj)
        if follow and graph and keys:
            edges = np.concatenate([edges, _following_edges(graph, keys[0], tuple(point), tuple(normal))])
        lengths = [("Move ", distance), ("    Size ", size + outward * distance)]
        proposal = Proposal(
            "", swept(edges, distance * normal), None, lengths if stroke.end or distance else (), guides
        )
        if size + outward * distance < 10 * TOUCH:
            return proposal._replace(text="Nothing would be left of it")
        settings = {"brush": obj.name, "distance": distance / metres_per_unit(context.scene), "follow": follow}
        return proposal._replace(settings=settings | wall_settings(context, point, normal))

    def act(self, context: Context) -> None:
        if (obj := context.view_layer.objects.get(self.brush)) is None:
            raise HammeriteError(f'No brush is called "{self.brush}"')
        if self.distance:
            move_face(context, obj, self.point, self.normal, self.distance, self.follow)
        if obj.visible_get():
            select_only(context, [obj])


_Grip = tuple[Object, Brush, FlatFace, Array]


def _face_under(context: Context, mouse: Pixel) -> _Grip | None:
    if (hit := wall_or_line_under(context, mouse, apertures=True)) is None:
        return None
    obj = brush_to_edit(context.scene, hit.source)
    brush = base_brush(context.scene, obj)
    if (face := flat_face_at(brush, hit.point, hit.normal)) is None:
        raise no_such_face(obj)
    return obj, brush, face, hit.point


def _handles(context: Context) -> list[_Grip]:
    """One on each face of the active brush, since those nearest the viewer, and those that abut a room, do not show."""
    obj = context.active_object
    if not (obj and obj.select_get() and editable_brushes([obj]) and obj.type == "MESH" and obj.data.is_editable):
        return []
    if len(obj.data.polygons) > _MOST_FACES:
        return []
    brush, cut = base_brush(context.scene, obj), axis_cut(context)
    return [
        (obj, brush, face, face.middle) for face in flat_faces(brush) if not cut or abs(face.facing[cut.axis]) < 0.99
    ]


def _handle_under(context: Context, mouse: Pixel) -> _Grip | None:
    if not (handles := _handles(context)):
        return None
    sight = sight_of(context)
    pixels, depths = sight.project(np.array([point for *_, point in handles]))
    gaps = np.where(depths > 0, np.linalg.norm(pixels - in_region(context, mouse), axis=1), np.inf)
    return handles[gaps.argmin()] if gaps.min() < PICK_PIXELS * sight.ui_scale else None


def _distance(context: Context, stroke: Stroke, point: Array, normal: Array) -> tuple[float, Array]:
    travel, settings = travel_along(context, stroke, point, normal), context.tool_settings
    magnet = magnet_at(context, stroke, point, guided=True)
    # As in a transform, Increment counts from where the face was, and Grid from the world's origin.
    if "GRID" not in settings.snap_elements and not getattr(settings, "use_snap_grid_absolute", False):
        magnet = replace(magnet, origin=point)
    end, guides = magnet.pull(point + travel * normal, normal[None])
    return float(round((end - point) @ normal, 7)), guides


@remembered()
def _following_edges(graph: Graph, key: int, point: tuple[float, ...], normal: tuple[float, ...]) -> Array:
    return sides_of(following_walls(graph, key, np.array(point), np.array(normal))[0].polygon)


def _draw_handles(context: Context) -> None:
    if ResizeTool.is_in_use(context) and (handles := _handles(context)):
        draw_handles(context, np.array([point for *_, point in handles]))


class ResizeTool(GestureTool, WorkSpaceTool):
    bl_idname = "hammerite.resize_tool"
    bl_label = "Resize"
    bl_description = HAMMERITE_OT_resize.__doc__
    bl_icon = "ops.mesh.extrude_region_move"
    bl_keymap = ((HAMMERITE_OT_resize.bl_idname, PRESS | {"alt": -1}, AT_ONCE),)
    draw_cursor = hover(HAMMERITE_OT_resize)

    @staticmethod
    def draw_settings(context: Context, layout: UILayout, _tool: WorkSpaceTool) -> None:
        layout.prop(context.scene.hammerite_tools, "follow")
        layout.prop(context.scene.hammerite_tools, "wall")


def register(undo: ExitStack) -> None:
    add_drawing(undo, _draw_handles, "POST_PIXEL")


CLASSES = (HAMMERITE_OT_resize,)
TOOLS = ((ResizeTool, {"separator": False}),)
