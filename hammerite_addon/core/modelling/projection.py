"""How textures lie on a brush's faces, where they have been aligned by hand.

A wall's coordinates are metres to the right and up, as seen from its room, from the world's origin. A locked face
measures them in a frame that moves and turns with its brush. An alignment takes them to the texture's own metres.
"""

from dataclasses import replace

import numpy as np

from ..arrays.indexing import Array
from ..arrays.table import Ragged, Table
from ..geometry import polygons as poly
from ..level.brush import Brush


class Alignments(Table):
    """One row for each face."""

    change: Array
    """(faces, 2, 3): an affine map less the identity, so that the zeros of a face that Blender adds change nothing."""
    locked: Array

    def padded(self, count: int) -> "Alignments":
        missing = count - len(self)
        return Alignments(np.pad(self.change, ((0, missing), (0, 0), (0, 0))), np.pad(self.locked, (0, missing)))


def face_polygons(brush: Brush) -> Ragged[Array]:
    """In the world's metres. They need be neither flat nor convex."""
    points = brush.mesh.vertices @ brush.matrix[:3, :3].T + brush.matrix[:3, 3]
    return Ragged(points[brush.mesh.corners], brush.mesh.face_sizes.astype(np.intp))


def facings(polygons: Ragged[Array], solid: bool) -> Array:
    """The unit vector from each face towards the air, whichever way the mesh's normals point."""
    vectors = poly.area_vectors(polygons)
    outward = poly.dot(vectors, poly.middles(polygons) - polygons.values[0]).sum() > 0
    return poly.unit(vectors if outward == solid else -vectors)


def surface_axes(facing: Array) -> Array:
    """(2, 3): right and up on a surface that faces this way, or on a floor, along X and Y."""
    return np.concatenate(poly.tangents(facing[None]))


def wall_coordinates(facing: Array, matrix: Array, locked: Array) -> Array:
    """(faces, 3, 4) maps from ``(x, y, z, 1)`` to ``(right, up, 1)``. A brush's scale has no part in them."""
    left, _, right = np.linalg.svd(matrix[:3, :3])
    turn = left @ right
    axes = np.stack(poly.tangents(np.where(locked[:, None], facing @ turn, facing)), axis=1)
    maps = np.zeros((len(facing), 3, 4))
    maps[:, :2, :3], maps[:, 2, 3] = axes, 1
    maps[locked, :2, :3] = axes[locked] @ turn.T
    maps[locked, :2, 3] = maps[locked, :2, :3] @ -matrix[:3, 3]
    return maps


def projections(facing: Array, matrix: Array, alignments: Alignments) -> Array:
    """(faces, 2, 4) maps from ``(x, y, z, 1)`` to the texture's metres."""
    return (np.eye(2, 3) + alignments.change) @ wall_coordinates(facing, matrix, alignments.locked)


def alignments_for(wanted: Array, facing: Array, points: Array, matrix: Array, locked: Array) -> Alignments:
    """Those that give these projections, on faces that pass through the points."""
    walls = wall_coordinates(facing, matrix, locked)
    linear = wanted[:, :, :3] @ walls[:, :2, :3].transpose(0, 2, 1)
    shift = (wanted - linear @ walls[:, :2]) @ np.insert(points, 3, 1, axis=1)[:, :, None]
    return Alignments(np.concatenate([linear, shift], axis=2) - np.eye(2, 3), locked)


def with_aligned_uvs(brush: Brush, alignments: Alignments, sizes: Array) -> Brush:
    """The brush with UVs of its own. ``sizes`` has the width and height of the texture in each of its slots."""
    mesh = brush.mesh
    if not len(mesh.face_sizes) or not np.isfinite(brush.matrix).all() or not np.isfinite(mesh.vertices).all():
        return brush
    polygons = face_polygons(brush)
    maps = projections(facings(polygons, brush.solid), brush.matrix, alignments.padded(len(polygons)))
    maps = (maps / sizes.take(mesh.face_slots, axis=0, mode="clip")[:, :, None])[polygons.owners]
    uvs = np.einsum("nux,nx->nu", maps[:, :, :3], polygons.values) + maps[:, :, 3]
    return replace(brush, mesh=replace(mesh, uvs=uvs))
