"""The settings of the active door, or of the door whose leaf was clicked."""

import numpy as np
from bpy.types import Context, Object, Panel, UILayout

from ...core.level.doors import door_openings
from ...core.level.frames import frames
from ...core.level.graph import Graph
from ...scene.doors.leaves import door_of, is_leaf, leaves_of
from ..views.memo import remembered
from ..views.shown import shown_graph
from ..views.sidebar import Order, Sidebar, paragraph


class HAMMERITE_PT_door(Sidebar, Panel):
    bl_label = "Door"
    bl_order = Order.OBJECT

    @classmethod
    def poll(cls, context: Context) -> bool:
        return door_of(context.active_object) is not None

    def draw(self, context: Context) -> None:
        if (obj := door_of(context.active_object)) is None:
            return
        layout, door = self.layout, obj.hammerite.door
        layout.prop(door, "openness")
        layout.prop(door, "portal", text="", icon="MOD_BUILD", placeholder="The opening it stands in")
        if (graph := shown_graph(context)) and (row := _door_rows(graph).get(obj.name)) is not None:
            if row >= 0:
                paragraph(layout, context, f"Between {' and '.join(_sides(graph, row))}", "CHECKMARK")
            else:
                problem = "No opening has this name" if door.portal else "It stands in no opening: move it, or name one"
                paragraph(layout, context, problem, "ERROR", alert=True)
        layout.prop(door, "loss_db", text="Loss When Shut (dB)")
        buttons = layout.row(align=True)
        buttons.operator_menu_enum("hammerite.add_door", "style", text="Style")
        buttons.operator("hammerite.remove_door", text="", icon="TRASH")
        header, body = layout.panel("hammerite_motion", default_closed=True)
        header.label(text="Size and Motion")
        if body:
            body.prop(door, "size")
            _draw_motion(body, context.active_object, obj)


def _draw_motion(layout: UILayout, active: Object, door: Object) -> None:
    """That of the leaf that was clicked, or else of each."""
    clicked = [each for each in (active, active.parent) if each and is_leaf(each)]
    leaves = clicked or [leaf.object for leaf in leaves_of(door)]
    for leaf in leaves:
        column = layout.column(align=True)
        column.prop(leaf.hammerite.leaf, "turn")
        column.prop(leaf.hammerite.leaf, "slide")
    if not leaves:
        layout.label(text="It has no leaf: choose a style")


@remembered()
def _door_rows(graph: Graph) -> dict[str, int]:
    return {door.name: row for door, row in zip(graph.entities.doors, door_openings(graph).tolist(), strict=True)}


@remembered()
def _sides(graph: Graph, row: int) -> list[str]:
    """The rooms that an opening joins. A passage is only the way between them."""
    rooms = frames(graph, np.array([row])).rooms[0]
    return list(graph.room_brushes.name[rooms[rooms >= 0]])


CLASSES = (HAMMERITE_PT_door,)
