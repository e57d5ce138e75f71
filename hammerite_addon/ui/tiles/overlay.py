"""Has the viewport draw the scene's tilemaps."""

from contextlib import ExitStack, suppress
from typing import Any

import bpy
from bpy.types import SpaceView3D

from ...core.problems.errors import HammeriteError
from ...scene.session import session
from ...scene.tiles.tilemaps import tilemaps_in
from .drawing import Drawing


class Strokes(dict[int, tuple[Any, int | None]]):
    """The cells and tile of a stroke that is under way, by the tilemap's ``session_uid``."""


class _Drawings(dict[int, Drawing]):
    """By the same."""


def _draw() -> None:
    context, strokes, drawings = bpy.context, session.of_file(Strokes), session.of_file(_Drawings)
    shown = {tilemap.session_uid: tilemap for tilemap in tilemaps_in(context.scene)}
    for gone in drawings.keys() - shown.keys():
        del drawings[gone]
    for key, tilemap in shown.items():
        if tilemap.visible_get(viewport=context.space_data):
            # The panel shows what is wrong with a map that cannot be read.
            with suppress(HammeriteError):
                drawings.setdefault(key, Drawing()).draw(context, tilemap, strokes.get(key))


def register(undo: ExitStack) -> None:
    undo.callback(
        SpaceView3D.draw_handler_remove, SpaceView3D.draw_handler_add(_draw, (), "WINDOW", "POST_VIEW"), "WINDOW"
    )
