"""What each piece of wall reflects, and what it lets through from the air behind it."""

import numpy as np

from ...arrays.indexing import Array, best_of_groups
from ...arrays.table import Ragged, take
from ...geometry import polygons as poly
from ...geometry import polyhedra
from ...geometry.boxes import aabb_overlaps, bounds, grown
from ...geometry.tolerances import TOUCH
from ...level.graph import Graph
from ..presets import GENERIC, NOMINAL_THICKNESS, THICKEST_WALL
from .air import Skin
from .tracer import Tracer

_LEAST_SHARE = 1e-3
"""Every wall reflects and absorbs this much at least, so that levels and times stay finite."""
_MOST_PASSED = 0.5
_FACING = 0.5
"""The two faces of a wall are within 60° of parallel."""


def absorptions(graph: Graph) -> Array:
    """(materials, 3). Sky absorbs everything."""
    own = {surface.material: surface.absorption for surface in graph.entities.surfaces}
    found = np.array([own.get(name, GENERIC.absorption) for name in graph.materials], float).clip(0, 1)
    return np.where(graph.sky_materials[:, None], 1.0, found)


def transmissions(graph: Graph) -> Array:
    """(materials, 3): the share of the power that a wall of the nominal thickness passes."""
    own = {surface.material: surface.transmission for surface in graph.entities.surfaces}
    found = np.array([own.get(name, (0, 0, 0)) for name in graph.materials], float).clip(0, 1)
    return np.where(graph.sky_materials[:, None], 0.0, found)


def reflectances(graph: Graph) -> Array:
    return (1 - absorptions(graph)).clip(_LEAST_SHARE, 1 - _LEAST_SHARE) * ~graph.sky_materials[:, None]


class Materials:
    """Arrays have a row for each of the tracer's pieces."""

    def __init__(self, graph: Graph, tracer: Tracer) -> None:
        self._walls = walls = tracer.probes.air.walls
        self.reflectance = np.zeros((len(tracer.fragment), 3), np.float32)
        self.reflectance[: len(walls)] = reflectances(graph)[walls.material]
        self._nominal = transmissions(graph)[walls.material]
        heard = (tracer.probes.of_fragment[walls.cell] >= 0) & ~graph.sky_materials[walls.material]
        passing = heard & self._nominal.any(axis=1)
        front, back = _back_to_back(walls, np.flatnonzero(passing), np.flatnonzero(heard))
        # It is enough that either face's material passes sound.
        front, back = np.append(front, back[~passing[back]]), np.append(back, front[~passing[back]])
        self._backs = Ragged.grouped(back, front, len(tracer.fragment) + 1)
        self.leaky = bool(len(front))
        self._edges = poly.edge_planes(walls.polygon, walls.plane[:, :3]) if self.leaky else None

    def surfaces(self, pieces: Array, points: Array) -> tuple[Array, Array, Array]:
        """For a point on each piece: the share reflected, which leaves room for what passes; then ``behind``."""
        back, passed = self.behind(pieces, points)
        return np.minimum(take(self.reflectance, pieces), 1 - 1.01 * passed), back, passed

    def behind(self, pieces: Array, points: Array) -> tuple[Array, Array]:
        """For a point on each piece: the wall's other face, or -1 if no sound comes through, and the share that does.

        Mass goes with thickness, and by the mass law twice the mass passes a quarter of the power.
        """
        backs, passed = np.full(len(pieces), -1), np.zeros((len(pieces), 3), np.float32)
        if self._edges is None:
            return backs, passed
        row, entry = self._backs.expand(pieces)
        back, starts = self._backs.values[entry], take(points, row)
        normals, planes = take(self._walls.plane, pieces[row])[:, :3], take(self._walls.plane, back)
        thickness = -poly.signed_distances(starts, planes) / poly.dot(normals, planes[:, :3])
        met = np.flatnonzero((thickness > 0) & (thickness <= THICKEST_WALL + TOUCH))
        ends = take(starts, met) + thickness[met, None] * take(normals, met)
        met = met[polyhedra.depths(self._edges, back[met], ends) >= -TOUCH]
        met = met[best_of_groups(row[met], -thickness[met])]
        row = row[met]
        backs[row] = back[met]
        near, far = self._nominal[pieces[row]], self._nominal[back[met]]
        nominal = np.where(near * far > 0, np.sqrt(near * far), near + far)
        passed[row] = np.minimum(nominal * (NOMINAL_THICKNESS / thickness[met, None]) ** 2, _MOST_PASSED)
        return backs, passed


def _back_to_back(walls: Skin, fronts: Array, backs: Array) -> tuple[Array, Array]:
    """Each of the first walls, and each of the second that may be the other face of the same solid."""
    if not len(fronts):
        return fronts, fronts
    boxes, depth = bounds(walls.polygon), np.tile(walls.plane[fronts, :3] * THICKEST_WALL, 2)
    swept = boxes[fronts] + np.column_stack([np.minimum(depth[:, :3], 0), np.maximum(depth[:, 3:], 0)])
    front, back = aabb_overlaps(grown(swept, TOUCH), boxes[backs])
    front, back = fronts[front], backs[back]
    facing = poly.dot(take(walls.plane, front)[:, :3], take(walls.plane, back)[:, :3]) < -_FACING
    return front[facing], back[facing]
