"""The names on their openings, and the highlight on the one under the mouse."""

import numpy as np
from bpy.types import Context

from ...core.graph import Graph
from ...core.outlines import outlines
from ...core.plan.slicing import Cut
from ...core.portal_picking import shared_space
from ..views.batches import Shape, draw_all, faces, in_level, rings
from ..views.labels import Labels, font, write
from ..views.memo import remembered
from .pointing import Opening, opening_of, picker_of, shown_cut

NAME_COLOUR = (1.0, 0.72, 0.92, 1.0)
APERTURE_COLOUR, OVERLAP_COLOUR = (0.2, 1.0, 0.85), (1.0, 0.45, 0.15)
_HINT_OFFSET = (18, -30)
_HINT_LINE = 17


def draw_names(context: Context, graph: Graph) -> None:
    if labels := _names(graph, shown_cut(context)):
        labels.draw(context)


@remembered(4)
def _names(graph: Graph, cut: Cut | None) -> Labels | None:
    rows = np.flatnonzero(graph.portals.name != "")
    if cut and len(rows):
        rows = np.intersect1d(rows, picker_of(graph, cut).apertures[0])
    return Labels(graph.portals.center[rows], graph.portals.name[rows].tolist(), NAME_COLOUR, 13) if len(rows) else None


def draw_highlight(context: Context, graph: Graph, portal: int) -> None:
    if opening := opening_of(graph, portal):
        with in_level(context):
            draw_all(_highlight(graph, opening))


@remembered()
def _highlight(graph: Graph, opening: Opening) -> list[Shape]:
    if opening.aperture:
        ends = graph.portals[np.array(opening.rows)]
        pieces, loops, colour = ends.links.values.polygon, outlines(ends).values, APERTURE_COLOUR
    else:
        pieces = loops = shared_space(graph, opening.rows[0]).values.polygon
        colour = OVERLAP_COLOUR
    return [faces(pieces, (*colour, 0.22)), rings(loops, (0, 0, 0, 0.6), 6), rings(loops, (*colour, 1), 3)]


def draw_hint(context: Context, graph: Graph, portal: int, pointer: tuple[int, int]) -> None:
    if not (opening := opening_of(graph, portal)):
        return
    if opening.aperture:
        lines = [" ↔ ".join(opening.rooms), f'Click to rename "{opening.name}"' if opening.name else "Click to name"]
    else:
        lines = [f"{' and '.join(opening.rooms)} overlap", "They are one space, with no opening to name"]
    scale = context.preferences.system.ui_scale
    x, y = np.add(pointer, np.multiply(_HINT_OFFSET, scale))
    with font(context, 12):
        for number, line in enumerate(lines):
            write(x, y - number * _HINT_LINE * scale, line)
