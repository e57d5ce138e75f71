"""What must hold of every carving. Tests and the fuzzer check it; a rebuild does not, because it takes as long."""

from collections.abc import Callable

import numpy as np

from ..arrays.indexing import Array, RowNumbers, components, find, sum_by
from ..arrays.table import Ragged, join, take
from ..geometry import polygons as poly
from ..geometry import polyhedra
from ..geometry.boxes import aabb_overlaps
from ..geometry.tolerances import GRAZE, TOUCH, WELD
from ..level.graph import Graph
from ..level.tables import Links
from .carving import Carving


def validate(carving: Carving) -> None:
    """Raise an ``AssertionError`` that names each invariant that is broken."""
    if broken := [check.__name__ for check in _INVARIANTS if not check(carving)]:
        raise AssertionError(f"Broken invariants: {', '.join(broken)}")


def ids_are_unique_and_given_out(carving: Carving) -> bool:
    graph = carving.graph
    kinds = (graph.rooms.id, graph.next_room_id), (graph.portals.id, graph.next_portal_id)
    return all(len(np.unique(ids)) == len(ids) and bool(((ids > 0) & (ids < limit)).all()) for ids, limit in kinds)


def references_resolve(carving: Carving) -> bool:
    graph, level = carving.graph, carving.level
    keys = join([graph.rooms.brush, graph.rooms.walls.values.source, carving.blocks.brush, carving.extents.brush])
    rows = find(graph.brushes.key, keys), find(carving.blocks.key, level.parts.block), level.seam_parts
    return all((each >= 0).all() for each in (*rows, graph.portal_rooms))


def blocks_do_not_overlap(carving: Carving) -> bool:
    boxes, brush = carving.blocks.box, np.unique(carving.blocks.brush, return_inverse=True)[1]
    return np.array_equal(*aabb_overlaps(boxes, boxes, brush, brush, GRAZE))


def cells_are_convex(carving: Carving) -> bool:
    cells = carving.graph.cells
    high = poly.distance_ranges(polyhedra.corners(cells), cells.owners, cells.values.plane)[1]
    return bool((high < 2 * GRAZE).all())


def cells_are_closed(carving: Carving) -> bool:
    cells = carving.graph.cells
    return bool((np.abs(sum_by(cells.owners, poly.area_vectors(cells.values.polygon), len(cells))) < TOUCH).all())


def cells_of_a_room_do_not_overlap(carving: Carving) -> bool:
    graph, room = carving.graph, carving.graph.rooms.cells.owners
    one, other = aabb_overlaps(graph.cell_boxes, graph.cell_boxes, room, room, TOUCH)
    shared = polyhedra.intersections(graph.cells, graph.cells, one[one < other], other[one < other], TOUCH)[0]
    return bool((polyhedra.thicknesses(shared)[0] < TOUCH).all())


def cells_fill_their_rooms(carving: Carving) -> bool:
    rooms = carving.graph.rooms
    volumes = sum_by(rooms.cells.owners, polyhedra.volumes(rooms.cells.values), len(rooms))
    return bool(np.allclose(volumes, rooms.volume, rtol=GRAZE, atol=GRAZE))


def _seam_cells(graph: Graph) -> RowNumbers:
    return graph.rooms.links.values.cells + graph.rooms.cells.starts[graph.rooms.links.owners, None]


def rooms_are_connected(carving: Carving) -> bool:
    graph = carving.graph
    return len(graph.rooms) == components(len(graph.cells), *_seam_cells(graph).T).max(initial=-1) + 1


def _lie_on(graph: Graph, polygons: poly.Polygons, cells: RowNumbers) -> bool:
    planes = polyhedra.planes_of(graph.cells)
    depths = polyhedra.depths(planes, cells, poly.middles(polygons))
    return bool((np.abs(depths) < WELD).all())


def links_lie_between_their_cells(carving: Carving) -> bool:
    graph = carving.graph
    links: Ragged[Links] = graph.portals.links
    cells = join([_seam_cells(graph), links.values.cells + graph.rooms.cells.starts[graph.portal_rooms[links.owners]]])
    polygons = join([graph.rooms.links.values.polygon, links.values.polygon])
    return all(_lie_on(graph, polygons, side) for side in cells.T)


def _wall_cells(graph: Graph) -> RowNumbers:
    return graph.rooms.walls.values.cell + graph.rooms.cells.starts[graph.rooms.walls.owners]


def walls_lie_on_their_cells(carving: Carving) -> bool:
    return _lie_on(carving.graph, carving.graph.rooms.walls.values.polygon, _wall_cells(carving.graph))


def walls_and_links_cover_their_cells(carving: Carving) -> bool:
    """But for cracks as wide as the tolerance, along the borders of blocks."""
    graph, cells = carving.graph, carving.graph.cells
    covered: Array = sum_by(_wall_cells(graph), poly.areas(graph.rooms.walls.values.polygon), len(cells))
    covered += sum_by(_seam_cells(graph).ravel(), poly.areas(graph.rooms.links.values.polygon).repeat(2), len(cells))
    surfaces, rims = (
        sum_by(cells.owners, size(cells.values.polygon), len(cells)) for size in (poly.areas, poly.perimeters)
    )
    return bool((np.abs(surfaces - covered) <= rims * TOUCH / 2).all())


def overlaps_lie_in_their_cells(carving: Carving) -> bool:
    graph, overlaps = carving.graph, carving.graph.portals.overlaps
    cells = overlaps.values.cells + take(graph.rooms.cells.starts[graph.portal_rooms], overlaps.owners)
    planes = polyhedra.planes_of(graph.cells)
    return all((polyhedra.depths(planes, side, overlaps.values.center) > -GRAZE).all() for side in cells.T)


_INVARIANTS: tuple[Callable[[Carving], bool], ...] = (
    ids_are_unique_and_given_out,
    references_resolve,
    blocks_do_not_overlap,
    cells_are_convex,
    cells_are_closed,
    cells_of_a_room_do_not_overlap,
    cells_fill_their_rooms,
    rooms_are_connected,
    links_lie_between_their_cells,
    walls_lie_on_their_cells,
    walls_and_links_cover_their_cells,
    overlaps_lie_in_their_cells,
)
