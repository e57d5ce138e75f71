"""A level's geometry, arranged for sound. Doors play no part in it."""

from functools import cached_property

import numpy as np

from ..arrays.indexing import Array, best_of_groups, group_rows, run_heads, sum_by
from ..arrays.table import Ragged, take
from ..geometry import polygons as poly
from ..geometry import polyhedra
from ..geometry.rectangles import Rectangles, dot
from ..geometry.tolerances import TOUCH
from ..level.graph import Graph
from .gates import find_gates
from .necks import neck_lengths
from .spaces import find_spaces

FILLED = 0.9999
"""A shape that covers this share of its rectangle is that rectangle."""
_CORNER_PROBES = 4


class Layout:
    """Gates and openings both have two sides: side ``2 * i`` of number ``i`` is in its first cell or space, and
    ``side ^ 1`` is the other. An opening is an aperture, or one flat part of the border between overlapping spaces.
    """

    def __init__(self, graph: Graph) -> None:
        self.graph = graph
        self.gates = gates = find_gates(graph)
        self.spaces = find_spaces(graph, gates)
        self.necks = neck_lengths(graph, gates)
        edges = Ragged(poly.edge_vectors(gates.polygon), gates.polygon.counts)
        self.gate_shapes = Rectangles.around(gates.polygon, edges.values, gates.plane[:, :3])
        self.cell_planes = polyhedra.planes_of(graph.cells)
        self.gate_cells = gates.cells.ravel()
        """The cell on each side of each gate."""
        self.exits = Ragged.grouped(np.arange(2 * len(gates)), self.gate_cells, len(graph.cells))
        """For each cell, the sides of gates that are in it."""

        parts = np.flatnonzero(self.spaces.between)
        portal, flat = gates.portal[parts], ~graph.portals.aperture[gates.portal[parts]]
        opening, first = group_rows(portal, *(gates.plane[parts] * flat[:, None]).round(4).T)
        self.pieces = Ragged.grouped(parts, opening, len(first))
        """For each opening, its gates."""
        self.opening_portal = portal[first]
        self.opening_area = sum_by(opening, gates.area[parts], len(first))
        rings = gates.polygon[self.pieces.values]
        points = Ragged(rings.values, np.bincount(opening, gates.polygon.counts[parts], len(first)).astype(np.intp))
        self.opening_shapes = Rectangles.around(points, edges[self.pieces.values].values, gates.plane[parts[first], :3])
        self.side_space = self.spaces.of_cell[gates.cells[parts[first]].ravel()]
        """The space on each side of each opening."""

    @cached_property
    def probes(self) -> Array:
        """(3, cells, probes): each cell's middle, and points near corners that lie far apart."""
        corners = polyhedra.corners(self.graph.cells)
        found = [middles := poly.middles(corners)]
        apart = poly.norm(corners.values - middles.repeat(corners.counts, axis=0)) + 1e9
        for _ in range(_CORNER_PROBES):
            corner = take(corners.values, best_of_groups(corners.owners, apart))
            apart = np.minimum(apart, poly.norm(corners.values - corner.repeat(corners.counts, axis=0)))
            found.append(middles + 0.9 * (corner - middles))
        return np.ascontiguousarray(np.transpose(found, (2, 1, 0)))

    @cached_property
    def _gate_outlines(self) -> Ragged[Array]:
        """The planes along the edges of each gate that does not fill its rectangle."""
        gates = self.gates
        planes = poly.edge_planes(gates.polygon, gates.plane[:, :3])
        return planes.where((poly.areas(gates.polygon) < FILLED * self.gate_shapes.areas)[planes.owners])

    def gate_distances(self, gates: Array, points: Array) -> Array:
        """About how far each of (3, n) points is from its gate: never too far, and zero only on the gate."""
        found = self.gate_shapes[gates].distances(points)
        odd = self._gate_outlines.counts[gates].nonzero()[0]
        if len(odd):
            beside = -polyhedra.depths(self._gate_outlines, gates[odd], points.T[odd])
            found[odd] = np.maximum(found[odd], beside)
        return found

    def onto_gates(self, gates: Array, points: Array) -> Array:
        """Draw (n, 3) points from their gates' rectangles into the gates themselves."""
        if not len(gates):
            return points
        chosen = self.gates[gates]
        middles, sides = poly.centroids(chosen.polygon), poly.edge_planes(chosen.polygon, chosen.plane[:, :3])
        inner, outer = (poly.heights(ends.repeat(sides.counts, axis=0), sides.values) for ends in (middles, points))
        reach = poly.lowest(np.where(outer > 0, -inner / np.maximum(outer - inner, 1e-12), 1), sides)
        return middles + (points - middles) * reach[:, None]

    def in_sight(self, exits: Ragged[Array], cells: Array, starts: Array, ends: Array, most: int) -> Array:
        """Whether each line between (3, n) points stays in the air, from its start's cell by at most so many exits."""
        rows, last = np.arange(len(cells)), cells.copy()
        for _ in range(most):
            line, index = exits.expand(last[rows])
            row, side = rows[line], exits.values[index]
            planes = take(self.gates.plane, side >> 1).T * (1 - 2 * (side & 1))
            start, end = starts.take(row, axis=1), ends.take(row, axis=1)
            before, after = dot(start, planes[:3]) - planes[3], dot(end, planes[:3]) - planes[3]
            out = ((before <= 0) & (after > TOUCH)).nonzero()[0]
            start, share = start.take(out, axis=1), before[out] / (before[out] - after[out])
            out = out[self.gate_distances(side[out] >> 1, start + (end.take(out, axis=1) - start) * share) < TOUCH]
            out = out[run_heads(row[out])]
            rows = row[out]
            last[rows] = self.gate_cells[side[out] ^ 1]
            if not len(rows):
                break
        return polyhedra.depths(self.cell_planes, last, ends.T) >= -2 * TOUCH
