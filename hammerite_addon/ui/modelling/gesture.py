"""Tools that are worked by clicks and drags, and that show beforehand what they will do."""

from __future__ import annotations

from contextlib import ExitStack
from math import dist
from typing import Any

import bpy
from bpy.props import BoolProperty
from bpy.types import Context, Event, SpaceView3D, WorkSpaceTool

from ...core.problems.errors import HammeriteError
from ..views.shown import tool_in_use
from ..views.viewport import is_gesturing
from .base import HIDDEN, ObjectEdit
from .sketch import draw_proposal
from .strokes import Pixel, Proposal, Stroke
from .typed import TypedLengths

AT_ONCE = {"properties": [("wait_for_input", False)]}
"""For a tool's keymap, where the press that starts the operator is already the start of the gesture."""
PRESS = {"type": "LEFTMOUSE", "value": "PRESS", "ctrl": -1, "shift": -1}
"""Ctrl and Shift are for snapping."""
_NAVIGATION = ("MIDDLEMOUSE", "WHEEL", "TRACKPAD", "NUMPAD", "NDOF")
_MODIFIERS = ("_CTRL", "_SHIFT", "_ALT")


class Gesture(ObjectEdit):
    """It defines ``hint``, ``act`` and the static ``propose(context, stroke)``, which may raise.

    Letting go of the button, or Enter, takes up the proposal: as the operator's settings, or as the start of a stage.
    """

    wait_for_input: BoolProperty(
        name="Wait for Input", description="Start at the next click", default=True, options=HIDDEN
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
        self._stages, self._region = list[Any](), context.region.as_pointer()
        self._begin(None)
        if not self.wait_for_input:
            dragging = event.value == "CLICK_DRAG"
            self._start = (event.mouse_prev_press_x, event.mouse_prev_press_y) if dragging else _mouse(event)
            self._pressed = True
        self._follow(context, event)
        self._handler = SpaceView3D.draw_handler_add(self._draw, (), "WINDOW", "POST_PIXEL")
        context.window.cursor_modal_set("CROSSHAIR")
        context.window_manager.modal_handler_add(self)
        return {"RUNNING_MODAL"}

    def modal(self: Any, context: Context, event: Event) -> set[str]:
        with ExitStack() as at_end:
            at_end.callback(self.cancel, context)  # Blender drops a failed operator without calling it
            result = self._handle(context, event)
            if result in ("RUNNING_MODAL", "PASS_THROUGH"):
                at_end.pop_all()
        return self._accept(context) if result == "FINISHED" else {result}

    def cancel(self: Any, context: Context) -> None:
        SpaceView3D.draw_handler_remove(self._handler, "WINDOW")
        if context.area:
            context.workspace.status_text_set(None)
            context.window.cursor_modal_restore()
            context.area.tag_redraw()

    def _begin(self: Any, start: Pixel | None) -> None:
        self._start, self._pressed, self._moved, self._typed = start, False, False, TypedLengths()

    def _handle(self: Any, context: Context, event: Event) -> str:
        key = event.type if event.value == "PRESS" else ""
        entered = key in ("RET", "NUMPAD_ENTER") and self._start is not None
        if key in ("ESC", "RIGHTMOUSE"):
            return "CANCELLED"
        if entered or (event.type == "LEFTMOUSE" and event.value == "RELEASE" and self._pressed):
            self._follow(context, event, ending=entered and not any(self._typed.texts))
            if self._proposal.next_stage is not None:
                self._stages.append(self._proposal.next_stage)
            elif self._proposal.settings is not None or not self._stages:
                return "FINISHED"
            self._begin(_mouse(event))
        elif key and self._start is not None and self._typed.take(event, len(self._proposal.lengths)):
            pass
        elif key == "BACK_SPACE" and len(self._stages) > 1:
            self._stages.pop()
        elif key == "LEFTMOUSE":
            self._start, self._pressed = self._start or _mouse(event), True
        elif event.type.startswith(_NAVIGATION) and not self._pressed:
            return "PASS_THROUGH"
        elif event.type != "MOUSEMOVE" and not event.type.endswith(_MODIFIERS):
            return "RUNNING_MODAL"
        self._follow(context, event)
        return "RUNNING_MODAL"

    def _follow(self: Any, context: Context, event: Event, ending: bool = False) -> None:
        self._mouse = _mouse(event)
        start = self._start or self._mouse
        system, inputs = context.preferences.system, context.preferences.inputs
        self._moved |= dist(start, self._mouse) > 2 * inputs.drag_threshold_mouse * system.ui_scale
        end, typed = self._mouse if self._moved else None, self._typed.metres(context.scene)
        stage = self._stages[-1] if self._stages else None
        self._proposal = self.proposal(
            context, Stroke(start, end, event.ctrl, event.shift, event.alt, typed, stage, ending)
        )
        context.workspace.status_text_set(f"{self._proposal.hint or self.hint}    Esc: cancel")
        context.area.tag_redraw()

    def _accept(self: Any, context: Context) -> set[str]:
        if self._proposal.settings is None:
            self.report({"WARNING"}, self._proposal.text or "There is no wall there")
            return {"CANCELLED"}
        return self.take_up(context, self._proposal.settings)

    def take_up(self: Any, context: Context, settings: dict[str, Any]) -> set[str]:
        for name, value in settings.items():
            setattr(self, name, value)
        return self.execute(context)

    def _draw(self: Any) -> None:
        if bpy.context.region.as_pointer() == self._region:
            draw_proposal(bpy.context, self._proposal, self._mouse, self._typed, in_window=False)


def _mouse(event: Event) -> Pixel:
    return event.mouse_x, event.mouse_y


class GestureTool:
    bl_space_type = "VIEW_3D"
    bl_context_mode = "OBJECT"
    bl_cursor = "CROSSHAIR"

    @classmethod
    def is_in_use(cls: Any, context: Context) -> bool:
        return bool(tool_in_use(context) == cls.bl_idname)


def hover(gesture: type[Gesture]) -> Any:
    """A tool's ``draw_cursor``, showing what a click would do. Blender calls it without redrawing the scene."""

    def draw_cursor(context: Context, _tool: WorkSpaceTool, mouse: Pixel) -> None:
        if not is_gesturing() and context.region_data:
            draw_proposal(context, gesture.proposal(context, Stroke(mouse)), mouse, TypedLengths(), in_window=True)

    return staticmethod(draw_cursor)
