"""Gates: every patch through which one cell opens into another, within a room or between two."""

from dataclasses import dataclass

import numpy as np

from ..arrays.indexing import Array, flags, sum_by
from ..arrays.table import Ragged, Table, join, take
from ..geometry import polygons as poly
from ..geometry import polyhedra
from ..geometry.polygons import Polygons
from ..geometry.tolerances import PARALLEL, TOUCH
from ..level.graph import Graph
from ..level.tables import WallState

_LEAST_SHARE = 1e-3


@dataclass(frozen=True, eq=False)
class Gates(Table):
    cells: Array
    """(gates, 2), counted through the whole level."""
    plane: Array
    """Facing from the first cell into the second."""
    polygon: Polygons
    portal: Array
    """The portal's row, or -1 within a room."""
    area: Array
    """Less what lies in a third, bigger room, which has a gate of its own there."""


def find_gates(graph: Graph) -> Gates:
    """None leads into an excluded room."""
    rooms, portals = graph.rooms, graph.portals
    inner, outer = rooms.links.values, portals.links.values
    parts = [
        _gates(
            inner.cells + rooms.cells.starts[rooms.links.owners, None],
            inner.plane,
            inner.polygon,
            np.full(len(inner), -1),
        ),
        _gates(
            _level_cells(graph, outer.cells, portals.links.owners), outer.plane, outer.polygon, portals.links.owners
        ),
    ]
    if len(portals.overlaps.values):
        portal = portals.overlaps.owners
        cells = _level_cells(graph, portals.overlaps.values.cells, portal)
        rank = graph.priority[rooms.cells.owners[cells]]
        cells = np.where(rank[:, :1] > rank[:, 1:], cells, cells[:, ::-1])
        # Shared space is the bigger room's, so a listener changes rooms at that room's removed walls.
        borders = _walls_within(graph, rooms.walls.values.state >= WallState.INSIDE, cells, portal)
        parts = [_discount_hidden(graph, join([*parts, borders])), _nested_gates(graph, cells, portal)]
    gates = join(parts)
    return gates[~graph.room_brushes.excluded[rooms.cells.owners[gates.cells]].any(axis=1)]


def _gates(cells: Array, planes: Array, polygons: Polygons, portals: Array) -> Gates:
    return Gates(cells, planes, polygons, portals, poly.areas(polygons))


def _level_cells(graph: Graph, cells: Array, portals: Array) -> Array:
    return cells + graph.rooms.cells.starts[graph.portal_rooms[portals]]


def _nested_gates(graph: Graph, cells: Array, portal: Array) -> Gates:
    """An exposed room that lies wholly in a bigger, sheltered one lets weather in by its sky, or else by its walls."""
    walls, exposure = graph.rooms.walls, graph.exposure[graph.rooms.cells.owners[cells]]
    nested = (exposure[:, 1] > exposure[:, 0]) & is_nested(graph)[portal]
    removed = walls.values.state >= WallState.INSIDE
    sky = graph.sky_materials[walls.values.material] & ~removed
    wanted = np.where(graph.rooms.open_to_sky[walls.owners], sky, removed)
    return _walls_within(graph, wanted, cells[nested, ::-1], portal[nested])


def shared_volumes(graph: Graph) -> Array:
    """One for each portal."""
    overlaps = graph.portals.overlaps
    return sum_by(overlaps.owners, overlaps.values.volume, len(overlaps))


def is_nested(graph: Graph) -> Array:
    """For each portal, whether one of its rooms lies wholly in the other."""
    return shared_volumes(graph) > 0.999 * graph.rooms.volume[graph.portal_rooms].min(axis=1)


def _walls_within(graph: Graph, wanted: Array, cells: Array, portal: Array) -> Gates:
    """The parts of each first cell's wanted walls that lie in the second cell."""
    walls = graph.rooms.walls.values
    wall_cells = walls.cell + graph.rooms.cells.starts[graph.rooms.walls.owners]
    by_cell = Ragged.grouped(np.flatnonzero(wanted), wall_cells[wanted], len(graph.cells))
    pair, index = by_cell.expand(cells[:, 0])
    wall = by_cell.values[index]
    planes = polyhedra.planes_of(graph.cells)[cells[pair, 1]]
    # A wall just past one of the cell's seams overlaps the next cell too thinly for that pair to be listed.
    flush = poly.dot(planes.values[:, :3], take(walls.plane, wall[planes.owners])[:, :3]) > PARALLEL
    slack = np.where(flush, TOUCH, TOUCH / 4)[:, None] * (0, 0, 0, 1)
    pieces, rows = poly.clip(walls.polygon[wall], Ragged(planes.values + slack, planes.counts))
    pair, wall = pair[rows], wall[rows]
    return _gates(cells[pair], walls.plane[wall], pieces, portal[pair])[poly.widths(pieces) > TOUCH / 2]


def _discount_hidden(graph: Graph, gates: Gates) -> Gates:
    """Where rooms overlap, several may have a gate in one place. It counts for the rooms that own its two sides."""
    room_of = graph.rooms.cells.owners
    overlapping = flags(graph.portal_rooms[~graph.portals.aperture].ravel(), len(graph.rooms))
    doubtful = np.flatnonzero((gates.portal >= 0) & overlapping[room_of[gates.cells]].any(axis=1))
    if not len(doubtful):
        return gates
    rings = gates.polygon[doubtful]
    middles = poly.middles(rings).repeat(rings.counts, axis=0)
    corners, edges = rings.values - middles, rings.values + poly.edge_vectors(rings) / 2 - middles
    points = np.stack([middles + spoke for spoke in (0.999 * corners, 0.4 * corners, 0.8 * edges, 0.4 * edges)], axis=1)
    samples = Ragged(points.reshape(-1, 3), 4 * rings.counts)
    gate = doubtful[samples.owners]
    step = 2 * TOUCH * take(gates.plane, gate)[:, :3]
    found = np.stack([graph.cells_at(samples.values - step), graph.cells_at(samples.values + step)], axis=1)
    own = (found < 0) | (room_of[found] == room_of[gates.cells[gate]])
    area = gates.area.copy()
    area[doubtful] *= np.maximum(sum_by(samples.owners, own.all(axis=1), len(rings)) / samples.counts, _LEAST_SHARE)
    # Only a gate that lies in a single cell is sure to have no sliver left for a listener to walk through.
    gone = (poly.lowest(found, samples) == poly.highest(found, samples)) & ~own[samples.starts]
    return gates.having(area=area)[~flags(doubtful[gone.any(axis=1)], len(gates))]
