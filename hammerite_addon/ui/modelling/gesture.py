"""Tools that are worked by a click or a drag, and that show beforehand what they will do."""

from __future__ import annotations

from contextlib import ExitStack
from math import dist
from typing import Any, NamedTuple

import bpy
from bpy.props import BoolProperty
from bpy.types import Context, Event, SpaceView3D, WorkSpaceTool

from ...core.problems.errors import HammeriteError
from .base import ObjectEdit
from .sketch import Pixel, Proposal, draw_proposal

AT_ONCE = {"properties": [("wait_for_input", False)]}
"""For a tool's keymap, where the press that starts the operator is already the start of the gesture."""
_NAVIGATION = ("MIDDLEMOUSE", "WHEEL", "TRACKPAD", "NUMPAD", "NDOF")


class Stroke(NamedTuple):
    """In the window's pixels."""

    start: Pixel
    end: Pixel | None = None
    """None for a click."""
    stepped: bool = False


class Gesture(ObjectEdit):
    """It defines ``hint``, ``act`` and the static ``propose(context, stroke)``, which may raise."""

    busy = False

    wait_for_input: BoolProperty(
        name="Wait for Input", description="Start at the next click", default=True, options={"HIDDEN", "SKIP_SAVE"}
    )

    @classmethod
    def proposal(cls: Any, context: Context, stroke: Stroke) -> Proposal:
        try:
            return cls.propose(context, stroke)
        except HammeriteError as error:
            return Proposal(str(error))

    def invoke(self: Any, context: Context, event: Event) -> set[str]:
        if context.region_data is None:
            self.report({"ERROR"}, "Use it with the mouse over a 3D view")
            return {"CANCELLED"}
        self._start, self._dragged = None, False
        if not self.wait_for_input:
            dragging = event.value == "CLICK_DRAG"
            self._start = (event.mouse_prev_press_x, event.mouse_prev_press_y) if dragging else _mouse(event)
        self._region = context.region.as_pointer()
        self._follow(context, event)
        self._handler = SpaceView3D.draw_handler_add(self._draw, (), "WINDOW", "POST_PIXEL")
        Gesture.busy = True
        context.workspace.status_text_set(f"{self.hint}    Esc: cancel")
        context.window.cursor_modal_set("CROSSHAIR")
        context.window_manager.modal_handler_add(self)
        return {"RUNNING_MODAL"}

    def modal(self: Any, context: Context, event: Event) -> set[str]:
        if event.type in ("ESC", "RIGHTMOUSE") and event.value == "PRESS":
            self.cancel(context)
            return {"CANCELLED"}
        if self._start is None and event.type.startswith(_NAVIGATION):
            return {"PASS_THROUGH"}
        if event.type == "LEFTMOUSE" and event.value == "PRESS":
            self._start = _mouse(event)
        if event.type in ("MOUSEMOVE", "LEFTMOUSE", "LEFT_CTRL", "RIGHT_CTRL"):
            with ExitStack() as on_failure:
                on_failure.callback(self.cancel, context)  # Blender drops a failed operator without calling it
                self._follow(context, event)
                on_failure.pop_all()
        if event.type == "LEFTMOUSE" and event.value == "RELEASE" and self._start is not None:
            self.cancel(context)
            return self._accept(context)
        return {"RUNNING_MODAL"}

    def cancel(self: Any, context: Context) -> None:
        Gesture.busy = False
        SpaceView3D.draw_handler_remove(self._handler, "WINDOW")
        if context.area:
            context.workspace.status_text_set(None)
            context.window.cursor_modal_restore()
            context.area.tag_redraw()

    def _follow(self: Any, context: Context, event: Event) -> None:
        self._mouse = _mouse(event)
        start = self._start or self._mouse
        system, inputs = context.preferences.system, context.preferences.inputs
        self._dragged |= dist(start, self._mouse) > 2 * inputs.drag_threshold_mouse * system.ui_scale
        self._proposal = self.proposal(context, Stroke(start, self._mouse if self._dragged else None, event.ctrl))
        context.area.tag_redraw()

    def _accept(self: Any, context: Context) -> set[str]:
        if self._proposal.settings is None:
            self.report({"WARNING"}, self._proposal.text or "There is no wall there")
            return {"CANCELLED"}
        for name, value in self._proposal.settings.items():
            setattr(self, name, value)
        return self.execute(context)

    def _draw(self: Any) -> None:
        if bpy.context.region.as_pointer() == self._region:
            draw_proposal(bpy.context, self._proposal, self._mouse, in_window=False)


def _mouse(event: Event) -> Pixel:
    return event.mouse_x, event.mouse_y


class GestureTool:
    bl_space_type = "VIEW_3D"
    bl_context_mode = "OBJECT"
    bl_cursor = "CROSSHAIR"


def hover(gesture: type[Gesture]) -> Any:
    """A tool's ``draw_cursor``, showing what a click would do. Blender calls it without redrawing the scene."""

    def draw_cursor(context: Context, _tool: WorkSpaceTool, mouse: Pixel) -> None:
        if not Gesture.busy and context.region_data:
            draw_proposal(context, gesture.proposal(context, Stroke(mouse)), mouse, in_window=True)

    return staticmethod(draw_cursor)
