"""Has each viewport draw the overlay, in a scene that has a graph."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import ExitStack

from bpy.types import Context

from .drawing import Painter, draw_level, draw_texts
from .labels import Labels
from .shown import shown_graph
from .viewport import add_drawing

Labeller = Callable[[Context], Labels | None]

_painters: dict[str, Painter] = {}
_labellers: list[Labeller] = []


def add_painter(undo: ExitStack, overlay: str, paint: Painter) -> None:
    """Have ``paint`` colour the slice while this overlay is chosen: in metres, over the fills and under the lines."""
    _painters[overlay] = paint
    undo.callback(_painters.pop, overlay)


def add_labeller(undo: ExitStack, labeller: Labeller) -> None:
    """Have its labels laid out with the overlay's own, so that they keep clear of each other."""
    _labellers.append(labeller)
    undo.callback(_labellers.remove, labeller)


def draw_in_world(context: Context) -> None:
    if graph := shown_graph(context):
        draw_level(context, graph, _painters.get(context.scene.hammerite.view.overlay))


def draw_in_pixels(context: Context) -> None:
    if graph := shown_graph(context):
        draw_texts(context, graph, [labels for labeller in _labellers if (labels := labeller(context))])


def register(undo: ExitStack) -> None:
    add_drawing(undo, draw_in_world)
    add_drawing(undo, draw_in_pixels, "POST_PIXEL")
