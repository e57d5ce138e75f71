"""Which portal a pointer is on."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..arrays.indexing import Array
from ..arrays.table import join
from ..geometry import polygons as poly
from ..geometry import polyhedra
from ..geometry.boxes import bounds
from ..geometry.polygons import Polygons
from ..geometry.tolerances import TOUCH
from ..level.graph import Graph, locate
from ..level.rays import first_hits
from ..level.tables import WallState
from .slicing import Cut, aperture_boxes

_STEP = 5 * TOUCH
"""Far enough off a face or an edge to be clear of it."""


@dataclass(frozen=True)
class Aim:
    """A ray, and how far beside it a thing may be: ``slack`` at its origin, and ``spread`` more for each metre."""

    origin: Array
    direction: Array
    slack: float = 0.0
    spread: float = 0.0

    def near(self, boxes: Array) -> Array:
        """The boxes that it may meet."""
        offsets, radii = (boxes[:, :3] + boxes[:, 3:]) / 2 - self.origin, poly.norm(boxes[:, 3:] - boxes[:, :3]) / 2
        ahead = offsets @ self.direction
        beside = poly.norm(offsets - ahead[:, None] * self.direction) - radii
        return np.flatnonzero((ahead > -radii) & (beside <= self.slack + self.spread * (ahead + radii)))


@dataclass(frozen=True, eq=False)
class PortalPicker:
    """For a view that looks through the backs of walls or, with a cut, for a floorplan."""

    graph: Graph
    cut: Cut | None = None

    @cached_property
    def apertures(self) -> tuple[Array, Array]:
        """The rows and the boxes of those that the view shows."""
        rows = np.flatnonzero(self.graph.portals.aperture)
        boxes = aperture_boxes(self.graph, rows)
        shown = self.cut.meets(boxes) if self.cut else slice(None)
        return rows[shown], boxes[shown]

    def pick(self, aim: Aim) -> int:
        """The row of the portal, or -1. Pointing into a passage, or into shared space, counts too."""
        if self.cut:
            reach = np.inf
            point = np.where(np.arange(3) == self.cut.axis, self.cut.level, aim.origin)
            aim = Aim(point, aim.direction, aim.slack)
        else:
            reach = self._distance_to_wall(aim)
            point = aim.origin + (reach - 2 * TOUCH if np.isfinite(reach) else np.nan) * aim.direction
        row = self._aperture(aim, reach)
        return row if row >= 0 else self._portal_around(point)

    def _distance_to_wall(self, aim: Aim) -> float:
        rooms = self.graph.rooms
        walls = rooms.walls[aim.near(rooms.box)].values
        walls = walls[walls.state == WallState.SHOWN]
        return float(first_hits(walls.polygon, walls.plane, aim.origin[None], aim.direction)[1][0])

    def _aperture(self, aim: Aim, reach: float) -> int:
        rows, boxes = self.apertures
        rows = rows[aim.near(boxes)]
        if not len(rows):
            return -1
        links = self.graph.portals.links[rows]
        pieces, planes, owners = links.values.polygon, links.values.plane, rows[links.owners]
        both_sides = join([pieces, poly.reverse(pieces)]), join([planes, -planes])
        (piece,), (distance,) = first_hits(*both_sides, aim.origin[None], aim.direction)
        if piece >= 0 and distance <= reach + TOUCH:
            return int(owners[piece % len(pieces)])
        # Seen from above, a doorway is only a line.
        starts, edges = pieces.values - aim.origin, poly.edge_vectors(pieces)
        flat_starts, flat_edges = (each - np.outer(each @ aim.direction, aim.direction) for each in (starts, edges))
        share = (-poly.dot(flat_starts, flat_edges) / (poly.dot(flat_edges, flat_edges) + 1e-12)).clip(0, 1)[:, None]
        ahead, beside = (starts + share * edges) @ aim.direction, poly.norm(flat_starts + share * flat_edges)
        allowed = aim.slack + aim.spread * ahead
        beside[(beside > allowed) | (ahead < -allowed) | (ahead > reach + allowed)] = np.inf
        return int(owners[pieces.owners[beside.argmin()]]) if np.isfinite(beside.min()) else -1

    def _portal_around(self, point: Array) -> int:
        graph = self.graph
        holding = np.flatnonzero(((graph.rooms.box[:, :3] <= point) & (point <= graph.rooms.box[:, 3:])).all(axis=1))
        cells = graph.rooms.cells[holding]
        points = np.tile(point, (len(cells.values), 1))
        depths = polyhedra.depths(polyhedra.planes_of(cells.values), np.arange(len(points)), points)
        rooms = holding[cells.owners[depths >= 0]]
        within = np.isin(graph.portal_rooms, rooms)
        in_passage = (within & graph.passages[graph.portal_rooms]).any(axis=1)
        found = np.flatnonzero(np.where(graph.nameable, in_passage, within.all(axis=1)))
        return int(found[0]) if len(found) else -1


def shared_space(graph: Graph, row: int) -> tuple[Polygons, Array]:
    """The surface of an overlap, and its edges as (n, 2, 3) ends, without the seams between cells."""
    first, second = (graph.portals.overlaps.row(row).cells + graph.rooms.cells.starts[graph.portal_rooms[row]]).T
    parts = polyhedra.clip(graph.cells[first], polyhedra.planes_of(graph.cells[second]))[0]
    boxes = bounds(polyhedra.corners(parts))

    def outside(points: Array) -> Array:
        return locate(parts, boxes, np.zeros(len(parts)), points) < 0

    faces = parts.values[outside(poly.middles(parts.values.polygon) + _STEP * parts.values.plane[:, :3])]
    starts, along, normals = (
        faces.polygon.values,
        poly.edge_vectors(faces.polygon),
        faces.plane[faces.polygon.owners, :3],
    )
    beyond = starts + along / 2 + _STEP * poly.unit(poly.cross(along, normals))
    # Past a seam, the surface goes on: there is shared space at its level, and none just over it.
    edges = outside(beyond) | ~outside(beyond + _STEP * normals)
    return faces.polygon, np.stack([starts, starts + along], axis=1)[edges]
