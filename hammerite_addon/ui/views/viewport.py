"""Hooks into the 3D viewport's drawing."""

from collections.abc import Callable
from contextlib import ExitStack

import bpy
from bpy.types import Context, SpaceView3D


def add_drawing(undo: ExitStack, draw: Callable[[Context], None], stage: str = "POST_VIEW") -> None:
    """Call ``draw`` in each viewport that shows overlays: in the world, or with ``POST_PIXEL`` in pixels over it."""

    def handler() -> None:
        if bpy.context.space_data.overlay.show_overlays:
            draw(bpy.context)

    undo.callback(SpaceView3D.draw_handler_remove, SpaceView3D.draw_handler_add(handler, (), "WINDOW", stage), "WINDOW")


def is_gesturing() -> bool:
    """Whether one of our tools is following the mouse."""
    running = (operator for window in bpy.context.window_manager.windows for operator in window.modal_operators)
    return any(hasattr(operator, "propose") for operator in running)


def redraw_viewports() -> None:
    for window in bpy.context.window_manager.windows:
        for area in window.screen.areas:
            if area.type == "VIEW_3D":
                area.tag_redraw()
