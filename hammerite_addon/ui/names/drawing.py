"""The highlight on the portal under the mouse, and the hint beside it."""

import numpy as np
from bpy.types import Context

from ...core.level.graph import Graph
from ...core.level.outlines import outlines
from ...core.plan.portal_picking import shared_space
from ..views.batches import Shape, draw_all, faces, in_level, lines, rings
from ..views.labels import draw_tip
from ..views.memo import remembered
from .pointing import Opening, opening_of

_APERTURE, _OVERLAP, _SHADOW = (0.2, 1.0, 0.85), (1.0, 0.45, 0.15), (0, 0, 0, 0.6)


def draw_highlight(context: Context, graph: Graph, portal: int) -> None:
    if opening := opening_of(graph, portal):
        with in_level(context):
            draw_all(_highlight(graph, opening))


@remembered()
def _highlight(graph: Graph, opening: Opening) -> list[Shape]:
    if not opening.aperture:
        surface, edges = shared_space(graph, opening.rows[0])
        return [faces(surface, (*_OVERLAP, 0.22)), lines(edges, _SHADOW, 5), lines(edges, (*_OVERLAP, 1), 2)]
    ends = graph.portals[np.array(opening.rows)]
    pieces, loops = ends.links.values.polygon, outlines(ends).values
    return [faces(pieces, (*_APERTURE, 0.22)), rings(loops, _SHADOW, 6), rings(loops, (*_APERTURE, 1), 3)]


def draw_hint(context: Context, graph: Graph, portal: int, pointer: tuple[int, int]) -> None:
    if not (opening := opening_of(graph, portal)):
        return
    if opening.aperture:
        texts = " ↔ ".join(opening.rooms), "Click to rename" if opening.name else "Click to name"
    else:
        texts = f"{' and '.join(opening.rooms)} overlap", "They are one space, with no opening to name"
    draw_tip(context, texts, *pointer)
