"""The overlay's batches, kept chunk by chunk, so that an edit redoes only the part of the level around it."""

from dataclasses import dataclass

import numpy as np

from ...core.arrays import Array, flags
from ...core.chunks import chunks
from ...core.graph import Graph
from ...core.outlines import outlines
from ...core.plan.colours import cell_colours, classes
from ...core.plan.palette import PENS, pens_of
from ...core.plan.slicing import Cut, label_spots, section
from ...core.tables import WallState
from .batches import Shape, faces, lines, rings
from .labels import Labels

_WALLS_IN_A_BATCH = 8000
"""Enough to keep draw calls few."""
_LIGHT = np.array([0.14, 0.07, -0.05])
"""Walls that face different ways get different shades, so that a tinted room keeps its shape."""


@dataclass(frozen=True)
class _Chunk:
    fill: Shape
    strokes: list[Shape]
    """One for each pen, in the same order in every chunk."""
    spots: Array
    """A row for each room name: the room's id, the point and the width available."""


class Layer:
    """What one kind of view draws: a floorplan, or without a cut, tinted walls. It holds no Blender data."""

    def __init__(self) -> None:
        self._source: object = None
        self._chunks: dict[object, _Chunk] = {}
        self.fills: list[Shape] = []
        self.strokes: list[Shape] = []
        self.names = Labels((), ())

    def update(self, graph: Graph, overlay: str, cut: Cut | None) -> None:
        if self._source == (graph, overlay, cut):
            return
        traits = classes(graph, overlay), graph.room_brushes.passage
        kept = {}
        for rows, signature in chunks(graph.rooms, *traits, most_walls=_WALLS_IN_A_BATCH).values():
            key, rows = (signature, overlay, cut), np.sort(rows)
            known = self._chunks.get(key)
            kept[key] = known or (_plan(graph, rows, overlay, cut) if cut else _tint(graph, rows, overlay))
        self._source, self._chunks = (graph, overlay, cut), kept
        self.fills = [chunk.fill for chunk in kept.values()]
        by_pen = zip(*[chunk.strokes for chunk in kept.values()], strict=True)
        self.strokes = [shape for shapes in by_pen for shape in shapes if shape.batch]
        spots = np.concatenate([np.empty((0, 5)), *[chunk.spots for chunk in kept.values()]])
        spots = spots[(-spots[:, 4]).argsort(kind="stable")]
        names = graph.room_brushes.name[graph.room_rows(spots[:, 0].astype(np.int64))]
        self.names = Labels(spots[:, 1:4], names, size=12, widths=spots[:, 4])


def _opaque(colours: Array) -> Array:
    return np.pad(colours, ((0, 0), (0, 1)), constant_values=1)


def _plan(graph: Graph, rows: Array, overlay: str, cut: Cut) -> _Chunk:
    found = section(graph, cut, rows)
    rooms, points, widths = label_spots(graph, found)
    return _Chunk(
        faces(found.fills, _opaque(cell_colours(graph, overlay, found.room, found.cell))),
        [lines(found.lines[kind].ends, pen.colour, pen.width) for kind, pen in pens_of(overlay).items()],
        np.column_stack([graph.rooms.id[rooms], points, widths]),
    )


def _tint(graph: Graph, rows: Array, overlay: str) -> _Chunk:
    walls = graph.rooms.walls.values
    owner, index = graph.rooms.walls.expand(rows)
    shown = (walls.state[index] == WallState.SHOWN) & ~graph.sky_materials[walls.material[index]]
    owner, index = owner[shown], index[shown]
    shades = 0.95 - np.abs(walls.plane[index, :3]) @ _LIGHT
    colours = cell_colours(graph, overlay, rows[owner], walls.cell[index]) * shades[:, None]
    own = flags(rows, len(graph.rooms))[graph.portal_rooms[:, 0]]
    strokes = [rings(outlines(graph.portals[own]).values, PENS["openings"].colour, 2)]
    if overlay == "CELLS":
        strokes.insert(0, rings(graph.rooms.links[rows].values.polygon, PENS["seams"].colour, PENS["seams"].width))
    return _Chunk(faces(walls.polygon[index], _opaque(colours)), strokes, np.empty((0, 5)))
