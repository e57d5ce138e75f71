"""Many brushes' meshes as one mesh in world space."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np

from ..arrays.indexing import Array, owners_of, starts_of
from ..arrays.table import Ragged
from ..level.brush import Brush


@dataclass(frozen=True)
class Soup:
    points: Array
    point_brush: Array
    """Here a brush is its position in the list that was given."""
    faces: Ragged[Array]
    """Rings of indices into the points."""
    face_brush: Array
    face_material: Array
    triangles: Ragged[Array]
    """For each face, (triangles, 3) indices into the corners of all faces."""
    uvs: Array
    """One for each corner."""
    own_uvs: Array
    own_faces: Array
    """Whether each face has a look of its own, from UVs or attributes."""
    origins: Array
    """These three have one entry for each brush."""


def _joined(arrays: list[Array], empty_shape: tuple[int, ...], kind: type) -> tuple[Array, Array]:
    counts = np.fromiter(map(len, arrays), np.intp, len(arrays))
    return np.concatenate([np.empty(empty_shape, kind), *arrays], dtype=kind), counts


def pour(brushes: Sequence[Brush], materials: dict[str, int]) -> Soup:
    """Join the brushes. Materials that are new get the next numbers in ``materials``."""
    meshes = [brush.mesh for brush in brushes]
    local, point_counts = _joined([mesh.vertices for mesh in meshes], (0, 3), float)
    corners, corner_counts = _joined([mesh.corners for mesh in meshes], (0,), np.intp)
    sizes, face_counts = _joined([mesh.face_sizes for mesh in meshes], (0,), np.intp)
    triangles, triangle_counts = _joined([mesh.triangles for mesh in meshes], (0, 3), np.intp)
    slots, _ = _joined([mesh.face_slots for mesh in meshes], (0,), np.intp)
    point_brush, face_brush = owners_of(point_counts), owners_of(face_counts)

    of_brushes = np.array([brush.matrix for brush in brushes], float).reshape(-1, 4, 4)[:, :3]
    matrices = of_brushes.repeat(point_counts, axis=0)
    with np.errstate(invalid="ignore", over="ignore"):
        points = np.einsum("nij,nj->ni", matrices[:, :, :3], local) + matrices[:, :, 3]

    names = [brush.materials or ("",) for brush in brushes]
    listed = list(chain.from_iterable(names))
    for name in dict.fromkeys(listed):
        materials.setdefault(name, len(materials))
    numbers = np.fromiter(map(materials.__getitem__, listed), np.intp, len(listed))
    slot_counts = np.fromiter(map(len, names), np.intp, len(names))
    # Blender shows the last material on a face whose slot is gone.
    face_material = numbers[starts_of(slot_counts)[face_brush] + slots.clip(0, slot_counts[face_brush] - 1)]

    own_uvs = np.array([mesh.uvs is not None for mesh in meshes], bool)
    uvs = np.zeros((len(corners), 2))
    given = _joined([mesh.uvs for mesh in meshes if mesh.uvs is not None], (0, 2), float)[0]
    uvs[own_uvs.repeat(corner_counts)] = np.nan_to_num(given)

    corners += starts_of(point_counts).repeat(corner_counts)
    triangles += starts_of(corner_counts).repeat(triangle_counts)[:, None]
    own_faces, origins = own_uvs | np.array([bool(mesh.attributes) for mesh in meshes], bool), of_brushes[:, :, 3]
    faces, by_face = Ragged(corners, sizes), Ragged(triangles, sizes - 2)
    return Soup(points, point_brush, faces, face_brush, face_material, by_face, uvs, own_uvs, own_faces, origins)
