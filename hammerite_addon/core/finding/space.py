"""Convex cells and the faces between them, which can be flooded and looked through."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..arrays.indexing import Array, best_of_runs, components, group_rows, run_heads, sum_by
from ..arrays.table import Ragged, Table, join, take
from ..geometry import polygons as poly
from ..geometry import polyhedra
from ..geometry.boxes import bounds
from ..geometry.polygons import ON_PLANE, Polygons
from ..geometry.polyhedra import Polyhedra
from ..geometry.tolerances import TOUCH
from ..level.graph import locate
from ..level.tables import Rooms
from .directions import plane_keys

NO_CELL = -1
UNCUT = -1
"""The tag of a link that parts nothing."""
CRACK_MOUTH = -2
"""That of a link which leads only into a crack, and so counts as closed."""
_MOST_CELLS_ON_A_RAY = 500


class CellFaces(Table):
    """Convex polygons, each facing out of one cell. A link leads into another, and a wall into none."""

    cells: Array
    """(faces, 2), the second being ``NO_CELL`` for a wall."""
    plane: Array
    polygon: Polygons
    tag: Array
    """A wall's look, or the cut that a link is part of."""

    def turned(self) -> CellFaces:
        return CellFaces(self.cells[:, ::-1], -self.plane, poly.reverse(self.polygon), self.tag)


@dataclass(frozen=True, eq=False)
class Space:
    cells: Polyhedra
    faces: CellFaces

    @staticmethod
    def of_rooms(rooms: Rooms, tags: Array) -> Space:
        """The air of carved rooms, each closed off from the others, given a tag for each wall."""
        walls, links, first = rooms.walls.values, rooms.links.values, rooms.cells.starts
        behind = np.column_stack([walls.cell + first[rooms.walls.owners], np.full(len(walls), NO_CELL)])
        joined = links.cells + first[rooms.links.owners, None]
        closed = CellFaces(behind, walls.plane, walls.polygon, tags)
        return Space(
            rooms.cells.values,
            join([closed, CellFaces(joined, links.plane, links.polygon, np.full(len(links), UNCUT))]),
        )

    @staticmethod
    def of_boxes(boxes: Array) -> Space:
        """Each is closed off from the others."""
        cells = polyhedra.from_boxes(boxes, 0)
        ends = np.column_stack([cells.owners, np.full(len(cells.owners), NO_CELL)])
        return Space(cells, CellFaces(ends, cells.values.plane, cells.values.polygon, ends[:, 1]))

    def __len__(self) -> int:
        return len(self.cells)

    @cached_property
    def corners(self) -> Ragged[Array]:
        return polyhedra.corners(self.cells)

    @cached_property
    def boxes(self) -> Array:
        return bounds(self.corners)

    @cached_property
    def middles(self) -> Array:
        return poly.middles(self.corners)

    @cached_property
    def volumes(self) -> Array:
        return polyhedra.volumes(self.cells)

    @cached_property
    def areas(self) -> Array:
        """One for each face."""
        return poly.areas(self.faces.polygon)

    @cached_property
    def is_wall(self) -> Array:
        return self.faces.cells[:, 1] == NO_CELL

    @cached_property
    def is_open(self) -> Array:
        return ~self.is_wall & (self.faces.tag != CRACK_MOUTH)

    @cached_property
    def sides(self) -> Ragged[Array]:
        """For each cell, its faces: twice the face's row, and one more if it faces into the cell."""
        ends = self.faces.cells.ravel()
        sides = np.flatnonzero(ends != NO_CELL)
        return Ragged.grouped(sides, ends[sides], len(self))

    def cells_at(self, points: Array) -> Array:
        return locate(self.cells, self.boxes, np.zeros(len(self)), points)

    def points_in(self, cells: Array, rng: np.random.Generator) -> Array:
        """One somewhere in each listed cell."""
        corners = take(self.corners.values, self.corners.starts[cells] + rng.integers(self.corners.counts[cells]))
        return corners + (self.middles[cells] - corners) * rng.uniform(0.2, 1, (len(cells), 1))

    def parts(self, passable: Array) -> Array:
        """Label the cells so that those which the chosen faces link are alike."""
        return components(len(self), *self.faces.cells[passable & ~self.is_wall].T)

    def wall_areas(self, labels: Array, chosen: Array) -> Array:
        """For each label of cells, the area of its walls among the chosen faces."""
        rows = np.flatnonzero(chosen & self.is_wall)
        return sum_by(labels[self.faces.cells[rows, 0]], self.areas[rows], labels.max(initial=-1) + 1)

    def boundary(self, labels: Array) -> CellFaces:
        """The faces that lead out of each set of cells with one label, facing out of it."""
        ends = np.append(labels, labels.min(initial=0) - 1)[self.faces.cells]
        leaving = ends[:, 0] != ends[:, 1]
        return join([self.faces[leaving], self.faces[leaving & ~self.is_wall].turned()])

    def only(self, kept: Array, looks: Array | int) -> Space:
        """Without the other cells. The links that led into them become walls, with this look or one for each face."""
        faces, numbers = self.faces, np.append(np.where(kept, kept.cumsum() - 1, NO_CELL), NO_CELL)
        ends = numbers[faces.cells]
        faces = faces.having(cells=ends, tag=np.where((ends == NO_CELL).any(axis=1) & ~self.is_wall, looks, faces.tag))
        behind = faces[(ends[:, 0] == NO_CELL) & (ends[:, 1] != NO_CELL)].turned()
        return Space(self.cells[kept], join([faces[ends[:, 0] != NO_CELL], behind]))

    def cast(self, cells: Array, origins: Array, ways: Array, reach: Array | float) -> tuple[Array, Array, Array]:
        """Follow rays from cell to cell, each along a unit vector, for no further than its reach.

        Return how far each goes, the wall that stops it or -1, and the cell that it ends in.
        """
        cells, walls = cells.copy(), np.full(len(cells), -1)
        distances, going = np.full(len(cells), reach, float), np.arange(len(cells))
        for _ in range(_MOST_CELLS_ON_A_RAY):
            if not len(going):
                break
            ray, side, distance = self._exits(cells[going], take(origins, going), take(ways, going), distances[going])
            going, beyond = going[ray], self.faces.cells.ravel()[side ^ 1]
            stopped = beyond == NO_CELL
            walls[going[stopped]], distances[going[stopped]] = side[stopped] // 2, distance[stopped]
            going = going[~stopped]
            cells[going] = beyond[~stopped]
        return distances, walls, cells

    @cached_property
    def _facets(self) -> tuple[Ragged[Array], Ragged[Array]]:
        """For each cell, the planes that bound it, facing out; and for each of those, the sides that lie on it."""
        sides = self.sides
        planes = take(self.faces.plane, sides.values // 2) * (1 - sides.values % 2 * 2)[:, None]
        facet, first = group_rows(sides.owners, plane_keys(planes))
        counts = np.bincount(sides.owners[first], minlength=len(self))
        return Ragged(take(planes, first), counts), Ragged.grouped(sides.values, facet, len(first))

    @cached_property
    def _face_boxes(self) -> Array:
        return bounds(self.faces.polygon)

    def _exits(self, cells: Array, origins: Array, ways: Array, reach: Array) -> tuple[Array, Array, Array]:
        """The rays that leave their cells within reach, the side by which each does, and how far it has come."""
        facets, sides = self._facets
        ray, facet = facets.expand(cells)
        planes = take(facets.values, facet)
        rate = poly.dot(planes[:, :3], take(ways, ray))
        ahead = np.flatnonzero(rate > 1e-9)
        ray, facet = ray[ahead], facet[ahead]
        if not len(ray):
            return ray, facet, np.empty(0)
        distance = -poly.signed_distances(take(origins, ray), take(planes, ahead)) / rate[ahead]
        heads = run_heads(ray)
        least = np.minimum.reduceat(distance, np.flatnonzero(heads))[heads.cumsum() - 1]
        first = np.flatnonzero((distance <= least + 3 * TOUCH) & (least < reach[ray]))
        ray, distance = ray[first], distance[first]
        points = take(origins, ray) + take(ways, ray) * distance[:, None]
        row, side = sides.expand(facet[first])
        row, side = self._passed(ray[row], row, sides.values[side], points)
        return ray[row], side, distance[row]

    def _passed(self, ray: Array, row: Array, side: Array, points: Array) -> tuple[Array, Array]:
        """Of each ray's sides, the one that its point lies furthest inside, and the row of that point."""
        if not len(ray):
            return row, side
        boxes, at, heads = take(self._face_boxes, side // 2), take(points, row), run_heads(ray)
        outside = np.maximum(boxes[:, :3] - at, at - boxes[:, 3:])
        outside = np.maximum(np.maximum(outside[:, 0], outside[:, 1]), outside[:, 2])
        near = outside <= np.minimum.reduceat(outside, np.flatnonzero(heads)).clip(0)[heads.cumsum() - 1] + TOUCH
        ray, row, side = ray[near], row[near], side[near]
        counts = np.bincount(ray)
        tied, depths = np.flatnonzero(counts[ray] > 1), np.zeros(len(ray))
        faces = side[tied] // 2
        rims = poly.edge_planes(self.faces.polygon[faces], take(self.faces.plane, faces)[:, :3])
        depths[tied] = polyhedra.depths(rims, np.arange(len(faces)), take(points, row[tied]))
        best = best_of_runs(depths, counts[counts > 0])
        return row[best], side[best]


def crossings(polygons: Polygons, planes: Array) -> tuple[Array, Array]:
    """The polygons that their planes cross, and the point where the rim of each rises through."""
    height = poly.signed_distances(polygons.values, planes.repeat(polygons.counts, axis=0))
    following, above = poly.successors(polygons), height > ON_PLANE
    start = np.flatnonzero(~above & above[following])
    end = following[start]
    share = (height[start] / (height[start] - height[end]))[:, None]
    before = take(polygons.values, start)
    return polygons.owners[start], before + (take(polygons.values, end) - before) * share


def sections(cells: Polyhedra, planes: Array) -> Polygons:
    """Where each cell meets its own plane. A cell that misses it has fewer than three points."""
    crossing, points = crossings(cells.values.polygon, take(planes, cells.owners))
    return polyhedra.ring_up(points, cells.owners[crossing], planes)
