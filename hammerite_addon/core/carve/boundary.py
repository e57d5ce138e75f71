"""The walls of cells: what their neighbours leave of their faces, cut up by the brush faces that it came from."""

import numpy as np

from ..arrays.indexing import Array, Mask, RowNumbers, best_of_groups, flags, places, run_heads
from ..arrays.table import Ragged, join, take
from ..geometry import polygons as poly
from ..geometry.boxes import aabb_overlaps, along_normals, bounds, grown
from ..geometry.coplanar import cover
from ..geometry.overlay import UNCOVERED
from ..geometry.tolerances import ALIKE, CRACK, GRAZE, WELD
from ..level.tables import STEP, Walls, WallState
from .blocks import Blocks
from .bsp import AirCells
from .contacts import Contacts
from .operands import Operands

_OPEN = -1
"""The rank of a neighbouring cell, which comes before every facet's."""


def boundary_walls(
    operands: Operands,
    blocks: Blocks,
    contents: Ragged[RowNumbers],
    air: AirCells,
    boxes: Array,
    rows: RowNumbers,
    contacts: Contacts,
) -> tuple[Walls, RowNumbers]:
    """The walls on the listed faces, in their order and with no cells yet, and the face of each."""
    faces, facets, ranks = air.faces, operands.facets, operands.ranks
    ground, target, facet = _sources(operands, air, boxes, rows)
    place = np.full(len(faces), -1)
    place[rows] = np.arange(len(rows))
    contact, side = (place[contacts.faces] >= 0).nonzero()
    used = flags(facet, len(facets))
    pieces, origin, best = cover(
        faces.polygon[rows],
        join([place[contacts.faces[contact, side]], target]),
        join([contacts.polygon, facets.polygon[used]]),
        join([take(faces.plane, contacts.faces[:, 0]), take(facets.plane, used)]),
        join([contact, len(contacts) + places(used)[facet]]),
        join([np.full(len(contact), _OPEN), ranks[facet]]),
    )
    best = np.where(best == UNCOVERED, ground[origin], best)
    # Between the cells over a smooth surface, rounding leaves hairlines that lie on no facet.
    kept = (best != _OPEN) & (poly.widths(pieces) > np.where(best == UNCOVERED, CRACK, GRAZE / 2))
    pieces, face, best = pieces[kept], rows[origin[kept]], best[kept]
    facet, planes, stray = best % max(len(facets), 1), take(faces.plane, face), (best == UNCOVERED).nonzero()[0]
    triangle = facets.triangle[facet]
    if len(stray):
        block = air.cells.block[air.face_cells[face[stray]]]
        facet[stray], on = _nearest(operands, blocks, contents, block, pieces[stray], take(planes, stray))
        triangle[stray] = np.where(on, facets.triangle[facet[stray]], STEP)
    walls = Walls(
        plane=planes,
        polygon=pieces,
        cell=face,
        state=np.full(len(face), WallState.SHOWN, np.int8),
        source=operands.islands.brush[operands.facet_islands[facet]],
        face=facets.face[facet],
        triangle=triangle,
        material=facets.material[facet],
        uv_map=facets.uv_map[facet],
    )
    return walls, face


def _sources(operands: Operands, air: AirCells, boxes: Array, rows: RowNumbers) -> tuple[Array, Array, RowNumbers]:
    """The last in rank of the facets that may lie on each listed face. Then the others, with their faces' places.

    A face is taken to be the last facet's wherever no other lies on it, so most faces need no cutting at all.
    """
    sources, node = air.sources, air.faces.tag[rows] >> 1
    rank, of_nodes = operands.ranks[sources.facet], np.full(join([node, sources.node]).max(initial=0) + 1, UNCOVERED)
    of_nodes[sources.node] = rank
    contested = flags(sources.node[rank != of_nodes[sources.node]], len(of_nodes))
    ground, asking = of_nodes[node], contested[node].nonzero()[0]
    sources = sources[(contested & flags(node, len(contested)))[sources.node]]

    reach = along_normals(take(boxes, rows[asking]), take(air.faces.plane, rows[asking]), 2 * WELD, GRAZE)
    target, source = aabb_overlaps(reach, take(operands.facets.box, sources.facet), node[asking], sources.node)
    target, facet = asking[target], sources.facet[source]
    rank, starts = operands.ranks[facet], run_heads(target).nonzero()[0]
    ground[asking] = UNCOVERED
    ground[target[starts]] = np.maximum.reduceat(rank, starts)
    before = rank != ground[target]
    return ground, target[before], facet[before]


def _nearest(
    operands: Operands,
    blocks: Blocks,
    contents: Ragged[RowNumbers],
    block: RowNumbers,
    polygons: poly.Polygons,
    planes: Array,
) -> tuple[RowNumbers, Mask]:
    """A facet near each wall that no node accounts for, and whether the wall lies on it.

    The step between two facets that count as one plane lies on neither, and takes after either.
    """
    facets = operands.facets
    facet = operands.islands.facets.starts[operands.air.starts[operands.air_rows(blocks.brush[block])]]
    boxes = grown(bounds(polygons), WELD), take(facets.box, contents.values)
    wall, near = aabb_overlaps(*boxes, block, contents.owners)
    near = contents.values[near]
    low, high = poly.distance_ranges(polygons, wall, take(facets.plane, near))
    alike = np.abs(poly.dot(take(planes, wall)[:, :3], take(facets.plane, near)[:, :3])) > ALIKE
    best = best_of_groups(wall, (alike - np.maximum(-low, high) / WELD / 2).round(3))
    facet[wall[best]] = near[best]
    return facet, flags(wall[best[alike[best]]], len(polygons))
