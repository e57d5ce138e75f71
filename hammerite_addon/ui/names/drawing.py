"""The highlight on the portal under the mouse, and the hint beside it."""

import numpy as np
from bpy.types import Context

from ...core.level.frames import frames
from ...core.level.graph import Graph
from ...core.level.outlines import rims
from ...core.plan.portal_picking import shared_space
from ..views.batches import Batch, draw_all, faces, in_level, lines, rings
from ..views.labels import draw_tip
from ..views.memo import remembered
from .pointing import Target, target_of

_APERTURE, _OVERLAP, _SHADOW = (0.2, 1.0, 0.85), (1.0, 0.45, 0.15), (0, 0, 0, 0.6)


def draw_highlight(context: Context, graph: Graph, portal: int) -> None:
    if target := target_of(graph, portal):
        with in_level(context):
            draw_all(_highlight(graph, target))


@remembered()
def _highlight(graph: Graph, target: Target) -> list[Batch]:
    if target.opening is None:
        surface, edges = shared_space(graph, target.row)
        return [faces(surface, (*_OVERLAP, 0.22)), lines(edges, _SHADOW, 5), lines(edges, (*_OVERLAP, 1), 2)]
    mouths = frames(graph, np.array([target.opening])).mouths.values
    pieces, loops = mouths.polygon, rims(mouths.polygon, mouths.side.astype(np.intp) + 1)[0]
    return [faces(pieces, (*_APERTURE, 0.22)), rings(loops, _SHADOW, 6), rings(loops, (*_APERTURE, 1), 3)]


def draw_hint(context: Context, graph: Graph, portal: int, pointer: tuple[int, int]) -> None:
    if not (target := target_of(graph, portal)):
        return
    if target.opening is not None:
        texts = " ↔ ".join(target.rooms), "Click to rename" if target.name else "Click to name"
    else:
        texts = f"{' and '.join(target.rooms)} overlap", "They are one space, with no opening to name"
    draw_tip(context, texts, *pointer)
