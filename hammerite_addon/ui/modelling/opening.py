"""Cut Opening."""

from bpy.props import BoolProperty, FloatProperty, FloatVectorProperty, StringProperty
from bpy.types import Context, Operator, Panel, UILayout, WorkSpaceTool

from ...core.level.doors import door_portals
from ...core.level.graph import Graph
from ...core.modelling.passages import aperture_of
from ...scene.modelling.brushes import is_kept_fitted, is_opening
from ...scene.modelling.openings import cut_opening
from ...scene.modelling.selecting import show_new
from ..views.memo import remembered
from ..views.shown import active_rooms, shown_graph
from ..views.sidebar import Order, Sidebar, paragraph
from .base import OnWall
from .gesture import AT_ONCE, Gesture, GestureTool, Stroke, hover
from .proposals import propose_opening
from .sketch import Proposal


class HAMMERITE_OT_cut_opening(Gesture, OnWall, Operator):
    """Click or drag on a wall to cut a doorway or window that abuts the rooms on both sides"""

    bl_idname = "hammerite.cut_opening"
    bl_label = "Cut Opening"
    hint = "Click: cut an opening    Drag: draw its size    Ctrl: in steps of 10 cm"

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
    name: StringProperty(name="Name", description="What doors and navigation call the opening", options={"SKIP_SAVE"})

    @staticmethod
    def propose(context: Context, stroke: Stroke) -> Proposal:
        return propose_opening(context, stroke)

    def act(self, context: Context) -> None:
        size = self.width, self.height
        options = {name: getattr(self, name) for name in ("offset", "on_floor", "arched", "door", "name")}
        show_new(context, [cut_opening(context, self.point, self.normal, size, **options)])


class OpeningTool(GestureTool, WorkSpaceTool):
    bl_idname = "hammerite.opening_tool"
    bl_label = "Cut Opening"
    bl_description = "Click a wall to cut a doorway or window through to the next room, or drag to draw its size"
    bl_icon = "ops.mesh.extrude_manifold"
    bl_keymap = ((HAMMERITE_OT_cut_opening.bl_idname, {"type": "LEFTMOUSE", "value": "PRESS", "ctrl": -1}, AT_ONCE),)
    draw_cursor = hover(HAMMERITE_OT_cut_opening)

    @staticmethod
    def draw_settings(context: Context, layout: UILayout, _tool: WorkSpaceTool) -> None:
        tools = context.scene.hammerite_tools
        layout.row().prop(tools, "opening", expand=True)
        for extent in ("width", "height"):
            layout.prop(tools, f"{tools.opening.lower()}_{extent}")
        layout.prop(tools, "arched")
        layout.prop(tools, "door")


class HAMMERITE_PT_opening(Sidebar, Panel):
    bl_label = "Opening"
    bl_order = Order.OBJECT - 1

    @classmethod
    def poll(cls, context: Context) -> bool:
        return context.active_object is not None and is_opening(context.active_object)

    def draw(self, context: Context) -> None:
        layout, obj = self.layout, context.active_object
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
        graph = shown_graph(context)
        rooms = active_rooms(context, graph) if graph else ()
        row = layout.row()
        if graph and rooms and (portal := _named_end(graph, rooms[0])):
            row.operator("hammerite.rename_opening", text=portal[1] or "Name", icon="FONT_DATA").portal = portal[0]
        if graph and rooms and (door := context.scene.objects.get(_door_name(graph, rooms[0]))):
            layout.prop(door.hammerite.door, "openness", text="Door Openness")
        else:
            row.operator("hammerite.add_entity", text="Add Door", icon="MOD_BUILD").kind = "DOOR"


@remembered()
def _door_name(graph: "Graph", room: int) -> str:
    doors = zip(graph.entities.doors, door_portals(graph), strict=True)
    return next((door.name for door, row in doors if row >= 0 and room in graph.portal_rooms[row]), "")


@remembered()
def _named_end(graph: "Graph", room: int) -> tuple[int, str] | None:
    row = aperture_of(graph, room)
    return None if row is None else (int(graph.portals.id[row]), graph.portals.name[row])


CLASSES = (HAMMERITE_OT_cut_opening, HAMMERITE_PT_opening)
TOOLS = ((OpeningTool, {"separator": True}),)
