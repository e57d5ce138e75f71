"""A level's air as convex cells that do not overlap, cut wherever a door stands."""

from dataclasses import dataclass

import numpy as np

from ...arrays.indexing import Array, best_of_groups, best_of_runs, flags, matches, sum_by
from ...arrays.keys import edge_keys
from ...arrays.table import Ragged, Table, join, take
from ...geometry import polygons as poly
from ...geometry import polyhedra
from ...geometry.boxes import aabb_overlaps, bounds, grown
from ...geometry.polygons import Polygons
from ...geometry.polyhedra import Polyhedra
from ...geometry.tolerances import PARALLEL, SLIVER, TOUCH
from ...level.doors import Leaves, barriers
from ...level.graph import Graph
from ...level.tables import WallState


class Skin(Table):
    """Convex pieces of wall, facing out of the air."""

    cell: Array
    plane: Array
    polygon: Polygons
    material: Array


class Gates(Table):
    """Convex patches through which one cell opens into another."""

    cells: Array
    plane: Array
    """Facing from the first cell into the second."""
    polygon: Polygons
    portal: Array
    """A row of the graph's portals, or -1."""
    side: Array
    """Barrier ``k`` has the sides ``2k`` and ``2k + 1``. This is the one that the first cell touches, or -1."""


@dataclass(frozen=True, eq=False)
class Air:
    cells: Polyhedra
    room: Array
    """For each cell, a row of the graph's rooms."""
    walls: Skin
    gates: Gates


def air_of(graph: Graph, leaves: Leaves) -> Air:
    air = _as_carved(graph)
    overlaps, doors = graph.portals.overlaps, barriers(leaves)
    pairs = overlaps.values.cells + graph.rooms.cells.starts[graph.portal_rooms[overlaps.owners]]
    rank = _ranks(graph)[air.room[pairs]]
    pairs = np.where(rank[:, :1] < rank[:, 1:], pairs, pairs[:, ::-1])
    door_planes = poly.planes_through(poly.middles(doors.values), poly.unit(poly.area_vectors(doors.values)))
    stood_in = _standing_in(air.cells, doors.values)[1] if len(doors) else pairs[:0, 0]
    if (redone := flags(np.append(pairs, stood_in), len(air.cells))).any():
        pieces, parent = _outside_bigger_rooms(air.cells, np.flatnonzero(redone), *pairs.T)
        while len((found := _standing_in(pieces, doors.values))[0]):
            cut, first = np.unique(found[1], return_index=True)
            pieces, source = _split(pieces, cut, door_planes[found[0][first]])
            parent = parent[source]
        air = _replaced(graph, air, redone, pieces, parent)
    return _with_sides(air, doors, door_planes, leaves) if len(doors) else air


def floors_of(graph: Graph, air: Air) -> Skin:
    return air.walls[(air.walls.plane[:, 2] < -0.5) & ~graph.sky_materials[air.walls.material]]


def highest_wall(graph: Graph, air: Air) -> float:
    """The height above which there is only sky, or infinity if there is nothing else at all."""
    tops = bounds(air.walls.polygon)[~graph.sky_materials[air.walls.material], 5]
    return float(tops.max()) if len(tops) else np.inf


def _ranks(graph: Graph) -> Array:
    """Shared space is the bigger room's, except that a skylight wholly inside a hall must still let the weather in."""
    overlaps, rooms = graph.portals.overlaps, graph.rooms
    ranked = graph.priority[graph.portal_rooms]
    smaller, bigger = np.where(ranked[:, :1] < ranked[:, 1:], graph.portal_rooms, graph.portal_rooms[:, ::-1]).T
    nested = sum_by(overlaps.owners, overlaps.values.volume, len(overlaps)) > 0.999 * rooms.volume[smaller]
    nested &= (graph.exposure[smaller] > graph.exposure[bigger]) & ~graph.room_brushes.excluded[graph.portal_rooms].any(
        axis=1
    )
    return graph.priority + len(rooms) * flags(smaller[nested], len(rooms))


def _as_carved(graph: Graph) -> Air:
    rooms, starts = graph.rooms, graph.rooms.cells.starts
    walls, inner, outer = rooms.walls.values, rooms.links, graph.portals.links
    skin = Skin(walls.cell + starts[rooms.walls.owners], walls.plane, walls.polygon, walls.material)
    links = join([inner.values, outer.values])
    cells = links.cells + starts[np.concatenate([inner.owners[:, None].repeat(2, 1), graph.portal_rooms[outer.owners]])]
    portal = np.append(np.full(len(inner.values), -1), outer.owners)
    gates = Gates(cells, links.plane, links.polygon, portal, np.full(len(links), -1))
    return Air(graph.cells, rooms.cells.owners, skin[walls.state == WallState.SHOWN], gates)


def _split(pieces: Polyhedra, rows: Array, planes: Array) -> tuple[Polyhedra, Array]:
    """All the pieces with these ones halved, and the row that each came from."""
    whole = np.flatnonzero(~flags(rows, len(pieces)))
    halves = polyhedra.split(pieces[rows], planes, np.zeros(len(rows), np.intp))
    return join([pieces[whole], *halves]), join([whole, rows, rows])


def _outside_bigger_rooms(cells: Polyhedra, parent: Array, smaller: Array, bigger: Array) -> tuple[Polyhedra, Array]:
    """Cut from the listed cells what they share with bigger rooms. Return the pieces, and the cell of each."""
    pieces, piece, fences = cells[parent], parent.searchsorted(smaller), polyhedra.planes_of(cells)
    while len(piece):
        planes = fences[bigger]
        low, high = poly.distance_ranges(polyhedra.corners(pieces), piece[planes.owners], planes.values)
        meets = poly.highest(low, planes) < -TOUCH / 2
        deepest = best_of_runs(high, planes.counts)
        hidden = flags(piece[meets & (high[deepest] <= TOUCH / 2)], len(pieces))
        pending = np.flatnonzero(meets & ~hidden[piece])
        cut, first = np.unique(piece[pending], return_index=True)
        source = np.arange(len(pieces))
        if len(cut):
            pieces, source = _split(pieces, cut, planes.values[deepest[pending[first]]])
        pieces, source = pieces[~hidden[source]], source[~hidden[source]]
        pair, piece = matches(piece[pending], source)
        bigger, parent = bigger[pending[pair]], parent[source]
    return pieces, parent


def _standing_in(cells: Polyhedra, polygons: Polygons) -> tuple[Array, Array]:
    """Each polygon and cell such that the polygon passes through the cell's inside."""
    if not len(polygons):
        return np.zeros(0, np.intp), np.zeros(0, np.intp)
    polygon, cell = aabb_overlaps(bounds(polygons), bounds(polyhedra.corners(cells)))
    planes = polyhedra.planes_of(cells)[cell]
    rows = poly.clip(polygons[polygon], Ragged(planes.values - (0, 0, 0, TOUCH), planes.counts))[1]
    return polygon[rows], cell[rows]


def _replaced(graph: Graph, air: Air, redone: Array, pieces: Polyhedra, parent: Array) -> Air:
    """The air with the pieces in place of the flagged cells, whose walls they share out and whose gates they redo."""
    kept, number = np.flatnonzero(~redone), (~redone).cumsum() - 1
    cells, room = join([air.cells[kept], pieces]), air.room[np.append(kept, parent)]

    loose = air.walls[redone[air.walls.cell]]
    wall, face, parts = _touching(loose.polygon, loose.plane, pieces, 1)
    shared_out = loose[wall].having(cell=len(kept) + pieces.owners[face], polygon=parts)
    walls, gates = air.walls[~redone[air.walls.cell]], air.gates[~redone[air.gates.cells].any(axis=1)]
    return Air(
        cells,
        room,
        join([walls.having(cell=number[walls.cell]), shared_out]),
        join([gates.having(cells=number[gates.cells]), _gates_from(graph, cells, room, len(kept))]),
    )


def _touching(polygons: Polygons, planes: Array, cells: Polyhedra, sign: int) -> tuple[Array, Array, Polygons]:
    """Each polygon and face that lie on each other, facing alike (1) or opposite ways (-1), and what they share."""
    faces = cells.values
    one, face = aabb_overlaps(grown(bounds(polygons), 2 * TOUCH), bounds(faces.polygon))
    facing = sign * poly.dot(take(planes, one)[:, :3], take(faces.plane, face)[:, :3]) > PARALLEL
    one, face = one[facing], face[facing]
    parts, rows = poly.clip(polygons[one], poly.edge_planes(faces.polygon[face], faces.plane[face, :3]))
    apart = np.abs(poly.signed_distances(poly.middles(parts), take(faces.plane, face[rows])))
    touching = (apart <= 2 * TOUCH) & (poly.widths(parts) > SLIVER / 2)
    return one[rows[touching]], face[rows[touching]], parts[touching]


def _gates_from(graph: Graph, cells: Polyhedra, room: Array, first_new: int) -> Gates:
    """Wherever a face of a new cell touches a face of an earlier cell."""
    new = cells[first_new:]
    one, other, parts = _touching(new.values.polygon, new.values.plane, cells, -1)
    ends = np.column_stack([first_new + new.owners[one], cells.owners[other]])
    once = ends[:, 1] < ends[:, 0]
    ends, planes, parts = ends[once], take(new.values.plane, one[once]), parts[once]

    # Two rooms may have several portals: an aperture in this plane is the one, or else their overlap.
    gate, portal = matches(edge_keys(*room[ends].T), edge_keys(*graph.portal_rooms.T))
    off_plane = np.abs(poly.signed_distances(take(graph.portals.center, portal), take(planes, gate)))
    best = best_of_groups(gate, -np.where(graph.portals.aperture[portal], off_plane, 3 * TOUCH))
    portals = np.full(len(ends), -1)
    portals[gate[best]] = portal[best]
    return Gates(ends, planes, parts, portals, np.full(len(ends), -1))


def _with_sides(air: Air, doors: Ragged[Polygons], planes: Array, leaves: Leaves) -> Air:
    """Cut gates along the edges of doors, and mark the parts that doors stand in."""
    gates, edges = air.gates, poly.edge_planes(doors.values, planes[:, :3])
    while True:
        gate, piece = aabb_overlaps(grown(bounds(gates.polygon), 2 * TOUCH), bounds(doors.values))
        own, middles = take(gates.plane, gate), poly.middles(doors.values[piece])
        flat = np.abs(poly.dot(own[:, :3], take(planes, piece)[:, :3])) > PARALLEL
        flat &= np.abs(poly.signed_distances(middles, own)) <= 2 * TOUCH
        gate, piece = gate[flat], piece[flat]
        sides = edges[piece]
        low, high = poly.distance_ranges(gates.polygon, gate[sides.owners], sides.values)
        meets, deepest = poly.highest(low, sides) < -TOUCH, best_of_runs(high, sides.counts)
        jutting = np.flatnonzero(meets & (high[deepest] > 2 * TOUCH))
        if not len(jutting):
            break
        cut, first = np.unique(gate[jutting], return_index=True)
        halves = poly.split(gates.polygon[cut], sides.values[deepest[jutting[first]]])
        gates = join([gates[~flags(cut, len(gates))], *(gates[cut].having(polygon=half) for half in halves)])
    # A sliver along a door's edge is the door's too, or it would leak.
    on = meets | (poly.highest(high, sides) <= 3 * TOUCH)
    gate, barrier = gate[on], doors.owners[piece[on]]
    through = np.zeros((len(doors) + 1, 3))
    through[leaves.barrier] = leaves.axes[:, 2]
    side = gates.side.copy()
    side[gate] = 2 * barrier + (poly.dot(take(gates.plane, gate)[:, :3], through[barrier]) < 0)
    return Air(air.cells, air.room, air.walls, gates.having(side=side))
