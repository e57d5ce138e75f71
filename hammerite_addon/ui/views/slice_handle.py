"""Moving the slice by dragging a handle on the legend."""

from bpy.types import Context, Event, GizmoGroup, Operator

from ...core.plan.slicing import AXES
from ...scene.record.entries import has_graph
from ...scene.units import metres_per_unit
from ...scene.view_settings import slice_of
from .card import CARD_PADDING, CARD_ROW, card_corner
from .shown import movable_cut, plan_view, shown_graph

_TRAVEL = 400
"""The pixels of dragging that take the slice through the whole level."""
_FINE = 0.1
_SNAP_METRES = 0.5


def _shows_slice(context: Context) -> bool:
    return has_graph(context.scene) and context.region_data is not None and movable_cut(context) is not None


class HAMMERITE_OT_move_slice(Operator):
    """Drag up or down to move the floorplan's slice through the level. Shift is finer, and Ctrl snaps"""

    bl_idname = "hammerite.move_slice"
    bl_label = "Move Slice"
    bl_options = {"UNDO", "BLOCKING", "GRAB_CURSOR_Y"}

    @classmethod
    def poll(cls, context: Context) -> bool:
        return _shows_slice(context)

    def invoke(self, context: Context, event: Event) -> set[str]:
        graph, self._view = shown_graph(context), plan_view(context) or "TOP"
        if graph is None or not len(graph.rooms):
            return {"CANCELLED"}
        settings, axis = slice_of(context.scene, self._view), AXES[self._view]
        spans = graph.rooms.box[:, [axis, axis + 3]] / metres_per_unit(context.scene)
        self._low, self._high = float(spans.min()), float(spans.max())
        self._before = settings.depth, settings.automatic
        self._depth, self._y = settings.depth, event.mouse_y
        context.window_manager.modal_handler_add(self)
        context.window.cursor_modal_set("SCROLL_Y")
        return {"RUNNING_MODAL"}

    def modal(self, context: Context, event: Event) -> set[str]:
        settings = slice_of(context.scene, self._view)
        context.area.tag_redraw()
        if event.type == "MOUSEMOVE":
            share = (event.mouse_y - self._y) / context.preferences.system.ui_scale / _TRAVEL
            moved = self._depth + share * (self._high - self._low) * (_FINE if event.shift else 1)
            self._depth, self._y = min(max(moved, self._low), self._high), event.mouse_y
            step = (_SNAP_METRES if event.ctrl else 0.01) / metres_per_unit(context.scene)
            settings.depth = round(self._depth / step) * step
        elif event.type in ("ESC", "RIGHTMOUSE"):
            settings.depth, settings.automatic = self._before
            context.window.cursor_modal_restore()
            return {"CANCELLED"}
        elif event.type == "LEFTMOUSE" and event.value == "RELEASE":
            context.window.cursor_modal_restore()
            return {"FINISHED"}
        return {"RUNNING_MODAL"}


class HAMMERITE_GGT_slice_handle(GizmoGroup):
    bl_label = "Slice Handle"
    bl_space_type = "VIEW_3D"
    bl_region_type = "WINDOW"
    bl_options = {"PERSISTENT", "SCALE"}

    @classmethod
    def poll(cls, context: Context) -> bool:
        return (
            _shows_slice(context)
            and context.scene.hammerite.view.show_legend
            and context.space_data.overlay.show_overlays
        )

    def setup(self, context: Context) -> None:
        handle = self.gizmos.new("GIZMO_GT_button_2d")
        handle.target_set_operator(HAMMERITE_OT_move_slice.bl_idname)
        # The legend draws the handle. This only lights it up under the pointer; with no icon at all, Blender crashes.
        handle.icon = "BLANK1"
        handle.draw_options, handle.scale_basis, handle.alpha = {"BACKDROP"}, 11, 0
        handle.color_highlight, handle.alpha_highlight = (1, 1, 1), 0.3

    def draw_prepare(self, context: Context) -> None:
        (x, y), scale = card_corner(context), context.preferences.system.ui_scale
        place = x + (CARD_PADDING + 9) * scale, y + (CARD_PADDING + CARD_ROW / 2) * scale, 0
        self.gizmos[0].matrix_basis.translation = place


CLASSES = (HAMMERITE_OT_move_slice, HAMMERITE_GGT_slice_handle)
