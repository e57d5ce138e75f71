"""The overlay's batches, made chunk by chunk as they come into view, so that a change redoes little of a big level."""

from dataclasses import dataclass

import numpy as np

from ...core.arrays.indexing import Array
from ...core.level.chunks import chunks
from ...core.level.graph import Graph
from ...core.level.outlines import outlines, rims
from ...core.level.tables import WallState
from ...core.plan.colours import cell_colours, classes
from ...core.plan.palette import PENS, pens_of
from ...core.plan.slicing import Cut, label_spots, polygons_under, section, segments_under, wall_lines
from .batches import Batch, faces, lines, sides_of
from .labels import Labels
from .memo import remembered
from .sight import Sight

WALLS_IN_A_CHUNK = 8000
"""Enough to keep draw calls few."""
_WIDEST = 2.5
"""Of lines on walls, in pixels."""
_LIGHT = np.array([0.14, 0.07, -0.05])
"""Walls that face different ways get different shades, so that a tinted room keeps its shape."""


@dataclass(frozen=True)
class Picture:
    fills: list[Batch]
    strokes: list[Batch]
    names: Labels


@dataclass(frozen=True)
class _Chunk:
    fill: Batch
    strokes: list[Batch]
    """One for each pen, in the same order in every chunk."""
    spots: Array
    """A row for each room name: the room's id, the point and the width available."""


@dataclass(frozen=True, eq=False)
class _Division:
    """A graph's chunks."""

    rows: list[Array]
    signatures: list[int]
    boxes: Array


class Pictures:
    """What one kind of view draws: a floorplan, or tinted walls up to any cut. It holds no Blender data."""

    def __init__(self, flat: bool) -> None:
        self._flat = flat
        self._source: object = None
        self._chunks: dict[object, _Chunk] = {}
        self._pictures: dict[tuple[int, ...], Picture] = {}

    def picture(self, graph: Graph, overlay: str, cut: Cut | None, sight: Sight) -> Picture:
        division = _division(graph, overlay)
        if self._source != (division, cut):
            keys = {(signature, overlay, cut) for signature in division.signatures}
            self._chunks = {key: chunk for key, chunk in self._chunks.items() if key in keys}
            self._source, self._pictures = (division, cut), {}
        seen = _seen(division, sight)
        if seen not in self._pictures:
            parts = []
            for number in seen:
                key, rows = (division.signatures[number], overlay, cut), division.rows[number]
                if key not in self._chunks:
                    self._chunks[key] = (
                        _plan(graph, rows, overlay, cut) if cut and self._flat else _tint(graph, rows, overlay, cut)
                    )
                parts.append(self._chunks[key])
            self._pictures = {**dict(list(self._pictures.items())[-3:]), seen: _joined(graph, parts)}
        return self._pictures[seen]


@remembered(2)
def _division(graph: Graph, overlay: str) -> _Division:
    rooms, traits = graph.rooms, (classes(graph, overlay), graph.room_brushes.passage)
    found = chunks(rooms.center, rooms.walls.counts / WALLS_IN_A_CHUNK, rooms.id, rooms.revision, *traits)
    rows, box = [found.rows_of(name) for name in found.names], graph.rooms.box
    boxes = np.array([[*box[each, :3].min(axis=0), *box[each, 3:].max(axis=0)] for each in rows]).reshape(-1, 6)
    return _Division(rows, list(found.marks().values()), boxes)


@remembered(8)
def _seen(division: _Division, sight: Sight) -> tuple[int, ...]:
    return tuple(np.flatnonzero(sight.may_see(division.boxes)).tolist())


def _joined(graph: Graph, parts: list[_Chunk]) -> Picture:
    by_pen = zip(*[part.strokes for part in parts], strict=True)
    spots = np.concatenate([np.empty((0, 5)), *[part.spots for part in parts]])
    spots = spots[(-spots[:, 4]).argsort(kind="stable")]
    names = graph.room_brushes.name[graph.room_rows(spots[:, 0].astype(np.int64))]
    return Picture(
        [part.fill for part in parts],
        [batch for batches in by_pen for batch in batches if batch.on_gpu],
        Labels(spots[:, 1:4], names, size=12, widths=spots[:, 4]),
    )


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


def _tint(graph: Graph, rows: Array, overlay: str, cutaway: Cut | None) -> _Chunk:
    by_room = graph.rooms.walls[rows]
    walls, owner = by_room.values, by_room.owners
    shown, sky = walls.state == WallState.SHOWN, graph.sky_materials[walls.material]
    # Seen from above, a sky face is as invisible as a ceiling. Only its rim tells them apart.
    sky_rims, _ = rims(walls.polygon[shown & sky], owner[shown & sky])
    index = np.flatnonzero(shown & ~sky)
    polygons = walls.polygon[index]
    edges = {"sky": sides_of(sky_rims), "openings": sides_of(outlines(graph.portals_from(rows)).values)}
    if overlay == "CELLS":
        edges = {"seams": sides_of(graph.rooms.links[rows].values.polygon), **edges}
    if cutaway:
        polygons, kept = polygons_under(polygons, cutaway)
        index, edges = index[kept], {kind: segments_under(ends, cutaway) for kind, ends in edges.items()}
        edges["walls"] = wall_lines(graph, cutaway, rows)
    shades = 0.95 - np.abs(walls.plane[index, :3]) @ _LIGHT
    colours = cell_colours(graph, overlay, rows[owner[index]], walls.cell[index]) * shades[:, None]
    strokes = [lines(ends, PENS[kind].colour, min(PENS[kind].width, _WIDEST)) for kind, ends in edges.items()]
    return _Chunk(faces(polygons, _opaque(colours)), strokes, np.empty((0, 5)))
