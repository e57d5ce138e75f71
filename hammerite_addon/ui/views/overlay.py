"""Has each viewport draw the overlay, in a scene that has a graph."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import ExitStack

from bpy.types import Context

from ...scene.hooks import Hook
from .drawing import Painter, draw_level, draw_texts
from .labels import Labels
from .shown import shown_graph
from .viewport import add_drawing

Labeller = Callable[[Context], Labels | None]

painters: Hook[tuple[str, Painter]] = Hook()
"""Each colours the slice while the overlay that it names is chosen: in metres, over the fills and under the lines."""
labellers: Hook[Labeller] = Hook()
"""Their labels are laid out with the overlay's own, so that they keep clear of each other."""


def draw_in_world(context: Context) -> None:
    if graph := shown_graph(context):
        draw_level(context, graph, dict(painters).get(context.scene.hammerite.view.overlay))


def draw_in_pixels(context: Context) -> None:
    if graph := shown_graph(context):
        draw_texts(context, graph, [labels for labeller in labellers if (labels := labeller(context))])


def register(undo: ExitStack) -> None:
    add_drawing(undo, draw_in_world)
    add_drawing(undo, draw_in_pixels, "POST_PIXEL")
