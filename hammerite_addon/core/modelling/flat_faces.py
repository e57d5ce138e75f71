"""A brush's faces as the eye takes them: those that join in one plane are one."""

from dataclasses import dataclass

import numpy as np

from ..arrays.indexing import Array, components
from ..arrays.keys import edge_keys
from ..arrays.table import Ragged
from ..geometry import polygons as poly
from ..geometry.tolerances import TOUCH
from ..level.brush import Brush
from .projection import face_polygons, facings

_FLAT = 1 - 1e-6
_LEVEL = 0.5
"""A face whose normal rises or falls more than this is a floor or a ceiling."""


@dataclass(frozen=True, eq=False)
class FlatFace:
    rows: Array
    """The mesh's faces."""
    facing: Array
    """The unit vector towards the air."""
    middle: Array
    edges: Array
    """(n, 2, 3): its outline, in the world's metres."""

    def edge_marks(self) -> list[bytes]:
        """One for each edge, which the face across that edge has too."""
        return [middle.tobytes() for middle in self.edges.sum(axis=1) + 0.0]


def flat_faces(brush: Brush, rows: Array | None = None) -> list[FlatFace]:
    """Made of these faces of its mesh, or of all."""
    if not len(brush.mesh.face_sizes):
        return []
    polygons = face_polygons(brush)
    return _joined(brush, polygons, facings(polygons, brush.solid), np.arange(len(polygons)) if rows is None else rows)


def flat_face_at(brush: Brush, point: Array, normal: Array) -> FlatFace | None:
    """The one that makes the wall at a point. The normal points from the room into the wall."""
    if not len(brush.mesh.face_sizes):
        return None
    polygons = face_polygons(brush)
    facing = facings(polygons, brush.solid)
    on = (np.abs(poly.dot(poly.middles(polygons) - point, facing)) < 3 * TOUCH) & (facing @ normal < -0.85)
    found = _joined(brush, polygons, facing, np.flatnonzero(on))

    def distance(face: FlatFace) -> float:
        return float(np.linalg.norm(point - point.clip(face.edges.min(axis=(0, 1)), face.edges.max(axis=(0, 1)))))

    return min((face for face in found if distance(face) < 10 * TOUCH), key=distance, default=None)


def alike_faces(brush: Brush, facing: Array) -> Array:
    """The rows of its floors, its ceilings or its upright walls: whichever a face that looks this way is."""
    if not len(brush.mesh.face_sizes):
        return np.empty(0, np.intp)
    rises = facings(face_polygons(brush), brush.solid)[:, 2]
    return np.flatnonzero(np.digitize(rises, (-_LEVEL, _LEVEL)) == np.digitize(facing[2], (-_LEVEL, _LEVEL)))


def _joined(brush: Brush, polygons: Ragged[Array], facing: Array, rows: Array) -> list[FlatFace]:
    if not len(rows):
        return []
    rings, polygons, facing = Ragged(brush.mesh.corners, polygons.counts)[rows], polygons[rows], facing[rows]
    after = poly.successors(rings)
    keys = edge_keys(rings.values, rings.values[after])
    order = keys.argsort(kind="stable")
    pairs = np.column_stack([order[:-1], order[1:]])[np.diff(keys[order]) == 0]
    seams = pairs[poly.dot(*facing[rings.owners[pairs.T]]) > _FLAT]
    group = components(len(rows), *rings.owners[seams.T])
    rim = np.setdiff1d(np.arange(len(keys)), seams)
    members = Ragged.grouped(np.arange(len(rows)), group, group.max() + 1)
    edges = Ragged.grouped(polygons.values[np.column_stack([rim, after[rim]])], group[rings.owners[rim]], len(members))
    weights, middles = poly.areas(polygons) + 1e-12, poly.middles(polygons)
    return [
        FlatFace(rows[own], facing[own[0]], weights[own] @ middles[own] / weights[own].sum(), edges.row(number))
        for number, own in enumerate(map(members.row, range(len(members))))
    ]
