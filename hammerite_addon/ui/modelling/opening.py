"""Cut Opening."""

import numpy as np
from bpy.props import BoolProperty, FloatProperty, FloatVectorProperty, StringProperty
from bpy.types import Context, Operator, Panel, UILayout, WorkSpaceTool

from ...core.arrays.indexing import Array
from ...core.geometry.tolerances import TOUCH
from ...core.level.doors import door_portals
from ...core.level.graph import Graph
from ...core.modelling.openings import Piercing, drawn_opening, frame_at, placed_opening
from ...core.modelling.partitions import ACROSS, UP, WallFrame, find_partition
from ...core.modelling.passages import aperture_of
from ...core.modelling.picking import WallHit
from ...core.problems.errors import HammeriteError
from ...scene.modelling.brushes import is_kept_fitted, is_opening
from ...scene.modelling.openings import cut_opening
from ...scene.units import metres_per_unit
from ..views.memo import remembered
from ..views.shown import active_rooms, shown_graph
from ..views.sidebar import Order, Sidebar, paragraph
from .base import OnWall
from .gesture import AT_ONCE, PRESS, Gesture, GestureTool, hover
from .pointer import (
    axis_cut,
    graph_to_point_at,
    magnet_at,
    passage_under,
    point_on_plane,
    wall_or_line_under,
    wall_settings,
    wall_under,
)
from .sketch import wire
from .strokes import Proposal, Stroke

_UP = np.array([0.0, 0.0, 1.0])
_SILL = 0.9


class HAMMERITE_OT_cut_opening(Gesture, OnWall, Operator):
    """Click or drag on a wall to cut a doorway or window that abuts the rooms on both sides"""

    bl_idname = "hammerite.cut_opening"
    bl_label = "Cut Opening"
    hint = "Click: cut an opening    Drag: draw its size    Ctrl: snapping    Shift: finer    Digits, Tab: type lengths"

    width: FloatProperty(name="Width", description="Along the wall", default=1, min=1e-4, subtype="DISTANCE")
    height: FloatProperty(name="Height", description="From sill to top", default=2.1, min=1e-4, subtype="DISTANCE")
    offset: FloatVectorProperty(
        name="Offset",
        description="How far along and up the wall its middle is from the point that was clicked",
        size=2,
        subtype="XYZ_LENGTH",
        options={"SKIP_SAVE"},
    )
    on_floor: BoolProperty(
        name="Stand on Floor", description="Put the sill on the higher of the two rooms' floors", default=True
    )
    arched: BoolProperty(name="Arched", description="Round the top")
    door: BoolProperty(name="Add Door", description="Put a door in it, which is shut to begin with")
    glass: BoolProperty(name="Add Glass", description="Put a pane in it, in place of any door", options={"SKIP_SAVE"})
    name: StringProperty(name="Name", description="What doors and navigation call the opening", options={"SKIP_SAVE"})

    @staticmethod
    def propose(context: Context, stroke: Stroke) -> Proposal:
        try:
            return _propose(context, stroke)
        except HammeriteError:
            if passage_under(context, stroke.start) is None:
                raise
            # Here the mouse rests after every cut, where a complaint would look as if the cut had failed.
            return Proposal()

    def act(self, context: Context) -> None:
        size = self.width, self.height
        options = {name: getattr(self, name) for name in ("offset", "on_floor", "arched", "door", "glass", "name")}
        cut_opening(context, self.point, self.normal, size, select=True, **options)


def _propose(context: Context, stroke: Stroke) -> Proposal:
    graph, tools, scale = graph_to_point_at(context), context.scene.hammerite_tools, metres_per_unit(context.scene)
    from_above = (cut := axis_cut(context)) is not None and cut.axis == 2
    if (hit := (wall_or_line_under if from_above else wall_under)(context, stroke.start)) is None:
        return Proposal()
    piercing, guides = _piercing(context, stroke, graph, hit, from_above)
    frame, (low, high) = piercing.partition.frame, (piercing.outline.min(axis=0), piercing.outline.max(axis=0))
    (width, height), middle = high - low, frame.world(np.insert((low + high) / 2, 1, 0))
    offset = (middle - hit.point) @ frame.axes[[ACROSS, UP]].T
    settings = {
        "width": width / scale,
        "height": height / scale,
        "offset": offset / scale,
        "on_floor": piercing.on_floor,
    }
    is_window = frame.upright and not piercing.on_floor
    settings |= {"arched": tools.arched, "door": tools.door and not is_window, "glass": tools.glass and is_window}
    settings |= wall_settings(context, hit.point, hit.normal)
    return Proposal("", wire(piercing.vertices, piercing.faces), settings, [("", width), (" × ", height)], guides)


def _piercing(context: Context, stroke: Stroke, graph: Graph, hit: WallHit, from_above: bool) -> tuple[Piercing, Array]:
    """What a click or a drag would cut, and its guides."""
    tools, frame = context.scene.hammerite_tools, frame_at(graph, hit.point, hit.normal)
    edge_on, on_floor = from_above and frame.upright, tools.opening == "DOORWAY"
    size, middle = np.array(tools.doorway_metres if on_floor else tools.window_metres), np.zeros(2)
    if edge_on and not on_floor:
        middle[1] = _rise_to_sill(graph, frame, size)
    end = point_on_plane(context, stroke.end, hit.point, _UP if edge_on else hit.normal) if stroke.end else None
    if end is None:
        size = stroke.with_typed(size)
        corner, guides = _snapped(context, stroke, frame, middle - size / 2, edge_on)
        return placed_opening(graph, frame, np.abs(size), corner + size / 2, on_floor, tools.arched), guides
    drag = frame.local(end)[[ACROSS, UP]]
    (first, guides), (second, more) = (_snapped(context, stroke, frame, each, edge_on) for each in (np.zeros(2), drag))
    # Both ends of a short drag may snap to one line.
    sides = np.where(
        np.abs(second - first) < TOUCH, np.sign(drag) * magnet_at(context, stroke, end).step, second - first
    )
    sides, guides = stroke.with_typed([sides[0], size[1]] if edge_on else sides), np.concatenate([guides, more])
    if edge_on:
        middle[0] = first[0] + sides[0] / 2
        return placed_opening(graph, frame, np.abs(sides), middle, on_floor, tools.arched), guides
    return drawn_opening(graph, frame, np.array([first, first + sides]), tools.arched), guides


def _snapped(context: Context, stroke: Stroke, frame: WallFrame, spot: Array, edge_on: bool) -> tuple[Array, Array]:
    """A place across and up the wall, and its guides. From above, nothing shows of its height."""
    point = frame.world(np.insert(spot, 1, 0))
    point, guides = magnet_at(context, stroke, point).pull(point, frame.axes[[ACROSS] if edge_on else [ACROSS, UP]])
    return frame.local(point)[[ACROSS, UP]], guides


def _rise_to_sill(graph: Graph, frame: WallFrame, size: Array) -> float:
    """A click from above gives no height, so a window gets the usual sill, unless the slice would pass over it."""
    partition = find_partition(graph, frame, size.max())
    floor = partition.extent(UP)[0] if partition else -np.inf
    return float(floor + _SILL + size[1] / 2) if floor + _SILL + size[1] > 0 else 0.0


class OpeningTool(GestureTool, WorkSpaceTool):
    bl_idname = "hammerite.opening_tool"
    bl_label = "Cut Opening"
    bl_description = "Click a wall to cut a doorway or window through to the next room, or drag to draw its size"
    bl_icon = "ops.mesh.extrude_manifold"
    bl_keymap = ((HAMMERITE_OT_cut_opening.bl_idname, PRESS, AT_ONCE),)
    draw_cursor = hover(HAMMERITE_OT_cut_opening)

    @staticmethod
    def draw_settings(context: Context, layout: UILayout, _tool: WorkSpaceTool) -> None:
        tools = context.scene.hammerite_tools
        layout.row().prop(tools, "opening", expand=True)
        for extent in ("width", "height"):
            layout.prop(tools, f"{tools.opening.lower()}_{extent}")
        layout.prop(tools, "arched")
        layout.prop(tools, "door")
        layout.prop(tools, "glass")


class HAMMERITE_PT_opening(Sidebar, Panel):
    bl_label = "Opening"
    bl_order = Order.OBJECT - 1

    @classmethod
    def poll(cls, context: Context) -> bool:
        return context.active_object is not None and is_opening(context.active_object)

    def draw(self, context: Context) -> None:
        layout, obj = self.layout, context.active_object
        _draw_name_and_door(layout, context)
        settings = obj.hammerite.modelling.opening
        size = layout.column(align=True)
        size.enabled = obj.mode == "OBJECT"
        size.prop(settings, "width")
        size.prop(settings, "height")
        column = layout.column()
        column.prop(settings, "fitted")
        row = column.row()
        row.active = settings.fitted
        row.prop(settings, "on_floor")
        if settings.fitted and obj.mode == "OBJECT" and not is_kept_fitted(obj):
            paragraph(layout, context, "Its mesh is remodelled or shared, so it keeps its shape.", "INFO")


def _draw_name_and_door(layout: UILayout, context: Context) -> None:
    graph, row = shown_graph(context), layout.split(factor=0.42)
    rooms = active_rooms(context, graph) if graph else ()
    if graph and rooms and (portal := _named_end(graph, rooms[0])):
        row.operator("hammerite.rename_opening", text=portal[1] or "Name", icon="FONT_DATA").portal = portal[0]
    if graph and rooms and (door := context.scene.objects.get(_door_name(graph, rooms[0]))):
        row.prop(door.hammerite.door, "openness")
    else:
        row.operator("hammerite.add_door", icon="MOD_BUILD")


@remembered()
def _door_name(graph: Graph, room: int) -> str:
    doors = zip(graph.entities.doors, door_portals(graph), strict=True)
    return next((door.name for door, row in doors if row >= 0 and room in graph.portal_rooms[row]), "")


@remembered()
def _named_end(graph: Graph, room: int) -> tuple[int, str] | None:
    row = aperture_of(graph, room)
    return None if row is None else (int(graph.portals.id[row]), graph.portals.name[row])


CLASSES = (HAMMERITE_OT_cut_opening, HAMMERITE_PT_opening)
TOOLS = ((OpeningTool, {"separator": False}),)
