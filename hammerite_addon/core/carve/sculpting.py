"""Edits to some faces of a heavy brush, as a sculpt stroke or painting makes. They spoil only the blocks near them."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from ..arrays.indexing import Array, Mask, flags, owners_of
from ..arrays.keys import packed_keys
from ..arrays.table import join
from ..level.brush import Brush, Mesh
from .facets import Extents, Facets, Islands

_LEAST_FACETS = 100
"""A lighter brush is as soon carved again whole."""


def strokes(
    before: Mapping[int, Brush], after: Mapping[int, Brush], old_islands: Islands, new_islands: Islands
) -> Extents:
    """The brushes that differ only within a box, and those boxes.

    Such a brush is one island with the faces that it had. Air must keep its extent too, which its blocks fill.
    """
    keys, boxes = [], []
    for key in new_islands.brush[new_islands.facets.counts >= _LEAST_FACETS].tolist():
        old, new = old_islands[old_islands.brush == key], new_islands[new_islands.brush == key]
        if len(old) != 1 or len(new) != 1 or not _has_same_faces(before[key], after[key]):
            continue
        if after[key].solid or np.array_equal(old.box, new.box):
            changed = _changed_faces(before[key].mesh, after[key].mesh)
            reached = _changed_boxes(old.facets.values, new.facets.values, changed)
            if len(reached):
                keys.append(key)
                boxes.append([*reached[:, :3].min(axis=0), *reached[:, 3:].max(axis=0)])
    return Extents(np.array(keys, np.int64), np.array(boxes, float).reshape(-1, 6))


def _has_same_faces(before: Brush, after: Brush) -> bool:
    """Whether all that can differ is where the vertices are and how the faces look."""
    old, new = before.mesh, after.mesh
    return (
        replace(after, mesh=old).digest == before.digest
        and np.array_equal(old.corners, new.corners)
        and np.array_equal(old.face_sizes, new.face_sizes)
        and (old.uvs is None) == (new.uvs is None)
        and old.attributes.keys() == new.attributes.keys()
    )


def _changed_faces(old: Mesh, new: Mesh) -> Mask:
    def at_corners(mesh: Mesh) -> list[Array]:
        uvs = [] if mesh.uvs is None else [mesh.uvs]
        return [mesh.vertices.take(mesh.corners, axis=0), *uvs, *map(mesh.attributes.__getitem__, old.attributes)]

    pairs = zip(at_corners(old), at_corners(new), strict=True)
    corners = [(one != other).nonzero()[0] for one, other in pairs]
    corners.append(new.triangles[old.triangles != new.triangles].astype(np.intp))
    return flags(owners_of(new.face_sizes)[join(corners)], len(new.face_sizes)) | (old.face_slots != new.face_slots)


def _changed_boxes(old: Facets, new: Facets, faces: Mask) -> Array:
    """Of the facets of these faces, before and after. Walls name their sheet's first facet, so that counts too."""

    def named(facets: Facets) -> tuple[Mask, Array]:
        first = facets.first_of_sheet
        return faces[facets.face], packed_keys(facets.face[first], facets.triangle[first])

    (was, old_names), (now, new_names) = named(old), named(new)
    same_rest = np.array_equal(old.face[~was], new.face[~now])
    now[~now] = old_names[~was] != new_names[~now] if same_rest else True
    return join([old.box[was | (not same_rest)], new.box[now]])
